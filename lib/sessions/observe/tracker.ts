import {type Entry, isPlaceholder, stateOf, statusOf} from '../../core/entries';
import {openItem} from '../../core/items';
import {windowState} from '../../core/rows';
import type {Session} from '../../core/session';
import {coalesce, createAlarm} from '../../system/coalesce';
import {FileWatches} from '../../system/file-watches';
import {attempt} from '../../system/log';
import type {ClientSnapshot} from '../../tmux/seen';
import {Unwatched} from '../identity/screen-sessions';
import {expiryOf} from '../identity/scripted';
import {findUnconnected} from '../identity/unconnected';
import type {Recorder} from '../record/recorder';
import type {Change} from '../record/session-store';
import {gatherEvidence, gatherEvidenceOf} from './evidence';
import {commitAll, commitSome, type FindingParts} from './findings';
import {canCheckAlone, Focus} from './focus';
import {hasExited} from './locator';
import {PaneWatcher} from './pane-watcher';
import {frequentMs, hasMoved, needsPass, PollSchedule, type PollScheduleParts, slowestMs} from './poll-schedule';
import {ProcessWatcher, type ProcessWatcherParts} from './process-watcher';
import {findScreenEvents} from './screen-events';

type TrackerParts = PollScheduleParts &
  ProcessWatcherParts &
  FindingParts & {
    recorder: Recorder;
    /** Stores what is in the spool. Returns false if a backlog is still being stored. */
    drain: () => Promise<boolean>;
    /** `isWhole` is false if only the clients were read. */
    afterPass: (isWhole: boolean) => void;
  };

/** It lets the badge be updated first, and lets a burst of events share one pass. */
const usualDelayMs = 40;
/** A state's marker is on the wrong window for no longer than this, if its pane has just been moved. */
const layoutKeptMs = 1400;

/**
 * Finds out what hooks do not report: an agent that was killed, a request that was answered in the pane, an end that
 * the user has seen. A pass reads tmux, the processes and the agents' own files, and commits what it learns. A check
 * does that for only the sessions that have just changed.
 */
export class Tracker {
  readonly #parts: TrackerParts;
  readonly #run = coalesce(() => this.#look());
  readonly #passAlarm = createAlarm(() => this.refresh(false));
  readonly #checkAlarm = createAlarm(this.#run);
  readonly #pollSchedule: PollSchedule;
  readonly #focus = new Focus();
  readonly #logs = new FileWatches(() => this.schedule());
  readonly #unwatched = new Unwatched();
  readonly #panes: PaneWatcher;
  readonly #processWatcher: ProcessWatcher;
  #placeholders: Session[] = [];
  #earlier: ClientSnapshot = {at: 0, clients: []};
  #isThorough = true;
  #isPassDue = true;
  /** From when a check must read the clients and the layout. */
  #glanceDueAt = Number.POSITIVE_INFINITY;

