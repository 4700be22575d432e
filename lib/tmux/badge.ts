import type {Problem} from '../basics/errors';
import {coalesce, settleWithin} from '../system/coalesce';
import {attempt} from '../system/log';
import {claimServer, describeRefusal, isOwnFolder} from './owner';
import {readServer, type ServerSnapshot} from './read-server';
import {runTmux, type Server, type TmuxCommand} from './run';
import type {Servers} from './servers';
import {type Badge, describeBadge, publishBadge, publishStopped, publishWindowState, restoreHooks} from './status';

type Channel = {
  shown: string;
  /** The marker of each window, by its id; null where that is in doubt. */
  markers: Map<string, string | null>;
  /** The state folder that the server serves; empty until it has been asked. */
  owner: string;
  push: () => Promise<void>;
};

/** `markers` has those that a server's windows should show, by their ids. */
type Truth = {badge: () => Badge; markers: (socket: string) => Map<string, string>};

/** A server that does not answer must not keep the daemon from stopping. */
const stopMs = 3000;

/** tmux refuses a command line of more than 16 KiB. */
async function runInParts(server: Server, commands: TmuxCommand[]): Promise<void> {
  for (let start = 0; start < commands.length; start += 100)
    await runTmux(server, ...commands.slice(start, start + 100));
}

/** Takes the count and the window markers off a server, if it serves our folder. */
export async function clearServer(server: Server): Promise<void> {
  const found = await readServer(server);
  if (!isOwnFolder(found.owner)) return;
  const marked = [...found.windowStates].filter(([, marker]) => marker !== '');
  await runInParts(server, [...publishStopped(), ...marked.map(([windowId]) => publishWindowState(windowId, ''))]);
}

/** Keeps every server's options equal to the truth, writing only what differs. */
export class BadgePublisher {
  readonly #servers: Servers;
  readonly #truth: Truth;
  /** One per server, so that a stuck server holds up no other. */
  readonly #channels = new Map<string, Channel>();
  #isStopped = false;

  constructor(servers: Servers, truth: Truth) {
    this.#servers = servers;
    this.#truth = truth;
  }

  async push(): Promise<void> {
    await Promise.all(this.#servers.all().map(({socket}) => this.#channel(socket).push()));
  }

  /** Sets again whatever a server has lost, as when it restarted, and follows the panes that have moved. */
  async repair(socket: string, found: ServerSnapshot): Promise<void> {
    const channel = this.#channel(socket);
    if (found.published !== channel.shown) channel.shown = '';
    if (found.owner !== channel.owner) channel.owner = '';
    // A marker that differs may have been read just before it was written.
    const weigh = (windowId: string, marker: string): string | null =>
      !channel.markers.has(windowId) || channel.markers.get(windowId) === marker ? marker : null;
    channel.markers = new Map([...found.windowStates].map(([windowId, marker]) => [windowId, weigh(windowId, marker)]));
    await channel.push();
    if (found.lacksHooks && this.#mayWrite(channel))
      await attempt('tmux hooks', () => runTmux(this.#servers.get(socket), restoreHooks));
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

  async #publish(socket: string, channel: Channel): Promise<void> {
    if (channel.owner === '') await this.claim(socket, false);
    if (!this.#mayWrite(channel)) return;
    const [badge, markers] = [this.#truth.badge(), this.#truth.markers(socket)];
    const wanted = describeBadge(badge);
    const commands = wanted === channel.shown ? [] : publishBadge(badge);
    for (const [windowId, shown] of channel.markers) {
      const marker = markers.get(windowId) ?? '';
      if (marker !== shown) commands.push(publishWindowState(windowId, marker));
      // If the call fails, `repair` finds that out.
      channel.markers.set(windowId, marker);
    }
    await runInParts(this.#servers.get(socket), commands);
    channel.shown = wanted;
  }

  #channel(socket: string): Channel {
    const channel: Channel = this.#channels.get(socket) ?? {
      shown: '',
      markers: new Map(),
      owner: '',
      push: coalesce(() => attempt(`status of ${socket}`, () => this.#publish(socket, channel))),
    };
    this.#channels.set(socket, channel);
    return channel;
  }
}
