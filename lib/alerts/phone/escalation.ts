import {reconnectMs} from '../../agents/listener';
import type {PhoneSettings} from '../../config/alert-settings';
import {type Item, openItem, settleMs} from '../../core/items';
import type {Row} from '../../core/rows';
import {type Alarm, coalesce, createAlarm, settleWithin} from '../../system/coalesce';
import {attempt} from '../../system/log';
import type {PhoneHosts} from './hosts';
import {idOf, type Ledger} from './ledger';
import {Refusal, TooFast, tooFastRestMs} from './ntfy';
import {isAtPhone, type Presence, type Whereabouts} from './presence';
import type {Sender} from './sender';
import type {PhoneVisitors} from './visitors';

export type EscalationParts = {
  /** Those of this machine's config, and those in use, which may be a visitor's. */
  ownSettings: () => PhoneSettings;
  settings: () => PhoneSettings;
  rows: () => Row[];
  /** Brings the rows, and the user's last activity in tmux, up to date. */
  refresh: () => Promise<void>;
  presence: Presence;
  ledger: Ledger;
  hosts: PhoneHosts;
  visitors: PhoneVisitors;
  sender: Sender;
  afterSending: () => void;
};

const retryMs = 60_000;
/** For an item that another machine has claimed, or whose host did not answer. */
const askAgainMs = 5000;
const hostsAnswerWithinMs = 1500;
/** A host lets this much longer pass, in which a visitor that is awake sends the alert, or says that the user is there. */
const visitorsFirstMs = 4000;

/** When an item should reach the phone: once it has waited that long with nobody active, or at once while the user is at the phone. */
export function escalatesAt(openedAt: number, whereabouts: Whereabouts, afterMs: number): number {
  if (isAtPhone(whereabouts)) return openedAt + settleMs;
  return Math.max(openedAt, whereabouts.activeAt) + Math.max(settleMs, afterMs);
}

/** A request from before this daemon can get its buttons only once its agent has reconnected. */
function readyAt({item, wait, canAnswer}: Row): number {
  const mayReconnect = !!wait && !canAnswer && wait.since < performance.timeOrigin;
  return Math.max(item?.alertsAt ?? 0, mayReconnect ? performance.timeOrigin + reconnectMs : 0);
}

/** Decides when each item goes to the phone, and whether this machine is the one to send it. */
export class Escalation {
  readonly #parts: EscalationParts;
  readonly #alarm: Alarm = createAlarm(coalesce(() => attempt('alerts', () => this.#escalate())));
  /** The ids of the requests that need new buttons. They have had their alert, so no other machine will send this one. */
  readonly #again = new Set<string>();
  /** After a failure nothing is tried until then, or a busy day would try at each new item. */
  #restsUntil = 0;

  constructor(parts: EscalationParts) {
    this.#parts = parts;
  }

  /** The item is new, or its row has changed, as by an unmute. */
  noteOpen({id, openedAt}: Item, isBackFromSnooze: boolean): void {
    const {ownSettings, settings, presence, ledger} = this.#parts;
    if (isBackFromSnooze) ledger.forget(id);
    if (ledger.has(id)) return;
    // Without ntfy here, it is a host's settings that say when it needs to hear where the user is.
    const afterSecs = ownSettings().ntfy_url === '' ? 0 : settings().ntfy_after_secs;
    this.#alarm.within(escalatesAt(openedAt, presence.last, afterSecs * 1000) - Date.now());
  }

  noteSent(rows: Row[]): void {
    for (const row of rows) this.#again.delete(idOf(row));
    this.#parts.ledger.add(rows.map(idOf));
    this.#parts.hosts.share();
  }

  /** A request's item has the id of its wait. */
  offerAgain(waitId: string): void {
    this.#again.add(waitId);
    this.#parts.ledger.forget(waitId);
    this.#alarm.within(settleMs);
  }

