// When a hook sends Gemini back to work, its reason fires the hook for a prompt. Only logs.json (internal), the history
// of the input box, tells the two apart.
import path from 'node:path';
import type {Session} from '../../core/session';
import {listOf, reader, shape, text} from '../fields';
import {readSettings} from '../json-files';

const readEntries = reader({entries: listOf(shape({sessionId: text, message: text, timestamp: text}))});

/** A hook's time is that of its file, which may be this much early. */
const slackMs = 10;

/** The history of all sessions in the folder. It is empty if it is not understood. */
export function readHistory({identity: {transcript}}: Session): ReturnType<typeof readEntries>['entries'] {
  const entries = transcript && readSettings(path.resolve(transcript, '../../logs.json'));
  return readEntries({entries}).entries.filter(({message}) => message !== '');
}

/** Whether the history shows that nobody typed this prompt. After `/clear`, it may go on under the earlier session's id. */
export function isSentBack(session: Session, prompt: string, at: number): boolean {
  const {identity, turn} = session;
  const history = readHistory(session);
  const since = history.filter(({timestamp}) => {
    const time = Date.parse(timestamp) - slackMs;
    return time > turn.promptAt && time <= at;
  });
  const isTyped = since.some(({sessionId, message}) => sessionId === identity.sessionId || prompt.includes(message));
  return history.length > 0 && !isTyped;
}
