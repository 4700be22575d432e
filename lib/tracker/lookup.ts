import {Problem} from '../core/errors';
import type {Session} from '../core/session';
import {nearMatches} from '../core/text';

type Named = Pick<Session, 'key' | 'name' | 'sessionId' | 'item'>;

const shortestPrefix = 4;

/** Finds a session by its item's id, its name or its id, or by the start of either id. */
export function findSession<Found extends Named>(sessions: Found[], id: string): Found {
  const rules: ((session: Named) => boolean)[] = [
    session => session.key === id || session.item?.id === id,
    session => session.name === id.toLowerCase(),
    session => id !== '' && session.sessionId === id,
    session => id.length >= shortestPrefix && (session.sessionId.startsWith(id) || !!session.item?.id.startsWith(id)),
  ];
  for (const rule of rules) {
    const [found, ...others] = sessions.filter(rule);
    if (found && others.length === 0) return found;
    if (found)
      throw new Problem(
        `"${id}" fits several sessions: ${[found, ...others].map(({name}) => name).join(', ')}.`,
        'Give one of those names.',
      );
  }
  const near = nearMatches(
    id,
    sessions.map(({name}) => name),
  );
  throw new Problem(
    `No item or session is called "${id}"; a newer item may have replaced it.`,
    near.length > 0 ? `Did you mean ${near.join(' or ')}?` : '`ainb list` and `ainb sessions` show the current ones.',
  );
}
