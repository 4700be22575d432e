// The sessions that have just changed, and that can be checked on their own. So a busy agent costs the same however
// many others there are.
import type {Drivers} from '../../agents/agent';
import {type Entry, isSession} from '../../core/entries';
import type {Session} from '../../core/session';
import {afterChangeMs} from './poll-schedule';

/** True if nothing that tmux or the process list says could add to what is known of the session's place. */
export function canCheckAlone(entry: Entry | undefined, drivers: Drivers): entry is Session {
  if (!isSession(entry) || !drivers.get(entry.identity.agent)?.observesAlone) return false;
  const {identity, place, turn} = entry;
  const isPlaced = place.processes.length === 1 && !place.sandbox && (place.wasPaneListed || !place.reportedPane);
  return isPlaced && identity.kind === 'hooked' && turn.state !== 'gone';
}

export class Focus {
  /** By the session's key, and by `performance.now()`. */
  readonly #times = new Map<string, {changedAt: number; until: number}>();

  get isEmpty(): boolean {
    return this.#times.size === 0;
  }

  noteChange(key: string): void {
    const changedAt = performance.now();
    this.#times.set(key, {changedAt, until: changedAt + afterChangeMs});
  }

  /** For one check. */
  add(key: string): void {
    if (!this.#times.has(key)) this.#times.set(key, {changedAt: Number.NEGATIVE_INFINITY, until: 0});
  }

  /** As `PollSchedule.noteEvent`. */
  noteEvent(key: string): void {
    const [times, now] = [this.#times.get(key), performance.now()];
    if (times && now - times.changedAt < afterChangeMs) times.until = now + afterChangeMs;
  }

  /** The keys of the sessions to check now. For those whose time is up, it is the last check. */
  take(): string[] {
    const [keys, now] = [[...this.#times.keys()], performance.now()];
    for (const [key, {until}] of this.#times) if (until <= now) this.#times.delete(key);
    return keys;
  }
}
