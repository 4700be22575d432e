import {Problem} from '../basics/errors';
import type {Client, Pane} from '../core/panes';
import {isSamePane, type PaneRef} from '../core/place';
import {type JumpOutcome, toChoice} from '../core/rows';
import {coalesce} from '../system/coalesce';
import {holdKey} from './held-keys';
import {isZoomed, moveClient, selectPane, zoomPane} from './move';
import type {Server} from './run';
import type {Servers} from './servers';
import type {TmuxSnapshot} from './snapshot';

/** Who asks to be moved: a tmux client by name, or else the server and pane that a command runs in. `key` is as for held-keys.ts. */
export type Caller = {client: string; socket: string; pane: string; key?: string};

type Origin = {pane: PaneRef; wasZoomed: boolean};

/**
 * Where a client was before it began to visit agents, and the ids of the items that it has visited since. `ends` has
 * the pane that it is in and, during a move, the one that it is going to.
 */
type Trail = {origin: Origin; ends: PaneRef[]; visited: Set<string>};

/** Moves tmux clients to panes, and remembers the way back. The snapshot must be fresh. */
export class Navigator {
  readonly #tmux: TmuxSnapshot;
  readonly #servers: Servers;
  /** By the client's name. */
  readonly #trails = new Map<string, Trail>();

  constructor(tmux: TmuxSnapshot, servers: Servers) {
    this.#tmux = tmux;
    this.#servers = servers;
  }

  /** The client that is named, or else the one nearest to the caller's pane, or to `target`. */
  findClient({client: name, socket, pane: paneId}: Caller, target: Pane | null): Client | null {
    const {clients, panes} = this.#tmux;
    if (name !== '') {
      const named = clients.find(client => client.name === name);
      if (!named) throw new Problem(`tmux has no client named ${name}.`, '`tmux list-clients` shows their names.');
      return named;
    }
    const own = panes.find(pane => pane.socket === socket && pane.id === paneId);
    const closeness = (client: Client): number =>
      +(client.socket === (socket || target?.socket)) +
      +(client.socket === socket && client.windowId === own?.windowId);
    const nearby = clients.filter(client => closeness(client) > 0 || (socket === '' && !target));
    return nearby.sort((a, b) => closeness(b) - closeness(a) || b.activeAt - a.activeAt)[0] ?? null;
  }

  /** The ids of the items that a client has visited since the user last moved it by other means. */
  visitedBy(client: Client | null): Set<string> {
    return this.#trailOf(client)?.visited ?? new Set();
  }

  /** With no caller, the pane is selected and no client moves. */
  async goTo(pane: Pane, itemId: string, caller: Caller | null): Promise<JumpOutcome> {
    const client = caller && this.findClient(caller, pane);
    if (!client) return this.#show(pane, null);
    const [{origin, visited}] = await Promise.all([
      this.#trailOf(client) ?? this.#beginTrail(client),
      holdKey(this.#servers.get(pane.socket), caller),
    ]);
    // tmux shows the pane before it replies, and the next key may come in between.
    const trail = {origin, ends: [client.pane, pane], visited: visited.add(itemId)};
    this.#trails.set(client.name, trail);
    const outcome = await this.#show(pane, client);
    trail.ends = [pane];
    return outcome;
  }

  async back(caller: Caller): Promise<JumpOutcome> {
    const client = this.findClient(caller, null);
    const origin = this.#trails.get(client?.name ?? '')?.origin;
    const pane = this.#tmux.findPane(origin?.pane ?? null);
    if (!client || !pane) return {kind: 'nowhere', reason: 'There is no pane to go back to.'};
    const [trail] = await Promise.all([this.#beginTrail(client), holdKey(this.#servers.get(pane.socket), caller)]);
    const outcome = await this.#show(pane, client);
    this.#trails.set(client.name, trail);
    if (origin?.wasZoomed) await zoomPane(this.#servers.get(pane.socket), pane);
    return outcome;
  }

  /** Starts tmux if none runs and another machine is linked to this one, since its user is not here to do that. */
  readonly ensureServer: () => Promise<void> = coalesce(async () => {
    if (this.#tmux.panes.length === 0 && (await this.#servers.startLoginServer())) await this.#tmux.refresh();
  });

  /** The server and the tmux session in which to open a window for the caller. */
  findWindowTarget(caller: Caller): {server: Server; tmuxSession: string} {
    const {panes} = this.#tmux;
    const client = this.findClient(caller, null);
    const fallback = panes.find(pane => pane.socket === caller.socket) ?? panes[0];
    const socket = client?.socket ?? fallback?.socket;
    if (!socket) throw new Problem('No tmux server is running.', 'Start tmux, then try again.');
    return {
      server: this.#servers.get(socket),
      tmuxSession: client?.sessionId ?? fallback?.placements[0]?.sessionId ?? '',
    };
  }

  /** It must come before the move, since tmux ends a zoom when another pane of that window is selected. */
  async #beginTrail({socket, pane}: Client): Promise<Trail> {
    const wasZoomed = await isZoomed(this.#servers.get(socket), pane);
    return {origin: {pane, wasZoomed}, ends: [pane], visited: new Set()};
  }

  /** A trail ends when the user moves by other means. */
  #trailOf(client: Client | null): Trail | undefined {
    const trail = this.#trails.get(client?.name ?? '');
    return trail?.ends.some(end => isSamePane(end, client?.pane)) ? trail : undefined;
  }

  async #show(pane: Pane, client: Client | null): Promise<JumpOutcome> {
    const server = this.#servers.get(pane.socket);
    if (!client) return {kind: 'moved', pane: toChoice(pane), attachCommand: await selectPane(server, pane)};
    await moveClient(this.#servers.get(client.socket), client, server, pane, this.#tmux.clients);
    return {kind: 'moved', pane: toChoice(pane), attachCommand: null};
  }
}
