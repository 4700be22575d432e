import type {Problem} from '../basics/errors';
import {coalesce, settleWithin} from '../system/coalesce';
import {attempt} from '../system/log';
import {claimServer, describeRefusal, isOwnFolder} from './owner';
import {readServer, type ServerSnapshot} from './read-server';
import {runTmux, type Server} from './run';
import type {Servers} from './servers';
import {type Badge, describeBadge, publishBadge, publishStopped, publishWindowState, restoreHooks} from './status';

/** `owner` is the state folder that the server serves; empty until it has been asked. */
type Channel = {shown: string; owner: string; push: () => Promise<void>};

/** A server that does not answer must not keep the daemon from stopping. */
const stopMs = 3000;

/** Writes only what differs. */
async function publishWindowStates(server: Server, found: ServerSnapshot, states: Map<string, string>): Promise<void> {
  const commands = [...found.windowStates]
    .filter(([windowId, shown]) => shown !== (states.get(windowId) ?? ''))
    .map(([windowId]) => publishWindowState(windowId, states.get(windowId) ?? ''));
  // tmux refuses a command line of more than 16 KiB.
  for (let start = 0; start < commands.length; start += 100)
    await attempt('window states', () => runTmux(server, ...commands.slice(start, start + 100)));
}

/** Takes the count and the window markers off a server, if it serves our folder. */
export async function clearServer(server: Server): Promise<void> {
  const found = await readServer(server);
  if (!isOwnFolder(found.owner)) return;
  await runTmux(server, ...publishStopped());
  await publishWindowStates(server, found, new Map());
}

/** Keeps every server's options equal to the truth, writing only what differs. */
export class BadgePublisher {
  readonly #servers: Servers;
  readonly #badge: () => Badge;
  /** One per server, so that a stuck server holds up no other. */
  readonly #channels = new Map<string, Channel>();
  #isStopped = false;

  constructor(servers: Servers, badge: () => Badge) {
    this.#servers = servers;
    this.#badge = badge;
  }

  async push(): Promise<void> {
    await Promise.all(this.#servers.all().map(({socket}) => this.#channel(socket).push()));
  }

  /** Sets again whatever a server has lost, as when it restarted, and sets each window's state. */
  async repair(socket: string, found: ServerSnapshot, states: Map<string, string>): Promise<void> {
    const channel = this.#channel(socket);
    if (found.published !== channel.shown) channel.shown = '';
    if (found.owner !== channel.owner) channel.owner = '';
    await channel.push();
    if (!this.#mayWrite(channel)) return;
    if (found.lacksHooks) await attempt('tmux hooks', () => runTmux(this.#servers.get(socket), restoreHooks));
    await publishWindowStates(this.#servers.get(socket), found, states);
  }

  /** The user's options may have changed too, so the next push is not skipped. */
  async claim(socket: string, isForPlugin: boolean): Promise<void> {
    const channel = this.#channel(socket);
    channel.owner = await claimServer(this.#servers.get(socket), isForPlugin);
    channel.shown = '';
  }

  serves(socket: string): boolean {
    return isOwnFolder(this.#channel(socket).owner);
  }

  /** Why the server shows nothing of ours; null if it does. */
  refusalOf(socket: string): Problem | null {
    const {owner} = this.#channel(socket);
    return owner === '' || isOwnFolder(owner) ? null : describeRefusal(owner);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    const clear = async (server: Server): Promise<void> => {
      // A count that is on its way must not arrive after this.
      await this.#channel(server.socket).push();
      await clearServer(server);
    };
    await settleWithin(stopMs, Promise.allSettled(this.#servers.all().map(clear)));
  }

  #mayWrite({owner}: Channel): boolean {
    return !this.#isStopped && isOwnFolder(owner);
  }

  #channel(socket: string): Channel {
    const channel: Channel = this.#channels.get(socket) ?? {
      shown: '',
      owner: '',
      push: coalesce(() =>
        attempt(`status of ${socket}`, async () => {
          if (channel.owner === '') await this.claim(socket, false);
          const badge = this.#badge();
          const wanted = describeBadge(badge);
          if (wanted === channel.shown || !this.#mayWrite(channel)) return;
          await runTmux(this.#servers.get(socket), ...publishBadge(badge));
          channel.shown = wanted;
        }),
      ),
    };
    this.#channels.set(socket, channel);
    return channel;
  }
}
