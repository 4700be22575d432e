import type {Row} from '../../core/rows';
import type {Claim, HostPhone, VisitorPhone} from '../../protocol/phone';
import type {Values} from '../../store/tables';
import type {Check} from '../../system/check';
import type {AlertSettings} from '../channel';
import {idOf, type Ledger} from './ledger';
import {isAtPhone, type Presence} from './presence';
import type {Asked, Tokens} from './rules';

/** A linked host. `phone` is null while it is offline, and its requests then fail. */
export type LinkedHost = {
  name: string;
  phone: HostPhone | null;
  /** How far our clock is ahead of the host's. */
  shiftMs: number;
  share: (phone: VisitorPhone) => Promise<unknown>;
  claim: (itemIds: string[]) => Promise<Claim>;
  keepButtons: (asked: Asked, tokens: Tokens, topicUrl: string) => Promise<boolean>;
  checks: (isTest: boolean) => Promise<Check[]>;
};

type PhoneHostsParts = {
  values: Values;
  settings: () => AlertSettings;
  hosts: () => LinkedHost[];
  rows: () => Row[];
  ledger: Ledger;
  presence: Presence;
};

const valueName = 'hosts that alert the phone';

/**
 * A host that could read the topic could press the buttons of our own requests. So it never gets `ntfy_token`,
 * nor a URL whose secrecy is all that protects the text.
 */
export function loanOf(settings: AlertSettings): VisitorPhone['loan'] {
  const {ntfy_url, ntfy_token, ntfy_host_token, ntfy_text, ntfy_after_secs, ntfy_answers} = settings;
  const mayLend = ntfy_host_token === '' ? ntfy_token === '' && ntfy_text !== 'always' : ntfy_host_token !== ntfy_token;
  if (ntfy_url === '' || !mayLend) return null;
  return {ntfy_url, ntfy_token: ntfy_host_token, ntfy_text, ntfy_after_secs, ntfy_answers};
}

/** On the user's own machine: keeps each linked host ready to alert the phone in its place. */
export class PhoneHosts {
  readonly #parts: PhoneHostsParts;
  /** By host: what was last sent over its current link, and the last press that it reported. */
  readonly #told = new Map<string, string>();
  readonly #pressedAt = new Map<string, number>();
  /** By host: the time until which it grants no claim, since the user is there. */
  readonly #notBefore = new Map<string, number>();
  /** The `ntfy_after_secs` of each host that can alert. Stored, since it matters most while the host is offline. */
  #afterSecs: Map<string, number>;

  constructor(parts: PhoneHostsParts) {
    this.#parts = parts;
    this.#afterSecs = new Map(parts.values.get<[string, number][]>(valueName, []));
  }

  get canAnyAlert(): boolean {
    return this.#afterSecs.size > 0;
  }

  /** Undefined if that host cannot alert. */
  afterSecsOf(machine: string): number | undefined {
    return this.#afterSecs.get(machine);
  }

  /** A press shows that the user has left that host too. */
  notBefore(machine: string): number {
    return isAtPhone(this.#parts.presence.last) ? 0 : (this.#notBefore.get(machine) ?? 0);
  }

  findAlerting(machine: string): LinkedHost | undefined {
    return this.#parts.hosts().find(({name}) => name === machine && this.#afterSecs.has(name));
  }

  /** Call after any update from a link. `hasChanged`: a host has come back, or its settings have changed. */
  review(): {hasChanged: boolean; hasPress: boolean} {
    const {presence} = this.#parts;
    const hosts = this.#parts.hosts();
    const {pressedAt} = presence.last;
    for (const {name, phone, shiftMs} of hosts) {
      if (!phone) this.#told.delete(name);
      if (!phone?.pressedAt || phone.pressedAt === this.#pressedAt.get(name)) continue;
      this.#pressedAt.set(name, phone.pressedAt);
      presence.note({pressedAt: phone.pressedAt + shiftMs});
    }
    const hasChanged = this.#noteWhoAlerts(hosts) || hosts.some(({name, phone}) => phone && !this.#told.has(name));
    if (hasChanged) this.share();
    return {hasChanged, hasPress: presence.last.pressedAt > pressedAt};
  }

  share(): void {
    const online = this.#parts.hosts().filter(({phone}) => phone);
    const rows = online.length > 0 ? this.#parts.rows() : [];
    for (const host of online) this.#shareWith(host, rows);
  }

  /** Returns the rows that this machine may alert for now. An unreachable host alerts by itself, if it can. */
  async claim(rows: Row[]): Promise<Row[]> {
    const claims = this.#parts.hosts().map(async host => {
      const own = rows.filter(({machine}) => machine === host.name);
      if (own.length === 0) return [];
      const claim = await host.claim(own.map(idOf)).catch(() => null);
      if (!claim) return this.#afterSecs.has(host.name) ? [] : own;
      this.#notBefore.set(host.name, Date.now() + claim.waitMs);
      this.#parts.ledger.add(own.map(idOf).filter(id => claim.alerted.includes(id)));
      return own.filter(row => claim.granted.includes(idOf(row)));
    });
    return (await Promise.all(claims)).flat();
  }

  /** Returns whether `#afterSecs` has changed. */
  #noteWhoAlerts(hosts: LinkedHost[]): boolean {
    const current = hosts.flatMap(({name, phone}): [string, number][] => {
      const afterSecs = phone ? phone.afterSecs : this.#afterSecs.get(name);
      return typeof afterSecs === 'number' ? [[name, afterSecs]] : [];
    });
    if (current.join() === [...this.#afterSecs].join()) return false;
    this.#afterSecs = new Map(current);
    this.#parts.values.set(valueName, current);
    return true;
  }

  #shareWith({name, share}: LinkedHost, rows: Row[]): void {
    const {settings, ledger, presence} = this.#parts;
    const {ntfy_url, ntfy_after_secs} = settings();
    const ids = rows.flatMap(({isLinked, machine, item}) => (isLinked && machine === name && item ? item.id : []));
    const facts = {
      calledAs: name,
      afterSecs: ntfy_url === '' ? null : ntfy_after_secs,
      alerted: ids.filter(id => ledger.has(id)),
      loan: loanOf(settings()),
    };
    // Only a host that alerts needs the user's activity times.
    const {activeAt, pressedAt} = this.#afterSecs.has(name) || facts.loan ? presence.last : {activeAt: 0, pressedAt: 0};
    const told = JSON.stringify([facts, activeAt, pressedAt]);
    if (told === this.#told.get(name)) return;
    this.#told.set(name, told);
    const ageOf = (time: number): number => Math.max(0, Date.now() - time);
    // If the link drops, `review` sends this again on the next link.
    share({...facts, activeMsAgo: ageOf(activeAt), pressedMsAgo: ageOf(pressedAt)}).catch(() => {});
  }
}