  /** Items that are already open may have become due. */
  review(delayMs: number): void {
    this.#alarm.within(delayMs);
  }

  /** The cause of a failure may have been put right. */
  tryAgain(): void {
    this.#restsUntil = 0;
    this.#alarm.within(settleMs);
  }

  async #escalate(): Promise<void> {
    const {settings, refresh, hosts} = this.#parts;
    if (settings().ntfy_url === '' && !hosts.canAnyAlert) return;
    await refresh();
    hosts.share();
    const due = this.#findDue();
    if (due.length === 0) return;
    if (this.#restsUntil <= Date.now()) await this.#send(due);
    if (this.#restsUntil > Date.now()) this.#alarm.within(this.#restsUntil - Date.now());
  }

  async #send(due: Row[]): Promise<void> {
    const {sender, afterSending} = this.#parts;
    const claimed = await this.#claim(due);
    const failure = await sender.send(claimed);
    afterSending();
    if (failure instanceof Refusal) this.#restsUntil = failure.retryAt;
    else if (failure) this.#restsUntil = Date.now() + (failure instanceof TooFast ? tooFastRestMs : retryMs);
    // An item that is left to an offline host is looked at again when that is back.
    else if (due.some(row => this.#isOwed(row) && (!row.isOffline || claimed.includes(row))))
      this.#alarm.within(sender.waitMs || askAgainMs);
  }

  #isOwed(row: Row): boolean {
    return !this.#parts.ledger.has(idOf(row)) || this.#again.has(idOf(row));
  }

  /** It also sets the alarm for those that are due later. */
  #findDue(): Row[] {
    const {ownSettings, settings} = this.#parts;
    const rows = this.#parts.rows().filter(row => !row.isRemote || row.isLinked);
    const ids = new Set(rows.map(idOf));
    for (const id of this.#again) if (!ids.has(id)) this.#again.delete(id);
    const due: Row[] = [];
    for (const row of rows.filter(each => openItem(each) && !each.isMuted && this.#isOwed(each))) {
      const delayMs = this.#dueAt(row) - Date.now();
      if (delayMs > 0) this.#alarm.within(delayMs);
      // What a visitor has lent is for this machine's own rows.
      else if ((row.isRemote ? ownSettings() : settings()).ntfy_url !== '') due.push(row);
    }
    return due;
  }

  #dueAt(row: Row): number {
    const {ownSettings, settings, presence, hosts, visitors} = this.#parts;
    const first = row.isRemote || this.#again.has(idOf(row)) ? [] : visitors.linked();
    const isLeftToHost = row.isRemote && ownSettings().ntfy_url === '';
    const ownSecs = isLeftToHost ? (hosts.afterSecsOf(row.machine) ?? Infinity) : settings().ntfy_after_secs;
    const afterSecs = Math.max(ownSecs, ...first.map(visitor => visitor.afterSecs ?? 0));
    const at = Math.max(
      readyAt(row),
      row.isRemote ? hosts.notBefore(row.machine) : 0,
      escalatesAt(row.item?.openedAt ?? 0, presence.last, afterSecs * 1000),
    );
    return at + (first.length > 0 ? visitorsFirstMs : 0);
  }

  async #claim(due: Row[]): Promise<Row[]> {
    const {ledger, hosts} = this.#parts;
    const fresh = due.filter(row => !this.#again.has(idOf(row)));
    let onHosts: Row[] = [];
    const asked = hosts.claim(fresh.filter(({isRemote}) => isRemote)).then(rows => {
      onHosts = rows;
    });
    // A silent link must not hold up this machine's own alerts.
    await (due.every(({isRemote}) => isRemote) ? asked : settleWithin(hostsAnswerWithinMs, asked));
    const {granted} = ledger.claim(fresh.filter(({isRemote}) => !isRemote).map(idOf), '');
    return due.filter(row => !fresh.includes(row) || onHosts.includes(row) || granted.includes(idOf(row)));
  }
}
