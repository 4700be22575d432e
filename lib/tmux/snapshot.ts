import {messageOf} from '../core/errors';
import type {Client, Pane} from '../core/panes';
import type {PaneRef} from '../core/place';
import {isSamePane} from '../core/place';
import {logChange} from '../system/log';
import type {ServerSnapshot} from './read-server';
import {capturePane, readServer} from './read-server';
import {TmuxError} from './run';
import type {Servers} from './servers';

/** The panes and clients of every tmux server, as they were when last read. */
export class TmuxSnapshot {
  /** By the server's socket. */
  readonly byServer = new Map<string, ServerSnapshot>();
  panes: Pane[] = [];
  clients: Client[] = [];
  readonly #servers: Servers;
  /** Servers that failed to answer. Their panes may well still exist. */
  readonly #silent = new Set<string>();

  constructor(servers: Servers) {
    this.#servers = servers;
  }

  /** Costs one tmux call for each server. */
  async refresh(): Promise<void> {
    await Promise.all(this.#servers.all().map(({socket}) => this.#read(socket)));
    this.panes = [...this.byServer.values()].flatMap(({panes}) => panes);
    this.clients = [...this.byServer.values()].flatMap(({clients}) => clients);
  }

  findPane(ref: PaneRef | null): Pane | undefined {
    return this.panes.find(pane => isSamePane(pane, ref));
  }

  /** True only if its server has exited, or has answered without listing it. */
  isPaneClosed(ref: PaneRef): boolean {
    return !this.#silent.has(ref.socket) && !this.findPane(ref);
  }

  /** The pane's text; with `hasStyles`, also its colours. */
  capture({socket, id}: PaneRef, hasStyles: boolean): Promise<string> {
    return capturePane(this.#servers.get(socket), id, hasStyles);
  }

  async #read(socket: string): Promise<void> {
    try {
      this.byServer.set(socket, await readServer(this.#servers.get(socket)));
      this.#silent.delete(socket);
    } catch (error) {
      this.byServer.delete(socket);
      if (error instanceof TmuxError && error.isServerGone) {
        this.#silent.delete(socket);
        this.#servers.remove(socket);
      } else {
        this.#silent.add(socket);
        logChange(socket, messageOf(error));
      }
    }
  }
}
