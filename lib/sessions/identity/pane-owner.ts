// A hook and its shell may both exit before the daemon can find the agent that ran them.
import {findAgent} from '../../agents';
import type {AgentProcess} from '../../core/panes';
import {isSamePane, withProcesses} from '../../core/place';
import {endAsReplaced} from '../../core/reducer';
import type {Session} from '../../core/session';

function isUntied({identity, place, turn}: Session): boolean {
  return turn.state !== 'gone' && place.processes.length === 0 && !place.sandbox && identity.kind !== 'stand-in';
}

/** For an agent with one session per pane: ties the pane's latest session to the agent's process, and ends older ones. */
export function tieToPaneOwner(session: Session, sessions: Session[], processes: AgentProcess[], now: number): Session {
  const {identity, place, turn} = session;
  if (
    turn.state === 'gone' ||
    identity.kind === 'stand-in' ||
    identity.isScripted ||
    !findAgent(identity.agent)?.goesByPane
  )
    return session;
  const [owner, other] = processes.filter(
    ({agent, pane, isInCharge}) => agent === identity.agent && isInCharge && isSamePane(pane, place.reportedPane),
  );
  if (!owner || other) return session;
  const isNewer = (each: Session): boolean =>
    each.identity.agent === identity.agent &&
    isUntied(each) &&
    isSamePane(each.place.reportedPane, place.reportedPane) &&
    each.turn.lastEventAt > turn.lastEventAt;
  if (sessions.some(isNewer)) return endAsReplaced(session, now);
  return isUntied(session) ? withProcesses(session, [owner]) : session;
}
