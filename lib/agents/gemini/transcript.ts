// The transcript's entries are internal to Gemini CLI. They tell of errors and cancelled turns, which no hook does.
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {reader, text, unwrapError} from '../fields';
import {readLastEntries} from '../json-files';

const readEntry = reader({type: text, timestamp: text, content: text, $rewindTo: text});

/** How the turn ended, if the transcript's last entry says so and is no older than `since`. */
export function readTurnEnd(session: Session, since: number): Signal | null {
  const entries = readLastEntries(session.identity.transcript, /"type":"(user|error|info)"/).map(readEntry);
  const last = entries.findLast(
    ({type, content}) =>
      type === 'user' || content.startsWith('[API Error') || (type === 'info' && content === 'Request cancelled.'),
  );
  if (!last || !(Date.parse(last.timestamp) >= since)) return null;
  if (last.type === 'error') return {kind: 'fail', summary: unwrapError(last.content)};
  return last.type === 'info' ? {kind: 'seen-idle'} : null;
}

/** With `-p`, an API error leaves no entry of its own: the prompt is taken back, and the session ends. */
export function explainEnd(session: Session): Signal | null {
  const end = readTurnEnd(session, session.turn.since);
  if (end) return end;
  const last = readEntry(readLastEntries(session.identity.transcript, /"type":"(user|gemini)"|^\{"\$rewindTo"/).at(-1));
  return last.$rewindTo === '' ? null : {kind: 'fail', summary: 'Its request to the model did not complete'};
}
