// Reads agents' panes, for the changes that fire no hook. A capture costs a tmux call, so each is cached.
import {findAgent} from '../../agents';
import {type KnownAgent, lagMs, type Observation, type PaneState} from '../../agents/agent';
import {isResumedIn} from '../../agents/processes';
import type {AgentProcess, Pane} from '../../core/panes';
import {mayRunIn} from '../../core/place';
import {isInTurn, type Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import {mayHavePrintedSince} from '../../tmux/tty';
import type {Locator} from './locator';
import {judgeDialog, mayShowDialog, type Sighting} from './screen-states';

/** `screen` is the last capture. `moment` says where the session stood when `state` was first seen. */
type Look = Sighting & {readAt: number; screen?: string; moment?: string; agent?: KnownAgent};

/** The process of an agent that has screen rules in config.toml. It may have no session yet. */
export type DescribedPane = {process: AgentProcess; agent: KnownAgent; pane: Pane; look: Look | undefined};

/** A pane passes through other states as it redraws. */
const steadyMs = 300;
/** A stall counts only after a minute, so a quiet turn is checked for a retry no more often than this. */
const retryCheckMs = 5000;

export class PaneWatcher {
  readonly #locator: Locator;
  readonly #schedule: (delayMs: number) => void;
  /** By a session's key, or by the pid of a `DescribedPane`. */
  readonly #looks = new Map<string | number, Look>();
  /** Several agents in containers are guessed to be in one client's pane, which can show only one of them. */
  #hasSeveralGuesses = false;

  constructor(locator: Locator, schedule: (delayMs: number) => void) {
    this.#locator = locator;
    this.#schedule = schedule;
  }

  /** Starts a pass over these sessions, and evicts all others from the cache. */
  follow(sessions: Session[]): void {
    const keys = new Set([...sessions.map(({key}) => key), ...this.described().map(({process}) => process.pid)]);
    for (const key of this.#looks.keys()) if (!keys.has(key)) this.#looks.delete(key);
    this.#hasSeveralGuesses = sessions.filter(each => each.place.sandbox && !this.#locator.surePaneOf(each)).length > 1;
  }

  /** A session's pane for one pass, in which it is captured once at most. */
  observe(session: Session, now: number): Observation {
    const pane = this.#paneOf(session);
    const look = this.#lookOf(session.key);
    let screen: Promise<string> | undefined;
    const capture = async (): Promise<string> => {
      if (!pane) return '';
      look.screen = await this.#locator.tmux.capture(pane, 'plain');
      look.readAt = now;
      return look.screen;
    };
    const canTell = session.place.processes.length > 0 && pane;
    return {
      now,
      pane,
      isResumed: () => this.#locator.agentProcesses.some(each => isResumedIn(session, each)),
      readScreen: () => (screen ??= capture()),
      readSteady: async read => (canTell ? this.#ifSteady(session, await read(), now) : null),
    };
  }

  /** Finds the dialogs that no hook announces: those before a session starts, and all of an agent that runs no hooks. */
  async findDialog(
    session: Session,
    {now, readScreen}: Observation,
    includesRequests: boolean,
  ): Promise<Signal | null> {
    const rules = findAgent(session.identity.agent)?.screen;
    if (!rules || rules.isFromConfig || !mayShowDialog(session, now)) return null;
    const screen = this.mayHaveNewDialog(session, now) ? await readScreen() : this.#lookOf(session.key).screen;
    return screen === undefined ? null : judgeDialog(session, rules.findDialog(screen, includesRequests));
  }

  /** Most agents show only on their screen that they are retrying a request to the model. */
  async findRetry({key, identity, turn}: Session, {now, pane, readScreen}: Observation): Promise<Signal | null> {
    const rules = findAgent(identity.agent)?.screen;
    if (!rules?.has('retrying') || !pane || turn.state !== 'working') return null;
    const {readAt, screen: earlier = ''} = this.#lookOf(key);
    if (!turn.stall && Math.abs(now - Math.max(turn.lastEventAt, readAt)) < retryCheckMs) return null;
    const retry = rules.findRetry(await readScreen(), now);
    if (retry) return {kind: 'stall', ...retry};
    // The retry line vanishes for a moment at each attempt, so it must be missing from two captures in a row.
    return turn.stall && !rules.findRetry(earlier, now) ? {kind: 'stall-end'} : null;
  }

  described(): DescribedPane[] {
    const {agentProcesses, tmux} = this.#locator;
    return agentProcesses.flatMap(process => {
      const agent = findAgent(process.agent);
      const pane = agent?.screen?.isFromConfig && process.isInCharge && tmux.findPane(process.pane);
      if (!agent || !pane || tmux.isSilent(pane.socket)) return [];
      return {process, agent, pane, look: this.#looks.get(process.pid)};
    });
  }

  async readDescribed(): Promise<void> {
    await Promise.all(this.described().map(each => this.#readDescribed(each)));
  }

  mayHaveNewDialog(session: Session, now: number): boolean {
    const pane = mayShowDialog(session, now) && this.#paneOf(session);
    return !!pane && mayHavePrintedSince(pane, this.#looks.get(session.key)?.readAt ?? 0);
  }

  /** Whether a described pane must be read again. With `sessions`, only their panes count. */
  hasStalePane(sessions?: Session[]): boolean {
    return this.described().some(each => (sessions?.some(own => mayRunIn(own, each.process)) ?? true) && isStale(each));
  }

  #lookOf(key: string | number): Look {
    const look = this.#looks.get(key) ?? {state: null, line: '', since: 0, workedAt: 0, askedAt: 0, readAt: 0};
    this.#looks.set(key, look);
    return look;
  }

  #paneOf(session: Session): Pane | null {
    const pane = this.#hasSeveralGuesses ? this.#locator.surePaneOf(session) : this.#locator.paneOf(session);
    // The last known state of a pane on an unresponsive server is no evidence.
    return pane && !this.#locator.tmux.isSilent(pane.socket) ? pane : null;
  }

  #ifSteady(session: Session, state: PaneState, now: number): PaneState {
    const {key, turn} = session;
    const look = this.#lookOf(key);
    // A turn may begin or end with no event.
    const moment = `${turn.lastEventId} ${isInTurn(session)}`;
    const isSameEvent = look.moment === moment;
    if (isSameEvent && look.state === state)
      return now - look.since >= steadyMs && now - turn.lastEventAt >= lagMs ? state : null;
    Object.assign(look, {state, since: now, moment});
    // The pane changed with no hook, so confirm that as soon as a second look can count.
    if (state && isSameEvent) this.#schedule(steadyMs);
    return null;
  }

  async #readDescribed(described: DescribedPane): Promise<void> {
    const {process, agent, pane} = described;
    const now = Date.now();
    if (isStale(described)) {
      const screen = await this.#locator.tmux.capture(pane, 'joined').catch(() => null);
      const reading = screen !== null && agent.screen?.read(screen, pane.pid);
      if (!reading) return void this.#looks.delete(process.pid);
      const since = described.look?.state === reading.state ? described.look.since : now;
      const worked = (reading.state === 'working' || reading.state === 'blocked') && {workedAt: now};
      Object.assign(this.#lookOf(process.pid), reading, worked, {agent, since, readAt: now});
    }
    const look = this.#lookOf(process.pid);
    if (look.state === 'blocked') look.askedAt = now;
  }
}

/** Editing config.toml makes a new `agent`, whose rules may read the same screen differently. */
function isStale({agent, pane, look}: DescribedPane): boolean {
  return look?.agent !== agent || mayHavePrintedSince(pane, look.readAt);
}
