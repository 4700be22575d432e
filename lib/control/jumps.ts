import {Problem} from '../basics/errors';
import {type Entry, isSession, namesOf} from '../core/entries';
import {markRead, openItem} from '../core/items';
import type {Pane} from '../core/panes';
import {isSamePane, withPlace} from '../core/place';
import {compareUrgency, type JumpOutcome, type PaneChoice, type Row, toChoice} from '../core/rows';
import {toRow} from '../sessions/list/rows';
import type {Locator} from '../sessions/observe/locator';
import type {Tracker} from '../sessions/observe/tracker';
import type {SessionStore} from '../sessions/record/session-store';
import {openAgentWindow} from '../shell/agent-pane';
import {attempt} from '../system/log';
import {prefixKeys} from '../tmux/held-keys';
import {openMachineWindow} from '../tmux/machine-window';
import type {Caller, Navigator} from '../tmux/navigator';
import type {Server} from '../tmux/run';
import {listResumeNotes, type ResumeConsent, type Resumer, resumeCommand} from './resume';

type JumpOptions = ResumeConsent & {
  pane?: Pick<PaneChoice, 'id' | 'socket'> | undefined;
  resume?: boolean | undefined;
  /** The caller will attach a client of its own, so none is moved. */
  attach?: boolean | undefined;
};

type JumpParts = {
  sessionStore: SessionStore;
  locator: Locator;
  tracker: Tracker;
  navigator: Navigator;
  resumer: Resumer;
  /** `commandFor` returns the command that connects to a row's pane on its own machine. */
  otherMachines: {rows: () => Row[]; commandFor: (row: Row) => string[]};
};

type Destination = {row: Row; pane: Pane | null; go: () => Promise<JumpOutcome>};

/** Only a key binding names its client. */
function withKey(caller: Caller, key: string): Caller {
  return caller.client === '' ? caller : {...caller, key};
}

/** Decides which pane a jump leads to. Callers refresh the tracker first, so that the pane is known to exist. */
export class Jumps {
  readonly #parts: JumpParts;

  constructor(parts: JumpParts) {
    this.#parts = parts;
  }

  async jump(
    entry: Entry,
    caller: Caller,
    {pane: picked, resume, attach, ...consent}: JumpOptions,
  ): Promise<JumpOutcome> {
    await this.#reach(caller.socket);
    if (resume) return this.#resume(entry, caller, consent);
    const {name} = namesOf(entry);
    await this.#reach(this.#parts.locator.paneOf(entry)?.socket ?? entry.place.reportedPane?.socket ?? '');
    const location = this.#parts.locator.locate(entry);
    const panes = location.kind === 'found' ? [location.pane] : location.kind === 'several' ? location.panes : [];
    if (picked) {
      const pane = panes.find(({id, socket}) => id === picked.id && (picked.socket === '' || socket === picked.socket));
      if (!pane)
        throw new Problem(`Pane ${picked.id} is not one that fits ${name}.`, 'Jump again to see those that do.');
      if (location.kind === 'several') this.#remember(entry, pane);
      return this.#visit(entry, pane, attach ? null : caller);
    }
    if (isSession(entry) && entry.turn.state === 'gone' && resumeCommand(entry) && !entry.place.sandbox) {
      const {bypassFlags, omittedFlags} = entry.launch;
      return {kind: 'gone', panes: panes.map(toChoice), bypassFlags, omittedFlags, notes: listResumeNotes(entry)};
    }
    // A lone candidate is still only that, if the agent is behind a client that we do not know.
    if (panes.length > 1 || (location.kind === 'several' && entry.place.sandbox))
      return {kind: 'several', panes: panes.map(toChoice)};
    if (panes[0]) return this.#visit(entry, panes[0], attach ? null : caller);
    throw new Problem(
      `Pane unknown: no tmux pane runs ${name}, or is in its folder.`,
      'It may run outside tmux or in the background. Dismiss the item once you have dealt with it.',
    );
  }

