import {findAgent, interpret, isDescribed} from '../../agents';
import type {Drivers} from '../../agents/agent';
import {screenPrefix} from '../../agents/described/events';
import {messageOf} from '../../basics/errors';
import {nameSession} from '../../basics/names';
import {excerpt} from '../../basics/text';
import type {Config} from '../../config/config';
import {isSession, namesOf, ownAgent} from '../../core/entries';
import type {AgentEvent} from '../../core/event';
import {closeItem, createItem} from '../../core/items';
import {user} from '../../core/mail';
import {createPlace, withPlace} from '../../core/place';
import type {EventStamp} from '../../core/reducer';
import {createSession, type Session} from '../../core/session';
import {isTelemetry, isToolEvent, type Signal, type SignalOf, summarize} from '../../core/signal';
import {readCheckout} from '../../git/checkout';
import {parseObject} from '../../protocol/json';
import type {EventDigest, StoredEvent} from '../../store/events';
import {createId} from '../../system/ids';
import {logChange} from '../../system/log';
import {chooseKey, copiesOf, findLikelyCopy} from '../identity/copies';
import {noProcessSnapshot, type ProcessSnapshot, takeProcessSnapshot} from '../identity/origin';
import {advanceSession, type EventFields} from './advance';
import {clockSlackMs} from './clock';
import {noteInHistory, replayIntoHistory, type Step} from './history';
import type {SessionStore} from './session-store';
import {weighSignal} from './weigh';

/** An event that has been stored and applied. */
export type Recorded = {
  id: string;
  event: AgentEvent;
  signal: Signal;
  /** Null if the event touched no entry. */
  key: string | null;
  /** The session just before the event. */
  before: Session | undefined;
  /** The session's `cause` just after the event. */
  cause: string;
};

type Signalled = Pick<Recorded, 'event' | 'signal'>;
type Applied = Pick<Recorded, 'key' | 'before'>;

const onlyHistory: Applied = {key: null, before: undefined};

function digestEvent(agent: string, signal: Signal): EventDigest {
  // A screen never gives the reply, and some hooks do not either.
  const fallback = signal.kind === 'turn-end' && isDescribed(agent) ? 'Finished' : '';
  return {telemetry: isTelemetry(signal), summary: excerpt(summarize(signal)) || fallback};
}

/** Never throws: events commit in batches, so one unreadable event would block the others for good. */
function signalOf(agent: string, rawEvent: string, data: unknown): Signal {
  try {
    return interpret(agent, rawEvent, data);
  } catch (error) {
    logChange(`reading ${agent} ${rawEvent}`, `${messageOf(error)}; it is stored as telemetry`);
    return {kind: 'telemetry'};
  }
}

function withSignal(event: AgentEvent): Signalled {
  return {event, signal: signalOf(event.agent, event.rawEvent, event.data)};
}

export function parseStored(row: StoredEvent): object {
  try {
    return parseObject(Buffer.from(row.payload)).value;
  } catch {
    // Another program may have stored anything; the row's event name still says what it was.
    return {};
  }
}

export function readStored(row: StoredEvent): {id: string; event: EventFields; signal: Signal} {
  const {id, session_id: sessionId, raw_event: rawEvent} = row;
  const event = {...row, sessionId, rawEvent, data: parseStored(row), isCut: false, origin: null};
  return {id, event, signal: signalOf(row.agent, rawEvent, event.data)};
}

function* readRows(rows: Iterable<StoredEvent>): Iterable<Pick<Step, 'id' | 'event' | 'signal'>> {
  for (const row of rows) yield readStored(row);
}

type RecordHandlers = {
  /** Runs in the events' transaction, so what it changes needs no commit of its own. */
  beforeCommit?: (recorded: Recorded[]) => void;
  afterCommit?: (recorded: Recorded[]) => void;
};

/** Stores events, and applies each to its entry. */
export class Recorder {
  readonly #sessionStore: SessionStore;
  readonly #limits: () => Config['notifyd'];
  readonly #handlers: RecordHandlers;
  readonly #drivers: Drivers;

  constructor(
    sessionStore: SessionStore,
    limits: () => Config['notifyd'],
    handlers: RecordHandlers = {},
    drivers: Drivers = new Map(),
  ) {
    this.#drivers = drivers;
    this.#sessionStore = sessionStore;
    this.#limits = limits;
    this.#handlers = handlers;
  }

