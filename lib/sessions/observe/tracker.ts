import {type Entry, isPlaceholder, isSession, stateOf, statusOf} from '../../core/entries';
import {closeItem, markRead, openItem, snooze} from '../../core/items';
import type {AgentProcess} from '../../core/panes';
import {runsIn, withPlace} from '../../core/place';
import {reduce} from '../../core/reducer';
import {windowState} from '../../core/rows';
import type {Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {coalesce, createAlarm} from '../../system/coalesce';
import {FileWatches} from '../../system/file-watches';
import {createId} from '../../system/ids';
import {attempt} from '../../system/log';
import {type ClientSnapshot, wasSeen} from '../../tmux/seen';
import {passOnToSuccessors} from '../identity/inherit';
import {tieToPaneOwner} from '../identity/pane-owner';
import {findResumed, resumeIn} from '../identity/resumed';
import {Unwatched} from '../identity/screen-sessions';
import {expiryOf} from '../identity/scripted';
import {findUnconnected} from '../identity/unconnected';
import {bringToPresent} from '../record/clock';
import {storeFoundReply} from '../record/found-reply';
import type {Recorder} from '../record/recorder';
import {saveEntry} from '../record/save';
import type {Change} from '../record/session-store';
import {type Evidence, gatherEvidence, isCurrent} from './evidence';
import {followLastPane} from './last-pane';
import {PaneWatcher} from './pane-watcher';
import {needsPass, PollSchedule, type PollScheduleParts, unseenPaneOf} from './poll-schedule';
import {ProcessWatcher, type ProcessWatcherParts} from './process-watcher';
import {findScreenEvents} from './screen-events';
import {mayShowDialog} from './screen-states';

type TrackerParts = PollScheduleParts &
  ProcessWatcherParts & {
    recorder: Recorder;
    /** Stores what is in the spool. Returns false if a backlog is still being stored. */
    drain: () => Promise<boolean>;
    afterPass: () => void;
    /** How long the item of a scripted run stays open. */
    scriptedLifeMs: () => number;
  };

function applyEvidence(entry: Entry, signal: Signal, now: number): Entry {
  if (isSession(entry)) return reduce(entry, signal, {id: createId(), at: now});
  return signal.kind === 'end' ? {...entry, isSourceGone: true, since: now} : entry;
}

/**
 * Finds out what hooks do not report: an agent that was killed, a request that was answered in the pane, an end that
 * the user has seen. Each pass reads tmux, the processes and the agents' own files, and commits what it learns.
 */
export class Tracker {
  readonly #parts: TrackerParts;
  readonly #run = coalesce(() => attempt('checking sessions', () => this.#pass()).finally(() => this.#scheduleNext()));
  readonly #alarm = createAlarm(this.#run);
  readonly #pollSchedule: PollSchedule;
  readonly #logs = new FileWatches(() => this.schedule());
  readonly #unwatched = new Unwatched();
  readonly #panes: PaneWatcher;
  readonly #processWatcher: ProcessWatcher;
  #placeholders: Session[] = [];
  #earlier: ClientSnapshot = {at: 0, clients: []};
  #isThorough = true;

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

  /** Schedules a pass if an entry's state, item or place changed, and takes note of any tmux server that is new. */
  follow(changes: Change[]): void {
    if (changes.length > 0) this.#pollSchedule.noteEvent();
    if (!changes.some(needsPass)) return;
    for (const {after} of changes)
      if (after?.place.reportedPane && stateOf(after) !== 'gone')
        this.#parts.servers.add(after.place.reportedPane.socket);
    this.schedule();
  }

  /** The default delay lets the badge be updated first, and lets a burst of events share one pass. */
  schedule(delayMs = 40): void {
    this.#pollSchedule.noteChange();
    this.#alarm.within(delayMs);
  }

  /** Runs a pass now. A thorough one also finds agents that have fired no hook. */
  refresh(isThorough: boolean): Promise<void> {
    this.#isThorough ||= isThorough;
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
    this.#alarm.close();
    this.#processWatcher.close();
    this.#logs.follow([]);
    for (const driver of this.#parts.drivers.values()) driver.close?.();
  }

  async #pass(): Promise<void> {
    const {sessionStore, locator, drivers, drain, afterPass} = this.#parts;
    const at = Date.now();
    const isThorough = this.#isThorough;
    this.#isThorough = false;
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
    await attempt('applying evidence', () => this.#apply(evidence, new Set(live.map(({key}) => key))));
    if (isDrained) await attempt('reading screens', () => this.#recordScreens());
    this.#earlier = {at, clients: locator.tmux.clients};
    afterPass();
  }

  async #recordScreens(): Promise<void> {
    const {sessionStore, recorder, locator} = this.#parts;
    const events = this.#panes.described().flatMap(each => findScreenEvents(sessionStore, locator, each));
    if (events.length > 0) await recorder.recordFromHooks(events, () => {});
    for (const session of this.#unwatched.release(sessionStore.live(), locator.agentProcesses, Date.now()))
      sessionStore.put(session);
  }

  /** `wasLive` has the keys of the entries that had not ended when the pass began. */
  #apply(evidence: Map<string, Evidence>, wasLive: Set<string>): void {
    const {sessionStore, locator} = this.#parts;
    const now = Date.now();
    const isEnding = ({key}: Session): boolean => evidence.get(key)?.signals[0]?.kind === 'end';
    const sessions = sessionStore.sessions();
    const resumed = findResumed(sessions, locator, isEnding);
    const stored = sessionStore.entries();
    const heard = stored.filter(entry => !isPlaceholder(entry));
    const updated = heard
      .map(entry => this.#update(entry, resumed.get(entry.key), evidence.get(entry.key), now))
      .map(entry => (isSession(entry) ? tieToPaneOwner(entry, sessions, locator.agentProcesses, now) : entry))
      .map(entry => (isSession(entry) ? followLastPane(entry, locator, !wasLive.has(entry.key)) : entry));
    const blocked = findUnconnected(sessionStore, locator, now)
      .filter(placeholder => ![...resumed.values()].some(process => runsIn(placeholder, process)))
      .map(placeholder => this.#update(placeholder, undefined, evidence.get(placeholder.key), now))
      .filter(placeholder => stateOf(placeholder) === 'blocked');
    const changed = [...updated, ...blocked].filter(entry => entry !== sessionStore.entry(entry.key));
    // A session whose first hook came during this pass may show its placeholder's dialog, which only the next can tell.
    const unread = updated.filter(
      entry => isSession(entry) && mayShowDialog(entry, now) && !isCurrent(evidence.get(entry.key), entry),
    );
    const over = stored
      .filter(entry => isPlaceholder(entry) && !blocked.some(({key}) => key === entry.key))
      .filter(({place}) => !unread.some(session => place.processes.some(process => runsIn(session, process))));
    if (changed.length + over.length === 0) return;
    sessionStore.transaction(() => {
      for (const entry of changed) {
        storeFoundReply(sessionStore, entry, evidence.get(entry.key)?.signals ?? []);
        saveEntry(sessionStore, entry);
      }
      for (const {key} of over) sessionStore.remove(key);
      if (changed.some(entry => isSession(entry) && entry.turn.successor)) passOnToSuccessors(sessionStore);
    });
  }

  #update(given: Entry, resumedIn: AgentProcess | undefined, found: Evidence | undefined, now: number): Entry {
    let entry = resumedIn && isSession(given) ? resumeIn(given, resumedIn, now) : bringToPresent(given, now);
    if (!resumedIn && isCurrent(found, given))
      for (const signal of found.signals) entry = applyEvidence(entry, signal, now);
    if (!entry.place.wasPaneListed && this.#parts.locator.tmux.findPane(entry.place.reportedPane))
      entry = withPlace(entry, {wasPaneListed: true});
    if ((entry.item?.snoozedUntil ?? Number.POSITIVE_INFINITY) <= now) entry = snooze(entry, null);
    if (expiryOf(entry, this.#parts.scriptedLifeMs()) <= now) entry = closeItem(entry, 'over');
    return this.#wasSeen(entry) ? markRead(entry) : entry;
  }

  #wasSeen(entry: Entry): boolean {
    const {locator} = this.#parts;
    const pane = unseenPaneOf(entry, locator);
    return !!pane && wasSeen(pane, entry.item?.openedAt ?? 0, this.#earlier, locator.tmux.clients);
  }

  #scheduleNext(): void {
    const now = Date.now();
    const entries = this.#parts.sessionStore.entries();
    const delayMs = this.#pollSchedule.nextPassInMs(entries);
    this.#alarm.within(delayMs);
    this.#processWatcher.setGlancing(Number.isFinite(delayMs));
    for (const entry of entries) {
      if (entry.item?.snoozedUntil) this.#alarm.within(entry.item.snoozedUntil - now);
      this.#alarm.within(expiryOf(entry, this.#parts.scriptedLifeMs()) - now);
    }
  }
}
