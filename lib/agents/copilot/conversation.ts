// A session's events.jsonl is internal to Copilot.
import {causes, type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {type LogFormat, loggedCall, parseTime} from '../conversation-log';
import type {LoggedMessage} from '../conversation-pairing';
import {anything, listOf, reader, shape, text} from '../fields';
import {results} from './conversation-results';

const readEntry = reader({
  type: text,
  timestamp: text,
  agentId: text,
  data: shape({
    content: text,
    source: text,
    kind: shape({type: text}),
    toolRequests: listOf(shape({toolCallId: text, name: text, arguments: anything})),
  }),
});

const notification = /^<system_notification>|<\/system_notification>\s*$/g;

function readPrompt(content: string, source: string, at: number | null): Message[] {
  if (content.startsWith('<system_notification>'))
    return promptMessages(content.replace(notification, ''), at, causes.report);
  if (source.startsWith('schedule')) return promptMessages(content, at, causes.schedule);
  if (source.startsWith('agent-')) return promptMessages(content, at, 'Started by another agent');
  // Copilot writes a skill's text, and its own reminders, in the user's name.
  return /^(skill|system)\b/.test(source) ? [] : promptMessages(content, at);
}

function read(entry: unknown, cwd: string): LoggedMessage[] | null {
  const {type, timestamp, agentId, data} = readEntry(entry);
  const at = parseTime(timestamp);
  if (agentId !== '' || data.kind.type === 'instruction_discovered') return [];
  if (type === 'user.message' || type === 'system.notification') return readPrompt(data.content, data.source, at);
  if (type !== 'assistant.message') return /^(session|assistant)\./.test(type) ? [] : null;
  const calls = data.toolRequests.map(call => loggedCall(call.toolCallId, call.name, call.arguments, cwd, at));
  return [...replyMessages(data.content, at), ...calls];
}

export const format: LogFormat = {skipped: /^\{"type":"(hook\.|tool\.|permission\.|system\.message)/, read, results};
