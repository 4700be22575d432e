// Stores how the turn of each queued prompt ended, so that a later `--wait` gets that turn's reply.
import {type Session, type SessionState, withTurn} from './session';

const outcomesKept = 40;

/** `eventId` names the event that ended the turn. */
export function settlePrompts(session: Session, end: SessionState | 'joined', eventId = '', summary = ''): Session {
  const {promptIds} = session.turn;
  if (promptIds.length === 0) return session;
  const outcomes = [...session.outcomes, ...promptIds.map(promptId => ({promptId, end, eventId, summary}))];
  return withTurn({...session, outcomes: outcomes.slice(-outcomesKept)}, {promptIds: []});
}

/**
 * Called when a prompt arrives in mid-turn. Esc fires no hook, so unless the new prompt is known to steer the turn, it
 * may have begun another turn, whose reply does not answer the earlier prompts.
 */
export function settleBeforePrompt(session: Session, isSteering: boolean): Session {
  const {heldEnd} = session.turn;
  if (heldEnd) return settlePrompts(session, 'done', heldEnd.id, heldEnd.summary);
  return isSteering ? session : settlePrompts(session, 'joined');
}
