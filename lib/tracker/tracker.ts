import {markRead, openItem, snooze} from '../core/items';
import type {Pane} from '../core/panes';
import {reduce} from '../core/reducer';
import {windowState} from '../core/rows';
import {type Look, wasSeen} from '../core/seen';
import {isInTurn, isSamePane, type Session} from '../core/session';
import type {Signal} from '../core/signal';
import {hosts} from '../hosts';
import type {Link, LinkContext} from '../hosts/host';
import type {Change, Ledger} from '../store/ledger';
import {type Alarm, coalesce, createAlarm} from '../system/coalesce';
import {createId} from '../system/ids';
import {attempt} from '../system/log';
import {capturePane} from '../tmux/survey';
import type {Publisher} from './publisher';
import {findResumed} from './rows';
import type {Servers} from './servers';
import {World} from './world';

const briskMs = 600;
/** With only unread ends, and nobody on their panes, tmux's hooks tell of each move, and this is a safety net. */
const slowMs = 5000;
/** Evidence against a state can take this long to count. */
const afterChangeMs = 2500;

export type TrackerParts = Omit<LinkContext, 'poke'> & {
  ledger: Ledger;
  servers: Servers;
  publisher: Publisher;
  /** Gives false while a backlog is still being stored. */
  drain: () => Promise<boolean>;
};

function mattersToPass({before, after}: Change): boolean {
  const fields = ['state', 'item', 'claim', 'processes'] as const;
  return fields.some(field => before?.[field] !== after?.[field]);
}

/** Checks the sessions against all the evidence that hooks do not give. */
export class Tracker {
  readonly world: World;
  readonly links: Map<string, Link>;
  readonly #parts: TrackerParts;
  readonly #listeners: (() => unknown)[] = [];
  readonly #run = coalesce(() => attempt('reconciling', () => this.#pass()).finally(() => this.#scheduleNext()));
  readonly #alarm: Alarm = createAlarm(this.#run);
  #earlier: Look = {at: 0, clients: []};
  #isThorough = true;
  #changedAt = 0;

  constructor(parts: TrackerParts) {
    this.#parts = parts;
    this.world = new World(parts.servers);
    const context = {
      waiters: parts.waiters,
      listeners: parts.listeners,
      poke: (delayMs?: number) => this.poke(delayMs),
    };
    this.links = new Map(hosts.flatMap(host => (host.link ? [[host.id, host.link(context)]] : [])));
    parts.ledger.onCommit(changes => {
      if (!changes.some(mattersToPass)) return;
      for (const {after} of changes) if (after?.claim && after.state !== 'gone') parts.servers.add(after.claim.socket);
      this.poke();
    });
  }

  onPass(listener: () => unknown): void {
    this.#listeners.push(listener);
  }

  /** The default delay lets the badge go first, and a burst of events share one pass. */
  poke(delayMs = 40): void {
    this.#changedAt = Date.now();
    this.#alarm.within(delayMs);
  }

  /** A pass that starts now. A thorough one also finds agents that have fired no hook. */
  refresh(isThorough: boolean): Promise<void> {
    this.#isThorough ||= isThorough;
    return this.#run();
  }

  paneOf(session: Session): Pane | null {
    const location = this.world.locate(session);
    return location.kind === 'found' ? location.pane : null;
  }

  /** A guess is good enough to jump to, but being there does not mean that the user has seen the agent. */
  surePaneOf(session: Session): Pane | null {
    const location = this.world.locate(session);
    return location.kind === 'found' && !location.isGuess ? location.pane : null;
  }

  close(): void {
    this.#alarm.cancel();
    for (const link of this.links.values()) link.close?.();
  }

