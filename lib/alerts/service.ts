import {isProbe} from '../agents/own';
import type {LiveSettings} from '../config/live-config';
import {isSession, ownAgent} from '../core/entries';
import {countRows, type Item, type ItemChange, openItem, settleMs} from '../core/items';
import type {Row} from '../core/rows';
import {slotOf} from '../sessions/identity/scripted';
import type {Locator} from '../sessions/observe/locator';
import type {Tracker} from '../sessions/observe/tracker';
import type {Change, SessionStore} from '../sessions/record/session-store';
import type {Check} from '../system/check';
import {type Alarm, coalesce, createAlarm, settleWithin} from '../system/coalesce';
import {attempt} from '../system/log';
import type {Servers} from '../tmux/servers';
import type {AlertTargets} from './channel';
import {Dispatcher} from './dispatcher';
import {HostAlerts} from './from-hosts';
import type {PhoneService} from './phone/service';
import {type Alert, describeAlert, shouldAlert} from './rules';

type Candidate = Pick<ItemChange, 'slot'> & {itemId: string; openedAt: number; dueAt: number; wasHeld?: boolean};

/** An event this old when it is stored is part of a backlog. */
const replayedAfterMs = 30_000;
const hostAnswersWithinMs = 1000;

type AlertParts = {
  sessionStore: SessionStore;
  settings: LiveSettings;
  servers: Servers;
  locator: Locator;
  tracker: Tracker;
  rows: () => Row[];
  drain: () => Promise<void>;
  phone: PhoneService;
  /** Whether someone works in the pane of a linked host's row. */
  isWatchedOnHost: (key: string) => Promise<boolean>;
};

const testAlert: Alert = {
  kind: 'note',
  title: 'A test of ainb',
  body: 'Alerts reach you here.',
  count: 0,
  item: {id: 'test', name: 'ainb-test', agent: ownAgent, session_id: '', project: '', cwd: '', pane: null},
};

/** Notes each item that opens, and sends an alert for it if it is still open a moment later. */
export class AlertService {
  readonly #parts: AlertParts;
  readonly #dispatcher = new Dispatcher();
  readonly #startedAt = Date.now();
  /** By entry key, so a newer item replaces an older one. */
  readonly #candidates = new Map<string, Candidate>();
  /** The keys of rows whose host went offline before their alert was due. They alert when the host is back. */
  readonly #missed = new Set<string>();
  readonly #alertedAt = new Map<string, number>();
  readonly #settled: Alarm = createAlarm(coalesce(() => attempt('alerts', () => this.#flush())));
  readonly #fromHosts = new HostAlerts();

  constructor(parts: AlertParts) {
    this.#parts = parts;
  }

  follow(changes: Change[]): void {
    for (const {before, after} of changes)
      if (after) this.#notice({key: after.key, before: before?.item ?? null, after: after.item});
  }

  /** For the rows of linked hosts. */
  followItems(changes: ItemChange[]): void {
    for (const change of changes) this.#notice(this.#missed.delete(change.key) ? {...change, before: null} : change);
  }

  checks(): Check[] {
    return this.#dispatcher.checks(this.#parts.settings.config.alerts);
  }

  async test(): Promise<Check[]> {
    await this.#parts.tracker.refresh(false);
    return this.#dispatcher.test({...testAlert, count: countRows(this.#parts.rows()).unread}, this.#targets());
  }

