// What a pane's dialog, or its match with the user's rules, means for a session. Everything here is pure.
import {lagMs, type PaneState} from '../../agents/agent';
import {excerpt} from '../../basics/text';
import type {Session, Turn} from '../../core/session';
import {plainRequest, type Signal, waitOn} from '../../core/signal';

/** The pane entered `state` at `since`. It last showed a request at `askedAt`, and a request or work at `workedAt`. */
export type Sighting = {state: PaneState; line: string; since: number; workedAt: number; askedAt: number};

/** `knowsWorking`: the agent has a `working` rule, so a pane that matches no rule is at rest. */
type ScreenFacts = {hasHooks: boolean; knowsWorking: boolean};

/** A pane passes through other states as it redraws. */
const steadyMs = 500;
/** An agent that is started with a prompt may show nothing for this long. */
const startsWithinMs = 10_000;
/** Some dialogs follow a session's first hook, or the command that resumes it, by up to this long. */
const dialogWithinMs = 30_000;

export function showsDialog({turn}: Session): boolean {
  return turn.waits[0]?.kind === 'dialog';
}

export function mayShowDialog(session: Session, now: number): boolean {
  const {identity, turn, place} = session;
  if (showsDialog(session)) return true;
  switch (identity.kind) {
    case 'placeholder':
      return true;
    case 'stand-in':
      return turn.state !== 'gone' && !!place.reportedPane;
    case 'screen':
    case 'hooked':
      return turn.state === 'idle' && now - turn.since < dialogWithinMs && place.processes.length === 1;
  }
}

/** `title` is empty if the pane shows no dialog. */
export function judgeDialog(session: Session, title: string): Signal | null {
  const summary = excerpt(title);
  if (summary === session.turn.waits[0]?.summary) return null;
  if (summary !== '') return waitOn(plainRequest('dialog', summary));
  return showsDialog(session) ? {kind: 'seen-idle'} : null;
}

function lettersOf(text: string): string {
  return text.replace(/\P{L}/gu, '');
}

/** A line that differs only in digits may be a new request or a ticking clock, so the row is updated with no alert. */
export function isReworded(turn: Pick<Turn, 'state' | 'summary'>, {state, line}: Sighting): boolean {
  return turn.state === 'blocked' && state === 'blocked' && lettersOf(excerpt(line)) === lettersOf(turn.summary);
}

/** The event that a sighting stands for, if any. For an agent with hooks, the screen only fills gaps within a turn. */
export function judgeScreen(
  turn: Pick<Turn, 'state' | 'since' | 'summary' | 'lastEventAt' | 'waits'>,
  {state, line, since, workedAt, askedAt}: Sighting,
  {hasHooks, knowsWorking}: ScreenFacts,
  now: number,
): 'working' | 'busy' | 'blocked' | 'done' | 'failed' | 'idle' | null {
  const isInTurn = turn.state === 'working' || turn.state === 'blocked';
  if (hasHooks && (!isInTurn || now - turn.lastEventAt < lagMs)) return null;
  if (state === 'blocked') {
    // One request may directly follow another. But a line that only grows or shrinks is the user typing an answer.
    const [shown = '', known = ''] = [excerpt(line), turn.summary].map(lettersOf);
    const isAnother = !hasHooks && !shown.startsWith(known) && !known.startsWith(shown);
    return turn.state !== 'blocked' || isAnother ? 'blocked' : null;
  }
  if (state === 'working') return turn.state === 'blocked' ? 'busy' : isInTurn ? null : 'working';
  if (!isInTurn || now - since < steadyMs) return null;
  if (state === 'failed') return 'failed';
  if (hasHooks) {
    const hasShown = turn.waits.every(wait => askedAt >= wait.since);
    // A hook may have reported a request that no rule recognises, so a pane that matches no rule does not end it.
    if (state === null && turn.state === 'blocked' && !hasShown) return null;
    return state === 'idle' || knowsWorking ? 'idle' : turn.state === 'blocked' ? 'busy' : null;
  }
  if (turn.state === 'working' && workedAt === 0 && now - turn.since < startsWithinMs) return null;
  return turn.state === 'working' && knowsWorking ? 'done' : 'idle';
}
