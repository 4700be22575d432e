import {messageOf} from '../core/errors';
import type {AgentEvent} from '../core/event';
import {closeItem} from '../core/items';
import {user} from '../core/mail';
import {nameSession} from '../core/names';
import {reduce} from '../core/reducer';
import {createSession, isInTurn, ownAgent, runsIn, type Session, sessionKey} from '../core/session';
import {isTelemetry, type Signal, summarize} from '../core/signal';
import {excerpt} from '../core/text';
import {findHost, interpret} from '../hosts';
import {reader, text} from '../hosts/fields';
import {parseObject} from '../protocol/json';
import type {Reading, StoredEvent} from '../store/events';
import type {Ledger} from '../store/ledger';
import type {Config} from '../system/config';
import {readCheckout} from '../system/git';
import {createId} from '../system/ids';
import {logChange} from '../system/log';
import {applyOrigin, lookAround, noSurroundings, type Surroundings} from './origin';

/** An event after its commit. `key` is null if it touched no session; `cause` is that session's just after it. */
export type Recorded = {id: string; event: AgentEvent; signal: Signal; key: string | null; cause: string};

type Signalled = Pick<Recorded, 'event' | 'signal'>;

type Facts = Pick<
  AgentEvent,
  'ts' | 'agent' | 'sessionId' | 'cwd' | 'project' | 'data' | 'isCut' | 'origin' | 'tsSlackMs'
>;

const clockSlackMs = 60_000;

const readTranscript = reader({transcript_path: text, agent_id: text});

function readingOf(signal: Signal): Reading {
  return {telemetry: isTelemetry(signal), summary: excerpt(summarize(signal))};
}

/** Events commit in batches, so one that its host cannot read would hold up all the others for good. */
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

/** Stores events, and moves their sessions on. */
export class Recorder {
  readonly #ledger: Ledger;
  readonly #limits: () => Config['notifyd'];
  readonly #listeners: ((recorded: Recorded[]) => void)[] = [];

  constructor(ledger: Ledger, limits: () => Config['notifyd']) {
    this.#ledger = ledger;
    this.#limits = limits;
  }

  onRecorded(listener: (recorded: Recorded[]) => void): void {
    this.#listeners.push(listener);
  }

  /** For events from hooks, whose processes are read first. */
  async recordFromHooks(events: AgentEvent[], alongside: () => void): Promise<void> {
    const signalled = events.map(withSignal);
    const arrivals = signalled.flatMap(({event: {agent, sessionId, cwd, origin}, signal}) => {
      const host = findHost(agent);
      const session = this.#ledger.get(sessionKey(agent, sessionId, cwd));
      return host && origin ? [{session, host, origin, signal}] : [];
    });
    this.#commit(signalled, await lookAround(arrivals), alongside);
  }

  record(events: AgentEvent[], alongside: () => void = () => {}): Recorded[] {
    return this.#commit(events.map(withSignal), noSurroundings, alongside);
  }

  /** The rows, their sessions, the retention sweep and `alongside` commit together or not at all. */
  #commit(events: Signalled[], surroundings: Surroundings, alongside: () => void): Recorded[] {
    const {store} = this.#ledger;
    const recorded = this.#ledger.transaction(() => {
      const results = events.map(({event, signal}) => {
        const id = createId();
        store.events.insert(id, event, readingOf(signal));
        const key = this.#advance(id, event, signal, surroundings);
        return {id, event, signal, key, cause: this.#ledger.get(key ?? '')?.cause ?? ''};
      });
      store.retention.sweep(events.length, this.#limits(), Date.now());
      alongside();
      return results;
    });
    for (const listener of this.#listeners) listener(recorded);
    return recorded;
  }

