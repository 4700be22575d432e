// One conversation can be open in two processes at once. Each process then gets its own session, called a copy.
import {findAgent} from '../../agents';
import {findLaunchers} from '../../agents/processes';
import type {AgentEvent} from '../../core/event';
import {isSamePane, isSameProcess} from '../../core/place';
import {type Session, sessionKey, withTurn} from '../../core/session';
import type {Signal} from '../../core/signal';
import type {ProcessLookup} from '../../system/processes';
import type {SessionStore} from '../record/session-store';
import {isInLauncher} from './resumed';
import {findRunner, isFromOwnProcess, isShared} from './runner';

type Source = Pick<AgentEvent, 'agent' | 'sessionId' | 'cwd' | 'origin'>;

const copyNumbers = [2, 3, 4, 5, 6, 7, 8];

function keysOf({agent, sessionId, cwd}: Omit<Source, 'origin'>): [string, ...string[]] {
  const first = sessionKey(agent, sessionId, cwd);
  // A key is a JSON list, and a copy's has its number as one more element.
  const opening = first.slice(0, -1);
  return sessionId === '' ? [first] : [first, ...copyNumbers.map(number => `${opening},${number}]`)];
}

export function copiesOf(sessionStore: SessionStore, source: Omit<Source, 'origin'>): Session[] {
  return keysOf(source)
    .map(key => sessionStore.session(key))
    .filter(copy => copy !== undefined);
}

function isLive({turn}: Session): boolean {
  return turn.state !== 'gone';
}

export function otherCopiesOf(sessionStore: SessionStore, {key, identity, place}: Session): Session[] {
  return copiesOf(sessionStore, {...identity, cwd: place.cwd}).filter(copy => copy.key !== key && isLive(copy));
}

/** The copy in the process that the event names, or else the likeliest copy. Reads no process. */
export function findLikelyCopy(copies: Session[], {origin, agent}: Source): Session | undefined {
  const own = origin && copies.find(copy => isFromOwnProcess(copy, findAgent(agent), origin));
  const live = copies.filter(isLive);
  return (
    own ??
    live.find(({place}) => isSamePane(place.reportedPane, origin?.pane)) ??
    live[0] ??
    copies.find(({turn}) => !turn.isReplaced) ??
    copies[0]
  );
}

function stillRuns(session: Session, read: ProcessLookup): boolean {
  const [process] = session.place.processes;
  const running = process && isLive(session) && !session.place.isShared && read(process.pid);
  return !!running && isSameProcess(running, process);
}

/** The key of an event's session; null for an end from a process that runs no copy. */
export function chooseKey(
  sessionStore: SessionStore,
  source: Source,
  signal: Signal,
  read: ProcessLookup,
): string | null {
  const {origin} = source;
  const copies = copiesOf(sessionStore, source);
  const decided = signal.kind === 'decided' && copies.find(({turn}) => turn.waits.some(({id}) => id === signal.waitId));
  const likely = decided || findLikelyCopy(copies, source);
  const agent = findAgent(source.agent);
  if (!likely) return keysOf(source)[0];
  if (!origin || !agent || isFromOwnProcess(likely, agent, origin) || !stillRuns(likely, read)) return likely.key;
  const runner = findRunner(agent, origin, 0, read);
  const launchers = runner?.info ? findLaunchers(agent, runner.info, read) : [];
  const own =
    runner && copies.find(copy => copy.place.processes[0]?.pid === runner.id.pid || isInLauncher(copy, launchers));
  if (own) return own.key;
  const isOtherPane =
    !!origin.pane && !!likely.place.reportedPane && !isSamePane(origin.pane, likely.place.reportedPane);
  if (signal.kind === 'end') return runner || isOtherPane ? null : likely.key;
  if (!runner || isShared(agent, runner) || signal.kind === 'prompt-source') return likely.key;
  const taken = copies.filter(copy => stillRuns(copy, read)).map(({key}) => key);
  return keysOf(source).find(key => !taken.includes(key)) ?? likely.key;
}

/** A copy that ends while another runs leaves no row, and the running copy inherits its mail. */
export function yieldToCopy(sessionStore: SessionStore, session: Session): Session {
  if (isLive(session) || session.turn.isReplaced || otherCopiesOf(sessionStore, session).length === 0) return session;
  return withTurn(session, {isReplaced: true, successor: {idPrefix: session.identity.sessionId}});
}
