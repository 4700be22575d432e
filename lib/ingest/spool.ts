import fs from 'node:fs';
import {setImmediate as yieldToOthers} from 'node:timers/promises';
import type {AgentEvent} from '../core/event';
import type {Receipts} from '../store/store';
import {makePrivateFolder, unlessMissing} from '../system/files';
import {paths} from '../system/paths';
import type {Recorder} from './recorder';
import {setAside} from './set-aside';
import {compareEntries, fileOf, readEntry, type SpoolEntry, sourceOf, statEntry} from './spool-reader';

const batchEvents = 200;
const batchBytes = 4 * 1024 * 1024;
/** A folder with more entries is listed in several reads, which can show a new file and miss an older one. */
const listedAtOnce = 500;

/** Moves the spool's files into the database, each exactly once: commit with a receipt, and only then unlink. */
export class Spool {
  readonly #recorder: Recorder;
  readonly #receipts: Receipts;
  /** Receipts whose files are gone; the next commit drops them. */
  #spent: string[] = [];

  constructor(recorder: Recorder, receipts: Receipts) {
    this.#recorder = recorder;
    this.#receipts = receipts;
  }

  /** Gives false if it left files for later. */
  async drain(): Promise<boolean> {
    const listedAt = Date.now();
    const names = unlessMissing(() => fs.readdirSync(paths.spool));
    if (!names) makePrivateFolder(paths.spool);
    const listed: SpoolEntry[] = [];
    for (const name of names ?? []) {
      const entry = statEntry(name);
      if (entry && listed.push(entry) % 2000 === 0) await yieldToOthers();
    }
    const isSettled = (entry: SpoolEntry): boolean => entry.mtime < listedAt - 20 || entry.mtime > Date.now();
    // Newest first, so that taking from the end frees each entry.
    const entries = (listed.length > listedAtOnce ? listed.filter(isSettled) : listed).sort((a, b) =>
      compareEntries(b, a),
    );
    let isEmpty = entries.length === listed.length;
    while (entries.length > 0) {
      isEmpty = this.#takeBatch(entries) && isEmpty;
      if (entries.length > 0) await yieldToOthers();
    }
    return isEmpty;
  }

  #takeBatch(entries: SpoolEntry[]): boolean {
    const taken: SpoolEntry[] = [];
    const events: AgentEvent[] = [];
    let isWhole = true;
    for (let bytes = 0, count = 0; bytes < batchBytes && count < batchEvents; count++) {
      const entry = entries.pop();
      if (!entry) break;
      bytes += entry.size;
      const reading = this.#receipts.position(sourceOf(entry)) > 0 ? 'committed' : readEntry(entry, Date.now());
      if (reading === 'unfinished') {
        isWhole = false;
      } else if (reading !== 'committed' && 'reason' in reading) {
        setAside({file: fileOf(entry)}, reading.reason);
      } else {
        taken.push(entry);
        if (reading !== 'committed') events.push(reading.event);
      }
    }
    if (taken.length > 0) this.#commit(taken, events);
    return isWhole;
  }

  #commit(taken: SpoolEntry[], events: AgentEvent[]): void {
    const sources = taken.map(sourceOf);
    this.#recorder.record(events, () => {
      for (const source of this.#spent) this.#receipts.remove(source);
      for (const source of sources) this.#receipts.save(source, 1);
    });
    this.#spent = [];
    for (const entry of taken) unlessMissing(() => fs.unlinkSync(fileOf(entry)));
    this.#spent = sources;
  }
}
