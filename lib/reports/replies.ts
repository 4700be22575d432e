// Whole replies, for scripts. They come from the stored events, which unlike a transcript exist once a turn has ended.
import {Problem} from '../basics/errors';
import {readMarkedPrompt} from '../core/prompt-author';
import type {Session} from '../core/session';
import type {Signal} from '../core/signal';
import type {PastTurn} from '../protocol/data/conversation';
import {readStored} from '../sessions/record/recorder';
import type {EventTable, StoredEvent} from '../store/events';
import {waitForReply, waitForWholeReply} from './logged-reply';

function isEnd({kind}: Signal): boolean {
  return kind === 'turn-end' || kind === 'end-reminder';
}

/** The time of the first prompt after the previous turn's end, or else of that end. */
function findTurnStart(events: EventTable, {identity, place}: Session, end: StoredEvent): number {
  let beganAt = 0;
  let isBeforeEnd = false;
  for (const event of events.ofSession(identity.agent, identity.sessionId, place.cwd)) {
    const signal = isBeforeEnd ? readStored(event).signal : null;
    if (signal?.kind === 'prompt') beganAt = event.ts;
    // A subagent's end may look like its parent's, but History does not list it.
    if (signal && isEnd(signal) && (beganAt > 0 || event.isListed)) return beganAt || event.ts;
    isBeforeEnd ||= event.id === end.id;
  }
  return beganAt;
}

/** Empty if the turn has no reply. */
async function findReply(events: EventTable, session: Session, eventId: string): Promise<string> {
  const event = events.find(eventId);
  const signal = event && readStored(event).signal;
  if (!signal || !('summary' in signal))
    throw new Problem(`The reply of ${session.identity.name} is no longer stored.`);
  if (signal.summary === '')
    return waitForReply(session, {beganAt: findTurnStart(events, session, event), endedAt: event.ts});
  const wasCut = event.truncated && /… \[\d+ characters cut\]$/.test(signal.summary);
  if (!wasCut) return signal.summary;
  const whole = await waitForWholeReply(session, event.ts, signal.summary.trim().slice(0, 200));
  if (whole === '') throw new Problem('The reply is too large to be stored whole.', 'Read it in the pane.');
  return whole;
}

function noReply({identity}: Session): Problem {
  return new Problem(`${identity.name} ended its turn, but no reply to it was found.`, 'See its pane.');
}

export async function readReply(events: EventTable, session: Session, eventId: string): Promise<string> {
  const reply = await findReply(events, session, eventId);
  if (reply === '') throw noReply(session);
  return reply;
}

/** The last turns that ended with a reply, the oldest first, and whether a prompt has come since. */
export async function readLastTurns(
  events: EventTable,
  session: Session,
  count: number,
): Promise<{turns: PastTurn[]; isOutdated: boolean}> {
  const {identity, place} = session;
  const turns: (PastTurn & {id: string})[] = [];
  let isPromptFound = true;
  let isOutdated = false;
  for (const event of events.ofSession(identity.agent, identity.sessionId, place.cwd)) {
    const {signal} = readStored(event);
    const latest = turns[0];
    if (signal.kind === 'prompt' && !latest) isOutdated = true;
    else if (signal.kind === 'prompt' && latest && !isPromptFound) {
      latest.prompt = readMarkedPrompt(signal.text)?.text ?? signal.text;
      isPromptFound = true;
    } else if (event.isListed && isEnd(signal)) {
      if (turns.length === count) break;
      turns.unshift({id: event.id, prompt: '', reply: '', at: event.ts});
      isPromptFound = false;
    }
    if (isPromptFound && turns.length === count) break;
  }
  const whole = await Promise.all(
    turns.map(async ({id, ...turn}) => ({...turn, reply: await findReply(events, session, id)})),
  );
  if (whole.length > 0 && whole.every(({reply}) => reply === '')) throw noReply(session);
  return {turns: whole, isOutdated};
}
