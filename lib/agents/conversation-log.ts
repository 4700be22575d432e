// For agents that keep a conversation as a file of JSON lines.
import {type Message, toolMessage} from '../protocol/data/conversation';
import {readLinesBackwards} from './conversation-lines';
import {type LoggedMessage, type ResultFormat, WaitingResults} from './conversation-pairing';
import {followRewinds, type Rewinds} from './conversation-rewinds';
import {describeTool} from './reports-tools';
import type {ConversationEntry, Reporter} from './reports-types';

export type LogFormat = {
  /** Matches the start of lines that hold no message and may be large, which are then parsed only for their results. */
  skipped: RegExp;
  /** Returns null for an entry that is not this agent's. */
  read: (entry: unknown, cwd: string) => LoggedMessage[] | null;
  results: ResultFormat;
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

export function loggedCall(callId: string, ...call: Parameters<typeof callMessage>): LoggedMessage {
  return {...callMessage(...call), callId};
}

/** By default, the log is the transcript that the hooks name. */
export function logReporter(
  format: LogFormat,
  locate: Reporter['locate'] = ({identity}) => identity.transcript,
): Reporter {
  return {locate, readConversation: readLog(format)};
}

/**
 * An entry's `before` is how many files back it is, its offset, where the results are whose calls come before it, and
 * the id whose earlier copies are to be left out.
 */
function readLog(format: LogFormat): Reporter['readConversation'] {
  return async function* (newest, before, {place}, hasResults): AsyncGenerator<ConversationEntry> {
    const [, back = 0, offset, saved = '', id = ''] = /^(\d+) (\d+) ([\d,]*) (.*)$/s.exec(before) ?? [];
    let part: {file: string; end: number} | null | undefined = {file: newest, end: Number.POSITIVE_INFINITY};
    for (let depth = 0; part && depth < mostFiles; depth++, part = await format.findEarlier?.(part.file)) {
      if (depth < Number(back)) continue;
      const to = depth === Number(back) && offset ? Number(offset) : part.end;
      const waiting = new WaitingResults();
      if (depth === Number(back)) await waiting.restore(part.file, saved, format.results);
      for await (const entry of readFile(format, part.file, {to, id, waiting, hasResults}, place.cwd))
        yield {...entry, before: `${depth} ${entry.before}`};
    }
  };
}

type Start = {to: number; id: string; waiting: WaitingResults; hasResults: boolean};

async function* readFile(
  {skipped, read, results, idOf, rewinds}: LogFormat,
  file: string,
  {to, id, waiting, hasResults}: Start,
  cwd: string,
): AsyncGenerator<ConversationEntry> {
  const findKeptEnd = rewinds && followRewinds(file, rewinds);
  let laterId = id;
  for (let next: number | null = to; next !== null; ) {
    const lines = readLinesBackwards(file, {to: next});
    next = null;
    for await (const {start, end, head, parse} of lines) {
      const isSkipped = skipped.test(head);
      const mayHoldResults = hasResults && results.wanted.test(head);
      const isParsed = !isSkipped || mayHoldResults;
      const entry = isParsed ? await parse() : undefined;
      const ownId = (!isSkipped && idOf?.(entry)) || '';
      const isOutdated = ownId !== '' && ownId === laterId;
      laterId = ownId || laterId;
      if (mayHoldResults && !isOutdated) waiting.add(results.read(entry), end);
      const logged = isSkipped || isOutdated ? [] : entry === undefined ? null : read(entry, cwd);
      if (!isSkipped) next = (await findKeptEnd?.(entry, start)) ?? null;
      yield {
        messages: logged?.map(message => waiting.join(message)) ?? null,
        before: `${next ?? start} ${waiting.save()} ${laterId}`,
        bytes: (end - start) / (isParsed ? 1 : skipSpeed),
      };
      if (next !== null) break;
    }
  }
}
