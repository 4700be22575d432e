// The transcript's entries are internal to Claude Code.

import {startedBy} from '../../core/prompts';
import {causes, type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {type LogFormat, loggedCall, parseTime} from '../conversation-log';
import type {LoggedMessage} from '../conversation-pairing';
import {parentAsTarget} from '../conversation-rewinds';
import {anything, flag, listOf, reader, shape, text} from '../fields';
import {results} from './conversation-results';

const origin = shape({kind: text, name: text});
const readEntry = reader({
  type: text,
  sessionId: text,
  uuid: text,
  parentUuid: anything,
  timestamp: text,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  scheduledTaskId: text,
  origin,
  message: shape({content: anything}),
  attachment: shape({type: text, prompt: anything, origin}),
});
const readBlocks = reader({blocks: listOf(shape({type: text, text, id: text, name: text, input: anything}))});

type Entry = ReturnType<typeof readEntry>;
type Block = ReturnType<typeof readBlocks>['blocks'][number];

/** What Claude Code writes in the user's name. */
const injected =
  /^\s*(<(system-reminder|local-command-\w+|bash-std\w+|ide_\w+|user-prompt-submit-hook)>|\[Request interrupted by user)/;

const teammateMessage =
  /^(?:Another Claude session sent a message:\n)?<teammate-message teammate_id="([^"]+)"[^>]*>\n([\s\S]*?)\n<\/teammate-message>/;

function blocksOf(content: unknown): Block[] {
  return readBlocks({blocks: typeof content === 'string' ? [{type: 'text', text: content}] : content}).blocks;
}

/** What was last written in the user's name, unless a reply follows it. A tool's result has no text. */
export function readUnanswered(entries: unknown[]): {text: string; at: number} | null {
  const last = readEntry(entries.findLast(data => ['user', 'assistant'].includes(readEntry(data).type)));
  if (last.type !== 'user') return null;
  return {text: blocksOf(last.message.content)[0]?.text ?? '', at: parseTime(last.timestamp) ?? 0};
}

function inTag(tag: string, markup: string): string {
  const start = markup.indexOf(`<${tag}>`);
  const end = markup.indexOf(`</${tag}>`, start);
  return start === -1 || end === -1 ? '' : markup.slice(start + tag.length + 2, end);
}

/** A slash command and a shell command are stored as markup. */
function asTyped(prompt: string): string {
  if (/^<command-(name|message)>/.test(prompt))
    return `${inTag('command-name', prompt)} ${inTag('command-args', prompt)}`;
  return prompt.startsWith('<bash-input>') ? `! ${inTag('bash-input', prompt)}` : prompt;
}

function findCause({kind, name}: Entry['origin']): string {
  if (kind === 'task-notification') return causes.report;
  // Our plugin submits what the user writes in the inbox.
  const isPerson = kind === '' || kind === 'human' || (kind === 'plugin' && name === 'ainb-hooks');
  return isPerson ? '' : startedBy(name || kind, '');
}

function readPrompt(content: unknown, at: number | null, cause: string): Message[] {
  const prompt = blocksOf(content)
    .map(block => (block.type === 'image' ? '[image]' : block.text))
    .filter(part => part !== '' && !injected.test(part))
    .join('\n');
  const [, teammate, message = ''] = teammateMessage.exec(prompt) ?? [];
  if (teammate) return promptMessages(message, at, startedBy(`the teammate ${teammate}`, ''));
  if (!prompt.startsWith('<task-notification>')) return promptMessages(asTyped(prompt), at, cause);
  return promptMessages(inTag('summary', prompt) || prompt, at, causes.report);
}

function read(data: unknown, cwd: string): LoggedMessage[] | null {
  const entry = readEntry(data);
  const {type, message, attachment} = entry;
  const at = parseTime(entry.timestamp);
  if (entry.isSidechain || entry.isCompactSummary) return [];
  // A prompt that comes in the middle of a turn.
  if (attachment.type === 'queued_command') return readPrompt(attachment.prompt, at, findCause(attachment.origin));
  if (type !== 'user' && type !== 'assistant') return entry.sessionId === '' ? null : [];
  if (message.content === undefined) return null;
  if (type === 'assistant')
    return blocksOf(message.content).flatMap(block =>
      block.type.endsWith('tool_use')
        ? loggedCall(block.id, block.name, block.input, cwd, at)
        : replyMessages(block.text, at),
    );
  const cause = entry.scheduledTaskId === '' ? findCause(entry.origin) : causes.schedule;
  return entry.isMeta && cause === '' ? [] : readPrompt(message.content, at, cause);
}

/** Only a prompt follows a rewind. The results of calls that ran side by side branch too, and all of them count. */
function targetOf(data: unknown): string | undefined {
  const {type, parentUuid, isSidechain, isCompactSummary} = readEntry(data);
  if (type !== 'user' || isSidechain || isCompactSummary || !read(data, '')?.length) return undefined;
  return parentAsTarget(parentUuid);
}

export const format: LogFormat = {
  skipped:
    /^\{"type":"(api-request|file-history|call-started)|"attachment":\{"type":"(?!queued_command)|"role":"user","content":\[\{("tool_use_id"|"type":"tool_result")/,
  read,
  results,
  rewinds: {targetOf, nameOf: data => readEntry(data).uuid},
};
