// A turn that mail or a schedule starts replaces the session's item. The result in that item is kept until it is read.
import {createItem, type Item, type ItemKind} from './items';
import type {Result, Session} from './session';

function isClosedByUser(item: Item | null): boolean {
  return item?.closed === 'read' || item?.closed === 'dismissed';
}

/** The unread results that came before the present item. They go when the user closes that item. */
export function earlierResults({item, unreadResults}: Session): Result[] {
  return isClosedByUser(item) ? [] : unreadResults.filter(({id}) => id !== item?.id);
}

export function withItem(session: Session, id: string, kind: ItemKind, summary: string, at: number): Session {
  return {
    ...session,
    unreadResults: isClosedByUser(session.item) ? [] : session.unreadResults,
    item: createItem(id, kind, summary, at),
  };
}
