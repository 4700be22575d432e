import {coalesce} from '../system/coalesce';
import {attempt} from '../system/log';
import {readServer, type ServerSnapshot} from './read-server';
import {runTmux, type Server} from './run';
import type {Servers} from './servers';
import {type Badge, describeBadge, publishBadge, publishStopped, publishWindowState, restoreHooks} from './status';

type Channel = {shown: string; push: () => Promise<void>};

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
    await channel.push();
    if (found.lacksHooks) await attempt('tmux hooks', () => runTmux(this.#servers.get(socket), restoreHooks));
    const commands = [...found.windowStates]
      .filter(([windowId, shown]) => shown !== (states.get(windowId) ?? ''))
      .map(([windowId]) => publishWindowState(windowId, states.get(windowId) ?? ''));
    // tmux refuses a command line of more than 16 KiB.
    for (let start = 0; start < commands.length; start += 100) {
      await attempt('window states', () => runTmux(this.#servers.get(socket), ...commands.slice(start, start + 100)));
    }
  }

  /** The user's options may have changed, so the next push is not skipped. */
  forget(socket: string): void {
    this.#channel(socket).shown = '';
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.push();
    const clear = async (server: Server): Promise<void> =>
      this.repair(server.socket, await readServer(server), new Map());
    await Promise.allSettled(this.#servers.all().map(clear));
  }

  #channel(socket: string): Channel {
    const channel: Channel = this.#channels.get(socket) ?? {
      shown: '',
      push: coalesce(() =>
        attempt(`status of ${socket}`, async () => {
          const badge = this.#badge();
          const wanted = this.#isStopped ? 'stopped' : describeBadge(badge);
          if (wanted === channel.shown) return;
          await runTmux(this.#servers.get(socket), ...(this.#isStopped ? publishStopped() : publishBadge(badge)));
          channel.shown = wanted;
        }),
      ),
    };
    this.#channels.set(socket, channel);
    return channel;
  }
}
