// The transcript's entries are internal to Qwen Code. They tell what began a turn that fired no prompt hook.
import {onGoal, startedBy} from '../../core/prompts';
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {causes, type Message, promptMessages, replyMessages} from '../../protocol/data/conversation';
import {type LogFormat, loggedCall, parseTime} from '../conversation-log';
import type {LoggedMessage} from '../conversation-pairing';
import {anything, flag, listOf, reader, shape, text} from '../fields';
import {readLastEntries} from '../json-files';
import {results} from './conversation-results';

const part = shape({text, thought: flag, functionCall: shape({id: text, name: text, args: anything})});
const readEntry = reader({
  uuid: text,
  parentUuid: text,
  type: text,
  subtype: text,
  provenance: text,
  timestamp: text,
  message: shape({parts: listOf(part)}),
  systemPayload: shape({snapshot: shape({goal: shape({status: text})})}),
});

type Entry = ReturnType<typeof readEntry>;

const peerMessage = /^<cross_session_message\b[^>]*?(?: name="([^"]*)"[^>]*)?>\n([\s\S]*)\n<\/cross_session_message>/;

function readPrompt({subtype, provenance}: Entry, said: string, at: number | null): Message[] {
  const [, peer, message] = peerMessage.exec(said) ?? [];
  if (message !== undefined) return promptMessages(message, at, startedBy(peer || 'another session', ''));
  if (subtype === 'cron') return promptMessages(said, at, causes.schedule);
  if (subtype === 'goal_runtime') return promptMessages(said.split('\n')[0] ?? '', at, onGoal);
  if (['', 'real_user'].includes(provenance)) return promptMessages(said, at);
  return promptMessages(/<summary>(.*?)<\/summary>/s.exec(said)?.[1] ?? said, at, causes.report);
}

function read(data: unknown, cwd: string): LoggedMessage[] | null {
  const entry = readEntry(data);
  const at = parseTime(entry.timestamp);
  const {parts} = entry.message;
  const said = parts.map(each => (each.thought ? '' : each.text)).join('');
  if (entry.type === 'user') return readPrompt(entry, said, at);
  if (entry.type !== 'assistant') return at ? [] : null;
  const calls = parts.map(each => each.functionCall).filter(({name}) => name !== '');
  return [...replyMessages(said, at), ...calls.map(({id, name, args}) => loggedCall(id, name, args, cwd, at))];
}

export const format: LogFormat = {
  skipped: /"type":"(system(?!.*"subtype":"rewind")|tool_result)"/,
  read,
  results,
  rewinds: {
    targetOf: data => (readEntry(data).subtype === 'rewind' ? readEntry(data).parentUuid : undefined),
    nameOf: data => readEntry(data).uuid,
  },
};

export const spokenEntry = /"type":"(user|assistant)"/;

/** The prompt of the latest turn, if it fired no hook. `isAnswered`: the model has said something since. */
export function findOwnPrompt({identity, place}: Session): {signal: Signal; at: number; isAnswered: boolean} | null {
  const entries = readLastEntries(identity.transcript, spokenEntry);
  const position = entries.findLastIndex(entry => readEntry(entry).type === 'user');
  const [prompt] = read(entries[position], place.cwd) ?? [];
  // What comes through the input file fires the prompt hook, whoever sent it.
  if (!prompt?.cause || readEntry(entries[position]).provenance === 'real_user') return null;
  const {text: said, cause, at} = prompt;
  const signal: Signal =
    cause === onGoal ? {kind: 'continue', cause} : {kind: 'prompt', text: said, byPerson: false, cause};
  return {signal, at: at ?? 0, isAnswered: position < entries.length - 1};
}

export function hasActiveGoal({identity}: Session): boolean {
  const last = readLastEntries(identity.transcript, /"subtype":"goal_state"/).at(-1);
  return readEntry(last).systemPayload.snapshot.goal.status === 'active';
}
