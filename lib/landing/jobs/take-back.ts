// git writes a checkout's files before it moves the branch, and a filter, a full disk or a lock can stop it on the way.
import fs from 'node:fs';
import {splitLines} from '../../git/command';
import {foldersOf, type Name, namesOf, pathOf, quoteName, showName} from '../../git/names';
import {listedInInput, listing, type UserGit} from './user-git';

/** A file that the move changes. `id` is its new object, and is empty if it goes or is a submodule. */
export type Incoming = {name: Name; isAdded: boolean; oldId: string; id: string};

export async function listIncoming(git: UserGit, from: string, to: string): Promise<Incoming[]> {
  const fields = await git.list(['diff-tree', '-r', '-z', '--no-abbrev', from, to]);
  return fields.flatMap((name, index) => {
    const [, mode = '', oldId = '', id = '', status] = fields[index - 1]?.split(' ') ?? [];
    return index % 2 === 1 ? {name, isAdded: status === 'A', oldId, id: /^1[02]/.test(mode) ? id : ''} : [];
  });
}

/** Nothing counts that lies behind a link, or below a file. */
function statOf(folder: string, name: Name): fs.Stats | undefined {
  const stat = (each: Name) => fs.lstatSync(pathOf(folder, each), {throwIfNoEntry: false});
  const above = foldersOf(name).slice(1);
  return above.every(each => stat(each.slice(0, -1))?.isDirectory()) ? stat(name) : undefined;
}

/** The files that are the new version, or only the start of it. Finding them takes no room on the disk. */
async function findWritten(git: UserGit, folder: string, incoming: Incoming[]): Promise<Name[]> {
  const present = incoming.filter(({id}) => id !== '').map(each => ({...each, stats: statOf(folder, each.name)}));
  const files = present.filter(({stats}) => stats?.isFile());
  const input = Buffer.from(files.map(({name}) => `${quoteName(name)}\n`).join(''));
  const hashes = splitLines(await git.read(['hash-object', '--stdin-paths'], {input}));
  const isCutShort = async ({name, id}: Incoming): Promise<boolean> => {
    const bytes = fs.readFileSync(pathOf(folder, name));
    const {stdout} = await git.try(['cat-file', '--filters', `--path=${showName(name)}`, id]);
    return stdout.subarray(0, bytes.length).equals(bytes);
  };
  const written: Name[] = [];
  for (const [index, file] of files.entries())
    if (hashes[index] === file.id || (hashes[index] !== file.oldId && (await isCutShort(file))))
      written.push(file.name);
  for (const {name, id} of present.filter(({stats}) => stats?.isSymbolicLink())) {
    const {stdout} = await git.try(['cat-file', 'blob', id]);
    if (stdout.equals(fs.readlinkSync(pathOf(folder, name), 'buffer'))) written.push(name);
  }
  return written;
}

function removeWithEmptyFolders(folder: string, name: Name): void {
  fs.unlinkSync(pathOf(folder, name));
  for (const above of foldersOf(name).slice(1).reverse())
    if (fs.readdirSync(pathOf(folder, above)).length === 0) fs.rmdirSync(pathOf(folder, above));
}

/** It takes back only the files that are missing or that git has written, so that no edit of the user's is lost. */
export async function takeBackFiles(
  git: UserGit,
  folder: string,
  targetId: string,
  incoming: Incoming[],
): Promise<void> {
  for (const name of await findWritten(git, folder, incoming)) removeWithEmptyFolders(folder, name);
  const staged = await git.list(['diff-index', '-z', '--cached', '--name-only', targetId]);
  const names = new Set(namesOf(incoming));
  const toUnstage = staged.filter(name => names.has(name));
  if (toUnstage.length > 0) await git.read(['reset', '--quiet', targetId, ...listedInInput], listing(toUnstage));
  const missing = incoming.filter(({name, isAdded}) => !isAdded && !fs.existsSync(pathOf(folder, name)));
  // Outside a sparse checkout's cone, a file is missing by right, and git declines to write it.
  if (missing.length > 0) await git.try(['checkout-index', '--quiet', '-z', '--stdin'], listing(namesOf(missing)));
}
