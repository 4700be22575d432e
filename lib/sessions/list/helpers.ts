import {type Helper, thinking} from '../../core/helpers';
import {isInTurn, type Session} from '../../core/session';

const waiting = 'Waiting for you';

function asHelper(session: Session): Helper[] {
  const {key, identity, turn} = session;
  if (!identity.lead) return [];
  const doing = turn.state === 'blocked' ? waiting : (turn.activity?.text ?? thinking);
  const {kind, name} = identity.lead;
  return [{id: key, kind, name, doing: isInTurn(session) ? doing : '', outlivesTurn: true}];
}

/** Those inside the session's process, and those of the `live` sessions that work for it. */
export function listHelpers({identity, turn}: Session, live: Session[]): Helper[] {
  const inside = turn.helpers.map(each =>
    turn.waits.some(({actor}) => actor === each.id) ? {...each, doing: waiting} : each,
  );
  return [...inside, ...live.filter(each => each.identity.lead?.sessionId === identity.sessionId).flatMap(asHelper)];
}
