import fs from 'node:fs';
import {Problem} from '../core/errors';
import {markRead, openItem} from '../core/items';
import type {Client, Pane} from '../core/panes';
import {compareUrgency, type JumpOutcome, type PaneChoice, type Row} from '../core/rows';
import {isSamePane, ownAgent, type PaneRef, type Session} from '../core/session';
import {findHost} from '../hosts';
import type {Ledger} from '../store/ledger';
import {attempt} from '../system/log';
import {openMachineWindow} from '../tmux/machine-window';
import {moveClient, openWindow, selectPane} from '../tmux/move';
import type {Server} from '../tmux/run';
import {toChoice, toRow} from './rows';
import type {Servers} from './servers';
import type {Tracker} from './tracker';

/** Who asks: a tmux client by name, or else the server and pane that a command runs in. */
export type Caller = {client: string; socket: string; pane: string};

export type JumpOptions = {
  pane?: Pick<PaneChoice, 'id' | 'socket'> | undefined;
  resume?: boolean | undefined;
  /** The caller will attach a client of its own, so none is moved. */
  attach?: boolean | undefined;
};

/** The sessions on other machines. */
export type Elsewhere = {
  rows: () => Row[];
  commandFor: (row: Row) => string[];
};

type Stop = {row: Row; pane: Pane | null; go: () => Promise<JumpOutcome>};

/** Where a client was before it began to visit agents, and the items that it has visited since. */
type Trail = {origin: PaneRef; current: PaneRef; visited: Set<string>};

/** Moves clients to agents and back. Callers refresh the tracker first, so that every pane is checked at jump time. */
export class Navigator {
  readonly #ledger: Ledger;
  readonly #tracker: Tracker;
  readonly #servers: Servers;
  readonly #elsewhere: Elsewhere;
  readonly #trails = new Map<string, Trail>();

  constructor(ledger: Ledger, tracker: Tracker, servers: Servers, elsewhere: Elsewhere) {
    this.#ledger = ledger;
    this.#tracker = tracker;
    this.#servers = servers;
    this.#elsewhere = elsewhere;
  }

  async jump(session: Session, caller: Caller, {pane: picked, resume, attach}: JumpOptions): Promise<JumpOutcome> {
    if (resume) return this.#resume(session, caller);
    const location = this.#tracker.world.locate(session);
    const panes = location.kind === 'found' ? [location.pane] : location.kind === 'several' ? location.panes : [];
    if (picked) {
      const pane = panes.find(({id, socket}) => id === picked.id && (picked.socket === '' || socket === picked.socket));
      if (!pane)
        throw new Problem(
          `Pane ${picked.id} is not one that fits ${session.name}.`,
          'Jump again to see those that do.',
        );
      if (panes.length > 1) this.#remember(session, pane);
      return this.#visit(session, pane, attach ? null : caller);
    }
    if (session.state === 'gone' && this.#resumeCommand(session)) return {kind: 'gone', panes: panes.map(toChoice)};
    if (panes.length > 1) return {kind: 'several', panes: panes.map(toChoice)};
    if (panes[0]) return this.#visit(session, panes[0], attach ? null : caller);
    throw new Problem(
      `Pane unknown: no tmux pane runs ${session.name}, or is in its folder.`,
      'It may run outside tmux or in the background. Dismiss the item once you have dealt with it.',
    );
  }

  /** Goes to this server's window for the row's machine, which connects to the row's pane. */
  async jumpToRemote(row: Row, caller: Caller): Promise<JumpOutcome> {
    const argv = this.#elsewhere.commandFor(row);
    const pane = await this.#openPane(caller, (server, tmuxSession) =>
      openMachineWindow(server, tmuxSession, row.machine, argv),
    );
    if (!pane) throw new Problem(`${argv[0]} ended at once.`, 'Check relay.connect in config.toml.');
    // The connection may yet fail, so the item is marked read by the jump on its own machine.
    return this.#arrive(row, pane, caller);
  }

