// An item is something that wants the user's attention. Each entry has one at most, and a new one replaces the last.

export type ItemKind = 'blocked' | 'done' | 'failed' | 'note' | 'mail';

export type Item = {
  /** The id of the event that opened the item. */
  id: string;
  kind: ItemKind;
  summary: string;
  openedAt: number;
  /** `over`: its cause went away without the user doing anything in the inbox. */
  closed: 'read' | 'dismissed' | 'over' | null;
  isRead: boolean;
  snoozedUntil: number | null;
  /** Its alert is held until then. */
  alertsAt?: number;
  /** The user has snoozed or reopened it, so it does not expire. */
  isKept?: boolean;
  /** It is outside mail for an agent, and waits for the user to pass it on. */
  isHeld?: boolean;
};

export const markNames = ['read', 'unread', 'dismiss', 'snooze', 'mute', 'unmute'] as const;
export type Mark = (typeof markNames)[number];

type HasItem = {item: Item | null};

/** Only a session has a `turn`. A blocked item can be reopened while its request still waits. */
export type Markable = HasItem & {isMuted: boolean; turn?: {waits: {id: string}[]}};

export function createItem(id: string, kind: ItemKind, summary: string, at: number): Item {
  return {id, kind, summary, openedAt: at, closed: null, isRead: false, snoozedUntil: null};
}

/** Returns the item if it is neither closed nor snoozed. The count is the number of such items. */
export function openItem({item}: HasItem): Item | null {
  return item?.closed === null && item.snoozedUntil === null ? item : null;
}

export function closeItem<Owner extends HasItem>(owner: Owner, reason: NonNullable<Item['closed']>): Owner {
  if (owner.item?.closed !== null) return owner;
  return {...owner, item: {...owner.item, closed: reason, snoozedUntil: null}};
}

export function needsAnswer({kind, isHeld}: Item): boolean {
  return kind === 'blocked' || !!isHeld;
}

export function markRead<Owner extends HasItem>(owner: Owner): Owner {
  const {item} = owner;
  if (!item || !needsAnswer(item)) return closeItem(owner, 'read');
  return item.isRead ? owner : {...owner, item: {...item, isRead: true}};
}

function markUnread<Owner extends Markable>(owner: Owner): Owner {
  const {item} = owner;
  if (!item || (item.kind === 'blocked' && !owner.turn?.waits.some(wait => wait.id === item.id))) return owner;
  return {...owner, item: {...item, closed: null, isRead: false, snoozedUntil: null}};
}

export function snooze<Owner extends HasItem>(owner: Owner, until: number | null): Owner {
  return owner.item?.closed === null ? {...owner, item: {...owner.item, snoozedUntil: until}} : owner;
}

function keep<Owner extends HasItem>(owner: Owner): Owner {
  return owner.item?.closed === null ? {...owner, item: {...owner.item, isKept: true}} : owner;
}

export function applyMark<Owner extends Markable>(owner: Owner, mark: Mark, until: number | null): Owner {
  switch (mark) {
    case 'read':
      return markRead(owner);
    case 'unread':
      return keep(snooze(markUnread(owner), until));
    case 'dismiss':
      return closeItem(owner, 'dismissed');
    case 'snooze':
      return keep(snooze(owner, until));
    case 'mute':
    case 'unmute':
      return {...owner, isMuted: mark === 'mute'};
  }
}

export type Counts = {unread: number; blocked: number; working: number};

export function countRows(rows: Iterable<HasItem & {state: string; isOffline?: boolean}>): Counts {
  const counts = {unread: 0, blocked: 0, working: 0};
  for (const row of rows) {
    const item = openItem(row);
    if (item) counts.unread++;
    if (item?.kind === 'blocked') counts.blocked++;
    if (row.state === 'working' && !row.isOffline) counts.working++;
  }
  return counts;
}

/** A row's item before and after a change. A linked host's scripted runs in one pane have the same `slot`. */
export type ItemChange = {key: string; before: Item | null; after: Item | null; slot?: string | undefined};

/** An alert waits this long, so that an automatic reviewer can answer, or a Stop hook can send the agent back. */
export const settleMs = 1300;
