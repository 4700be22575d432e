import {type DaemonClient, Disconnected} from '../../protocol/client';
import {findDaemon, isCurrent} from '../../protocol/find-daemon';
import type {Params, RequestName, Results, Status} from '../../protocol/messages';
import {socketFromEnvironment} from '../../tmux/environment';
import {whoAmI} from './identity';

/** `refusal`: why the tmux server that this runs in shows nothing of this daemon's. */
type Connection = {client: DaemonClient; status: Status; refusal: Results['register']};

/** Connects to an up-to-date daemon, starting or replacing it as needed. `isAskedFor`: starting it is the command's whole job. */
export async function connect(isAskedFor = false): Promise<Connection> {
  const found = await findDaemon();
  const isUsable = typeof found === 'object' && isCurrent(found.status);
  const daemon = isUsable ? found : await (await import('./start-daemon')).startDaemon(found, isAskedFor);
  const socket = socketFromEnvironment();
  return {
    ...daemon,
    refusal: socket ? await daemon.client.request('register', {socket, sshAgent: process.env.SSH_AUTH_SOCK}) : null,
  };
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
    if (daemon.refusal) process.stderr.write(`ainb: ${daemon.refusal.cause}\n`);
    return await work(client);
  } finally {
    underWay--;
    client?.close();
  }
}

/** Unless `params` says otherwise, the request is made as whoever runs this command: the user, an agent or a program. */
export function ask<Name extends RequestName>(
  name: Name,
  params: Params<Name>,
  timeoutMs?: number,
): Promise<Results[Name]> {
  return withDaemon(client => client.request(name, {who: whoAmI({}), ...params}, timeoutMs));
}

/** Repeats a request that is safe to repeat, if the daemon dies or is replaced meanwhile. */
export async function askPatiently<Name extends RequestName>(name: Name, params: Params<Name>): Promise<Results[Name]> {
  for (let triesLeft = 10; ; triesLeft--) {
    try {
      const {client} = await connect();
      return await client.request(name, params).finally(() => client.close());
    } catch (error) {
      if (!(error instanceof Disconnected) || triesLeft === 0) throw error;
    }
  }
}

export function callerOf(client = ''): Params<'next'>['caller'] {
  return {client, socket: socketFromEnvironment() ?? '', pane: process.env.TMUX_PANE ?? ''};
}