  /** Reads the rows that agents-in-a-box wrote into sessions and items, leaving their own columns as they are. */
  adoptForeignRows(): void {
    const {events} = this.#ledger.store;
    for (let rows = events.foreign(500); rows.length > 0; rows = events.foreign(500)) {
      this.#ledger.transactionWithoutMirror(() => {
        for (const row of rows) {
          const facts = {...row, sessionId: row.session_id, data: parseStored(row), isCut: false, origin: null};
          const signal = signalOf(row.agent, row.raw_event, facts.data);
          events.adopt(row.id, readingOf(signal));
          const key = this.#advance(row.id, facts, signal, noSurroundings);
          if (key === null || !(row.read || row.dismissed) || this.#ledger.get(key)?.item?.id !== row.id) continue;
          this.#ledger.update(key, session => closeItem(session, row.dismissed ? 'dismissed' : 'read'));
        }
      });
    }
  }

  #create(key: string, {agent, sessionId, cwd, project, ts}: Facts): Session {
    const isTaken = (name: string): boolean => name === user || name === ownAgent || this.#ledger.hasName(name);
    const name = nameSession(project, sessionId, isTaken);
    return {...createSession({key, agent, sessionId, name, cwd, project}, ts), ...readCheckout(cwd)};
  }

  #advance(id: string, facts: Facts, signal: Signal, surroundings: Surroundings): string | null {
    const key = sessionKey(facts.agent, facts.sessionId, facts.cwd);
    const known = this.#ledger.get(key);
    const now = Date.now();
    const lastAt = known?.lastEventAt ?? 0;
    // An envelope that was replayed late is history. A hook's file is never late, even if the clock was set back.
    const isLate = !facts.origin && facts.ts + (facts.tsSlackMs ?? 0) < lastAt && lastAt <= now + clockSlackMs;
    if (isLate || (!known && signal.kind === 'telemetry')) return null;
    const host = findHost(facts.agent);
    // An item that opened in the future could never be seen.
    const occasion = {id, at: Math.min(facts.ts, now), isCut: facts.isCut, cwd: facts.cwd};
    let session = this.#place(known ?? this.#create(key, facts), facts, signal, surroundings);
    const cause = signal.kind === 'end' && session.state === 'working' && host?.explainEnd?.(session);
    if (cause) session = reduce(session, cause, occasion);
    session = reduce(session, signal, occasion);
    this.#ledger.put({...session, lastEventAt: facts.ts > now + clockSlackMs ? now : facts.ts, lastEventId: id});
    if (signal.kind === 'start' && signal.replaces) this.#replaceOthers(session, facts.ts, surroundings, () => true);
    if (signal.kind === 'prompt' && signal.replaces)
      this.#replaceOthers(session, facts.ts, surroundings, other => !isInTurn(other));
    return key;
  }

  /** Notes where the session is: its folder, checkout, process and pane. */
  #place(given: Session, {cwd, project, data, origin, ts}: Facts, signal: Signal, surroundings: Surroundings): Session {
    let session = given;
    // An agent's tools may change folder, but it resumes only from the one that it started in.
    const hasMoved = cwd !== '' && (signal.kind === 'start' || session.processes.length === 0);
    if (hasMoved) session = {...session, cwd, project};
    if (!isTelemetry(signal) || signal.kind === 'prompt' || signal.kind === 'start') {
      const checkout = readCheckout(cwd);
      if (checkout.repository || hasMoved) session = {...session, ...checkout};
    }
    const {transcript_path: transcript, agent_id: subagent} = readTranscript(data);
    if (transcript !== '' && subagent === '') session = {...session, transcript};
    if (!origin || signal.kind === 'end') return session;
    return applyOrigin(session, findHost(session.agent), origin, signal, Date.now() - ts, surroundings);
  }

  #replaceOthers(session: Session, at: number, {read}: Surroundings, isLeft: (other: Session) => boolean): void {
    const [process, rival] = session.processes;
    if (!process || rival) return;
    const others = this.#ledger
      .all()
      .filter(other => other.key !== session.key && other.agent === session.agent && runsIn(other, process))
      .filter(isLeft);
    if (others.length === 0 || findHost(session.agent)?.roleOf(read(process.pid)?.argv ?? []) === 'embedded') return;
    for (const other of others) {
      this.#ledger.put(reduce(other, {kind: 'end', isReplaced: true}, {id: other.lastEventId, at}));
    }
  }
}
