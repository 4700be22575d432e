import {setTimeout as delay} from 'node:timers/promises';

export async function waitFor(
  isMet: () => boolean | Promise<boolean>,
  timeoutMs: number,
  everyMs: number,
): Promise<boolean> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await delay(everyMs)) {
    if (await isMet()) return true;
  }
  return false;
}
