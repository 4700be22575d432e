import fs from 'node:fs';
import {messageOf} from '../basics/errors';
import {oneLine} from '../basics/text';
import {paths} from './paths';

const maxBytes = 1024 * 1024;
const lastSaid = new Map<string, string>();

export function log(message: string): void {
  try {
    const size = fs.statSync(paths.log, {throwIfNoEntry: false})?.size ?? 0;
    if (size > maxBytes) fs.renameSync(paths.log, `${paths.log}.1`);
    fs.appendFileSync(paths.log, `${new Date().toISOString()} ${oneLine(message.slice(0, 2000))}\n`, {mode: 0o600});
  } catch {
    // A full disk must not turn a report into a second failure.
  }
}

/** For a condition that is met again and again: logs only when the message for `topic` changes. */
export function logChange(topic: string, message: string): void {
  if (lastSaid.get(topic) !== message) log(`${topic}: ${message}`);
  lastSaid.set(topic, message);
}

/** Runs background work whose failure must not end the daemon. */
export async function attempt(topic: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    logChange(topic, messageOf(error));
  }
}

/** The same for work that is done when it returns. It makes no promise, so it suits what runs for every event. */
export function attemptNow(topic: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    logChange(topic, messageOf(error));
  }
}
