// What one event does to its session, in order. All of it runs in the event's commit.
import fs from 'node:fs';
import {findAgent} from '../../agents';
import {reader, text} from '../../agents/fields';
import type {AgentEvent} from '../../core/event';
import {runsIn, withPlace} from '../../core/place';
import {type EventStamp, endAsReplaced, reduce} from '../../core/reducer';
import {isInTurn, type Session, withIdentity, withTurn} from '../../core/session';
import {isTelemetry, type Signal} from '../../core/signal';
import {asAgentSeesIt} from '../../core/stalls';
import {readCheckout} from '../../git/checkout';
import {passOnToSuccessors} from '../identity/inherit';
import {applyOrigin, noteUnseenScript, type ProcessSnapshot, withFlags} from '../identity/origin';
import {takeOverScreen} from '../identity/screen-sessions';
import {takeFirstPrompt, takeOverStart} from '../identity/stand-ins';
import {clockSlackMs} from './clock';
import {findRoots} from './roots';
import {saveEntry} from './save';
import type {SessionStore} from './session-store';

export type EventFields = Omit<AgentEvent, 'payload'>;
type Incoming = ProcessSnapshot & {event: EventFields; signal: Signal; stamp: EventStamp};

const readTranscript = reader({transcript_path: text, agent_id: text});

export function advanceSession(sessionStore: SessionStore, known: Session, incoming: Incoming): void {
  const {event, signal, stamp, read} = incoming;
  const steps: ((session: Session) => Session)[] = [
    // First, because both hand-overs find their half-session by this session's process and pane.
    session => notePlace(sessionStore, session, incoming),
    // After the place, which sets the flags that the process itself shows.
    session => noteFlags(session, incoming),
    // Before the start: a screen session has taken over its stand-in already, and brings that start along.
    session => takeOverScreen(sessionStore, session, read),
    // Before any signal, so that a prompt's event finds that prompt in the queue that was handed over.
    session => takeOverStart(sessionStore, session, event.origin, signal, read),
    // Before the signal, which may end the turn that this prompt began.
    session => takeFirstPrompt(session, signal, stamp),
    // Before the signal, because an end erases the turn that the agent's log explains.
    session => explainEnd(session, incoming),
    session => reduce(session, signal, stamp),
    // After the signal, because an end releases the held result by whose age a script is recognised.
    session => (signal.kind === 'end' ? noteUnseenScript(session, event, read) : session),
    // After the signal, because a start would revive a session that this step ends.
    session => explainStart(session, incoming),
    // Last, because the steps above compare with the previous event.
    session =>
      withTurn(session, {lastEventAt: event.ts > stamp.at + clockSlackMs ? stamp.at : event.ts, lastEventId: stamp.id}),
  ];
  const advanced = steps.reduce((session, step) => step(session), known);
  saveEntry(sessionStore, advanced);
  endReplaced(sessionStore, advanced, incoming);
  if (['start', 'prompt', 'end'].includes(signal.kind)) passOnToSuccessors(sessionStore);
}

/** Notes the session's folder, checkout, transcript, process and pane. */
function notePlace(sessionStore: SessionStore, given: Session, {event, signal, read, agents}: Incoming): Session {
  const {cwd, project, data, origin, ts} = event;
  let session = given;
  // An agent's tools may change folder, but it can be resumed only from the folder that it started in.
  const hasMoved = cwd !== '' && (signal.kind === 'start' || session.place.processes.length === 0);
  if (hasMoved) session = withPlace(session, {cwd, project});
  // A decision is our own event, and does not know where the agent is now.
  if ((!isTelemetry(signal) && signal.kind !== 'decided') || signal.kind === 'prompt' || signal.kind === 'start') {
    const checkout = readCheckout(cwd);
    // A session whose folder has been removed still belongs to that folder's repository.
    const isRemoved = cwd === given.place.cwd && !fs.existsSync(cwd);
    if (!isRemoved && (checkout.repository || hasMoved)) session = withPlace(session, checkout);
    session = withPlace(session, {roots: findRoots(session.place.cwd)});
  }
  const {transcript_path: transcript, agent_id: subagent} = readTranscript(data);
  if (transcript !== '' && subagent === '') session = withIdentity(session, {transcript});
  if (!origin || signal.kind === 'end') return session;
  return applyOrigin(session, origin, signal, {read, agents, age: Date.now() - ts, others: () => sessionStore.live()});
}

function noteFlags(session: Session, {event, signal}: Incoming): Session {
  const agent = findAgent(event.agent);
  const flags = (signal.kind === 'start' || signal.kind === 'prompt') && agent?.findFlags?.(session, event.data);
  return agent && flags ? withFlags(session, agent, flags) : session;
}

function explainEnd(session: Session, {event, signal, stamp}: Incoming): Session {
  const isCutShort = signal.kind === 'end' && asAgentSeesIt(session).turn.state === 'working';
  const cause = isCutShort && findAgent(event.agent)?.explainEnd?.(session);
  return cause ? reduce(session, cause, stamp) : session;
}

function explainStart(session: Session, {event, signal, stamp}: Incoming): Session {
  const sequel = signal.kind === 'start' && findAgent(event.agent)?.explainStart?.(session);
  return sequel ? reduce(session, sequel, stamp) : session;
}

/** Ends the sessions that this session's process has left, as after `/clear`. A prompt spares those in a turn. */
function endReplaced(sessionStore: SessionStore, {key, place}: Session, {event, signal, read}: Incoming): void {
  const [process, otherCandidate] = place.processes;
  if (!('replaces' in signal && signal.replaces) || !process || otherCandidate) return;
  const left = sessionStore
    .sessions()
    .filter(other => other.key !== key && other.identity.agent === event.agent && runsIn(other, process))
    .filter(other => signal.kind === 'start' || !isInTurn(other));
  if (left.length === 0 || findAgent(event.agent)?.roleOf(read(process.pid)?.argv ?? []) === 'embedded') return;
  for (const other of left) sessionStore.put(endAsReplaced(other, event.ts));
}
