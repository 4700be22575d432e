// For agents whose description has rules for their screen. What a pane shows is stored as events, as a hook's are.
import path from 'node:path';
import {findAgent} from '../../agents';
import type {KnownAgent} from '../../agents/agent';
import {screenPrefix} from '../../agents/described/events';
import type {ScreenReading} from '../../agents/described/screen-states';
import {lagMs} from '../../agents/pane-watch';
import {excerpt} from '../../basics/text';
import type {EventMeaning} from '../../config/agent-settings';
import type {AgentEvent} from '../../core/event';
import type {AgentProcess, Pane} from '../../core/panes';
import {isSamePane, mayRunIn} from '../../core/place';
import {reduce, rewordWait} from '../../core/reducer';
import type {Session} from '../../core/session';
import {ownEvent} from '../../protocol/envelope';
import {mayHavePrintedSince} from '../../tmux/tty';
import {Unwatched} from '../identity/screen-sessions';
import {listStandIns} from '../identity/stand-ins';
import type {Recorder} from '../record/recorder';
import type {SessionStore} from '../record/session-store';
import type {Locator} from './locator';
import {isReworded, judgeScreen, type Sighting} from './screen-states';

type Watched = {process: AgentProcess; agent: KnownAgent; pane: Pane};
type Look = Sighting & {agent: KnownAgent; readAt: number};

/** The screen begins no session in a process that has had one, unless that one was another description's, or lost its own. */
function standsInWay(session: Session, agent: KnownAgent): boolean {
  return (
    session.identity.kind !== 'screen' || (session.identity.agent === agent.id && session.turn.successor !== 'next')
  );
}

export class ScreenWatch {
  readonly #sessionStore: SessionStore;
  readonly #recorder: Recorder;
  readonly #locator: Locator;
  readonly #unwatched = new Unwatched();
  /** By pid. */
  #looks = new Map<number, Look>();

  constructor(sessionStore: SessionStore, recorder: Recorder, locator: Locator) {
    this.#sessionStore = sessionStore;
    this.#recorder = recorder;
    this.#locator = locator;
  }

  wantsLook(): boolean {
    return this.#unwatched.isWaiting || this.#watched().some(each => this.#isStale(each));
  }

  /** The same, for these sessions alone. */
  wantsLookAt(sessions: Session[]): boolean {
    return this.#watched().some(
      each => sessions.some(session => mayRunIn(session, each.process)) && this.#isStale(each),
    );
  }

  async read(): Promise<void> {
    const looks = this.#watched().map(async (each): Promise<[number, Look][]> => {
      const {process, agent, pane} = each;
      const earlier = this.#looks.get(process.pid);
      const readAt = Date.now();
      if (earlier && !this.#isStale(each))
        return [[process.pid, earlier.state === 'blocked' ? {...earlier, askedAt: readAt} : earlier]];
      const screen = await this.#locator.tmux.capture(pane, 'joined').catch(() => null);
      const reading: ScreenReading | null | undefined =
        screen === null ? null : agent.screenStates?.read(screen, pane.pid);
      if (!reading) return [];
      const since = earlier?.state === reading.state ? earlier.since : readAt;
      const workedAt = reading.state === 'working' || reading.state === 'blocked' ? readAt : (earlier?.workedAt ?? 0);
      const askedAt = reading.state === 'blocked' ? readAt : (earlier?.askedAt ?? 0);
      return [[process.pid, {...reading, agent, readAt, since, workedAt, askedAt}]];
    });
    this.#looks = new Map((await Promise.all(looks)).flat());
  }

  /** The spool must have been stored since `read`, because a hook knows more. */
  async record(): Promise<void> {
    const events = this.#watched().flatMap(each => this.#eventsFor(each));
    if (events.length > 0) await this.#recorder.recordFromHooks(events, () => {});
    const released = this.#unwatched.release(this.#sessionStore.sessions(), this.#locator.agentProcesses, Date.now());
    for (const session of released) this.#sessionStore.put(session);
  }

  #watched(): Watched[] {
    const {agentProcesses, tmux} = this.#locator;
    return agentProcesses.flatMap(process => {
      const agent = findAgent(process.agent);
      const pane = agent?.screenStates && process.isInCharge && tmux.findPane(process.pane);
      return agent && pane && !tmux.isSilent(pane.socket) ? {process, agent, pane} : [];
    });
  }

  #isStale({process, agent, pane}: Watched): boolean {
    const look = this.#looks.get(process.pid);
    return look?.agent !== agent || mayHavePrintedSince(pane, look.readAt);
  }

  #eventsFor(watched: Watched): AgentEvent[] {
    const {process, agent} = watched;
    const own = this.#sessionStore
      .sessions()
      .filter(session => mayRunIn(session, process) && session.identity.kind !== 'stand-in');
    const [session, other] = own
      .filter(({turn}) => turn.state !== 'gone')
      .sort((a, b) => +(a.identity.kind === 'screen') - +(b.identity.kind === 'screen'));
    // It has hooks after all, and they tell of a session that was resumed.
    if (other?.identity.kind === 'screen')
      this.#sessionStore.put(reduce(other, {kind: 'end', isReplaced: true}, {id: '', at: Date.now()}));
    if (session?.identity.agent !== agent.id)
      return agent.hasOnlyScreen && !own.some(each => standsInWay(each, agent)) ? this.#begin(watched) : [];
    const look = this.#looks.get(process.pid);
    if (!look || this.#locator.isSuspended(session)) return [];
    const facts = {
      hasHooks: session.identity.kind !== 'screen',
      knowsWorking: !!agent.screenStates?.has('working'),
      lagMs,
    };
    const meaning = judgeScreen(session.turn, look, facts, Date.now());
    if (!facts.hasHooks && isReworded(session.turn, look))
      this.#sessionStore.put(rewordWait(session, excerpt(look.line)));
    const message = meaning === 'blocked' || meaning === 'failed' ? look.line : '';
    if (!meaning) return [];
    const event = this.#event(watched, session.identity.sessionId, meaning, message);
    // The wait begins with this event, and may be answered before the next look.
    if (meaning === 'blocked') look.askedAt = event.ts;
    return [event];
  }

  #begin(watched: Watched): AgentEvent[] {
    const {pid, pane} = watched.process;
    const standIn = listStandIns(this.#sessionStore).find(({start}) => isSamePane(start.pane, pane));
    const meanings: EventMeaning[] = standIn?.queued.length ? ['started', 'working'] : ['started'];
    return meanings.map(meaning => this.#event(watched, `${pid}-screen`, meaning, '', standIn?.start.id));
  }

  #event(
    {process, agent, pane}: Watched,
    sessionId: string,
    meaning: EventMeaning,
    message = '',
    startId = '',
  ): AgentEvent {
    const cwd = process.cwd ?? pane.path;
    const names = {agent: agent.id, sessionId, cwd, project: path.basename(cwd)};
    const source = {pane: process.pane, parentPid: process.pid, parentName: '', pidSpace: '', reply: ''};
    return {
      ...ownEvent(names, screenPrefix + meaning, {message}),
      origin: {...source, variables: {AINB_START: startId}},
    };
  }
}
