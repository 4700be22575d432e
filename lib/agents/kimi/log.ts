// A session's wire.jsonl is internal to Kimi Code. It holds the replies that its hooks leave out.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type {Session} from '../../core/session';
import {type Signal, turnEnd} from '../../core/signal';
import {type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {unlessMissing} from '../../system/files';
import {lagMs} from '../agent';
import {callMessage, logReporter} from '../conversation-log';
import {anything, listOf, reader, shape, text} from '../fields';
import {readLastEntries} from '../json-files';
import {folderFrom} from '../owned-files';

export const folderVariable = 'KIMI_CODE_HOME';

const readEntry = reader({
  type: text,
  time: v.fallback(v.number(), 0),
  input: listOf(shape({text})),
  event: shape({type: text, name: text, args: anything, part: shape({text})}),
});

/** By the session's id. */
const logs = new Map<string, string>();

export function configFolder(): string {
  return folderFrom(folderVariable, '.kimi-code');
}

/** Sessions are grouped by a digest of their folder, so each is looked for once. */
export function logOf({identity: {sessionId}, launch}: Session): string {
  const sessions = path.join(launch.variables[folderVariable] || configFolder(), 'sessions');
  const found =
    logs.get(sessionId) ??
    unlessMissing(() => fs.readdirSync(sessions))
      ?.map(group => path.join(sessions, group, path.basename(sessionId), 'agents/main/wire.jsonl'))
      .find(file => fs.existsSync(file));
  if (found) logs.set(sessionId, found);
  return found ?? '';
}

/** The end of the turn, once the log has it. A log that is not understood only costs the reply. */
export function findEnd(session: Session, now: number): Signal | null {
  const entries = readLastEntries(logOf(session), /^\{"type":"(turn\.(prompt|ended)|context\.append_loop_event)"/).map(
    readEntry,
  );
  const last = entries.at(-1);
  if (!last) return now - session.turn.lastEventAt > lagMs ? turnEnd('') : null;
  const {promptAt, lastEventAt} = session.turn;
  if (last.type !== 'turn.ended' || last.time < Math.max(promptAt, lastEventAt - lagMs)) return null;
  const lastStep = entries.slice(entries.findLastIndex(({event}) => event.type === 'step.begin') + 1);
  return turnEnd(lastStep.map(({event}) => event.part.text).join(''));
}

function read(entry: unknown, cwd: string): Message[] | null {
  const {type, time, input, event} = readEntry(entry);
  if (type === 'turn.prompt' || type === 'turn.steer')
    return promptMessages(input.map(part => part.text).join(''), time);
  if (event.type === 'tool.call') return [callMessage(event.name, event.args, cwd, time)];
  return type === '' ? null : replyMessages(event.part.text, time);
}

export const reporter = logReporter({skipped: /^\{(?!"type":"(turn\.|context\.append_loop_event))/, read}, logOf);