  /** The longest blocked first, then failed, then done. A blocked item stays open, so each press skips those visited. */
  async next(caller: Caller): Promise<JumpOutcome> {
    const {world} = this.#tracker;
    const open = this.#ledger.all().filter(session => openItem(session));
    const local = open.flatMap((session): Stop[] => {
      const pane = this.#tracker.paneOf(session);
      return pane ? [{row: toRow(session, world), pane, go: () => this.#visit(session, pane, caller)}] : [];
    });
    const openElsewhere = this.#elsewhere.rows().filter(openItem);
    const remote = openElsewhere
      .filter(row => !row.isOffline && row.state !== 'gone' && row.agent !== ownAgent)
      .map((row): Stop => ({row, pane: null, go: () => this.jumpToRemote(row, caller)}));
    const reachable = [...local, ...remote].sort((a, b) => compareUrgency(a.row, b.row));
    const client = this.#findClient(caller, null);
    const visited = this.#trailOf(client)?.visited ?? new Set();
    const elsewhere = reachable.filter(({pane}) => !isSamePane(pane, client?.pane));
    const unvisited = elsewhere.find(({row}) => !visited.has(row.item?.id ?? ''));
    if (!unvisited) visited.clear();
    const target = unvisited ?? elsewhere[0] ?? reachable[0];
    if (target) return target.go();
    if (open.length + openElsewhere.length === 0) return {kind: 'nowhere', reason: 'No agent needs you.'};
    return {kind: 'nowhere', reason: 'No open item has a known pane. The inbox shows them.'};
  }

  async back(caller: Caller): Promise<JumpOutcome> {
    const client = this.#findClient(caller, null);
    const origin = this.#tracker.world.findPane(this.#trails.get(client?.name ?? '')?.origin ?? null);
    if (!client || !origin) return {kind: 'nowhere', reason: 'There is no pane to go back to.'};
    const outcome = await this.#show(origin, client);
    this.#trails.set(client.name, {origin: client.pane, current: client.pane, visited: new Set()});
    return outcome;
  }

  #findClient({client: name, socket, pane: paneId}: Caller, target: Pane | null): Client | null {
    const {clients, panes} = this.#tracker.world;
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

  /** A trail ends when the user moves by other means. */
  #trailOf(client: Client | null): Trail | undefined {
    const trail = this.#trails.get(client?.name ?? '');
    return isSamePane(trail?.current, client?.pane) ? trail : undefined;
  }

  async #arrive({item}: Pick<Session, 'item'>, pane: Pane, caller: Caller | null): Promise<JumpOutcome> {
    const client = caller && this.#findClient(caller, pane);
    const outcome = await this.#show(pane, client);
    if (client) {
      const {origin, visited} = this.#trailOf(client) ?? {origin: client.pane, visited: new Set<string>()};
      this.#trails.set(client.name, {origin, current: pane, visited: visited.add(item?.id ?? '')});
    }
    return outcome;
  }

  async #visit(session: Session, pane: Pane, caller: Caller | null): Promise<JumpOutcome> {
    const outcome = await this.#arrive(session, pane, caller);
    // The user has arrived, even if the database cannot note it just now.
    await attempt('marking read', () =>
      this.#ledger.update(session.key, now => (now.item?.id === session.item?.id ? markRead(now) : now)),
    );
    return outcome;
  }

  async #show(pane: Pane, client: Client | null): Promise<JumpOutcome> {
    const server = this.#servers.get(pane.socket);
    if (!client) return {kind: 'moved', pane: toChoice(pane), attachCommand: await selectPane(server, pane)};
    await moveClient(this.#servers.get(client.socket), client, server, pane, this.#tracker.world.clients);
    return {kind: 'moved', pane: toChoice(pane), attachCommand: null};
  }

  #remember(session: Session, {socket, serverPid, id}: Pane): void {
    const claim = {socket, serverPid, id};
    const inPane = this.#tracker.world.agents.filter(agent => isSamePane(agent.pane, claim));
    const processes = session.processes.filter(process => inPane.some(agent => agent.pid === process.pid));
    this.#ledger.update(session.key, now => ({...now, claim, isClaimSeen: true, processes}));
  }

  /** The id comes from the agent, and must not pass for an option. */
  #resumeCommand(session: Session): string[] | undefined {
    return /^\w[\w.:-]*$/.test(session.sessionId) ? findHost(session.agent)?.resume(session.sessionId) : undefined;
  }

  /** `open` gives the id of a pane on the caller's server. There is none if its program ended at once. */
  async #openPane(
    caller: Caller,
    open: (server: Server, tmuxSession: string) => Promise<string>,
  ): Promise<Pane | undefined> {
    const {world} = this.#tracker;
    const client = this.#findClient(caller, null);
    const fallback = world.panes.find(pane => pane.socket === caller.socket) ?? world.panes[0];
    const socket = client?.socket ?? fallback?.socket;
    if (!socket) throw new Problem('No tmux server is running.', 'Start tmux, then try again.');
    const id = await open(this.#servers.get(socket), client?.sessionId ?? fallback?.placements[0]?.sessionId ?? '');
    await this.#tracker.refresh(false);
    return world.panes.find(candidate => candidate.socket === socket && candidate.id === id);
  }

  async #resume(session: Session, caller: Caller): Promise<JumpOutcome> {
    const argv = this.#resumeCommand(session);
    if (session.state !== 'gone') throw new Problem(`${session.name} is still running.`, 'Jump to it instead.');
    if (!argv) throw new Problem(`${session.name} cannot be resumed.`, 'Start it again yourself.');
    if (!fs.existsSync(session.cwd))
      throw new Problem(`The folder ${session.cwd} no longer exists.`, 'Restore it, then resume.');
    const window = {name: session.project, cwd: session.cwd, argv};
    const pane = await this.#openPane(caller, (server, tmuxSession) => openWindow(server, tmuxSession, window));
    if (!pane) throw new Problem(`${argv[0]} ended at once.`, `Run it yourself in ${session.cwd} to see why.`);
    return this.#visit(session, pane, caller);
  }
}
