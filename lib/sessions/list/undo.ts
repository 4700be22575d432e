import type {Mark, Markable} from '../../core/items';

/** A mark that reverses another. `id` is an item's, so that a newer item is safe; for muting, it is a session's key. */
export type Inverse = {id: string; mark: Mark; until: number | null};

/** `key` is the row to select afterwards; empty if several were marked. A finish has an `archiveId` and no inverses. */
export type UndoEntry = {label: string; key: string; inverses: Inverse[]; archiveId?: string; actId?: string};

export function inverseOf({key, item, isMuted}: Markable & {key: string}, mark: Mark): Inverse[] {
  if (mark === 'mute' || mark === 'unmute') return [{id: key, mark: isMuted ? 'mute' : 'unmute', until: null}];
  if (!item) return [];
  const {id, closed, isRead, snoozedUntil} = item;
  if (closed !== null) return [{id, mark: closed === 'dismissed' ? 'dismiss' : 'read', until: null}];
  const reopen: Inverse = {id, mark: 'unread', until: snoozedUntil};
  return isRead ? [reopen, {id, mark: 'read', until: null}] : [reopen];
}