  /** After a start or a change of config, items that are already open may be due. */
  review(): void {
    for (const {key, item} of this.#parts.sessionStore.entries()) this.#hold(key, item, Date.now());
  }

  close(): void {
    this.#dispatcher.close();
  }

  #notice({key, before, after, slot}: ItemChange): void {
    const item = openItem({item: after});
    const earlier = before?.id === item?.id ? before : undefined;
    // An item that the user reopens does not alert again; one that returns from a snooze or a hold does.
    const hasReturned = earlier?.closed === 'over' || (earlier?.snoozedUntil ?? Number.POSITIVE_INFINITY) <= Date.now();
    if (item) this.#parts.phone.escalation.noteOpen(item, hasReturned && earlier?.closed === null);
    if (!item || (earlier && !hasReturned)) return;
    this.#candidates.set(key, {
      itemId: item.id,
      slot,
      openedAt: earlier ? Date.now() : item.openedAt,
      dueAt: Date.now() + settleMs,
    });
    this.#settled.within(settleMs);
  }

  /** If the item's alert is held until `alertsAt`, schedules it for then and returns true. */
  #hold(key: string, item: Item | null, now: number): boolean {
    if (!item?.alertsAt || item.alertsAt <= now + 5 || item.closed !== null) return false;
    this.#candidates.set(key, {itemId: item.id, openedAt: item.alertsAt, dueAt: item.alertsAt, wasHeld: true});
    this.#settled.within(item.alertsAt - now);
    return true;
  }

  #targets(): AlertTargets {
    const {settings, locator, servers} = this.#parts;
    return {settings: settings.config.alerts, clients: locator.tmux.clients, serverOf: socket => servers.get(socket)};
  }

  #send(rows: Row[]): void {
    this.#dispatcher.send(describeAlert(rows, countRows(this.#parts.rows()).unread), this.#targets());
  }

  /** The keys of the rows whose pane is in use on their host. A late reply counts as not in use. */
  async #findWatched(keys: string[]): Promise<string[]> {
    const watched: string[] = [];
    const asked = keys.map(
      async key => (await this.#parts.isWatchedOnHost(key).catch(() => false)) && watched.push(key),
    );
    await settleWithin(hostAnswersWithinMs, Promise.all(asked));
    return watched;
  }

  #isReplayed({openedAt, dueAt}: Candidate): boolean {
    return openedAt < this.#startedAt || dueAt - openedAt > replayedAfterMs;
  }

  #passes(row: Row, {itemId, wasHeld, slot}: Candidate, now: number): boolean {
    const {sessionStore, locator, settings} = this.#parts;
    const entry = sessionStore.entry(row.key);
    const rawEvent = row.isRemote ? row.item?.kind : sessionStore.tables.events.find(itemId)?.raw_event;
    const source =
      isSession(entry) && entry.identity.isScripted ? `${slotOf(entry)} ${row.item?.kind}` : (slot ?? row.key);
    const topic = `${source} ${rawEvent}`;
    const debounceMs = settings.config.notifyd.os_debounce_secs * 1000;
    for (const [old, at] of this.#alertedAt) if (now - at > debounceMs) this.#alertedAt.delete(old);
    const pane = entry && entry.kind !== 'mail' ? locator.surePaneOf(entry) : null;
    const facts = {
      row,
      itemId,
      pane,
      clients: locator.tmux.clients,
      alertedAt: this.#alertedAt.get(topic),
      debounceMs,
    };
    const passes = !isProbe(row) && shouldAlert(facts, now);
    // A held alert must not debounce the alert for the end of its background work.
    if (passes && !wasHeld) this.#alertedAt.set(topic, now);
    return passes;
  }

  async #flush(): Promise<void> {
    const {settings, tracker, rows, drain} = this.#parts;
    if (!this.#dispatcher.hasChannel(settings.config.alerts)) return this.#candidates.clear();
    await drain();
    await tracker.refreshSome([...this.#candidates.keys()]);
    const now = Date.now();
    const due = new Map(
      [...this.#candidates].filter(([, candidate]) => candidate.dueAt <= now + 5 || this.#isReplayed(candidate)),
    );
    for (const key of due.keys()) this.#candidates.delete(key);
    for (const {dueAt} of this.#candidates.values()) this.#settled.within(dueAt - now);
    const watched = await this.#findWatched([...due.keys()]);
    const backlog: Row[] = [];
    const all = rows();
    for (const row of all.filter(({key}) => !watched.includes(key))) {
      const candidate = due.get(row.key);
      if (candidate && row.isOffline && row.item?.closed === 'over') this.#missed.add(row.key);
      if (!candidate || this.#hold(row.key, row.item, now) || !this.#passes(row, candidate, now)) continue;
      if (row.isRemote) this.#fromHosts.add(row, this.#isReplayed(candidate));
      else if (this.#isReplayed(candidate)) backlog.push(row);
      else this.#send([row]);
    }
    for (const share of this.#fromHosts.take(all, performance.now())) this.#send(share);
    this.#settled.within(this.#fromHosts.waitMs(performance.now()));
    if (backlog.length > 0) this.#send(backlog);
  }
}
