// The reasons not to commit an agent's files, and not to move the branch that its work would land on.
import fs from 'node:fs';
import path from 'node:path';
import {listSome} from '../basics/text';
import {hasSecretName, holdsKey} from '../changes/secrets';
import {listChanged, listWorkingFiles, type WorkingFile, type WorkingFiles} from '../changes/working-files';
import {findMainFolder, findUnfinished, readCheckout} from '../git/checkout';
import {foldersOf, type Name, namesOf, pathOf, showName} from '../git/names';
import {listRefs, type Repository, readRepository} from '../git/repository';
import {withShadow} from '../git/shadow';
import {listRegistered} from '../git/worktrees';
import {shorten} from '../system/paths';

export function nameAll(names: Name[]): string {
  return listSome(names.map(name => showName(name) || './'));
}

async function looksSecret(top: string, {name, stats, obstacle}: WorkingFile): Promise<boolean> {
  if (!stats?.isFile()) return false;
  return hasSecretName(name) || (obstacle === '' && holdsKey(await fs.promises.readFile(pathOf(top, name), 'latin1')));
}

/** Why the uncommitted files of a linked worktree should not be committed unseen. Empty if they can be. */
export async function findCommitObstacle(top: string, working: WorkingFiles): Promise<string> {
  const {files, crowded, status, inSubmodules} = working;
  const untracked = files.filter(({isTracked}) => !isTracked);
  const secrets: Name[] = [];
  for (const file of untracked) if (await looksSecret(top, file)) secrets.push(file.name);
  const unresolved = namesOf(status.entries.filter(({unstaged}) => unstaged === 'U'));
  const inner = namesOf(untracked).filter(name => name.endsWith('/'));
  const moved = namesOf(files.filter(({name, stats}) => stats?.isDirectory() && status.submodules.has(name)));
  const reasons: [Name[], string, string][] = [
    [unresolved, 'These files have an unresolved conflict', 'Have it resolved.'],
    [
      secrets,
      'These new files may hold a secret',
      'Ignore them in .gitignore, or `git add` those that belong in the commit.',
    ],
    [crowded, 'These folders have too many new files to list', 'Ignore them in .gitignore, or commit them yourself.'],
    [inner, 'These folders are other repositories', 'Ignore them in .gitignore, or move them away.'],
    [[...inSubmodules.keys()], 'These submodules have uncommitted files', 'Commit those there first.'],
    [
      moved,
      'These submodules are not at the commit that the branch records',
      '`git add` them if that is meant, or run `git submodule update`.',
    ],
  ];
  const [names = [], cause, remedy] = reasons.find(([some]) => some.length > 0) ?? [];
  return cause ? `${cause}: ${nameAll(names)}. ${remedy}` : '';
}

/** A commit that only this checkout's submodule has could be fetched by nobody. `changed` are the submodules that the work moves. */
export async function findSubmoduleObstacle(top: string, changed: Name[]): Promise<string> {
  const unpushed: Name[] = [];
  for (const name of changed) {
    const folder = path.join(top, showName(name));
    if (!fs.existsSync(path.join(folder, '.git'))) continue;
    const holders = await listRefs(await readRepository(folder), ['--contains=HEAD', 'refs/remotes', 'refs/tags']);
    if (holders.length === 0) unpushed.push(name);
  }
  return unpushed.length > 0
    ? `These submodules are at a commit that is not pushed: ${nameAll(unpushed)}. Push those first.`
    : '';
}

/** The checkout that has the branch, also in the middle of a rebase. Empty if none has. */
export function findHolder({top, gitFolders, config}: Repository, branch: string): string {
  const main = config.get('core.bare') === 'true' ? [] : [findMainFolder(top)];
  const tops = [...main, ...listRegistered(gitFolders.common).map(each => each.top)];
  return tops.find(each => fs.existsSync(`${each}/.git`) && readCheckout(each).branch === branch) ?? '';
}

/** Why the checkout in `folder` cannot take changes to the `incoming` files. Empty if it can. */
export async function findHolderObstacle(folder: string, incoming: Name[]): Promise<string> {
  const unfinished = findUnfinished(folder);
  if (unfinished) return `${unfinished} is not finished in ${shorten(folder)}. Finish or abort it first.`;
  const working = await withShadow(await readRepository(folder), undefined, shadow =>
    listWorkingFiles(shadow, {untrackedIn: null}),
  );
  const taken = new Set(incoming.flatMap(name => [name, ...foldersOf(name).map(each => each.slice(0, -1))]));
  // An untracked file counts even if it is ignored, since git would overwrite that without a word.
  const isInTheWay = (name: Name): boolean =>
    !working.status.index.has(name) &&
    fs.existsSync(pathOf(folder, name)) &&
    !fs.lstatSync(pathOf(folder, name)).isDirectory();
  const clashing = [...listChanged(working).filter(name => taken.has(name)), ...[...taken].filter(isInTheWay)];
  return clashing.length === 0
    ? ''
    : `That would overwrite your uncommitted work in ${shorten(folder)}: ${nameAll([...new Set(clashing)])}. Commit it, or move it away.`;
}
