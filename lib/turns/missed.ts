// Finds the turn whose prompt was stored by a daemon that was killed before it had noted that turn's start.
import {isInTurn, type Session} from '../core/session';
import type {Signal} from '../core/signal';
import {readStored} from '../sessions/record/recorder';
import type {EventTable} from '../store/events';
import type {Ending, KnownTurn} from './keeper';

/** `earlier` is how the turn before it has ended. */
type MissedTurn = {promptId: string; promptAt: number; earlier: Ending};

type Step = {id: string; at: number; signal: Signal};

/** The session's events after `time` and up to its last prompt, the oldest first. */
function readSteps(events: EventTable, {identity, place, turn}: Session, time: number): Step[] {
  const steps: Step[] = [];
  for (const row of events.ofSession(identity.agent, identity.sessionId, place.cwd)) {
    if (row.ts <= time) break;
    if (row.ts <= turn.promptAt) steps.push({id: row.id, at: row.ts, signal: readStored(row).signal});
  }
  return steps.reverse();
}

function isEnd(signal: Signal): boolean {
  return signal.kind === 'turn-end' ? !signal.isHeld : signal.kind === 'fail' || signal.kind === 'interrupt';
}

/** A prompt that follows no end has only steered the known turn. */
export function findMissedTurn(events: EventTable, session: Session, known: KnownTurn | null): MissedTurn | null {
  const {promptAt} = session.turn;
  // A turn may end in the very millisecond of the next prompt.
  const knownUntil = known && Math.max(known.promptAt, (known.endAt ?? 0) - 1);
  if (knownUntil === null ? !isInTurn(session) : promptAt <= knownUntil) return null;
  let end: Ending | null = known?.endAt === null ? null : {endAt: promptAt, replyId: ''};
  let missed: MissedTurn | null = null;
  for (const {id, at, signal} of readSteps(events, session, knownUntil ?? promptAt - 1)) {
    if (isEnd(signal)) end = {endAt: at, replyId: id};
    if (signal.kind !== 'prompt' || !end) continue;
    missed = {promptId: id, promptAt: at, earlier: end};
    end = null;
  }
  return missed;
}
