import {build, supersedes} from '../system/build';
import {DaemonClient} from './client';
import type {Status} from './messages';

/** `frozen`: it accepted the connection, and did not answer. */
export type FoundDaemon = {client: DaemonClient; status: Status} | 'absent' | 'frozen';

const patienceMs = 4000;

export async function findDaemon(): Promise<FoundDaemon> {
  const client = await DaemonClient.connect();
  if (!client) return 'absent';
  const askedAt = Date.now();
  try {
    return {client, status: await client.request('status', {}, patienceMs)};
  } catch {
    // It is either going away or not answering, and the caller deals with both.
    client.close();
    return Date.now() - askedAt < patienceMs / 2 ? 'absent' : 'frozen';
  }
}

export function isCurrent({build: running}: Status): boolean {
  return !supersedes(build, running);
}
