// What a half-session passes to the session that takes its place. A placeholder holds nothing, and is just removed.
import {labelsOf} from '../../core/labels';
import {withPlace} from '../../core/place';
import {endAsReplaced} from '../../core/reducer';
import {isInTurn, type Session, withIdentity, withTurn} from '../../core/session';
import type {SessionStore} from '../record/session-store';

/** Ends `half`, and returns `session` with its name, marks, queue and mailbox. The caller stores that session. */
export function handOver(sessionStore: SessionStore, half: Session, session: Session): Session {
  const {identity, start, queued, isMuted} = half;
  // An id prefix finds only a session of the same agent. Another agent's session is found by its process.
  const isSameAgent = identity.agent === session.identity.agent;
  const successor = isSameAgent ? {idPrefix: session.identity.sessionId} : 'next';
  const placed = isSameAgent ? half : withPlace(half, {processes: session.place.processes});
  const ended = endAsReplaced(placed, Date.now(), successor);
  const isStandIn = identity.kind === 'stand-in';
  const retiredName = isStandIn ? `start-${start?.id}` : `${identity.agent}-${identity.sessionId}`;
  sessionStore.put({...withIdentity(ended, {name: retiredName}), label: '', queued: []});
  const {mail} = sessionStore.tables;
  const mailbox = mail.mailbox(half.key);
  mail.saveMailbox({...mailbox, box: session.key});
  mail.saveMailbox({...mailbox, isGuarded: false});
  const connected = start && {...start, stage: 'connected' as const};
  const heir = {...withIdentity(session, {name: identity.name}), ...labelsOf(half), start: connected, queued, isMuted};
  // A stand-in's turn only shows the progress of the start, whereas a screen shows the agent's own turn.
  if (isStandIn) return heir;
  const {prompt, cause, since} = half.turn;
  const running = isInTurn(half) && ({state: 'working', since, isReplaced: false, successor: null} as const);
  return withTurn(heir, {prompt, cause, ...running});
}
