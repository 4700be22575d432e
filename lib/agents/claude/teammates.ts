// Claude Code's agent teams. A teammate runs inside its lead's process, or as a session of its own in another pane.
import type {Lead} from '../../core/helpers';
import type {Session} from '../../core/session';
import {flagValue} from '../programs';

export function findLead(args: string[]): Lead | undefined {
  const sessionId = flagValue(args, '--parent-session-id');
  return sessionId ? {sessionId, kind: 'teammate', name: flagValue(args, '--agent-name')} : undefined;
}

/** `sessions` include every live teammate that has a pane. */
export function hasTeammateInPane({identity, turn}: Session, sessions: Session[]): boolean {
  const hasOneIn = (list: {kind: string}[]): boolean => list.some(({kind}) => kind === 'teammate');
  return (
    (hasOneIn(turn.background) && !hasOneIn(turn.helpers)) ||
    sessions.some(other => other.identity.lead?.sessionId === identity.sessionId)
  );
}
