// What the keys that sort items do. Each names its item by id, so it cannot touch a newer one that took its place.

import {type Mark, openItem} from '../core/items';
import {titleOf} from '../core/rows';
import {formatAge, plural} from '../core/text';
import {select, selectAt, selectedIndex, selectedRow, selectedThread, shownRows} from './selection';
import {type State, type Step, say, step} from './state';
import {unreadByUser} from './threads';

const undoDepth = 50;
const defaultSnoozeMs = 30 * 60_000;

/** `wasUntil`: the end of the snooze that an undo puts the item back in. */
type Marking = {
  mark: Mark;
  inverse: Mark;
  ids: string[];
  key: string;
  label: string;
  until?: number;
  wasUntil?: number | null;
};

function markWithUndo(state: State, {mark, inverse, ids, key, label, until, wasUntil}: Marking): Step {
  const effect = {kind: 'mark', mark: inverse, ids, ...(wasUntil ? {until: wasUntil} : {})} as const;
  const undo = [...state.undo.slice(1 - undoDepth), {label, key, effect}];
  return step({...state, undo, notice: `${label}. u undoes it.`}, {kind: 'mark', mark, ids, ...(until ? {until} : {})});
}

/** The row is about to leave its group, so the selection goes to the item that is next in line. */
export function moveOn(state: State): State {
  const rows = shownRows(state);
  const index = selectedIndex(state);
  const neighbour = [rows[index + 1], rows[index - 1]].find(row => row && openItem(row));
  return neighbour ? select(state, neighbour.key) : state;
}

export function dismiss(state: State): Step {
  const ids = unreadByUser(selectedThread(state));
  if (ids.length > 0)
    return markWithUndo(state, {mark: 'dismiss', inverse: 'unread', ids, key: '', label: 'Dismissed the mail'});
  const row = selectedRow(state);
  if (row?.item?.closed !== null) return say(state, 'There is no open item here to dismiss.');
  return markWithUndo(moveOn(state), {
    mark: 'dismiss',
    inverse: 'unread',
    ids: [row.item.id],
    wasUntil: row.item.snoozedUntil,
    key: row.key,
    label: `Dismissed ${titleOf(row)}`,
  });
}

export function dismissShown(state: State): Step {
  const ids = state.tab === 'agents' ? shownRows(state).flatMap(row => openItem(row)?.id ?? []) : [];
  if (ids.length === 0) return say(state, 'No open item is shown.');
  const label = `Dismissed ${plural(ids.length, 'item')}`;
  return markWithUndo(state, {mark: 'dismiss', inverse: 'unread', ids, key: state.selected.agents, label});
}

export function snoozeItem(state: State, id: string, key: string, until: number): Step {
  const label = `Snoozed for ${formatAge(until - state.now)}`;
  return markWithUndo(moveOn(state), {mark: 'snooze', inverse: 'unread', ids: [id], key, label, until});
}

export function snooze(state: State, asksHowLong: boolean): Step {
  const row = selectedRow(state);
  if (row?.item?.closed !== null) return say(state, 'There is no open item here to snooze.');
  if (!asksHowLong) return snoozeItem(state, row.item.id, row.key, state.now + defaultSnoozeMs);
  const purpose = {kind: 'snooze', id: row.item.id, key: row.key} as const;
  return step({...state, mode: {kind: 'compose', label: 'Snooze until (2h, 14:00)', text: '', purpose}});
}

export function toggleUnread(state: State): Step {
  const row = selectedRow(state);
  const item = row?.item;
  if (!row || !item || (item.kind === 'blocked' && !row.wait)) return say(state, 'This session has no item to mark.');
  const isUnread = !!openItem(row) && !item.isRead;
  const [mark, inverse] = isUnread
    ? (['read', 'unread'] as const)
    : (['unread', item.closed === 'dismissed' ? 'dismiss' : 'read'] as const);
  return markWithUndo(state, {mark, inverse, ids: [item.id], key: row.key, label: `Marked ${mark}`});
}

export function toggleMute(state: State): Step {
  const row = selectedRow(state);
  if (!row?.isConnected) return say(state, 'There is no connected session here to mute.');
  const [mark, inverse] = row.isMuted ? (['unmute', 'mute'] as const) : (['mute', 'unmute'] as const);
  const label = row.isMuted ? `Unmuted ${titleOf(row)}` : `Muted ${titleOf(row)}: it still counts, but never alerts`;
  return markWithUndo(state, {mark, inverse, ids: [row.key], key: row.key, label});
}

export function undo(state: State): Step {
  const last = state.undo.at(-1);
  if (!last) return say(state, 'There is nothing to undo.');
  const isShown = state.tab === 'agents' && shownRows(state).some(row => row.key === last.key);
  return step(
    {...(isShown ? select(state, last.key) : state), undo: state.undo.slice(0, -1), notice: `Undone: ${last.label}.`},
    last.effect,
  );
}

export function cycleAgent(state: State): Step {
  const seen = [...(state.snapshot?.rows ?? []), ...state.history].map(({agent}) => agent);
  const agents = ['', ...new Set([...seen, state.agent].filter(Boolean).sort())];
  return step(selectAt({...state, agent: agents[(agents.indexOf(state.agent) + 1) % agents.length] ?? ''}, 0));
}
