// Makes the commit that the base is to move to. It is built in git's objects alone, with no ref and no working file, so
// a failure or a kill leaves nothing to abort.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../../basics/errors';
import {listSome} from '../../basics/text';
import type {MergeWay} from '../../core/landing';
import {splitLines} from '../../git/command';
import {mergeTreeFlags, parseMergeTree} from '../../git/merge-tree';
import {showName} from '../../git/names';
import type {UserGit} from './user-git';

/** `tip` is the commit that was checked. The others are as in the plan. */
export type Integration = {
  way: MergeWay;
  tip: string;
  startId: string;
  landedId: string;
  target: string;
  message: string;
};

/** A commit with the files of `commit`. Merged with a descendant of `parent`, it makes `parent` the merge base. */
function standIn(git: UserGit, commit: string, parent: string): Promise<string> {
  return git.read([
    'commit-tree',
    '--no-gpg-sign',
    '-m',
    'stand-in',
    ...(parent ? ['-p', parent] : []),
    `${commit}^{tree}`,
  ]);
}

async function mergeTrees(
  git: UserGit,
  ours: string,
  theirs: string,
  refuse: (files: string) => Problem,
): Promise<string> {
  const {code, stdout, stderr} = await git.try([...mergeTreeFlags, ours, theirs]);
  const {tree, conflicts} = parseMergeTree(stdout);
  if (code === 0) return tree;
  throw tree === '' ? new Problem(`git could not merge: ${stderr.trim()}`) : refuse(listSome(conflicts.map(showName)));
}

/** `git commit-tree` signs only when it is told to. */
async function writeCommit(git: UserGit, tree: string, parents: string[], message: Buffer, env = {}): Promise<string> {
  const isSigned = (await git.read(['config', '--type=bool', '--default=false', 'commit.gpgsign'])) === 'true';
  const args = ['commit-tree', ...(isSigned ? ['-S'] : []), ...parents.flatMap(id => ['-p', id]), tree];
  const {code, stdout, stderr} = await git.try(args, {input: message, env});
  if (code === 0) return stdout.toString().trim();
  throw new Problem(`git could not ${isSigned ? 'sign' : 'write'} the commit: ${stderr.trim()}`);
}

/** Runs the hooks that git runs for such a commit, and returns the message as they have left it. */
async function passHooks(git: UserGit, source: 'merge' | 'squash', message: string): Promise<Buffer> {
  const file = path.join(await git.read(['rev-parse', '--absolute-git-dir']), 'AINB_MERGE_MSG');
  const hooks = [
    [source === 'merge' ? 'pre-merge-commit' : 'pre-commit'],
    ['prepare-commit-msg', file, source],
    ['commit-msg', file],
  ];
  fs.writeFileSync(file, `${message}\n`);
  try {
    for (const [hook = '', ...args] of hooks)
      if (!(await git.show(['hook', 'run', '--ignore-missing', hook, '--', ...args], {env: {GIT_EDITOR: ':'}})))
        throw new Problem(`The ${hook} hook refused the ${source}, as it says above.`);
    return (await git.try(['stripspace'], {input: fs.readFileSync(file)})).stdout;
  } finally {
    fs.rmSync(file, {force: true});
  }
}

/** As `git rebase` does, it keeps each author, and drops merges and the commits that the base already has. */
async function replay(git: UserGit, {tip, startId, landedId, target}: Integration): Promise<string> {
  const flags = ['--reverse', '--topo-order', '--no-merges', '--right-only', '--cherry-pick'];
  let current = startId;
  for (const id of splitLines(
    await git.read(['rev-list', ...flags, `${startId}...${tip}`, ...(landedId ? [`^${landedId}`] : []), '--']),
  )) {
    const format = [
      'log',
      '-1',
      '--no-show-signature',
      '--date=raw',
      '--format=%P%x00%an%x00%ae%x00%ad%x00%B',
      id,
      '--',
    ];
    const [parent = '', name, email, date, message = ''] = (await git.read(format)).split('\0');
    const before = await git.read(['rev-parse', `${current}^{tree}`]);
    const refuse = (files: string): Problem =>
      new Problem(
        `Commit ${id.slice(0, 7)} conflicts with ${target} in ${files}, although the branch as a whole does not.`,
        'Merge or squash it, or have the agent rebase it.',
      );
    const tree = await mergeTrees(git, await standIn(git, current, parent), id, refuse);
    const author = {GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}`};
    if (tree !== before) current = await writeCommit(git, tree, [current], Buffer.from(message), author);
  }
  return current;
}

export async function integrate(git: UserGit, integration: Integration): Promise<string> {
  const {way, tip, startId, landedId, target, message} = integration;
  const isAhead = (await git.try(['merge-base', '--is-ancestor', startId, tip])).code === 0;
  const hasMerges = (await git.read(['rev-list', '--merges', '-1', `${startId}..${tip}`, '--'])) !== '';
  if (isAhead && (way === 'merge' || (way === 'rebase' && !hasMerges))) return tip;
  const refuse = (files: string): Problem =>
    new Problem(`It conflicts with ${target} in ${files}.`, 'Have the agent resolve that.');
  const tree = await mergeTrees(git, landedId ? await standIn(git, startId, landedId) : startId, tip, refuse);
  if (way === 'rebase') {
    const rebased = await replay(git, integration);
    if ((await git.read(['rev-parse', `${rebased}^{tree}`])) === tree) return rebased;
    throw new Problem("A rebase would lose what was changed in the branch's merge commits.", 'Merge or squash it.');
  }
  const parents = way === 'squash' ? [startId] : [startId, tip];
  return writeCommit(git, tree, parents, await passHooks(git, way === 'squash' ? way : 'merge', message));
}
