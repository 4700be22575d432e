// How a checkout's commits compare with its base.
import {branchOf, findBases} from '../../changes/base';
import {findUnfinished} from '../../git/checkout';
import {splitLines} from '../../git/command';
import {readLanded} from '../../git/landed-mark';
import {listUnmerged} from '../../git/merged';
import {listRefs, type Ref, type Repository, readReflog} from '../../git/repository';
import type {Shadow} from '../../git/shadow';

export type Position = {
  /** What the branch is compared with. */
  base: Ref;
  /** The local branch that stands for the base; undefined for a tag, or if only a remote has it. */
  local: Ref | undefined;
  /** The base, its upstream and that local branch. A commit in any of them has landed. */
  holders: Ref[];
  /** The checkout has the base branch itself, and `base` is that branch's upstream. */
  isOnBase: boolean;
  /** The commit from which the checkout's own work starts. */
  fork: string;
  /** The last of its commits that is known to have landed by a squash or a rebase; empty if none. */
  landed: string;
  /** The commit that it was cut from; empty if that is not known. */
  cutCommit: string;
  ahead: number;
  behind: number;
  isMerged: boolean;
};

export async function countCommits(shadow: Shadow, tip: string, without: string[]): Promise<number> {
  return Number(await shadow.ask(['rev-list', '--count', tip, '--not', ...without, '--']));
}

async function findLocalBranch(repository: Repository, base: Ref): Promise<Ref | undefined> {
  if (!base.name.startsWith('refs/remotes/')) return base.name.startsWith('refs/heads/') ? base : undefined;
  const name = `refs/heads/${branchOf(base.name)}`;
  return (await listRefs(repository, [name])).find(ref => ref.name === name);
}

/** A branch that has only followed its base has no commit of its own either, but it is not thereby merged. */
async function hasCommitted(repository: Repository): Promise<boolean> {
  // This is the reflog of the current branch. A repository may keep none.
  const steps = splitLines(await readReflog(repository, '@{0}').catch(() => ''));
  const isWork = (step: string): boolean => /^\w+ (commit|cherry-pick|revert|am)\b/.test(step);
  const lastReset = steps.findIndex(step => /^\w+ (reset|checkout|branch):/.test(step));
  if (lastReset === -1) return steps.some(isWork);
  const [resetTo] = steps[lastReset]?.split(' ') ?? [];
  return steps.some((step, index) => isWork(step) && (index < lastReset || step.startsWith(`${resetTo} `)));
}

/** The mark counts while the branch has its tip and the base its commit, and until the branch has merged that commit. */
async function findLanded(shadow: Shadow, baseIds: string[]): Promise<string> {
  const {head, gitFolders} = shadow.repository;
  const mark = readLanded(gitFolders.own);
  if (!mark) return '';
  // git may have pruned either.
  const isIn = async (id: string, tips: string[]): Promise<boolean> =>
    (await countCommits(shadow, id, tips).catch(() => 1)) === 0;
  const {tip, commit} = mark;
  return (await isIn(tip, [head])) &&
    !(await isIn(tip, baseIds)) &&
    (await isIn(commit, baseIds)) &&
    !(await isIn(commit, [head]))
    ? tip
    : '';
}

/** Null where there is nothing to compare with, and during a rebase, whose HEAD is not yet the branch. */
export async function findPosition(shadow: Shadow): Promise<Position | null> {
  const {repository} = shadow;
  const {head, top} = repository;
  if (findUnfinished(top) === 'A rebase') return null;
  const {
    refs,
    cutCommit: [cutCommit = ''],
  } = await findBases(shadow);
  const others = refs.filter(({isCurrent}) => !isCurrent);
  const [first] = others;
  if (!first) return null;
  const local = await findLocalBranch(repository, first);
  const isOnBase = others.length < refs.length || !!local?.isCurrent;
  // Work that has been merged here, and not pushed yet, has put the local branch ahead of the remote's.
  const isLocalAhead =
    local && !isOnBase && local.id !== first.id && (await countCommits(shadow, first.id, [local.id])) === 0;
  const base = isLocalAhead ? local : first;
  const holders = [...others, ...(local && !isOnBase ? [local] : [])];
  const ids = [...new Set(holders.map(({id}) => id))];
  const known = {base, local, holders, isOnBase, cutCommit};
  if (ids.every(id => id === head) && isOnBase)
    return {...known, fork: head, landed: '', ahead: 0, behind: 0, isMerged: false};
  const shared = await shadow.ask(['merge-base', head, ...ids]);
  if (shared === '') return null;
  const landed = await findLanded(shadow, ids);
  const fork = landed || shared;
  const ahead = fork === head ? 0 : await countCommits(shadow, head, [...ids, fork]);
  const behind = shared === base.id ? 0 : await countCommits(shadow, base.id, [head]);
  const mayBeSquashed = ids.some(id => id !== shared);
  const isMerged =
    !isOnBase &&
    (ahead === 0
      ? landed !== '' || (await hasCommitted(repository))
      : mayBeSquashed && (await listUnmerged(shadow, head, ids, ids)).length === 0);
  // A branch that someone else has squashed is merged from its tip on, too.
  const lastLanded = isMerged && ahead > 0 ? head : landed;
  return {...known, fork: isOnBase || isMerged ? head : fork, landed: lastLanded, ahead, behind, isMerged};
}
