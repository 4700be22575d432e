// The transcript's entries are internal to Gemini CLI.
import {causes, type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {type LogFormat, loggedCall, parseTime} from '../conversation-log';
import type {LoggedMessage} from '../conversation-pairing';
import {anything, listOf, reader, shape, text} from '../fields';
import {results} from './conversation-results';

const readKind = reader({id: text, type: text, $rewindTo: text});
const readEntry = reader({
  type: text,
  projectHash: text,
  timestamp: text,
  content: anything,
  displayContent: anything,
  toolCalls: listOf(shape({id: text, name: text, args: anything})),
});
const readParts = reader({parts: listOf(shape({text}))});

/** What Gemini CLI writes in the user's name. */
const injected = /^\s*(<(session_context|hook_context|state_snapshot|scratchpad)>|System: Please continue\.$)/;

function readPrompt(content: unknown, at: number | null): Message[] {
  const parts = typeof content === 'string' ? [content] : readParts({parts: content}).parts.map(part => part.text);
  const prompt = parts.filter(part => part !== '' && !injected.test(part)).join('\n');
  return promptMessages(prompt, at, prompt.startsWith('User steering update:') ? causes.report : '');
}

function read(data: unknown, cwd: string): LoggedMessage[] | null {
  const {type, projectHash, timestamp, content, displayContent, toolCalls} = readEntry(data);
  const at = parseTime(timestamp);
  if (content === undefined) return projectHash === '' && readKind(data).$rewindTo === '' ? null : [];
  // `displayContent` is the prompt as it was typed, without the files that it names.
  if (type === 'user') return readPrompt(displayContent ?? content, at);
  // A reply that is a list of parts is a copy, which is made when the history is compressed.
  if (type !== 'gemini' || typeof content !== 'string') return [];
  const calls = toolCalls.map(({id, name, args}) => loggedCall(id, name, args, cwd, at));
  return [...replyMessages(content, at), ...calls];
}

function idOf(data: unknown): string {
  const {id, type} = readKind(data);
  return type === 'gemini' ? id : '';
}

export const format: LogFormat = {
  skipped: /^\{"\$(?!rewindTo)\w+":|"type":"user","content":\[\{"functionResponse"/,
  read,
  results,
  idOf,
  rewinds: {
    targetOf: data => readKind(data).$rewindTo || undefined,
    nameOf: data => readKind(data).id,
    dropsTarget: true,
  },
};
