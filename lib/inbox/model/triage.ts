// The actions that organise the list. Each names its item by id, so it cannot touch a newer item on the same row.

import {formatAge, plural} from '../../basics/text';
import {type Mark, needsAnswer, openItem} from '../../core/items';
import {type Bindings, bind} from './binding';
import {type DaemonRequest, type Effect, sendRequest} from './effect';
import {nameOf} from './names';
import {findOwnSession, findRow, select, selectedIndex, selectedRow, selectedThread, shownRows} from './selection';
import {createBox, createMenu, type State, type Step, say, show, step} from './state';
import {unreadByUser} from './threads';

const defaultSnoozeMs = 30 * 60_000;

/** The daemon stores how to undo a mark, so that undo outlives this inbox. */
function markEffect(mark: Mark, ids: string[], undoLabel: string, until?: number): Effect {
  return {kind: 'mark', mark, ids, undoLabel, ...(until && {until})};
}

/** The row is about to leave its group, so select a neighbouring item. */
function moveOn(state: State): State {
  const rows = shownRows(state);
  const index = selectedIndex(state);
  const neighbour = [rows[index + 1], rows[index - 1]].find(row => row && openItem(row));
  return neighbour ? select(state, neighbour.key) : state;
}

function findOpenItem(state: State, verb: string): {ids: string[]; name: string} | string {
  const row = selectedRow(state);
  if (row?.item?.closed !== null) return `There is no open item here to ${verb}.`;
  return {ids: [row.item.id], name: nameOf(state, row)};
}

export const dismiss = bind({
  help: 'Dismiss the item',
  find(state) {
    const ids = unreadByUser(selectedThread(state));
    return ids.length > 0 ? {ids, name: 'the mail'} : findOpenItem(state, 'dismiss');
  },
  hint: state => state.tab === 'agents' && 'dismiss',
  run: (state, {ids, name}) =>
    step(state.tab === 'agents' ? moveOn(state) : state, markEffect('dismiss', ids, `Dismissed ${name}`)),
});

export function snoozeItems(state: State, ids: string[], until: number): Step {
  return step(moveOn(state), markEffect('snooze', ids, `Snoozed for ${formatAge(until - state.now)}`, until));
}

export const snooze = bind({
  help: 'Snooze for 30 minutes',
  find: state => findOpenItem(state, 'snooze'),
  hint: 'snooze',
  run: (state, {ids}) => snoozeItems(state, ids, state.now + defaultSnoozeMs),
});

export const triageBindings = {
  rename: bind({
    help: 'Rename the agent',
    find: state => findOwnSession(state, 'name'),
    hint: 'rename',
    rank: 'minor',
    run: (state, {key, label}) => show(state, createBox('Name (empty for none)', {kind: 'rename', key}, label)),
  }),
  pin: bind({
    help: 'Pin near the top, or unpin',
    find: state => findOwnSession(state, 'pin'),
    hint: (_, row) => (row.isPinned ? 'unpin' : 'pin'),
    rank: 'minor',
    run(state, {key, isPinned: was}) {
      const setTo = (isPinned: boolean): DaemonRequest => ({name: 'pin', params: {key, isPinned}});
      return step(state, sendRequest(setTo(!was), setTo(was)));
    },
  }),
  dismiss_all: bind({
    help: 'Dismiss all that is shown',
    find(state) {
      const items = state.tab === 'agents' ? shownRows(state).flatMap(row => openItem(row) ?? []) : [];
      return items.length > 0 ? items : 'No open item is shown.';
    },
    run(state, items) {
      const count = plural(items.length, 'item');
      const waiting = items.filter(needsAnswer).length;
      const warning = waiting > 0 ? `, of which ${waiting} still ${waiting > 1 ? 'wait' : 'waits'} for you` : '';
      // The ids are fixed now, so an item that arrives while the menu is open is not dismissed.
      const ids = items.map(({id}) => id);
      const choice = {label: `Dismiss ${count}`, effect: markEffect('dismiss', ids, `Dismissed ${count}`)};
      return show(state, createMenu(`Dismiss ${count}${warning}?`, [choice]));
    },
  }),
  snooze_until: bind({
    help: 'Snooze until a time',
    find: state => findOpenItem(state, 'snooze'),
    run: (state, {ids}) => show(state, createBox('Snooze until (2h, 14:00)', {kind: 'snooze', ids})),
  }),
  unread: bind({
    help: 'Mark unread, or read',
    find: state =>
      findRow(state, row => row.item?.kind !== 'blocked' || !!row.wait)?.item ?? 'This session has no item to mark.',
    run(state, item) {
      const mark = openItem({item}) && !item.isRead ? 'read' : 'unread';
      return step(state, markEffect(mark, [item.id], `Marked ${mark}`));
    },
  }),
  mute: bind({
    help: 'Mute or unmute its alerts',
    find: state => findRow(state, row => row.isConnected) ?? 'There is no connected session here to mute.',
    hint: (_, row) => (row.isMuted ? 'unmute' : 'mute'),
    rank: 'minor',
    run(state, row) {
      const name = nameOf(state, row);
      const label = row.isMuted ? `Unmuted ${name}` : `Muted ${name}: it still counts, but never alerts`;
      return step(state, markEffect(row.isMuted ? 'unmute' : 'mute', [row.key], label));
    },
  }),
  undo: {
    help: 'Undo tidying, or a finish',
    hint: 'undo',
    rank: 'minor',
    run: state => step(state, {kind: 'undo'}),
  },
} satisfies Bindings;

export function afterUndo(state: State, key: string, notice: string): Step {
  const isShown = state.tab === 'agents' && shownRows(state).some(row => row.key === key);
  return say(isShown ? select(state, key) : state, notice);
}
