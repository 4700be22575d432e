import {isDeepStrictEqual} from 'node:util';
import {messageOf} from '../basics/errors';
import type {ChangeCount} from '../core/changes';
import {settleWithin} from '../system/coalesce';
import {limitTo} from '../system/limit';
import {logChange} from '../system/log';

type Tally = {
  count: ChangeCount | null;
  /** When the last count ended, and how long it took, by `performance.now()`. */
  endedAt: number;
  tookMs: number;
  /** An agent there has sent an event since the last count began. */
  isStirred: boolean;
  /** The count that is under way, and until when callers wait for it. */
  running: {done: Promise<void>; awaitedUntil: number} | null;
};

const longestWaitMs = 300;
const shortestRestMs = 2000;
/** Git rests this many times as long as it works, however many checkouts there are and however slow. */
const restFactor = 10;

/** The uncommitted work of each checkout, by its top folder. It is counted only when someone asks. */
export class ChangeCounter {
  readonly #tallies = new Map<string, Tally>();
  readonly #limited = limitTo(2);
  readonly #count: (top: string) => Promise<ChangeCount>;
  readonly #afterChange: () => void;

  constructor(count: (top: string) => Promise<ChangeCount>, afterChange: () => void) {
    this.#count = count;
    this.#afterChange = afterChange;
  }

  of(top: string): ChangeCount | null {
    return this.#tallies.get(top)?.count ?? null;
  }

  stir(top: string): void {
    const tally = this.#tallies.get(top);
    if (tally) tally.isStirred = true;
  }

  /** Counts again where that is due, and forgets all other checkouts. A slow count ends in the background. */
  async refresh(tops: Set<string>): Promise<void> {
    for (const top of this.#tallies.keys()) if (!tops.has(top)) this.#tallies.delete(top);
    const now = performance.now();
    const roundMs = [...this.#tallies.values()].reduce((sum, {tookMs}) => sum + tookMs, 0);
    const awaited: Promise<void>[] = [];
    for (const top of tops) {
      const tally = this.#tallies.get(top) ?? {count: null, endedAt: 0, tookMs: 0, isStirred: true, running: null};
      this.#tallies.set(top, tally);
      const isSlow = tally.tookMs > longestWaitMs;
      const restMs = tally.isStirred
        ? Number(isSlow) * tally.tookMs * restFactor
        : Math.max(shortestRestMs, roundMs * restFactor);
      if (!tally.running && now - tally.endedAt >= restMs) {
        const done = this.#limited(() => this.#recount(top, tally));
        tally.running = {done, awaitedUntil: isSlow ? now : now + longestWaitMs};
      }
      if (tally.running && tally.running.awaitedUntil > now) awaited.push(tally.running.done);
    }
    await settleWithin(longestWaitMs, Promise.all(awaited));
  }

  async #recount(top: string, tally: Tally): Promise<void> {
    const startedAt = performance.now();
    const earlier = tally.count;
    tally.isStirred = false;
    tally.count = await this.#count(top).catch(error => {
      logChange(`counting changes in ${top}`, messageOf(error));
      return null;
    });
    tally.endedAt = performance.now();
    tally.tookMs = tally.endedAt - startedAt;
    tally.running = null;
    if (!isDeepStrictEqual(earlier, tally.count)) this.#afterChange();
  }
}