  /** For events from hooks, whose processes are read first. */
  async recordFromHooks(events: AgentEvent[], alongside: () => void): Promise<void> {
    const signalled = events.map(withSignal);
    const hookEvents = signalled.flatMap(({event, signal}) => {
      const {origin} = event;
      const agent = findAgent(event.agent);
      const session = findLikelyCopy(copiesOf(this.#sessionStore, event), event);
      return agent && origin ? [{session, agent, origin, signal}] : [];
    });
    this.#commit(signalled, await takeProcessSnapshot(hookEvents), alongside);
  }

  record(events: AgentEvent[], alongside: () => void = () => {}): Recorded[] {
    return this.#commit(events.map(withSignal), noProcessSnapshot, alongside);
  }

  /** The rows, their sessions, the retention sweep and `alongside` commit together or not at all. */
  #commit(events: Signalled[], snapshot: ProcessSnapshot, alongside: () => void): Recorded[] {
    const {tables} = this.#sessionStore;
    const recorded = this.#sessionStore.transaction(() => {
      const results = events.map(({event, signal: reported}) => {
        const id = createId();
        const signal = this.#weigh(event, reported);
        tables.events.insert(id, event, digestEvent(event.agent, signal));
        if (isToolEvent(signal)) tables.retention.addToolEvent(id, Buffer.byteLength(event.payload));
        const {key, before} = this.#apply(id, event, signal, snapshot);
        return {id, event, signal, key, before, cause: this.#sessionStore.session(key ?? '')?.turn.cause ?? ''};
      });
      this.#handlers.beforeCommit?.(results);
      tables.retention.sweep(events.length, this.#limits(), Date.now());
      alongside();
      return results;
    });
    this.#handlers.afterCommit?.(recorded);
    return recorded;
  }

  /** Reads the rows that agents-in-a-box wrote into sessions and items, leaving their own columns as they are. */
  adoptForeignRows(): void {
    const {events} = this.#sessionStore.tables;
    this.#catchUpHistory();
    for (let rows = events.foreign(500); rows.length > 0; rows = events.foreign(500)) {
      this.#sessionStore.transactionWithoutMirror(() => {
        for (const row of rows) {
          const {event, signal} = readStored(row);
          events.adopt(row.id, digestEvent(row.agent, signal));
          const {key} = this.#apply(row.id, event, signal, noProcessSnapshot);
          if (key === null || !(row.read || row.dismissed) || this.#sessionStore.entry(key)?.item?.id !== row.id)
            continue;
          this.#sessionStore.update(key, entry => closeItem(entry, row.dismissed ? 'dismissed' : 'read'));
        }
      });
    }
  }

  /** Once, after the migration that gave History its table. */
  #catchUpHistory(): void {
    const {events, history, values, transaction} = this.#sessionStore.tables;
    if (!values.get('history-is-behind', false)) return;
    transaction(() => {
      replayIntoHistory(history, readRows(events.own()));
      values.set('history-is-behind', false);
    });
  }

  #weigh(event: AgentEvent, signal: Signal): Signal {
    const driver = event.origin && this.#drivers.get(event.agent);
    const session = driver && findLikelyCopy(copiesOf(this.#sessionStore, event), event);
    return driver && session ? weighSignal(driver, session, signal, event) : signal;
  }

  #apply(id: string, event: EventFields, signal: Signal, snapshot: ProcessSnapshot): Applied {
    const applied = this.#advance(id, event, signal, snapshot);
    const after = this.#sessionStore.session(applied.key ?? '');
    noteInHistory(this.#sessionStore.tables.history, {id, event, signal, before: applied.before, after});
    return applied;
  }

  #name({project, sessionId}: EventFields): string {
    const isTaken = (name: string): boolean => name === user || name === ownAgent || this.#sessionStore.hasName(name);
    return nameSession(project, sessionId, isTaken);
  }

  #advance(id: string, event: EventFields, signal: Signal, snapshot: ProcessSnapshot): Applied {
    const key = chooseKey(this.#sessionStore, event, signal, snapshot.read);
    if (key === null) return onlyHistory;
    const known = this.#sessionStore.entry(key);
    const now = Date.now();
    const lastAt = (isSession(known) ? known.turn.lastEventAt : known?.item.openedAt) ?? 0;
    // A late envelope goes only into History. A hook's file is never late, even if the clock was set back.
    const isLate = !event.origin && event.ts + (event.tsSlackMs ?? 0) < lastAt && lastAt <= now + clockSlackMs;
    if (isLate || (!known && signal.kind === 'telemetry')) return onlyHistory;
    // An item that opened in the future could never be seen.
    const stamp = {id, at: Math.min(event.ts, now), isCut: event.isCut, cwd: event.cwd};
    const before = isSession(known) ? known : undefined;
    const incoming = {...snapshot, event, signal, stamp};
    if (signal.kind === 'message') this.#addMessage(key, event, signal, stamp);
    else if (event.agent !== ownAgent)
      advanceSession(this.#sessionStore, before ?? this.#newSession(key, event), incoming);
    return {key, before};
  }

  #addMessage(key: string, event: EventFields, signal: SignalOf<'message'>, {id, at}: EventStamp): void {
    const {sessionId, cwd, project, origin} = event;
    const earlier = this.#sessionStore.entry(key);
    this.#sessionStore.put({
      kind: signal.item,
      key,
      id: sessionId,
      name: earlier ? namesOf(earlier).name : this.#name(event),
      place: {...createPlace(cwd, project), ...readCheckout(cwd), reportedPane: origin?.pane ?? null},
      isSourceGone: false,
      since: at,
      item: createItem(id, signal.item, excerpt(signal.summary), at),
      isMuted: earlier?.isMuted ?? false,
    });
  }

  #newSession(key: string, event: EventFields): Session {
    const kind = event.rawEvent.startsWith(screenPrefix) ? 'screen' : 'hooked';
    return withPlace(createSession({...event, key, name: this.#name(event)}, event.ts, kind), readCheckout(event.cwd));
  }
}
