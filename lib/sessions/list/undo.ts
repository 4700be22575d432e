import type {Mark, Markable} from '../../core/items';

/** A mark that takes another back. `id` names an item, so that it cannot touch a newer one; for muting, a session. */
export type Inverse = {id: string; mark: Mark; until: number | null};

/** `key` is the row to select afterwards; empty if several were marked. A finish has its entry in the archive, and no inverses. */
export type UndoEntry = {label: string; key: string; inverses: Inverse[]; archiveId?: string; actId?: string};

export function inverseOf({key, item, isMuted}: Markable & {key: string}, mark: Mark): Inverse[] {
  if (mark === 'mute' || mark === 'unmute') return [{id: key, mark: isMuted ? 'mute' : 'unmute', until: null}];
  if (!item) return [];
  const {id, closed, isRead, snoozedUntil} = item;
  if (closed !== null) return [{id, mark: closed === 'dismissed' ? 'dismiss' : 'read', until: null}];
  const reopen: Inverse = {id, mark: 'unread', until: snoozedUntil};
  return isRead ? [reopen, {id, mark: 'read', until: null}] : [reopen];
}
