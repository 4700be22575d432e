// A log is read from its end, so a result is met before its call, which may even be on another page.
import type {Message} from '../protocol/data/conversation';
import {readLinesBackwards} from './conversation-lines';
import {type CallResult, withResult} from './conversation-results';

export type LoggedMessage = Message & {callId?: string};

/** Where a call has another result too, a fallback gives only the output that the other lacks. */
export type LoggedResult = CallResult & {callId: string; isFallback?: boolean};

export type ResultFormat = {
  /** Matches the start of the lines that may hold results. */
  wanted: RegExp;
  read: (entry: unknown) => LoggedResult[];
};

/** Some results never meet a call, so only the nearest pass to the next page. */
const mostCarried = 200;
const mostCarriedBytes = 4 * 1024 * 1024;

/** The results in one file whose calls have not been met yet. */
export class WaitingResults {
  /** The nearest is the last. `end` is the offset at which its line ends. */
  #waiting: (LoggedResult & {end: number})[] = [];

  add(results: LoggedResult[], end: number): void {
    for (const result of results) if (result.callId !== '') this.#waiting.push({...result, end});
  }

  /** Gives a call its result. Any other message stays as it is. */
  join({callId, ...message}: LoggedMessage): Message {
    const own = this.#waiting.filter(result => result.callId === callId);
    const fallback = own.findLast(({isFallback}) => isFallback);
    const result = own.findLast(({isFallback}) => !isFallback) ?? fallback;
    if (!result) return message;
    this.#waiting = this.#waiting.filter(each => each.callId !== callId);
    return withResult(message, {failure: result.failure, output: result.output || (fallback?.output ?? '')});
  }

  /** Where the waiting results are in the file, for `restore`. */
  save(): string {
    return [...new Set(this.#waiting.slice(-mostCarried).map(({end}) => end))].join(',');
  }

  async restore(file: string, saved: string, {read}: ResultFormat): Promise<void> {
    const found: [LoggedResult[], number][] = [];
    let bytes = 0;
    for (const to of saved.split(',').filter(Boolean).map(Number).slice(-mostCarried).reverse()) {
      if (bytes > mostCarriedBytes) break;
      for await (const {start, end, parse} of readLinesBackwards(file, {from: to - 1, to})) {
        found.unshift([read(await parse()), end]);
        bytes += end - start;
      }
    }
    for (const [results, end] of found) this.add(results, end);
  }
}
