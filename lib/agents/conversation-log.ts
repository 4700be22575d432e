// For agents that keep a conversation as a file of JSON lines.
import {type Message, toolMessage} from '../protocol/data/conversation';
import {readLinesBackwards} from './conversation-lines';
import {describeTool} from './reports-tools';
import type {ConversationEntry, Reporter} from './reports-types';

export type LogFormat = {
  /** Matches the start of lines that hold no message and may be large, which are then not parsed. */
  skipped: RegExp;
  /** Returns null for an entry that is not this agent's. */
  read: (entry: unknown, cwd: string) => Message[] | null;
  /** For an agent that writes an entry again as it grows. Of the copies that have one id, only the last counts. */
  idOf?: (entry: unknown) => string;
};

/** Passing over a line is about this many times as fast as parsing it. */
const skipSpeed = 8;

export function parseTime(timestamp: string): number | null {
  return Date.parse(timestamp) || null;
}

export function callMessage(tool: string, input: unknown, cwd: string, at: number | null): Message {
  return toolMessage(describeTool(tool, input, cwd), at);
}

/** By default, the log is the transcript that the hooks name. */
export function logReporter(
  format: LogFormat,
  locate: Reporter['locate'] = ({identity}) => identity.transcript,
): Reporter {
  return {locate, readConversation: readLog(format)};
}

/** An entry's `before` is its offset, and the id whose earlier copies are to be left out. */
function readLog({skipped, read, idOf}: LogFormat): Reporter['readConversation'] {
  return async function* (file, before, {place}): AsyncGenerator<ConversationEntry> {
    const [, offset, id = ''] = /^(\d+) (.*)$/s.exec(before) ?? [];
    let laterId = id;
    for await (const {start, end, head, parse} of readLinesBackwards(file, offset ? {to: Number(offset)} : {})) {
      let messages: Message[] | null = [];
      const isSkipped = skipped.test(head);
      if (!isSkipped) {
        const entry = await parse();
        const ownId = idOf?.(entry) ?? '';
        if (ownId === '' || ownId !== laterId) messages = entry === undefined ? null : read(entry, place.cwd);
        laterId = ownId || laterId;
      }
      yield {messages, before: `${start} ${laterId}`, bytes: (end - start) / (isSkipped ? skipSpeed : 1)};
    }
  };
}
