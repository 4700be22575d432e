// For agents that keep a conversation as a file of JSON lines.
import {type Message, toolMessage} from '../protocol/data/conversation';
import {readLinesBackwards} from './conversation-lines';
import {followRewinds, type Rewinds} from './conversation-rewinds';
import {describeTool} from './reports-tools';
import type {ConversationEntry, Reporter} from './reports-types';

export type LogFormat = {
  /** Matches the start of lines that hold no message and may be large, which are then not parsed. */
  skipped: RegExp;
  /** Returns null for an entry that is not this agent's. */
  read: (entry: unknown, cwd: string) => Message[] | null;
  /** For an agent that writes an entry again as it grows. Of the copies that have one id, only the last counts. */
  idOf?: (entry: unknown) => string;
  rewinds?: Rewinds;
  /** For an agent that goes on in a new file: the one before it, and the offset up to which that counts. */
  findEarlier?: (file: string) => Promise<{file: string; end: number} | null>;
};

/** Passing over a line is about this many times as fast as parsing it. */
const skipSpeed = 8;
const mostFiles = 100;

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

/** An entry's `before` is how many files back it is, its offset, and the id whose earlier copies are to be left out. */
function readLog(format: LogFormat): Reporter['readConversation'] {
  return async function* (newest, before, {place}): AsyncGenerator<ConversationEntry> {
    const [, back = 0, offset, id = ''] = /^(\d+) (\d+) (.*)$/s.exec(before) ?? [];
    let part: {file: string; end: number} | null | undefined = {file: newest, end: Number.POSITIVE_INFINITY};
    for (let depth = 0; part && depth < mostFiles; depth++, part = await format.findEarlier?.(part.file)) {
      if (depth < Number(back)) continue;
      const to = depth === Number(back) && offset ? Number(offset) : part.end;
      for await (const entry of readFile(format, part.file, to, id, place.cwd))
        yield {...entry, before: `${depth} ${entry.before}`};
    }
  };
}

async function* readFile(
  {skipped, read, idOf, rewinds}: LogFormat,
  file: string,
  to: number,
  id: string,
  cwd: string,
): AsyncGenerator<ConversationEntry> {
  const findKeptEnd = rewinds && followRewinds(file, rewinds);
  let laterId = id;
  for (let next: number | null = to; next !== null; ) {
    const lines = readLinesBackwards(file, {to: next});
    next = null;
    for await (const {start, end, head, parse} of lines) {
      let messages: Message[] | null = [];
      const isSkipped = skipped.test(head);
      if (!isSkipped) {
        const entry = await parse();
        const ownId = idOf?.(entry) ?? '';
        if (ownId === '' || ownId !== laterId) messages = entry === undefined ? null : read(entry, cwd);
        laterId = ownId || laterId;
        next = (await findKeptEnd?.(entry, start)) ?? null;
      }
      yield {messages, before: `${next ?? start} ${laterId}`, bytes: (end - start) / (isSkipped ? skipSpeed : 1)};
      if (next !== null) break;
    }
  }
}
