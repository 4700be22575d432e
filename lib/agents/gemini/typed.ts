// When a hook sends Gemini back to work, its reason fires the hook for a prompt. Only logs.json (internal), the history
// of the input box, tells the two apart.
import path from 'node:path';
import type {Session} from '../../core/session';
import {listOf, reader, shape, text} from '../fields';
import {readSettings} from '../json-files';

const readHistory = reader({entries: listOf(shape({sessionId: text, timestamp: text}))});

/** Whether the user submitted anything between the last prompt and `at`. Null if the history has none of this session. */
export function hasTypedSincePrompt({identity, turn}: Session, at: number): boolean | null {
  if (identity.transcript === '') return null;
  const {entries} = readHistory({entries: readSettings(path.resolve(identity.transcript, '../../logs.json'))});
  const times = entries.filter(each => each.sessionId === identity.sessionId).map(each => Date.parse(each.timestamp));
  // A hook's time is that of its file, which may be a few milliseconds early.
  return times.length === 0 ? null : times.some(time => time > turn.promptAt + 10 && time <= at + 10);
}