  /** Goes to the local window for the row's machine, and has it connect to the row's pane. */
  async jumpToRemote(row: Row, caller: Caller): Promise<JumpOutcome> {
    const argv = this.#parts.otherMachines.commandFor(row);
    await this.#reach(caller.socket);
    const pane = await this.#openPane(caller, (server, tmuxSession) =>
      openMachineWindow(server, tmuxSession, row.machine, argv),
    );
    if (!pane)
      throw new Problem(
        `The connection to ${row.machine} ended at once.`,
        `Check ${row.isLinked ? `[machines.${row.machine}]` : 'relay.connect'} in config.toml.`,
      );
    // The connection may still fail, so the item is not marked read here. The jump on its own machine does that.
    return this.#parts.navigator.goTo(pane, row.item?.id ?? '', caller);
  }

  /** The longest blocked first, then failed, then done. A blocked item stays open, so each press skips those visited. */
  async next(given: Caller): Promise<JumpOutcome> {
    const caller = withKey(given, prefixKeys.next);
    const {sessionStore, locator, navigator, otherMachines} = this.#parts;
    await this.#reach(caller.socket);
    const open = sessionStore.entries().filter(openItem);
    const local = open.flatMap((entry): Destination[] => {
      const pane = locator.paneOf(entry);
      return pane && !locator.tmux.isSilent(pane.socket)
        ? [{row: toRow(entry, locator), pane, go: () => this.#visit(entry, pane, caller)}]
        : [];
    });
    const openElsewhere = otherMachines.rows().filter(openItem);
    const remote = openElsewhere
      .filter(row => !row.isOffline && row.state !== 'gone' && row.kind === 'session')
      .map((row): Destination => ({row, pane: null, go: () => this.jumpToRemote(row, caller)}));
    const reachable = [...local, ...remote].sort((a, b) => compareUrgency(a.row, b.row));
    const client = navigator.findClient(caller, null);
    const visited = navigator.visitedBy(client);
    const inOtherPanes = reachable.filter(({pane}) => !isSamePane(pane, client?.pane));
    const unvisited = inOtherPanes.find(({row}) => !visited.has(row.item?.id ?? ''));
    if (!unvisited) visited.clear();
    const target = unvisited ?? inOtherPanes[0] ?? reachable[0];
    if (target) return target.go();
    if (open.length + openElsewhere.length === 0) return {kind: 'nowhere', reason: 'No agent needs you.'};
    return {kind: 'nowhere', reason: 'No open item has a known pane. The inbox shows them.'};
  }

  async back(caller: Caller): Promise<JumpOutcome> {
    await this.#reach(caller.socket);
    return this.#parts.navigator.back(withKey(caller, prefixKeys.back));
  }

  /** Waits for a server that the last pass went on without, and fails if it does not answer. */
  async #reach(socket: string): Promise<void> {
    const {locator, tracker} = this.#parts;
    if (!locator.tmux.isSilent(socket)) return;
    await locator.tmux.waitFor(socket);
    await tracker.refresh(true);
  }

  async #visit({key, item}: Entry, pane: Pane, caller: Caller | null): Promise<JumpOutcome> {
    const {navigator, sessionStore} = this.#parts;
    const outcome = await navigator.goTo(pane, item?.id ?? '', caller);
    // The jump has succeeded even if the database cannot store this just now.
    await attempt('marking read', () =>
      sessionStore.update(key, now => (now.item?.id === item?.id ? markRead(now) : now)),
    );
    return outcome;
  }

  /** Stores the pane that the user picked, so that the next jump does not ask. */
  #remember({key, place}: Entry, {socket, serverPid, id}: Pane): void {
    const reportedPane = {socket, serverPid, id};
    const inPane = this.#parts.locator.agentProcesses.filter(({pane}) => isSamePane(pane, reportedPane));
    // An agent in a container is not in the pane of its client.
    const processes = place.processes.filter(process => place.sandbox || inPane.some(({pid}) => pid === process.pid));
    this.#parts.sessionStore.update(key, now => withPlace(now, {reportedPane, wasPaneListed: true, processes}));
  }

  /** `open` returns the id of a pane on the caller's server. The result is undefined if its program ended at once. */
  async #openPane(
    caller: Caller,
    open: (server: Server, tmuxSession: string) => Promise<string>,
  ): Promise<Pane | undefined> {
    const {navigator, tracker, locator} = this.#parts;
    await navigator.ensureServer();
    const {server, tmuxSession} = navigator.findWindowTarget(caller);
    const id = await open(server, tmuxSession);
    await tracker.refresh(false);
    await this.#reach(server.socket);
    return locator.tmux.panes.find(pane => pane.socket === server.socket && pane.id === id);
  }

  async #resume(entry: Entry, caller: Caller, consent: ResumeConsent): Promise<JumpOutcome> {
    if (!isSession(entry)) throw new Problem(`${entry.name} cannot be resumed.`, 'Start it again yourself.');
    const notes = listResumeNotes(entry);
    const pane = await this.#parts.resumer.resume(entry, consent, program =>
      this.#openPane(
        caller,
        async (server, tmuxSession) => (await openAgentWindow(server, tmuxSession, entry.place.project, program)).id,
      ),
    );
    const outcome = await this.#visit(entry, pane, caller);
    return outcome.kind === 'moved' ? {...outcome, notes} : outcome;
  }
}