  async #pass(): Promise<void> {
    const {ledger, publisher, drain} = this.#parts;
    const at = Date.now();
    const isThorough = this.#isThorough;
    this.#isThorough = false;
    const live = ledger.all().filter(session => session.state !== 'gone');
    await this.world.look(live, isThorough);
    const evidence = await this.#gather(live);
    // A hook that fired before the evidence was read knows more, so evidence counts only for sessions with no news.
    if (!(await drain())) evidence.clear();
    await attempt('applying evidence', () => this.#apply(evidence));
    this.#earlier = {at, clients: this.world.clients};
    for (const listener of this.#listeners) void attempt('after a pass', listener);
    for (const [socket, survey] of this.world.surveys) void publisher.mend(socket, survey, this.#windowStates(socket));
  }

  async #gather(live: Session[]): Promise<Map<Session, Signal>> {
    const evidence = new Map<Session, Signal>();
    for (const session of live)
      if (this.world.hasEnded(session)) evidence.set(session, {kind: 'end', isReplaced: false});
    const work = [...this.links].flatMap(([agent, link]) => {
      const own = live.filter(session => session.agent === agent && !evidence.has(session));
      void attempt(`${agent} evidence`, () => link.follow?.(own));
      return own.map(session =>
        attempt(`${agent} evidence`, async () => {
          const pane = this.paneOf(session);
          const readScreen = async (): Promise<string> =>
            pane ? capturePane(this.#parts.servers.get(pane.socket), pane.id, false) : '';
          const signal = await link.observe(session, {now: Date.now(), pane, readScreen});
          if (signal) evidence.set(session, signal);
        }),
      );
    });
    await Promise.all(work);
    return evidence;
  }

  #apply(evidence: Map<Session, Signal>): void {
    const {ledger} = this.#parts;
    const now = Date.now();
    const news = new Map([...evidence].map(([session, signal]) => [session.key, {session, signal}]));
    const resumed = findResumed(ledger.all(), this.world);
    const changed = ledger.all().flatMap(current => {
      let session = current;
      const process = resumed.get(session.key);
      if (process) {
        const started = reduce(session, {kind: 'start', replaces: false}, {id: session.lastEventId, at: now});
        session = {...started, processes: [process], claim: null, isClaimSeen: false};
      }
      const found = news.get(session.key);
      if (found?.session.lastEventId === session.lastEventId)
        session = reduce(session, found.signal, {id: createId(), at: now});
      if (!session.isClaimSeen && this.world.findPane(session.claim)) session = {...session, isClaimSeen: true};
      if ((session.item?.snoozedUntil ?? Number.POSITIVE_INFINITY) <= now) session = snooze(session, null);
      if (this.#wasSeen(session)) session = markRead(session);
      return session === current ? [] : [session];
    });
    if (changed.length === 0) return;
    ledger.transaction(() => {
      for (const session of changed) ledger.put(session);
    });
  }

  #unseenPane(session: Session): Pane | null {
    // A snoozed end can be seen too.
    const kind = session.item?.closed === null && session.item.kind;
    return kind === 'done' || kind === 'failed' ? this.surePaneOf(session) : null;
  }

  #wasSeen(session: Session): boolean {
    const pane = this.#unseenPane(session);
    return !!pane && wasSeen(pane, session.item?.openedAt ?? 0, this.#earlier, this.world.clients);
  }

  #windowStates(socket: string): Map<string, string> {
    const windows = new Map<string, Session[]>();
    for (const session of this.#parts.ledger.all()) {
      const pane = session.state === 'gone' && !openItem(session) ? null : this.surePaneOf(session);
      if (pane?.socket === socket) windows.set(pane.windowId, [...(windows.get(pane.windowId) ?? []), session]);
    }
    return new Map([...windows].map(([windowId, sessions]) => [windowId, windowState(sessions)]));
  }

  /** While nothing is working, blocked or unread, no pass is scheduled. */
  #scheduleNext(): void {
    const now = Date.now();
    if (now - this.#changedAt < afterChangeMs) this.#alarm.within(briskMs);
    for (const session of this.#parts.ledger.all()) {
      const pane = this.#unseenPane(session);
      const isWatched = this.world.clients.some(client => isSamePane(client.pane, pane));
      if (isInTurn(session) || isWatched) this.#alarm.within(briskMs);
      else if (pane) this.#alarm.within(slowMs);
      if (session.item?.snoozedUntil) this.#alarm.within(session.item.snoozedUntil - now);
    }
  }
}
