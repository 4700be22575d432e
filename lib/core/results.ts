// Keeps unread results when a turn that no person started (mail, a schedule, a queued prompt) replaces their item.

import {excerpt} from '../basics/text';
import {createItem, type Item, type ItemKind} from './items';
import type {Result, Session} from './session';

function isClosedByUser(item: Item | null): boolean {
  return item?.closed === 'read' || item?.closed === 'dismissed';
}

/** The unread results that came before the present item. They go when the user closes that item. */
export function earlierResults({item, unreadResults}: Session): Result[] {
  return isClosedByUser(item) ? [] : unreadResults.filter(({id}) => id !== item?.id);
}

const resultsKept = 10;

/** The earlier results, followed by the present item's. */
export function allResults(session: Session): Result[] {
  const {item, turn} = session;
  const cause = turn.cause || (turn.prompt && `You asked: ${excerpt(turn.prompt)}`);
  return [...earlierResults(session), ...(item ? [{id: item.id, summary: item.summary, cause}] : [])];
}

export function withResults(session: Session, results: Result[]): Session {
  return {...session, unreadResults: results.slice(-resultsKept)};
}

export function withItem(session: Session, id: string, kind: ItemKind, summary: string, at: number): Session {
  return {
    ...session,
    unreadResults: isClosedByUser(session.item) ? [] : session.unreadResults,
    item: createItem(id, kind, summary, at),
  };
}
