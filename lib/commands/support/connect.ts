import {DaemonClient} from '../../protocol/client';
import type {Params, RequestName, Results, Status} from '../../protocol/messages';
import {build, supersedes} from '../../system/build';
import {socketFromEnvironment} from '../../tmux/run';

export type Found = {client: DaemonClient; status: Status} | 'absent' | 'frozen';

const patienceMs = 4000;

export async function findDaemon(): Promise<Found> {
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

/** Connects to an up-to-date daemon, starting or replacing it as needed. */
export async function connect(): Promise<{client: DaemonClient; status: Status}> {
  const found = await findDaemon();
  const isUsable = typeof found === 'object' && isCurrent(found.status);
  const daemon = isUsable ? found : await (await import('./start-daemon')).startDaemon(found);
  const socket = socketFromEnvironment();
  if (socket) await daemon.client.request('register', {socket});
  return daemon;
}

let underWay = 0;

export function isAsking(): boolean {
  return underWay > 0;
}

/** Keeps one connection open for as long as `work` takes. */
export async function withDaemon<T>(work: (client: DaemonClient) => Promise<T>): Promise<T> {
  let client: DaemonClient | undefined;
  underWay++;
  try {
    const daemon = await connect();
    client = daemon.client;
    for (const problem of daemon.status.problems) process.stderr.write(`ainb: ${problem}\n`);
    return await work(client);
  } finally {
    underWay--;
    client?.close();
  }
}

export function ask<Name extends RequestName>(name: Name, params: Params<Name>): Promise<Results[Name]> {
  return withDaemon(client => client.request(name, params));
}

export function callerOf(client = ''): Params<'next'>['caller'] {
  return {client, socket: socketFromEnvironment() ?? '', pane: process.env.TMUX_PANE ?? ''};
}
