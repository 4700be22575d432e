import fs from 'node:fs';
import {setImmediate as yieldToOthers} from 'node:timers/promises';
import {codeOf} from '../basics/errors';
import type {AgentEvent} from '../core/event';
import type {Recorder} from '../sessions/record/recorder';
import type {ReadPositions} from '../store/tables';
import {listFolder, unlessMissing} from '../system/files';
import {paths} from '../system/paths';
import {setAside} from './set-aside';
import {compareNames, fileOf, readEntry, type SpoolEntry, sourceOf, statEntry} from './spool-reader';

const batchEvents = 100;
const batchBytes = 4 * 1024 * 1024;
/** A folder with more entries is listed in several reads, which can show a new file and miss an older one. */
const listedAtOnce = 500;
/** For so few files, waking another thread costs more than unlinking them. */
const unlinkedInPlace = 3;

/** On a busy disk unlinking is the slowest step of a backlog by far, so it must not hold up the socket. */
function unlinkInBackground(entries: SpoolEntry[]): Promise<Error | null> {
  return new Promise(resolve => {
    let left = entries.length;
    let fault: Error | null = null;
    for (const entry of entries)
      fs.unlink(fileOf(entry), error => {
        if (codeOf(error) !== 'ENOENT') fault ??= error;
        if (--left === 0) resolve(fault);
      });
  });
}

/** The names of the spool's files, the oldest last. A backlog may be huge, so it keeps nothing else of them. */
async function listInOrder(): Promise<{queue: string[]; isWhole: boolean}> {
  const listedAt = Date.now();
  const names = listFolder(paths.spool);
  if (names.length < 2) return {queue: names, isWhole: true};
  const times = new Float64Array(names.length);
  const order: number[] = [];
  let isWhole = true;
  for (const [index, name] of names.entries()) {
    const mtime = statEntry(name)?.mtime;
    if (mtime === undefined) continue;
    times[index] = mtime;
    if (names.length > listedAtOnce && mtime >= listedAt - 20 && mtime <= Date.now()) isWhole = false;
    else order.push(index);
    if (index % 1000 === 999) await yieldToOthers();
  }
  order.sort((a, b) => (times[b] ?? 0) - (times[a] ?? 0) || compareNames(names[b] ?? '', names[a] ?? ''));
  return {queue: order.map(index => names[index] ?? ''), isWhole};
}

/** Stores the files that are older than `time`, and returns the time of the next. */
type TakeBefore = (time: number) => Promise<number>;

/** Moves the spool's files into the database, each exactly once: commit with a read position, and only then unlink. */
export class Spool {
  readonly #recorder: Recorder;
  readonly #readPositions: ReadPositions;
  /** ReadPositions whose files are gone; the next commit drops them. */
  #spent: string[] = [];
  /** One batch of a backlog is unlinked while the next is read. It gives the error, if there was one. */
  #unlinking: Promise<unknown> | null = null;

  constructor(recorder: Recorder, readPositions: ReadPositions) {
    this.#recorder = recorder;
    this.#readPositions = readPositions;
  }

  /** Returns false if it left files for later. */
  async drain(): Promise<boolean> {
    const {queue, isWhole} = await this.#finishUnlinking().then(listInOrder);
    let isEmpty = isWhole;
    while (queue.length > 0) {
      isEmpty = (await this.#takeBatch(queue)) && isEmpty;
      // A client needs one turn of the event loop to connect, and another to ask.
      if (queue.length > 0) await yieldToOthers().then(() => yieldToOthers());
    }
    await this.#finishUnlinking();
    return isEmpty;
  }

  /** For merging other events with what is spooled now. */
  async backlog(): Promise<TakeBefore> {
    const {queue} = await this.#finishUnlinking().then(listInOrder);
    return async time => {
      for (;;) {
        const next = queue.length === 0 ? Number.POSITIVE_INFINITY : (statEntry(queue.at(-1) ?? '')?.mtime ?? 0);
        if (next >= time) return next;
        await this.#takeBatch(queue, time);
      }
    };
  }

  async #takeBatch(queue: string[], before = Number.POSITIVE_INFINITY): Promise<boolean> {
    const taken: SpoolEntry[] = [];
    const events: AgentEvent[] = [];
    let isWhole = true;
    for (let bytes = 0, count = 0; bytes < batchBytes && count < batchEvents && queue.length > 0; count++) {
      const entry = statEntry(queue.at(-1) ?? '');
      if (entry && entry.mtime >= before) break;
      queue.pop();
      if (!entry) continue;
      bytes += entry.size;
      const reading = this.#readPositions.position(sourceOf(entry)) > 0 ? 'committed' : readEntry(entry, Date.now());
      if (reading === 'unfinished') {
        isWhole = false;
      } else if (reading !== 'committed' && 'reason' in reading) {
        setAside({file: fileOf(entry)}, reading.reason);
      } else {
        taken.push(entry);
        if (reading !== 'committed') events.push(reading.event);
      }
    }
    if (taken.length > 0) await this.#commit(taken, events);
    return isWhole;
  }

  async #commit(taken: SpoolEntry[], events: AgentEvent[]): Promise<void> {
    const sources = taken.map(sourceOf);
    await this.#finishUnlinking();
    await this.#recorder.recordFromHooks(events, () => {
      for (const source of this.#spent) this.#readPositions.remove(source);
      for (const source of sources) this.#readPositions.save(source, 1);
    });
    this.#spent = [];
    if (taken.length > unlinkedInPlace) {
      this.#unlinking = unlinkInBackground(taken).then(error => {
        if (!error) this.#spent = sources;
        return error;
      });
    } else {
      for (const entry of taken) unlessMissing(() => fs.unlinkSync(fileOf(entry)));
      this.#spent = sources;
    }
  }

  async #finishUnlinking(): Promise<void> {
    const error = await this.#unlinking;
    this.#unlinking = null;
    if (error) throw error;
  }
}