  constructor(parts: TrackerParts) {
    this.#parts = parts;
    this.#pollSchedule = new PollSchedule(parts);
    this.#panes = new PaneWatcher(parts.locator, delayMs => this.schedule(delayMs));
    this.#processWatcher = new ProcessWatcher(parts, {
      mayHaveNewScreen: () =>
        this.#unwatched.isWaiting ||
        this.#panes.hasStalePane() ||
        [...this.#placeholders, ...parts.sessionStore.sessions()].some(each =>
          this.#panes.mayHaveNewDialog(each, Date.now()),
        ),
      hasStalePane: sessions => this.#panes.hasStalePane(sessions),
      onMove: () => this.schedule(0),
      onNews: hasNewcomer => this.refresh(hasNewcomer),
    });
  }

  start(): void {
    this.#processWatcher.schedule();
  }

  /** Schedules a look if an entry's state, item or place changed, and takes note of any tmux server that is new. */
  follow(changes: Change[]): void {
    for (const change of changes) {
      const {before, after} = change;
      const isAlone = canCheckAlone(after, this.#parts.drivers) && !hasMoved(change);
      if (isAlone) this.#focus.noteEvent(after.key);
      else this.#pollSchedule.noteEvent();
      if (!needsPass(change)) continue;
      if (after?.place.reportedPane && stateOf(after) !== 'gone')
        this.#parts.servers.add(after.place.reportedPane.socket);
      // Entering a pane counts as seeing its item only if the clients were read once after the item opened.
      const isNewItem = after?.item?.closed === null && before?.item !== after.item;
      if (isNewItem) this.#glanceDueAt = 0;
      else if (!before || !after || stateOf(before) !== stateOf(after))
        this.#glanceDueAt = Math.min(this.#glanceDueAt, this.#earlier.at + layoutKeptMs, Date.now() + layoutKeptMs);
      if (after && canCheckAlone(after, this.#parts.drivers)) this.#focus.noteChange(after.key);
      if (isAlone) this.#checkAlarm.within(usualDelayMs);
      else this.schedule();
    }
  }

  /** With `key`, only that session's evidence has changed. */
  schedule(delayMs = usualDelayMs, key = ''): void {
    if (canCheckAlone(this.#parts.sessionStore.entry(key), this.#parts.drivers)) {
      this.#focus.noteChange(key);
      this.#checkAlarm.within(delayMs);
    } else {
      this.#pollSchedule.noteChange();
      this.#passAlarm.within(delayMs);
    }
  }

  /** Runs a pass now. A thorough one also finds agents that have fired no hook. */
  refresh(isThorough: boolean): Promise<void> {
    this.#isThorough ||= isThorough;
    this.#isPassDue = true;
    return this.#run();
  }

  /** Brings these entries and the clients up to date. */
  refreshSome(keys: string[]): Promise<void> {
    const {sessionStore, drivers} = this.#parts;
    if (!keys.every(key => canCheckAlone(sessionStore.entry(key), drivers))) return this.refresh(false);
    for (const key of keys) this.#focus.add(key);
    this.#glanceDueAt = 0;
    return this.#run();
  }

  /** The marker that each window of a server should show, by the window's id. */
  windowStates(socket: string): Map<string, string> {
    const {sessionStore, locator} = this.#parts;
    const windows = new Map<string, Entry[]>();
    for (const entry of sessionStore.entries()) {
      const pane = stateOf(entry) === 'gone' && !openItem(entry) ? null : locator.surePaneOf(entry);
      if (pane?.socket === socket) windows.set(pane.windowId, [...(windows.get(pane.windowId) ?? []), entry]);
    }
    return new Map([...windows].map(([windowId, entries]) => [windowId, windowState(entries.map(statusOf))]));
  }

  close(): void {
    this.#passAlarm.close();
    this.#checkAlarm.close();
    this.#processWatcher.close();
    this.#logs.follow([]);
    for (const driver of this.#parts.drivers.values()) driver.close?.();
  }

  async #look(): Promise<void> {
    const {sessionStore} = this.#parts;
    const keys = this.#focus.take();
    const inFocus = (): Entry[] => keys.flatMap(key => sessionStore.entry(key) ?? []);
    let isWhole = this.#isPassDue;
    await attempt('checking sessions', async () => {
      isWhole ||= !(await this.#check(inFocus()));
      if (isWhole) await this.#pass();
    });
    const isBusy = this.#scheduleNext(isWhole ? sessionStore.entries() : inFocus());
    if (isWhole || isBusy) this.#processWatcher.setGlancing(isBusy);
    // A check does not see a new name or folder of a pane's.
    if (!isWhole) this.#passAlarm.within(slowestMs);
    if (!this.#focus.isEmpty) this.#checkAlarm.within(frequentMs);
  }

  /** Returns false if it takes a whole pass. */
  async #check(entries: Entry[]): Promise<boolean> {
    const {locator, drivers, drain, afterPass} = this.#parts;
    const at = Date.now();
    const sessions = entries.filter(entry => canCheckAlone(entry, drivers));
    if (sessions.some(hasExited)) return false;
    const isGlanceDue = this.#glanceDueAt <= at;
    if (isGlanceDue) this.#glanceDueAt = Number.POSITIVE_INFINITY;
    if (isGlanceDue && !(await locator.tmux.glance())) return false;
    this.#processWatcher.watchToo(this.#pollSchedule.filesToWatch(sessions), at);
    if (this.#pollSchedule.logsAtTurnEdge(sessions).length > 0) return false;
    const evidence = await gatherEvidenceOf({locator, drivers, panes: this.#panes}, sessions);
    if ([...evidence.values()].some(({signals}) => signals.length > 0) && !(await drain())) evidence.clear();
    const findings = {evidence, earlier: isGlanceDue ? this.#earlier : null, now: Date.now()};
    await attempt('applying evidence', () => commitSome(this.#parts, findings));
    if (!isGlanceDue) return true;
    this.#earlier = {at, clients: locator.tmux.clients};
    afterPass(false);
    return true;
  }

  async #pass(): Promise<void> {
    const {sessionStore, locator, drivers, drain, afterPass} = this.#parts;
    const at = Date.now();
    const isThorough = this.#isThorough;
    this.#isThorough = false;
    this.#isPassDue = false;
    this.#glanceDueAt = Number.POSITIVE_INFINITY;
    const live = sessionStore.entries().filter(entry => stateOf(entry) !== 'gone');
    await locator.refresh(live, isThorough);
    this.#processWatcher.watch(this.#pollSchedule.filesToWatch(sessionStore.entries()), at);
    this.#logs.follow(this.#pollSchedule.logsAtTurnEdge(sessionStore.live()));
    this.#placeholders = findUnconnected(sessionStore, locator, at);
    const heard = live.filter(entry => !isPlaceholder(entry));
    const evidence = await gatherEvidence({locator, drivers, panes: this.#panes}, heard, this.#placeholders);
    await this.#panes.readDescribed();
    // Hooks outrank evidence, so the spool is stored first, and a session with a new event is skipped.
    const isDrained = await drain();
    if (!isDrained) evidence.clear();
    const findings = {evidence, earlier: this.#earlier, now: Date.now()};
    await attempt('applying evidence', () => commitAll(this.#parts, findings, new Set(live.map(({key}) => key))));
    if (isDrained) await attempt('reading screens', () => this.#recordScreens());
    this.#earlier = {at, clients: locator.tmux.clients};
    afterPass(true);
  }

  async #recordScreens(): Promise<void> {
    const {sessionStore, recorder, locator} = this.#parts;
    const events = this.#panes.described().flatMap(each => findScreenEvents(sessionStore, locator, each));
    if (events.length > 0) await recorder.recordFromHooks(events, () => {});
    for (const session of this.#unwatched.release(sessionStore.live(), locator.agentProcesses, Date.now()))
      sessionStore.put(session);
  }

  /** Returns false if none of the entries is working, blocked or unread. */
  #scheduleNext(entries: Entry[]): boolean {
    const now = Date.now();
    const delayMs = this.#pollSchedule.nextPassInMs(entries);
    this.#passAlarm.within(delayMs);
    for (const entry of entries) {
      if (entry.item?.snoozedUntil) this.#passAlarm.within(entry.item.snoozedUntil - now);
      this.#passAlarm.within(expiryOf(entry, this.#parts.scriptedLifeMs()) - now);
    }
    return Number.isFinite(delayMs);
  }
}
