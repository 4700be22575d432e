import type {Item, ItemKind, Result, Session} from './session';

export type Mark = 'read' | 'unread' | 'dismiss' | 'snooze' | 'mute' | 'unmute';

/** The session's item, if it is neither closed nor snoozed. The count is the number of these. */
export function openItem(session: Pick<Session, 'item'>): Item | null {
  return session.item?.closed === null && session.item.snoozedUntil === null ? session.item : null;
}

function isClosedByUser(item: Item | null): boolean {
  return item?.closed === 'read' || item?.closed === 'dismissed';
}

/** The unread results that are no longer the item. They stay in reach for as long as the item that replaced them. */
export function earlierResults({item, unreadResults}: Session): Result[] {
  return isClosedByUser(item) ? [] : unreadResults.filter(({id}) => id !== item?.id);
}

export function withItem(session: Session, id: string, kind: ItemKind, summary: string, at: number): Session {
  return {
    ...session,
    unreadResults: isClosedByUser(session.item) ? [] : session.unreadResults,
    item: {id, kind, summary, openedAt: at, closed: null, isRead: false, snoozedUntil: null},
  };
}

export function closeItem(session: Session, reason: NonNullable<Item['closed']>): Session {
  if (session.item?.closed !== null) return session;
  return {...session, item: {...session.item, closed: reason, snoozedUntil: null}};
}

/** Looking at a blocked item does not close it: the agent still waits. */
export function markRead(session: Session): Session {
  const {item} = session;
  if (item?.kind !== 'blocked') return closeItem(session, 'read');
  return item.isRead ? session : {...session, item: {...item, isRead: true}};
}

function markUnread(session: Session): Session {
  const {item} = session;
  if (!item || (item.kind === 'blocked' && !session.waits.some(wait => wait.id === item.id))) return session;
  return {...session, item: {...item, closed: null, isRead: false, snoozedUntil: null}};
}

export function snooze(session: Session, until: number | null): Session {
  return session.item?.closed === null ? {...session, item: {...session.item, snoozedUntil: until}} : session;
}

export function applyMark(session: Session, mark: Mark, until: number | null): Session {
  switch (mark) {
    case 'read':
      return markRead(session);
    case 'unread':
      return snooze(markUnread(session), until);
    case 'dismiss':
      return closeItem(session, 'dismissed');
    case 'snooze':
      return snooze(session, until);
    case 'mute':
    case 'unmute':
      return {...session, isMuted: mark === 'mute'};
  }
}

export type Counts = {unread: number; blocked: number; working: number};

export function countSessions(sessions: Iterable<Pick<Session, 'item' | 'state'> & {isOffline?: boolean}>): Counts {
  const counts = {unread: 0, blocked: 0, working: 0};
  for (const session of sessions) {
    const item = openItem(session);
    if (item) counts.unread++;
    if (item?.kind === 'blocked') counts.blocked++;
    if (session.state === 'working' && !session.isOffline) counts.working++;
  }
  return counts;
}
