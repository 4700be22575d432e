import {wakePrompt} from '../../core/mail';
import {readMarkedPrompt} from '../../core/prompt-author';
import {promptedBy, wokenByMail} from '../../core/prompts';

/** A `prompt` starts a turn, a `reply` is the agent's markdown, and a `tool` is one line about a tool call. */
export type Message = {
  kind: 'prompt' | 'reply' | 'tool';
  text: string;
  at: number | null;
  /** For a prompt: what started the turn, as a line for the user; empty if a person did. */
  cause: string;
  /** For a tool call that is known to have failed: how, in a few words, such as `exit 1`, `failed` or `denied`. */
  failure?: string;
  /** For a tool call: what it printed or returned, if that is known and not empty. Long output loses its middle. */
  output?: string;
};

/** A stretch of a conversation, the oldest message first. */
export type ConversationPage = {
  messages: Message[];
  /** Asks for the stretch before this one; null at the start of the conversation. */
  before: string | null;
  /** Why there is nothing to show, in plain words; empty if there is. */
  problem: string;
};

/** `prompt` is empty if it is no longer stored. */
export type PastTurn = {prompt: string; reply: string; at: number};

export const causes = {
  schedule: 'Started on a schedule',
  report: "Started by a background task's report",
};

/** These return a list, which is empty if there is no text. */
export function promptMessages(text: string, at: number | null, cause = ''): Message[] {
  const marked = readMarkedPrompt(text);
  if (marked) return [{kind: 'prompt', text: marked.text, at, cause: promptedBy + marked.author}];
  if (text.includes(wakePrompt)) return [{kind: 'prompt', text: wakePrompt, at, cause: wokenByMail}];
  return text.trim() === '' ? [] : [{kind: 'prompt', text: text.trim(), at, cause}];
}

export function replyMessages(text: string, at: number | null): Message[] {
  return text.trim() === '' ? [] : [{kind: 'reply', text: text.trimEnd(), at, cause: ''}];
}

export function toolMessage(text: string, at: number | null): Message {
  return {kind: 'tool', text, at, cause: ''};
}
