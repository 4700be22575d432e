// git prunes the objects that nothing in a repository names. So those that only an archived worktree needs are packed
// into its entry. The commits that those build on stay in the repository, and refs under refs/ainb/ hold them there.
import fs from 'node:fs';
import path from 'node:path';
import {asInput, findCommit, type Git, splitLines} from '../git/command';
import {folderOf, type SavedBranch} from './entry';

/** These name no object, or none that is the worktree's own. A submodule has its objects in its own folder. */
const skipped = /^(index|sharedindex\..*|modules|lfs|reftable|FETCH_HEAD|fsmonitor.*)$/;
const largestScannedBytes = 64 * 1024 * 1024;
const env = {GIT_NO_REPLACE_OBJECTS: '1'};

const packOf = (id: string): string => path.join(folderOf(id), 'objects.pack');
const anchorsOf = (id: string): string => `refs/ainb/archive/${id}/`;

/** Whatever looks like an object's id in git's folder for a worktree: its reflog, a rebase's to-do list, an autostash. */
function scanForIds(folder: string): string[] {
  return fs.readdirSync(folder, {withFileTypes: true}).flatMap(entry => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return skipped.test(entry.name) ? [] : scanForIds(file);
    if (!entry.isFile() || skipped.test(entry.name) || fs.statSync(file).size > largestScannedBytes) return [];
    return fs.readFileSync(file, 'latin1').match(/\b[\da-f]{7,64}\b/g) ?? [];
  });
}

/** With reftable, the worktree's own refs and reflog are in no file that can be scanned. */
async function listReftableIds(git: Git): Promise<string[]> {
  const own = ['*HEAD', 'AUTO_MERGE', 'MERGE_AUTOSTASH', 'refs/bisect', 'refs/worktree', 'refs/rewritten'];
  const refs = await git(['for-each-ref', '--include-root-refs', '--format=%(objectname)', ...own]);
  // The reflog of a HEAD that has no commit can be read only together with all the others.
  const reflog = (await findCommit(git, 'HEAD'))
    ? ['--walk-reflogs', 'HEAD']
    : ['--single-worktree', '--reflog', '--no-walk'];
  return splitLines(`${refs}\n${await git(['rev-list', ...reflog, '--'])}`);
}

/** The objects that the worktree and its branches name, each with its type. */
async function listTips(git: Git, ownGitFolder: string, branches: SavedBranch[]): Promise<Map<string, string>> {
  const candidates = new Set([
    await findCommit(git, 'HEAD'),
    ...branches.flatMap(({tip, reflog}) => [tip, ...reflog.map(({id}) => id)]),
    ...scanForIds(ownGitFolder),
    ...(fs.existsSync(path.join(ownGitFolder, 'reftable')) ? await listReftableIds(git) : []),
  ]);
  const found = await git(['cat-file', '--batch-check'], {input: asInput([...candidates].filter(Boolean)), env});
  return new Map([...found.matchAll(/^(\w+) (commit|tree|blob|tag) /gm)].map(([, id = '', type = '']) => [id, type]));
}

/** The fewest commits of other branches from which all that `commits` share with those can be reached. */
async function findAnchors(git: Git, commits: string[], branches: SavedBranch[]): Promise<string[]> {
  const taken = branches.filter(({isTaken}) => isTaken).map(({name}) => `--exclude=${name}`);
  const walk = ['rev-list', '--boundary', '--stdin', '--not', ...taken, '--branches', '--tags', '--remotes'];
  const lines = splitLines(await git(walk, {input: asInput(commits), env}));
  const own = new Set(lines);
  const shared = new Set([
    ...commits.filter(id => !own.has(id)),
    ...lines.flatMap(line => /^-(.*)/.exec(line)?.[1] ?? []),
  ]);
  return shared.size > 1 ? splitLines(await git(['merge-base', '--independent', ...shared], {env})) : [...shared];
}

/** `git` runs in the worktree. Returns the commits that the pack builds on. */
export async function packObjects(
  git: Git,
  id: string,
  ownGitFolder: string,
  branches: SavedBranch[],
): Promise<string[]> {
  const tips = await listTips(git, ownGitFolder, branches);
  const commits = [...tips].flatMap(([tip, type]) => (type === 'commit' ? tip : []));
  const anchors = await findAnchors(git, commits, branches);
  const walk = [
    'rev-list',
    '--objects',
    '--no-object-names',
    '--missing=allow-any',
    '--single-worktree',
    '--indexed-objects',
  ];
  const input = asInput([...tips.keys(), ...anchors.flatMap(anchor => [`^${anchor}`, `^${anchor}^{tree}`])]);
  const objects = splitLines(await git([...walk, '--stdin'], {input, env}));
  if (objects.length === 0) return anchors;
  const pack = await fs.promises.open(packOf(id), 'w', 0o600);
  try {
    await git(['pack-objects', '--quiet', '--stdout'], {input: asInput(objects), output: pack.fd, env});
    await pack.sync();
  } finally {
    await pack.close();
  }
  return anchors;
}

export async function unpackObjects(git: Git, id: string): Promise<void> {
  if (!fs.existsSync(packOf(id))) return;
  const pack = await fs.promises.open(packOf(id), 'r');
  await git(['index-pack', '--stdin'], {input: pack.fd, env}).finally(() => pack.close());
}

export async function holdAnchors(git: Git, id: string, anchors: string[]): Promise<void> {
  const commands = anchors.map((anchor, index) => `update ${anchorsOf(id)}${index} ${anchor}`);
  await git(['update-ref', '--stdin'], {input: asInput(commands)});
}

export async function releaseAnchors(git: Git, id: string): Promise<void> {
  const commands = splitLines(await git(['for-each-ref', '--format=delete %(refname)', anchorsOf(id)]));
  if (commands.length > 0) await git(['update-ref', '--stdin'], {input: asInput(commands)});
}
