// How a checkout's commits compare with its base.
import {branchOf, findBases} from '../../changes/base';
import {splitLines} from '../../git/command';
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

/** Null where there is nothing to compare with. */
export async function findPosition(shadow: Shadow): Promise<Position | null> {
  const {repository} = shadow;
  const {head} = repository;
  const {refs} = await findBases(shadow);
  const others = refs.filter(({isCurrent}) => !isCurrent);
  const [base] = others;
  if (!base) return null;
  const local = await findLocalBranch(repository, base);
  const isOnBase = others.length < refs.length || !!local?.isCurrent;
  const holders = [...others, ...(local && !isOnBase ? [local] : [])];
  const ids = [...new Set(holders.map(({id}) => id))];
  if (ids.every(id => id === head) && isOnBase)
    return {base, local, holders, isOnBase, fork: head, ahead: 0, behind: 0, isMerged: false};
  const fork = await shadow.ask(['merge-base', head, ...ids]);
  if (fork === '') return null;
  const ahead = fork === head ? 0 : await countCommits(shadow, head, ids);
  const behind = fork === base.id ? 0 : await countCommits(shadow, base.id, [head]);
  const mayBeSquashed = ids.some(id => id !== fork);
  const isMerged =
    !isOnBase &&
    (ahead === 0
      ? await hasCommitted(repository)
      : mayBeSquashed && (await listUnmerged(shadow, head, ids, ids)).length === 0);
  return {base, local, holders, isOnBase, fork: isOnBase || isMerged ? head : fork, ahead, behind, isMerged};
}
