// History can outlast a session, as it does for a script's run. Its events still say where the conversation is.
import * as v from 'valibot';
import {reader, text} from '../agents/fields';
import {parseJson} from '../agents/json-files';
import {createSession, type Session, withIdentity} from '../core/session';
import {readStored} from '../sessions/record/recorder';
import type {EventTable} from '../store/events';

const keyForm = v.strictTuple([v.string(), v.pipe(v.string(), v.nonEmpty())]);
const readPayload = reader({transcript_path: text, agent_id: text});
/** An agent that names its transcript does so in nearly every event. */
const eventsTried = 100;

/** A session that is good only for reading its conversation; undefined if none of its events is stored. */
export function recallSession(events: EventTable, key: string): Session | undefined {
  const parsed = v.safeParse(keyForm, parseJson(key));
  if (!parsed.success) return undefined;
  const [agent, sessionId] = parsed.output;
  let session: Session | undefined;
  let tried = 0;
  for (const row of events.ofSession(agent, sessionId, '')) {
    const {cwd, project, ts, data} = readStored(row).event;
    session ??= createSession({key, agent, sessionId, name: '', cwd, project}, ts);
    const {transcript_path: transcript, agent_id: subagent} = readPayload(data);
    if (transcript !== '' && subagent === '') return withIdentity(session, {transcript});
    if (++tried === eventsTried) break;
  }
  return session;
}
