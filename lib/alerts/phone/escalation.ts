import {reconnectMs} from '../../agents/plugin-commands';
import {type Item, openItem, settleMs} from '../../core/items';
import type {Row} from '../../core/rows';
import {type Alarm, coalesce, createAlarm, settleWithin} from '../../system/coalesce';
import {attempt} from '../../system/log';
import {idOf, type Ledger} from './ledger';
import {Refusal, TooFast, tooFastRestMs} from './ntfy';
import {type PolicySources, policyFor, settingsInUse, shortestWaitMs} from './policy';
import {isAtPhone, type Presence, type Whereabouts} from './presence';
import type {Sender} from './sender';

type EscalationParts = PolicySources & {
  rows: () => Row[];
  /** Brings the rows, and the user's last activity in tmux, up to date. */
  refresh: () => Promise<void>;
  presence: Presence;
  ledger: Ledger;
  sender: Sender;
  afterChange: () => void;
};

const retryMs = 60_000;
/** The retry delay for an item that another machine has claimed, or whose host did not answer. */
const askAgainMs = 5000;
const hostsAnswerWithinMs = 1500;

/** When an item is due on the phone: after `afterMs` with no activity in tmux, or at once if the user is at the phone. */
export function escalatesAt(openedAt: number, whereabouts: Whereabouts, afterMs: number): number {
  if (isAtPhone(whereabouts)) return openedAt + settleMs;
  return Math.max(openedAt, whereabouts.activeAt) + Math.max(settleMs, afterMs);
}

/** A request from before the daemon started waits for its agent to reconnect, since it gets no buttons until then. */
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
  /** The backoff after a failure. Without it, each new item would cause a retry. */
  #restsUntil = 0;

  constructor(parts: EscalationParts) {
    this.#parts = parts;
  }

  /** Call when an item opens or its row changes, as by an unmute. */
  noteOpen({id, openedAt}: Item, isBackFromSnooze: boolean): void {
    const {presence, ledger} = this.#parts;
    if (isBackFromSnooze) ledger.forget(id);
    if (ledger.has(id)) return;
    this.#alarm.within(escalatesAt(openedAt, presence.last, shortestWaitMs(this.#parts)) - Date.now());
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

  review(delayMs: number): void {
    this.#alarm.within(delayMs);
  }

  /** Ends the backoff, since the cause of the failure may be fixed. */
  tryAgain(): void {
    this.#restsUntil = 0;
    this.#alarm.within(settleMs);
  }

  async #escalate(): Promise<void> {
    const {refresh, hosts} = this.#parts;
    if (settingsInUse(this.#parts).ntfy_url === '' && !hosts.canAnyAlert) return;
    await refresh();
    hosts.share();
    const due = this.#findDue();
    if (due.length === 0) return;
    if (this.#restsUntil <= Date.now()) await this.#send(due);
    if (this.#restsUntil > Date.now()) this.#alarm.within(this.#restsUntil - Date.now());
  }

  async #send(due: Row[]): Promise<void> {
    const {sender, afterChange} = this.#parts;
    const claimed = await this.#claim(due);
    const failure = await sender.send(claimed);
    afterChange();
    if (failure instanceof Refusal) this.#restsUntil = failure.retryAt;
    else if (failure) this.#restsUntil = Date.now() + (failure instanceof TooFast ? tooFastRestMs : retryMs);
    // An offline host's item is checked again when the host is back.
    else if (due.some(row => this.#isOwed(row) && (!row.isOffline || claimed.includes(row))))
      this.#alarm.within(sender.waitMs || askAgainMs);
  }

  #isOwed(row: Row): boolean {
    return !this.#parts.ledger.has(idOf(row)) || this.#again.has(idOf(row));
  }

  /** Also sets the alarm for the rows that are due later. */
  #findDue(): Row[] {
    const {presence, hosts} = this.#parts;
    const rows = this.#parts.rows().filter(row => !row.isRemote || row.isLinked);
    const ids = new Set(rows.map(idOf));
    for (const id of this.#again) if (!ids.has(id)) this.#again.delete(id);
    const due: Row[] = [];
    for (const row of rows.filter(each => openItem(each) && !each.isMuted && this.#isOwed(each))) {
      const {isSentHere, afterMs, graceMs} = policyFor(this.#parts, row, this.#again.has(idOf(row)));
      const awayAt = escalatesAt(row.item?.openedAt ?? 0, presence.last, afterMs);
      const dueAt = Math.max(awayAt, readyAt(row), row.isRemote ? hosts.notBefore(row.machine) : 0) + graceMs;
      if (dueAt > Date.now()) this.#alarm.within(dueAt - Date.now());
      else if (isSentHere) due.push(row);
    }
    return due;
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
