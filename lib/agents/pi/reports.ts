import * as v from 'valibot';
import {promptMessages, replyMessages} from '../../protocol/data/conversation';
import {loggedCall, logReporter, parseTime} from '../conversation-log';
import type {LoggedMessage} from '../conversation-pairing';
import {parentAsTarget} from '../conversation-rewinds';
import {anything, listOf, reader, shape, text} from '../fields';
import {results} from './conversation-results';

const part = shape({type: text, text, id: text, name: text, arguments: anything});
const readEntry = reader({
  type: text,
  id: text,
  parentId: anything,
  timestamp: text,
  message: shape({role: text, content: v.optional(v.union([v.string(), listOf(part)]), [])}),
});

function read(entry: unknown, cwd: string): LoggedMessage[] | null {
  const {type, timestamp, message} = readEntry(entry);
  const at = parseTime(timestamp);
  if (type !== 'message') return at ? [] : null;
  const parts =
    typeof message.content === 'string'
      ? [{type: 'text', text: message.content, id: '', name: '', arguments: {}}]
      : message.content;
  const said = parts.map(each => each.text).join('');
  if (message.role === 'user') return promptMessages(said, at);
  if (message.role !== 'assistant') return [];
  const calls = parts.filter(each => each.type === 'toolCall');
  return [...replyMessages(said, at), ...calls.map(call => loggedCall(call.id, call.name, call.arguments, cwd, at))];
}

/** The entries form a tree, and `/tree` goes on from any of them. A reply always follows the entry before it. */
function targetOf(entry: unknown): string | undefined {
  const {parentId, message} = readEntry(entry);
  return message.role === 'assistant' ? undefined : parentAsTarget(parentId);
}

export const reporter = logReporter({
  skipped: /"message":\{"role":"toolResult"/,
  read,
  results,
  rewinds: {targetOf, nameOf: entry => readEntry(entry).id},
});
