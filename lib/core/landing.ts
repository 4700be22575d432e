// What is known of a session's work on its way to the base branch.

/** How a branch compares with its base. `conflicts` counts uncommitted work too, and is null if git cannot tell. */
export type Standing = {base: string; ahead: number; behind: number; isMerged: boolean; conflicts: string[] | null};

/** Another checkout whose work would conflict with this one's. `names` are the short names of the agents there. */
export type Collision = {title: string; names: string[]; files: string[]};

/** `isStale`: the files are no longer those that were checked. */
export type CheckResult = {hasPassed: boolean; at: number; isStale: boolean};

export const pullRequestStates = ['open', 'draft', 'merged', 'closed'] as const;
export const checkStates = ['passing', 'failing', 'pending'] as const;
export const reviewStates = ['approved', 'changes_requested', 'required'] as const;

export type PullRequest = {
  number: number;
  url: string;
  state: (typeof pullRequestStates)[number];
  checks: (typeof checkStates)[number] | null;
  review: (typeof reviewStates)[number] | null;
};

export type Landing = {
  standing: Standing | null;
  /** Null until it is known. */
  collisions: Collision[] | null;
  /** The project has a check in config.toml. */
  hasCheck: boolean;
  isChecking: boolean;
  check: CheckResult | null;
  pullRequest: PullRequest | null;
  /** Why some of this is missing or out of date; empty if nothing is. */
  problem: string;
};

export const noLanding: Landing = {
  standing: null,
  collisions: null,
  hasCheck: false,
  isChecking: false,
  check: null,
  pullRequest: null,
  problem: '',
};

/** `merge` makes a merge commit only if the base has moved on. */
export const mergeWays = ['merge', 'no-ff', 'squash', 'rebase'] as const;
export type MergeWay = (typeof mergeWays)[number];

/** The id of a note about a pull request starts with this. */
export const pullRequestNote = 'pr-';

export function isOpen({state}: PullRequest): boolean {
  return state === 'open' || state === 'draft';
}

/** What the pull request needs from its author. */
export function listSetbacks(pullRequest: PullRequest | null): ('checks' | 'review')[] {
  if (!pullRequest || !isOpen(pullRequest)) return [];
  const {checks, review} = pullRequest;
  return [checks === 'failing' && ('checks' as const), review === 'changes_requested' && ('review' as const)].filter(
    setback => setback !== false,
  );
}

/** Whether the check failed on the files as they are now. */
export function hasFailed(check: CheckResult | null): boolean {
  return !!check && !check.hasPassed && !check.isStale;
}

/** Whether there is a conflict, a failure or a review to tell the agent of. */
export function hasSetback({standing, collisions, check, pullRequest}: Landing): boolean {
  return (
    !!standing?.conflicts?.length || !!collisions?.length || hasFailed(check) || listSetbacks(pullRequest).length > 0
  );
}
