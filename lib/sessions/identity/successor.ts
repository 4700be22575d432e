// Which session takes over from one that was replaced, as after `/clear`, `/resume` or a half-session's hand-over.
import {runsIn} from '../../core/place';
import {type Session, scriptAgent} from '../../core/session';

function follows(next: Session, {identity: {agent}, turn: {successor}, place}: Session): boolean {
  if (successor !== 'next')
    return !!successor && next.identity.agent === agent && next.identity.sessionId.startsWith(successor.idPrefix);
  // With several candidate processes, a session in any one of them may be unrelated.
  const [process, otherCandidate] = place.processes;
  return !!process && !otherCandidate && runsIn(next, process);
}

/** The end of the chain of successors, even if it has ended too. That is `session` itself if it has no successor. */
export function findLastSuccessor(session: Session, sessions: () => Session[]): Session {
  const {identity, turn} = session;
  // A mailbox that a program opened under an agent's session id passes to that agent's session.
  if (identity.agent === scriptAgent) {
    const isAgent = (each: Session): boolean =>
      each.identity.agent !== scriptAgent && each.identity.sessionId === identity.sessionId;
    return sessions().find(each => isAgent(each) && each.turn.state !== 'gone') ?? session;
  }
  if (!turn.successor) return session;
  const followers = sessions().filter(each => follows(each, session));
  const live = followers.find(each => each.turn.state !== 'gone');
  // A follower that has ended counts only if it ended later, so the chain cannot loop.
  const replaced = followers.find(each => each.turn.successor && each.turn.since > turn.since);
  return live ?? (replaced ? findLastSuccessor(replaced, sessions) : session);
}

/** Mail is for whoever has the address, but a prompt was written for one agent, so it never passes to another. */
export function findQueueHeir(session: Session, sessions: () => Session[]): Session | undefined {
  const last = findLastSuccessor(session, sessions);
  return last.turn.state !== 'gone' && last.identity.agent === session.identity.agent ? last : undefined;
}
