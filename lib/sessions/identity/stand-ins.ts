// An agent that we start is listed at once, through a stand-in. Its own session takes that one's place at its first hook.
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

/** Those of the session's processes that run in the stand-in's pane. */
function processesIn({start}: StandIn, {place}: Session, read: ProcessLookup): ProcessId[] {
  return place.processes.filter(({pid}) => ancestry(pid, read).some(each => each.pid === start.pane?.pid));
}

/**
 * A shared server has the variables of whichever agent came first, and any agent in the folder may be showing the
 * session. So where there are several, its prompt tells which. Returns all that fit.
 */
function findBehindServer(standIns: StandIn[], session: Session, signal: Signal, read: ProcessLookup): StandIn[] {
  const near = standIns.filter(standIn => processesIn(standIn, session, read).length > 0);
  if (session.place.processes.length === 1) return near;
  return signal.kind === 'prompt' ? near.filter(({queued}) => findSent(queued, signal.text)) : [];
}

/** It was started under another description of the same program, such as one with other flags. */
function isVariant({identity}: Session, {place}: Session, read: ProcessLookup): boolean {
  return place.processes.some(({pid}) => findAgent(identity.agent)?.roleOf(read(pid)?.argv ?? []));
}

/** An agent may have no hook for a prompt. Any other sign of a turn then shows that it took its first. */
export function takeFirstPrompt(session: Session, signal: Signal, stamp: EventStamp): Session {
  const first = findUnreportedFirst(session);
  // A built-in agent reports its prompts, and may show a dialog or fail before the first.
  const signs = isBuiltIn(session.identity.agent)
    ? ['turn-end']
    : ['turn-end', 'fail', 'wait', 'tool-start', 'tool-end'];
  if (!first || !signs.includes(signal.kind)) return session;
  return reduce(session, {kind: 'prompt', text: textToSend(first), byPerson: true}, stamp);
}

/** Runs in the commit of a hook's event, before its signal is applied. */
export function takeOverStart(
  sessionStore: SessionStore,
  session: Session,
  origin: Origin | null,
  signal: Signal,
  read: ProcessLookup,
): Session {
  const {identity, place, turn, start} = session;
  const isNew = !start && turn.prompt === '' && turn.cause === '' && identity.sessionId !== '';
  // After an end, the stand-in is the one to tell why the agent exited.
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
  // Of several with the same prompt, each gets one of the names, but none is sure of its pane.
  for (const twin of twins) sessionStore.put(withPlace(twin, {isShared: true}));
  const isSure = twins.length === 0 && !standIn.place.isShared;
  const placed = isSure ? withPlace(session, {processes: processesIn(standIn, session, read)}) : session;
  return handOver(sessionStore, standIn, placed);
}
