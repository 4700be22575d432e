// A session's wire.jsonl is internal to Kimi Code. It holds the replies that its hooks leave out.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import {onGoal, startedBy} from '../../core/prompts';
import type {Session} from '../../core/session';
import {causes, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {unlessMissing} from '../../system/files';
import {type LogFormat, loggedCall} from '../conversation-log';
import type {LoggedMessage} from '../conversation-pairing';
import {anything, flag, listOf, reader, shape, text} from '../fields';
import {folderFrom} from '../owned-files';
import {results} from './conversation-results';

export const folderVariable = 'KIMI_CODE_HOME';

export const readEntry = reader({
  type: text,
  agentId: text,
  time: v.fallback(v.number(), 0),
  turnId: anything,
  fromTurnId: anything,
  input: listOf(shape({text})),
  origin: shape({kind: text, name: text}),
  event: shape({type: text, toolCallId: text, name: text, args: anything, part: shape({text})}),
  reason: text,
  status: text,
  error: shape({message: text}),
  subagentId: text,
  description: text,
  runInBackground: flag,
});

export type Entry = ReturnType<typeof readEntry>;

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

/** What began a turn, as a line for the user; empty if a person did. */
export function findCause({kind, name}: Entry['origin']): string {
  if (kind === '' || kind === 'user') return '';
  if (name === 'goal_continuation') return onGoal;
  if (kind.startsWith('cron')) return causes.schedule;
  return kind === 'task' ? causes.report : startedBy(name || kind, '');
}

function read(entry: unknown, cwd: string): LoggedMessage[] | null {
  const {type, time, input, origin, event} = readEntry(entry);
  if (type === 'turn.prompt' || type === 'turn.steer')
    return promptMessages(input.map(part => part.text).join(''), time, findCause(origin));
  if (event.type === 'tool.call') return [loggedCall(event.toolCallId, event.name, event.args, cwd, time)];
  return type === '' ? null : replyMessages(event.part.text, time);
}

export const format: LogFormat = {
  skipped: /^\{(?!"type":"(turn\.|context\.(append_loop_event|undone)))/,
  read,
  results,
  rewinds: {
    targetOf: entry => readEntry(entry).fromTurnId?.toString(),
    nameOf(entry) {
      const {type, turnId} = readEntry(entry);
      return type === 'turn.prompt' ? `${turnId}` : '';
    },
    dropsTarget: true,
  },
};
