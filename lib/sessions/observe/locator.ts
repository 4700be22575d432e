import {findAgentProcesses} from '../../agents/processes';
import {type Entry, isSession, namesOf, stateOf} from '../../core/entries';
import type {AgentProcess, Pane} from '../../core/panes';
import {mayRunIn, runsIn} from '../../core/place';
import {realFolder} from '../../system/files';
import {cacheByFolder} from '../../system/folder-cache';
import type {ProcessInfo} from '../../system/process-reader';
import {isRunning, processes} from '../../system/processes';
import type {TmuxSnapshot} from '../../tmux/snapshot';
import {type Location, locate, locateClient, type PaneContent} from './find-pane';
import {readPaneContents} from './pane-contents';

/** How often to scan processes for an agent that a sandbox hides. Only its pane's programs show that it still runs. */
const hiddenScanMs = 1000;

/** Starts no process, so it is cheap enough to call between the tracker's passes. */
export function hasExited({place}: Entry): boolean {
  return place.processes.length > 0 && !place.processes.some(({pid}) => isRunning(pid));
}

/** Finds an entry's pane, and tells whether its agent still runs, from tmux's panes and the list of processes. */
export class Locator {
  /** Every running agent program, as of the last refresh. */
  agentProcesses: AgentProcess[] = [];
  readonly tmux: TmuxSnapshot;
  readonly #realFolder = cacheByFolder(realFolder);
  #alive: ProcessInfo[] = [];
  /** Read only while a session is in a sandbox. */
  #paneContents = new Map<number, PaneContent>();
  #scannedFor = '';
  #scannedAt = 0;
  /** Locating an entry goes through every pane and agent, so the result is kept for as long as those stay the same. */
  #known = {panes: [] as Pane[], agentProcesses: this.agentProcesses, locations: new WeakMap<Entry, Location>()};

  constructor(tmux: TmuxSnapshot) {
    this.tmux = tmux;
  }

  /** Reading every process is costly, so that is done only if the panes or the agents changed, or with `isThorough`. */
  async refresh(live: Entry[], isThorough: boolean): Promise<void> {
    await this.tmux.refresh();
    const followed = [...new Set(live.flatMap(({place}) => place.processes.map(({pid}) => pid)))];
    this.#alive = await processes.scan(followed);
    const hasSandbox = live.some(({place}) => place.sandbox);
    const {panes} = this.tmux;
    const scannedFor = `${panes.map(({pid, command}) => (hasSandbox ? `${pid} ${command}` : pid))} ${this.#alive.map(({pid}) => pid)}`;
    const hasHidden = live.some(({place}) => place.sandbox && place.reportedPane && place.processes.length === 0);
    const isStale = hasHidden && Math.abs(Date.now() - this.#scannedAt) > hiddenScanMs;
    if (isThorough || isStale || scannedFor !== this.#scannedFor) {
      const at = Date.now();
      const all = await processes.scan();
      this.agentProcesses = await findAgentProcesses(panes, all);
      this.#paneContents = hasSandbox ? readPaneContents(panes, all, this.agentProcesses) : new Map();
      this.#scannedAt = at;
    }
    this.#scannedFor = scannedFor;
  }

  locate(entry: Entry): Location {
    const {panes} = this.tmux;
    const {agentProcesses} = this;
    if (this.#known.panes !== panes || this.#known.agentProcesses !== agentProcesses)
      this.#known = {panes, agentProcesses, locations: new WeakMap()};
    const location = this.#known.locations.get(entry) ?? this.#locateAfresh(entry);
    this.#known.locations.set(entry, location);
    return location;
  }

  #locateAfresh(entry: Entry): Location {
    const location = this.#locateDirectly(entry);
    const hasTerminal = isSession(entry) && entry.turn.state !== 'gone' && !entry.identity.isScripted;
    const isBehindClient = location.kind === 'unknown' && entry.place.sandbox && hasTerminal;
    return isBehindClient ? locateClient(this.tmux.panes, ({pid}) => this.#paneContents.get(pid)) : location;
  }

  #locateDirectly(entry: Entry): Location {
    const {place} = entry;
    const needsFolder = place.processes.length === 0 && !this.tmux.findPane(place.reportedPane);
    if (needsFolder && stateOf(entry) === 'gone' && place.reportedPane) return {kind: 'unknown'};
    // Matching by folder would mislead here. A shared server's session with no candidate process is in no pane, and a
    // container's folder differs from the host's folder of that name.
    if (needsFolder && (place.isShared || place.sandbox)) return {kind: 'unknown'};
    const clues = {...namesOf(entry), place: needsFolder ? {...place, cwd: this.#realFolder(place.cwd)} : place};
    return locate(clues, this.tmux.panes, this.agentProcesses);
  }

  paneOf(entry: Entry): Pane | null {
    const location = this.locate(entry);
    return location.kind === 'found' ? location.pane : null;
  }

  /** Leaves out a guessed pane, which is good enough for a jump but does not prove that the user saw the agent. */
  surePaneOf(entry: Entry): Pane | null {
    const location = this.locate(entry);
    return location.kind === 'found' && !location.isGuess ? location.pane : null;
  }

  /**
   * True if the entry's process has exited or, with no known process, if its pane has closed. An agent that a sandbox
   * hides has also ended once its pane is back at the shell.
   */
  hasEnded(entry: Entry): boolean {
    const {place} = entry;
    if (place.processes.length > 0) return !this.#alive.some(alive => mayRunIn(entry, alive));
    const pane = place.sandbox && this.tmux.findPane(place.reportedPane);
    if (pane && isSession(entry))
      return this.#scannedAt > entry.turn.lastEventAt && this.#paneContents.get(pane.pid) === 'shell';
    return !!place.reportedPane && place.wasPaneListed && this.tmux.isPaneClosed(place.reportedPane);
  }

  /** As after Ctrl-Z. A shared server goes on with a turn whose terminal program is suspended. */
  isSuspended(entry: Entry): boolean {
    return !entry.place.isShared && this.#alive.some(alive => alive.isSuspended && runsIn(entry, alive));
  }
}
