// What it means for a session that its pane matches one of the user's rules, or none.

import {excerpt} from '../../basics/text';
import type {Turn} from '../../core/session';

/** `since`: when the pane was first seen in this state. It last showed a request at `askedAt`, and that or work at `workedAt`. */
export type Sighting = {
  state: 'blocked' | 'failed' | 'working' | 'idle' | null;
  line: string;
  since: number;
  workedAt: number;
  askedAt: number;
};

/** `knowsWorking`: there is a rule for that, so a pane that matches none is at rest. `lagMs`: how far it may be behind a hook. */
export type ScreenFacts = {hasHooks: boolean; knowsWorking: boolean; lagMs: number};

/** A pane passes through other states as it redraws. */
const steadyMs = 500;
/** An agent that is started with a prompt may show nothing for this long. */
const startsWithinMs = 10_000;

function lettersOf(text: string): string {
  return text.replace(/\P{L}/gu, '');
}

/** Other digits may be another request, or a clock in the same one. So the row follows them, and no alert does. */
export function isReworded(turn: Pick<Turn, 'state' | 'summary'>, {state, line}: Sighting): boolean {
  return turn.state === 'blocked' && state === 'blocked' && lettersOf(excerpt(line)) === lettersOf(turn.summary);
}

/** The event that the sighting stands for; null if it is no news. With hooks, the screen only fills their gaps within a turn. */
export function judgeScreen(
  turn: Pick<Turn, 'state' | 'since' | 'summary' | 'lastEventAt' | 'waits'>,
  {state, line, since, workedAt, askedAt}: Sighting,
  {hasHooks, knowsWorking, lagMs}: ScreenFacts,
  now: number,
): 'working' | 'busy' | 'blocked' | 'done' | 'failed' | 'idle' | null {
  const isInTurn = turn.state === 'working' || turn.state === 'blocked';
  if (hasHooks && (!isInTurn || now - turn.lastEventAt < lagMs)) return null;
  if (state === 'blocked') {
    // One request may follow another with nothing in between. A line whose letters only grow is being typed on.
    const [shown = '', known = ''] = [excerpt(line), turn.summary].map(lettersOf);
    const isAnother = !hasHooks && !shown.startsWith(known) && !known.startsWith(shown);
    return turn.state !== 'blocked' || isAnother ? 'blocked' : null;
  }
  if (state === 'working') return turn.state === 'blocked' ? 'busy' : isInTurn ? null : 'working';
  if (!isInTurn || now - since < steadyMs) return null;
  if (state === 'failed') return 'failed';
  if (hasHooks) {
    const hasShown = turn.waits.every(wait => askedAt >= wait.since);
    // A request that a hook told of, and that no rule knows, matches none either.
    if (state === null && turn.state === 'blocked' && !hasShown) return null;
    return state === 'idle' || knowsWorking ? 'idle' : turn.state === 'blocked' ? 'busy' : null;
  }
  if (turn.state === 'working' && workedAt === 0 && now - turn.since < startsWithinMs) return null;
  return turn.state === 'working' && knowsWorking ? 'done' : 'idle';
}
