import {messageOf, Problem} from '../basics/errors';
import type {Client, Pane} from '../core/panes';
import {isSamePane, type PaneRef} from '../core/place';
import {settleWithin} from '../system/coalesce';
import {logChange} from '../system/log';
import {capturePane, captureWithOthers, type Form} from './capture';
import {isOwnFolder} from './owner';
import {readClients, readServer, type ServerSnapshot} from './read-server';
import {TmuxError} from './run';
import {type Sight, sightOf, sights} from './seen';
import type {Servers} from './servers';

/** Once one server has answered, the others get this long. One that is stopped must not hold up the rest. */
const graceMs = 300;

export function describeSilence(socket: string): Problem {
  return new Problem(
    `The tmux server at ${socket} does not answer.`,
    'If its process was stopped, continue it with kill -CONT.',
  );
}

/** The panes and clients of every tmux server, as they were when last read. */
export class TmuxSnapshot {
  /** Those that answer, by the server's socket. */
  readonly byServer = new Map<string, ServerSnapshot>();
  panes: Pane[] = [];
  clients: Client[] = [];
  readonly #servers: Servers;
  readonly #onLateAnswer: () => void;
  readonly #sightOfTerminal: (client: Client) => Sight;
  /** By socket, and kept while a server is silent. */
  readonly #machinePanes = new Map<string, ServerSnapshot['machinePanes']>();
  /** Servers that are late or failed to answer, with the panes that they last had, which may well still exist. */
  readonly #silent = new Map<string, Pane[]>();
  /** Those that were silent when `panes` was put together. */
  #missed = new Set<string>();
  readonly #needed: string[] = [];
  readonly #reads = new Map<string, Promise<void>>();

  /** `sightOfTerminal`: a client that a jump from another machine has attached runs in a pane there, which may be out of sight. */
  constructor(servers: Servers, onLateAnswer: () => void, sightOfTerminal = (_: Client): Sight => 'current') {
    this.#sightOfTerminal = sightOfTerminal;
    this.#servers = servers;
    this.#onLateAnswer = onLateAnswer;
  }

  /** Costs one tmux call for each server. It does not wait for one that was silent the last time. */
  async refresh(): Promise<void> {
    this.#servers.discover();
    const sockets = this.#servers.all().map(({socket}) => socket);
    for (const socket of this.#silent.keys()) if (!this.#reads.has(socket)) void this.#start(socket);
    const waiting = new Set(sockets.filter(socket => !this.#silent.has(socket)));
    const reads = [...waiting].map(socket => this.#start(socket).then(() => waiting.delete(socket)));
    const needed = this.#needed.splice(0).filter(socket => waiting.has(socket));
    await Promise.all(needed.map(socket => this.#reads.get(socket)));
    if (reads.length > 0) await Promise.race(reads);
    await settleWithin(graceMs, Promise.all(reads));
    for (const socket of waiting) this.#markSilent(socket);
    this.#missed = new Set(this.#silent.keys());
    const answering = [...this.byServer.values()];
    this.panes = [...answering.flatMap(({panes}) => panes), ...[...this.#silent.values()].flat()];
    this.#setClients(answering.flatMap(({clients}) => clients));
  }

  /** Reads only the clients. Returns false if that is not enough, since a server is slow or its panes have changed. */
  async glance(): Promise<boolean> {
    const found: Client[][] = [];
    const reads = [...this.byServer].map(async ([socket, known]) => {
      const clients = await readClients(this.#servers.get(socket), known).catch(() => null);
      if (clients) found.push(clients);
    });
    await settleWithin(graceMs, Promise.all(reads));
    const isEnough = found.length === this.#servers.all().length - this.#silent.size;
    if (isEnough) this.#setClients(found.flat());
    return isEnough;
  }

  sightOf(pane: Pane): Sight {
    return sightOf(
      pane,
      this.clients.filter(client => this.#sightOfTerminal(client) !== 'hidden'),
    );
  }

  /** That of the panes that are connected to it. Where the user could enter one unnoticed, they may have. */
  sightOfMachine(machine: string): Sight {
    const found = this.panes
      .filter(({socket, id}) => this.#machinePanes.get(socket)?.get(id) === machine)
      .map(pane => (this.runsOurHooks(pane.socket) ? this.sightOf(pane) : 'current'));
    return sights.find(sight => found.includes(sight)) ?? 'hidden';
  }

  sshAgents(): string[] {
    return [...this.byServer.values()].flatMap(({sshAgents}) => sshAgents);
  }

  silentServers(): string[] {
    return [...this.#silent.keys()];
  }

  isSilent(socket: string): boolean {
    return this.#missed.has(socket);
  }

  /** If so, it tells this daemon of the user's moves, and of a title that asks for the user. */
  runsOurHooks(socket: string): boolean {
    const server = this.byServer.get(socket);
    return !!server?.hasHooks && isOwnFolder(server.owner);
  }

  /** For a server that cannot be done without, and may only be slow. The next refresh waits for it in full. */
  async waitFor(socket: string): Promise<void> {
    await this.#reads.get(socket);
    if (this.#silent.has(socket)) throw describeSilence(socket);
    this.#needed.push(socket);
  }

  findPane(ref: PaneRef | null): Pane | undefined {
    return this.panes.find(pane => isSamePane(pane, ref));
  }

  /** The index that a pane has while the sidebar is hidden, and so after tmux-resurrect has restored it. */
  indexWithoutSidebar({socket, windowId, index}: Pane): number {
    const sidebars = this.byServer.get(socket)?.sidebars ?? [];
    return index - sidebars.filter(each => each.windowId === windowId && each.index < index).length;
  }

  /** True only if its server has exited, or has answered without listing it. */
  isPaneClosed(ref: PaneRef): boolean {
    return !this.#missed.has(ref.socket) && !this.findPane(ref);
  }

  async capture({socket, id}: PaneRef, form: Form): Promise<string> {
    if (this.#silent.has(socket)) throw describeSilence(socket);
    const server = this.#servers.get(socket);
    return form === 'coloured' ? capturePane(server, id, form) : captureWithOthers(server, id, form);
  }

  #setClients(clients: Client[]): void {
    this.clients = clients.map(client =>
      this.#sightOfTerminal(client) === 'current' ? client : {...client, isFocused: false},
    );
  }

  #markSilent(socket: string): void {
    if (!this.#silent.has(socket)) this.#silent.set(socket, this.byServer.get(socket)?.panes ?? []);
    this.byServer.delete(socket);
  }

  #start(socket: string): Promise<void> {
    const read = this.#read(socket).finally(() => this.#reads.get(socket) === read && this.#reads.delete(socket));
    this.#reads.set(socket, read);
    return read;
  }

  async #read(socket: string): Promise<void> {
    try {
      const server = await readServer(this.#servers.get(socket));
      this.byServer.set(socket, server);
      this.#machinePanes.set(socket, server.machinePanes);
    } catch (error) {
      if (!(error instanceof TmuxError && error.isServerGone)) {
        this.#markSilent(socket);
        return logChange(socket, messageOf(error));
      }
      this.byServer.delete(socket);
      this.#machinePanes.delete(socket);
      this.#servers.remove(socket);
    }
    if (this.#silent.delete(socket)) this.#onLateAnswer();
  }
}
