import type {Facts} from './facts';
import type {SessionState} from './session';

export const continuationText = 'Your usage limit has reset. Continue where you left off.';

/** The provider's clock may be a little behind ours. */
export const afterResetMs = 15_000;

/** When the usage limit resets; null unless the turn failed at that limit. */
export function findLimitReset(state: SessionState, {limit}: Facts, now: number): number | null {
  return state === 'failed' && limit?.resetsAt && limit.percent >= 100 && limit.resetsAt > now ? limit.resetsAt : null;
}
