// What the keys that sort items do. Each names its item by id, so it cannot touch a newer one that took its place.

import {formatAge, plural} from '../../basics/text';
import {type Mark, needsAnswer, openItem} from '../../core/items';
import {nameOf} from './names';
import {select, selectAt, selectedIndex, selectedRow, selectedThread, shownRows} from './selection';
import {createBox, type Effect, type State, type Step, say, show, step} from './state';
import {unreadByUser} from './threads';

const defaultSnoozeMs = 30 * 60_000;

/** The daemon keeps what takes the mark back, so that undo outlives this inbox. */
function markWithUndo(state: State, mark: Mark, ids: string[], undoLabel: string, until?: number): Step {
  return step(state, {kind: 'mark', mark, ids, undoLabel, ...(until && {until})});
}

/** The row is about to leave its group, so the selection goes to the item that is next in line. */
function moveOn(state: State): State {
  const rows = shownRows(state);
  const index = selectedIndex(state);
  const neighbour = [rows[index + 1], rows[index - 1]].find(row => row && openItem(row));
  return neighbour ? select(state, neighbour.key) : state;
}

export function dismiss(state: State): Step {
  const ids = unreadByUser(selectedThread(state));
  if (ids.length > 0) return markWithUndo(state, 'dismiss', ids, 'Dismissed the mail');
  const row = selectedRow(state);
  if (row?.item?.closed !== null) return say(state, 'There is no open item here to dismiss.');
  return markWithUndo(moveOn(state), 'dismiss', [row.item.id], `Dismissed ${nameOf(state, row)}`);
}

/** The question names the items that are shown now, so one that arrives while it is open is not dismissed. */
export function dismissShown(state: State): Step {
  const items = state.tab === 'agents' ? shownRows(state).flatMap(row => openItem(row) ?? []) : [];
  if (items.length === 0) return say(state, 'No open item is shown.');
  const count = plural(items.length, 'item');
  const waiting = items.filter(needsAnswer).length;
  const title = `Dismiss ${count}${waiting > 0 ? `, of which ${waiting} still ${waiting > 1 ? 'wait' : 'waits'} for you` : ''}?`;
  const effect: Effect = {kind: 'mark', mark: 'dismiss', ids: items.map(({id}) => id), undoLabel: `Dismissed ${count}`};
  return step({...state, mode: {kind: 'choose', title, choices: [{label: `Dismiss ${count}`, effect}], cursor: 0}});
}

export function snoozeItem(state: State, id: string, until: number): Step {
  return markWithUndo(moveOn(state), 'snooze', [id], `Snoozed for ${formatAge(until - state.now)}`, until);
}

export function snooze(state: State, asksHowLong: boolean): Step {
  const row = selectedRow(state);
  if (row?.item?.closed !== null) return say(state, 'There is no open item here to snooze.');
  if (!asksHowLong) return snoozeItem(state, row.item.id, state.now + defaultSnoozeMs);
  const purpose = {kind: 'snooze', id: row.item.id} as const;
  return show(state, createBox('Snooze until (2h, 14:00)', purpose));
}

export function toggleUnread(state: State): Step {
  const row = selectedRow(state);
  const item = row?.item;
  if (!row || !item || (item.kind === 'blocked' && !row.wait)) return say(state, 'This session has no item to mark.');
  const mark = openItem(row) && !item.isRead ? 'read' : 'unread';
  return markWithUndo(state, mark, [item.id], `Marked ${mark}`);
}

export function toggleMute(state: State): Step {
  const row = selectedRow(state);
  if (!row?.isConnected) return say(state, 'There is no connected session here to mute.');
  const label = row.isMuted
    ? `Unmuted ${nameOf(state, row)}`
    : `Muted ${nameOf(state, row)}: it still counts, but never alerts`;
  return markWithUndo(state, row.isMuted ? 'unmute' : 'mute', [row.key], label);
}

export function afterUndo(state: State, key: string, notice: string): Step {
  const isShown = state.tab === 'agents' && shownRows(state).some(row => row.key === key);
  return say(isShown ? select(state, key) : state, notice);
}

export function cycleAgent(state: State): Step {
  const seen = [...(state.snapshot?.rows ?? []), ...state.history].map(({agent}) => agent);
  const agents = ['', ...new Set([...seen, state.agent].filter(Boolean).sort())];
  return step(selectAt({...state, agent: agents[(agents.indexOf(state.agent) + 1) % agents.length] ?? ''}, 0));
}
