import {findAgent, interpret, isDescribed} from '../../agents';
import {screenPrefix} from '../../agents/described/events';
import {reader, text} from '../../agents/fields';
import {messageOf} from '../../basics/errors';
import {nameSession} from '../../basics/names';
import {excerpt} from '../../basics/text';
import type {Config} from '../../config/config';
import {isSession, namesOf, ownAgent} from '../../core/entries';
import type {AgentEvent} from '../../core/event';
import {closeItem, createItem} from '../../core/items';
import {user} from '../../core/mail';
import {createPlace, runsIn, withPlace} from '../../core/place';
import type {EventStamp} from '../../core/reducer';
import {reduce} from '../../core/reducer';
import {createSession, isInTurn, type Session, withIdentity, withTurn} from '../../core/session';
import {isTelemetry, isToolEvent, type Signal, summarize} from '../../core/signal';
import {asAgentSeesIt} from '../../core/stalls';
import {readCheckout} from '../../git/checkout';
import {parseObject} from '../../protocol/json';
import type {EventMeaning, StoredEvent} from '../../store/events';
import {createId} from '../../system/ids';
import {logChange} from '../../system/log';
import {chooseKey, copiesOf, findLikelyCopy} from '../identity/copies';
import {
  applyOrigin,
  noProcessSnapshot,
  noteUnseenScript,
  type ProcessSnapshot,
  type Surroundings,
  takeProcessSnapshot,
} from '../identity/origin';
import {takeOverScreen} from '../identity/screen-sessions';
import {takeFirstPrompt, takeOverStart} from '../identity/stand-ins';
import {clockSlackMs} from './clock';
import {noteInHistory, replayIntoHistory, type Step} from './history';
import {saveEntry} from './save';
import type {SessionStore} from './session-store';

/** An event after its commit. */
export type Recorded = {
  id: string;
  event: AgentEvent;
  signal: Signal;
  /** Null if it touched no entry. */
  key: string | null;
  /** Its session just before it, if there was one. */
  before: Session | undefined;
  /** That session's `cause` just after it. */
  cause: string;
};

type Signalled = Pick<Recorded, 'event' | 'signal'>;

type Facts = Pick<
  AgentEvent,
  'ts' | 'agent' | 'sessionId' | 'cwd' | 'project' | 'rawEvent' | 'data' | 'isCut' | 'origin' | 'tsSlackMs'
>;

type Applied = Pick<Recorded, 'key' | 'before'>;

const onlyHistory: Applied = {key: null, before: undefined};

const readTranscript = reader({transcript_path: text, agent_id: text});

function meaningOf(agent: string, signal: Signal): EventMeaning {
  // A screen tells no reply, and some hooks do not.
  const fallback = signal.kind === 'turn-end' && isDescribed(agent) ? 'Finished' : '';
  return {telemetry: isTelemetry(signal), summary: excerpt(summarize(signal)) || fallback};
}

/** Events commit in batches, so one that its agent cannot read would hold up all the others for good. */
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

function readRow(row: StoredEvent): {id: string; event: Facts; signal: Signal} {
  const {id, session_id: sessionId, raw_event: rawEvent} = row;
  const event = {...row, sessionId, rawEvent, data: parseStored(row), isCut: false, origin: null};
  return {id, event, signal: signalOf(row.agent, rawEvent, event.data)};
}

function* readRows(rows: Iterable<StoredEvent>): Iterable<Pick<Step, 'id' | 'event' | 'signal'>> {
  for (const row of rows) yield readRow(row);
}

/** Notes where the session is: its folder, checkout, transcript, process and pane. */
function notePlace(given: Session, facts: Facts, signal: Signal, around: Surroundings): Session {
  const {cwd, project, data, origin} = facts;
  let session = given;
  // An agent's tools may change folder, but it can be resumed only from the folder that it started in.
  const hasMoved = cwd !== '' && (signal.kind === 'start' || session.place.processes.length === 0);
  if (hasMoved) session = withPlace(session, {cwd, project});
  // A decision is our own event, and does not know where the agent is now.
  if ((!isTelemetry(signal) && signal.kind !== 'decided') || signal.kind === 'prompt' || signal.kind === 'start') {
    const checkout = readCheckout(cwd);
    if (checkout.repository || hasMoved) session = withPlace(session, checkout);
  }
  const {transcript_path: transcript, agent_id: subagent} = readTranscript(data);
  if (transcript !== '' && subagent === '') session = withIdentity(session, {transcript});
  if (!origin || signal.kind === 'end') return session;
  return applyOrigin(session, findAgent(session.identity.agent), origin, signal, around);
}

/** Stores events, and applies each to its entry. */
export class Recorder {
  readonly #sessionStore: SessionStore;
  readonly #limits: () => Config['notifyd'];
  readonly #afterRecord: (recorded: Recorded[]) => void;

  constructor(
    sessionStore: SessionStore,
    limits: () => Config['notifyd'],
    afterRecord: (recorded: Recorded[]) => void,
  ) {
    this.#sessionStore = sessionStore;
    this.#limits = limits;
    this.#afterRecord = afterRecord;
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
      const results = events.map(({event, signal}) => {
        const id = createId();
        tables.events.insert(id, event, meaningOf(event.agent, signal));
        if (isToolEvent(signal)) tables.retention.addToolEvent(id, Buffer.byteLength(event.payload));
        const {key, before} = this.#apply(id, event, signal, snapshot);
        return {id, event, signal, key, before, cause: this.#sessionStore.session(key ?? '')?.turn.cause ?? ''};
      });
      tables.retention.sweep(events.length, this.#limits(), Date.now());
      alongside();
      return results;
    });
    this.#afterRecord(recorded);
    return recorded;
  }

