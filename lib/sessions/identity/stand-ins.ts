// An agent that we start is listed at once as a stand-in, which its real session replaces at the first hook.
import {findAgent, isBuiltIn} from '../../agents';
import type {Origin} from '../../core/event';
import {type ProcessId, withPlace} from '../../core/place';
import {textToSend} from '../../core/prompt-author';
import {findSent, findUnreportedFirst} from '../../core/prompts';
import {type EventStamp, reduce} from '../../core/reducer';
import type {Session, Start} from '../../core/session';
import type {Signal} from '../../core/signal';
import {ancestry, type ProcessLookup} from '../../system/processes';
import type {SessionStore} from '../record/session-store';
import {handOver} from './hand-over';

export type StandIn = Session & {start: Start};

export function listStandIns(sessionStore: SessionStore): StandIn[] {
  return sessionStore.live().filter((session): session is StandIn => session.identity.kind === 'stand-in');
}

function processesIn({start}: StandIn, {place}: Session, read: ProcessLookup): ProcessId[] {
  return place.processes.filter(({pid}) => ancestry(pid, read).some(each => each.pid === start.pane?.pid));
}

/**
 * A shared server has the environment of the first agent that used it, so `AINB_START` is no use. Matches stand-ins by
 * process instead, and also by prompt if the session has several candidate processes.
 */
function findBehindServer(standIns: StandIn[], session: Session, signal: Signal, read: ProcessLookup): StandIn[] {
  const near = standIns.filter(standIn => processesIn(standIn, session, read).length > 0);
  if (session.place.processes.length === 1) return near;
  return signal.kind === 'prompt' ? near.filter(({queued}) => findSent(queued, signal.text)) : [];
}

/** Whether the stand-in was started under another description of the session's program, as with other flags. */
function isVariant({identity}: Session, {place}: Session, read: ProcessLookup): boolean {
  return place.processes.some(({pid}) => findAgent(identity.agent)?.roleOf(read(pid)?.argv ?? []));
}

/** For an agent with no prompt hook, any other sign of a turn shows that it took its first prompt. */
export function takeFirstPrompt(session: Session, signal: Signal, stamp: EventStamp): Session {
  const first = findUnreportedFirst(session);
  // A built-in agent reports its prompts, and may show a dialog or fail before the first.
  const signs = isBuiltIn(session.identity.agent)
    ? ['turn-end']
    : ['turn-end', 'fail', 'wait', 'tool-start', 'tool-end'];
  if (!first || !signs.includes(signal.kind)) return session;
  return reduce(session, {kind: 'prompt', text: textToSend(first), byPerson: true}, stamp);
}

/** A new session takes over the stand-in of the start that it came from. */
export function takeOverStart(
  sessionStore: SessionStore,
  session: Session,
  origin: Origin | null,
  signal: Signal,
  read: ProcessLookup,
): Session {
  const {identity, place, turn, start} = session;
  const isNew = !start && turn.prompt === '' && turn.cause === '' && identity.sessionId !== '';
  // An end takes nothing over, so that the stand-in can report why the agent exited.
  const isSignOfLife = !['telemetry', 'prompt-source', 'end'].includes(signal.kind);
  const isBeginning = signal.kind === 'start' || signal.kind === 'prompt';
  if (!origin || !isNew || !(place.isShared ? isBeginning : isSignOfLife)) return session;
  if (!place.isShared && !origin.variables.AINB_START) return session;
  const standIns = listStandIns(sessionStore).filter(
    each => each.identity.agent === identity.agent || isVariant(each, session, read),
  );
  if (!place.isShared) {
    const own = standIns.find(each => each.start.id === origin.variables.AINB_START);
    return own ? handOver(sessionStore, own, session) : session;
  }
  const [standIn, ...twins] = findBehindServer(standIns, session, signal, read);
  if (!standIn) return session;
  // Sessions that were started with the same prompt each get one of the names, but their panes stay uncertain.
  for (const twin of twins) sessionStore.put(withPlace(twin, {isShared: true}));
  const isSure = twins.length === 0 && !standIn.place.isShared;
  const placed = isSure ? withPlace(session, {processes: processesIn(standIn, session, read)}) : session;
  return handOver(sessionStore, standIn, placed);
}
