// The work in a worktree that has reached no other branch. The archive keeps all of it, so this is only a reminder.
import fs from 'node:fs';
import type {WorktreeToArchive} from '../archive/moves';
import {listIgnoredFolders, pickRebuilt} from '../archive/rebuilt';
import {listSome, plural} from '../basics/text';
import {listBaseRefs, listCutCommit, listDefaultBranches} from '../changes/base';
import {listChanged, listWorkingFiles} from '../changes/working-files';
import {findUnfinished} from '../git/checkout';
import {openGitWith} from '../git/command';
import {findActiveFilters} from '../git/filters';
import {listUnmerged} from '../git/merged';
import {type Name, pathOf, showName, splitNames} from '../git/names';
import {listRefs, readRepository} from '../git/repository';
import {type Shadow, withShadow} from '../git/shadow';
import {findInnerWork} from './inner-repositories';
import type {Worktree} from './worktrees';

/** `reminders` has a line for each kind of work that exists only here. */
export type Survey = {reminders: string[]; toArchive: WorktreeToArchive};

function describe(noun: string, names: string[]): string[] {
  return names.length === 0 ? [] : [`${plural(names.length, noun)}: ${listSome(names)}`];
}

/** `git status` is silent about files that it was told to assume unchanged, or to skip. */
async function listHiddenChanges(shadow: Shadow): Promise<Name[]> {
  const {bytes} = await shadow.read(['ls-files', '-z', '-v', '--stage'], {mostBytes: Number.POSITIVE_INFINITY});
  const changed: Name[] = [];
  for (const entry of splitNames(bytes)) {
    const [, id, name = ''] = /^[a-zS] \d+ (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    const isThere = id && (await fs.promises.lstat(pathOf(shadow.repository.top, name)).catch(() => null))?.isFile();
    const hashed = isThere && (await shadow.read(['hash-object', '--', showName(name)]));
    if (hashed && hashed.bytes.toString().trim() !== id) changed.push(name);
  }
  // Without its filter, a file never matches the index.
  const filtered = await findActiveFilters(shadow, changed);
  return changed.filter(name => !filtered.has(name));
}

async function describeFiles(shadow: Shadow): Promise<string[]> {
  // It has no index until its files have been checked out.
  if (shadow.indexWrittenNs === 0n) return [];
  const [working, hidden] = await Promise.all([listWorkingFiles(shadow, {untrackedIn: ''}), listHiddenChanges(shadow)]);
  const untracked = new Set([
    ...working.files.flatMap(({name, isTracked}) => (isTracked ? [] : name)),
    ...working.crowded,
  ]);
  const changed = [...listChanged(working).filter(name => !untracked.has(name)), ...hidden];
  const unsure = [...working.status.unsure.keys()].map(showName);
  return [
    ...describe('uncommitted file', [...new Set(changed)].map(showName)),
    ...describe(
      'untracked file',
      [...untracked].map(name => showName(name) || './'),
    ),
    ...(unsure.length > 0
      ? [`Filtered files that may have changed, as \`git status\` can tell: ${listSome(unsure)}`]
      : []),
  ];
}

/** The agent may have renamed its branch, or left it for another or for none. */
async function surveyCommits(
  shadow: Shadow,
  worktree: Worktree,
): Promise<{unmerged: string[]; branches: WorktreeToArchive['branches']}> {
  const {repository} = shadow;
  const [refs, bases, defaults, cut] = await Promise.all([
    listRefs(repository, ['refs/heads', 'refs/remotes', 'refs/tags']),
    listBaseRefs(repository, worktree.base),
    listDefaultBranches(repository),
    listCutCommit(shadow, worktree),
  ]);
  const targets = [...bases, ...defaults];
  const made = refs.find(({name}) => name === `refs/heads/${worktree.branch}`);
  const current = refs.find(({isCurrent}) => isCurrent);
  const own = [made, targets.some(({name}) => name === current?.name) ? undefined : current];
  const holders = refs.filter(ref => !own.includes(ref));
  const idsOf = (some: {id: string}[]): string[] => some.map(({id}) => id);
  const targetIds = idsOf(targets.filter(({name}) => name !== made?.name));
  // The base may have been squashed or rebased since the cut. If it was only deleted, its commits are now this branch's.
  const isCutMerged = cut[0] && (await listUnmerged(shadow, cut[0], idsOf(holders), targetIds)).length === 0;
  const findUnmerged = (tip: string, among: typeof refs): Promise<string[]> =>
    listUnmerged(shadow, tip, [...idsOf(among), ...(isCutMerged ? cut : [])], targetIds);
  const ofBranch = made ? await findUnmerged(made.id, holders) : [];
  const ofHead =
    repository.head !== '' && repository.head !== made?.id ? await findUnmerged(repository.head, holders) : [];
  // A branch that is pushed, and not merged yet, stays for its pull request.
  const unpushed = holders.filter(
    ({name}) => !name.startsWith('refs/remotes/') || !name.endsWith(`/${worktree.branch}`),
  );
  const isOnlyPushed =
    !!made &&
    ofBranch.length === 0 &&
    unpushed.length < holders.length &&
    (await findUnmerged(made.id, unpushed)).length > 0;
  const branches = [...new Set([made ?? [], current ?? []].flat())].map(ref => ({
    name: ref.name.replace('refs/heads/', ''),
    isTaken: ref === made && !isOnlyPushed,
    isCheckedOut: ref === current,
  }));
  return {unmerged: [...new Set([...ofHead, ...ofBranch])], branches};
}

export async function surveyWorktree(worktree: Worktree): Promise<Survey> {
  const {top, madeFolder, branch} = worktree;
  const repository = await readRepository(top);
  const git = openGitWith(top, repository.config);
  const [[files, {unmerged, branches}], ignored] = await Promise.all([
    withShadow(repository, undefined, shadow => Promise.all([describeFiles(shadow), surveyCommits(shadow, worktree)])),
    listIgnoredFolders(git),
  ]);
  const rebuilt = pickRebuilt(top, ignored);
  const kept = ignored.filter(
    folder => !rebuilt.some(each => `${each}/`.startsWith(`${folder}/`) || folder.startsWith(`${each}/`)),
  );
  const inner = await findInnerWork(git, worktree, kept);
  const unfinished = findUnfinished(top);
  const reminders = [
    ...files,
    ...describe('unmerged commit', unmerged),
    ...(unfinished ? [`${unfinished} that is not finished`] : []),
    ...describe('inner checkout', inner.reminders),
  ];
  const place = {top, repository: worktree.repository, madeFolder, branch};
  return {reminders, toArchive: {...place, branches, rebuilt, innerWorktrees: inner.worktrees}};
}