  /** Reads the rows that agents-in-a-box wrote into sessions and items, leaving their own columns as they are. */
  adoptForeignRows(): void {
    const {events} = this.#sessionStore.tables;
    this.#catchUpHistory();
    for (let rows = events.foreign(500); rows.length > 0; rows = events.foreign(500)) {
      this.#sessionStore.transactionWithoutMirror(() => {
        for (const row of rows) {
          const {event, signal} = readRow(row);
          events.adopt(row.id, meaningOf(row.agent, signal));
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

  #apply(id: string, event: Facts, signal: Signal, snapshot: ProcessSnapshot): Applied {
    const {key, before} = this.#advance(id, event, signal, snapshot);
    const after = this.#sessionStore.session(key ?? '');
    noteInHistory(this.#sessionStore.tables.history, {id, event, signal, before, after});
    return {key, before};
  }

  #name({project, sessionId}: Facts): string {
    const isTaken = (name: string): boolean => name === user || name === ownAgent || this.#sessionStore.hasName(name);
    return nameSession(project, sessionId, isTaken);
  }

  /** Applies an event to its entry. */
  #advance(id: string, facts: Facts, signal: Signal, snapshot: ProcessSnapshot): Applied {
    const key = chooseKey(this.#sessionStore, facts, signal, snapshot.read);
    if (key === null) return onlyHistory;
    const known = this.#sessionStore.entry(key);
    const now = Date.now();
    const lastAt = (isSession(known) ? known.turn.lastEventAt : known?.item.openedAt) ?? 0;
    // An envelope that was replayed late is history. A hook's file is never late, even if the clock was set back.
    const isLate = !facts.origin && facts.ts + (facts.tsSlackMs ?? 0) < lastAt && lastAt <= now + clockSlackMs;
    if (isLate || (!known && signal.kind === 'telemetry')) return onlyHistory;
    // An item that opened in the future could never be seen.
    const stamp = {id, at: Math.min(facts.ts, now), isCut: facts.isCut, cwd: facts.cwd};
    if (signal.kind === 'message') this.#addMessage(key, facts, signal, stamp);
    else if (facts.agent !== ownAgent) this.#advanceSession(key, facts, signal, stamp, snapshot);
    return {key, before: isSession(known) ? known : undefined};
  }

  #addMessage(key: string, facts: Facts, signal: Extract<Signal, {kind: 'message'}>, {id, at}: EventStamp): void {
    const {sessionId, cwd, project, origin} = facts;
    const earlier = this.#sessionStore.entry(key);
    this.#sessionStore.put({
      kind: signal.item,
      key,
      id: sessionId,
      name: earlier ? namesOf(earlier).name : this.#name(facts),
      place: {...createPlace(cwd, project), ...readCheckout(cwd), reportedPane: origin?.pane ?? null},
      isSourceGone: false,
      since: at,
      item: createItem(id, signal.item, excerpt(signal.summary), at),
      isMuted: earlier?.isMuted ?? false,
    });
  }

  #advanceSession(key: string, facts: Facts, signal: Signal, stamp: EventStamp, snapshot: ProcessSnapshot): void {
    const {agent, cwd, ts} = facts;
    const kind = facts.rawEvent.startsWith(screenPrefix) ? 'screen' : 'hooked';
    const known =
      this.#sessionStore.session(key) ??
      withPlace(createSession({...facts, key, name: this.#name(facts)}, ts, kind), readCheckout(cwd));
    const around = {...snapshot, age: Date.now() - ts, others: () => this.#sessionStore.sessions()};
    let session = takeOverScreen(this.#sessionStore, notePlace(known, facts, signal, around), snapshot.read);
    session = takeOverStart(this.#sessionStore, session, facts.origin, signal, snapshot.read);
    session = takeFirstPrompt(session, signal, stamp);
    const isCutShort = signal.kind === 'end' && asAgentSeesIt(session).turn.state === 'working';
    const cause = isCutShort && findAgent(agent)?.explainEnd?.(session);
    if (cause) session = reduce(session, cause, stamp);
    session = reduce(session, signal, stamp);
    if (signal.kind === 'end') session = noteUnseenScript(session, findAgent(agent), facts, snapshot.read);
    const sequel = signal.kind === 'start' && findAgent(agent)?.explainStart?.(session);
    if (sequel) session = reduce(session, sequel, stamp);
    const lastEventAt = ts > stamp.at + clockSlackMs ? stamp.at : ts;
    saveEntry(this.#sessionStore, withTurn(session, {lastEventAt, lastEventId: stamp.id}));
    if (signal.kind === 'start' && signal.replaces) this.#replaceOthers(session, ts, snapshot, () => true);
    if (signal.kind === 'prompt' && signal.replaces)
      this.#replaceOthers(session, ts, snapshot, other => !isInTurn(other));
  }

  /** Ends the sessions that this session's process has left, as after `/clear`. */
  #replaceOthers(session: Session, at: number, {read}: ProcessSnapshot, isLeft: (other: Session) => boolean): void {
    const {agent} = session.identity;
    const [process, otherCandidate] = session.place.processes;
    if (!process || otherCandidate) return;
    const others = this.#sessionStore
      .sessions()
      .filter(other => other.key !== session.key && other.identity.agent === agent && runsIn(other, process))
      .filter(isLeft);
    if (others.length === 0 || findAgent(agent)?.roleOf(read(process.pid)?.argv ?? []) === 'embedded') return;
    for (const other of others)
      this.#sessionStore.put(reduce(other, {kind: 'end', isReplaced: true}, {id: other.turn.lastEventId, at}));
  }
}
