// A turn that makes no progress, as while the agent retries a request. Most stalls pass, so only a long one blocks.

import {excerpt, formatAge} from '../basics/text';
import {type Session, type Stall, withTurn} from './session';
import type {Signal} from './signal';

export const stallBlocksAfterMs = 60_000;

/** A countdown that is read off a screen gives a slightly different time at each look. */
const sameTimeMs = 5000;

/** Any other signal shows progress. A prompt does not, since it may only have joined the stalled turn. */
export function keepsStall({kind}: Signal): boolean {
  return ['stall', 'telemetry', 'prompt', 'prompt-source', 'background-end', 'seen-background'].includes(kind);
}

export function noteStall(session: Session, {cause: given, retryAt}: Omit<Stall, 'since'>, at: number): Session {
  const {stall} = session.turn;
  const cause = excerpt(given, 200);
  if (stall?.cause === cause && Math.abs((stall.retryAt ?? 0) - (retryAt ?? 0)) < sameTimeMs) return session;
  return withTurn(session, {stall: {cause, retryAt, since: stall?.since ?? at}});
}

/** Uses durations, since the reader may be in another time zone. The text changes once a minute at most. */
export function describeStall({cause, retryAt, since}: Stall, now: number): string {
  const retry = retryAt && retryAt - now >= 60_000 ? `; retrying in ${formatAge(retryAt - now)}` : '';
  return `Stalled for ${formatAge(now - since)}: ${cause}${retry}`;
}

/** An agent regards its stalled turn as working, so compare its evidence with this view of the session. */
export function asAgentSeesIt(session: Session): Session {
  return session.turn.waits[0]?.kind === 'stall' ? withTurn(session, {state: 'working', waits: []}) : session;
}
