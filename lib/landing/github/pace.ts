// How often GitHub is asked about a repository. Its limit is shared with everything else that the user runs.
import {isOpen, type PullRequest} from '../../core/landing';
import type {RateLimit} from './pull-requests';

/** `failures` counts the latest attempts that have failed in a row. `pushedAt` is when a push was last seen. */
export type Asked = {askedAt: number; failures: number; pushedAt: number};

const minuteMs = 60_000;
/** GitHub takes a moment to start the checks of a push. */
const afterPushMs = 2000;
const shortestRestMs = 5000;
const reservedShare = 0.4;

/** `isWatched`: someone has just looked at the rows. */
export function findNextAsk(asked: Asked, pullRequests: PullRequest[], isWatched: boolean): number {
  const {askedAt, failures, pushedAt} = asked;
  if (pushedAt > askedAt) return Math.max(pushedAt + afterPushMs, askedAt + shortestRestMs);
  const open = pullRequests.filter(isOpen);
  const isMoving = open.some(({checks}) => checks === 'pending') || askedAt - pushedAt < 2 * minuteMs;
  const restMs = isWatched || isMoving ? minuteMs / 2 : open.length > 0 ? 2 * minuteMs : 10 * minuteMs;
  return askedAt + Math.max(restMs, failures === 0 ? 0 : Math.min(15, 2 ** (failures - 1)) * minuteMs);
}

/** Until when nothing more is asked of a host; 0 while enough of its limit is left. */
export function findPause(rateLimit: RateLimit | null): number {
  return rateLimit && rateLimit.remaining < reservedShare * rateLimit.limit ? rateLimit.resetsAt : 0;
}
