// What keys and the mouse do in the sidebar. No letter leaves it, or the rest of a word would land in another pane.
import {firstRepeatMs} from '../../basics/time';
import type {Leaving, Surroundings} from '../../protocol/data/sidebar';
import type {Input} from '../model/input';
import {canonicalName} from '../model/key-names';
import {clamp} from '../model/state';
import {isInWindow, layOut, listedRows, listHeight, visibleLines} from './list';
import {type Sidebar, untouched} from './state';

export type Step = {sidebar: Sidebar; leaving?: Leaving};

const wheelLines = 3;
const letterMoves: Record<string, number> = {j: 1, k: -1};
const moves: Record<string, number> = {
  DOWN: 1,
  UP: -1,
  PAGE_DOWN: 10,
  PAGE_UP: -10,
  END: Number.POSITIVE_INFINITY,
  HOME: Number.NEGATIVE_INFINITY,
};

/** Scrolls as little as shows the row, and the line above it, which may be its heading. */
function select(sidebar: Sidebar, selected: string): Sidebar {
  const {lines, top} = layOut(sidebar);
  const at = lines.findIndex(line => line.kind === 'name' && line.row.key === selected);
  return {...sidebar, selected, top: at < 0 ? top : Math.max(Math.min(top, at - 1), at + 1 - listHeight(sidebar))};
}

function move(sidebar: Sidebar, by: number): Sidebar {
  const rows = listedRows(sidebar);
  const index = rows.findIndex(row => row.key === sidebar.selected) + by;
  return {...select(sidebar, rows[clamp(index, 0, rows.length - 1)]?.key ?? ''), typed: 'nothing'};
}

function takeAsText(sidebar: Sidebar): Sidebar {
  return {...select(sidebar, sidebar.beforeLetters ?? sidebar.selected), beforeLetters: null, typed: 'text'};
}

function pressEnter(given: Sidebar, isAlone: boolean): Step {
  const sidebar = {...given, lastEnterAt: given.now, beforeLetters: null};
  if (sidebar.typed === 'text') return {sidebar: {...sidebar, typed: 'ended'}};
  const mayBeHeld = sidebar.now - given.lastEnterAt < firstRepeatMs;
  const isOnShow = visibleLines(sidebar).some(line => line.kind === 'name' && line.row.key === sidebar.selected);
  if (!isAlone || mayBeHeld || !isOnShow || !sidebar.isFocused) return {sidebar};
  return {sidebar: {...sidebar, typed: 'nothing'}, leaving: {row: sidebar.selected, key: 'ENTER'}};
}

function press(sidebar: Sidebar, {name, followedBy}: Extract<Input, {kind: 'key'}>): Step {
  if (canonicalName(name) === 'ENTER') return pressEnter(sidebar, followedBy !== 'others');
  if (name === 'ESCAPE' && followedBy !== 'others') return {sidebar, leaving: {row: '', key: name}};
  if (moves[name]) return {sidebar: {...move(sidebar, moves[name]), beforeLetters: null}};
  if (!letterMoves[name] || sidebar.typed === 'text' || followedBy === 'others') return {sidebar: takeAsText(sidebar)};
  return {sidebar: {...move(sidebar, letterMoves[name]), beforeLetters: sidebar.beforeLetters ?? sidebar.selected}};
}

export function update(given: Sidebar, input: Input): Step {
  const sidebar = {...given, now: input.now};
  switch (input.kind) {
    case 'key':
      return press(sidebar, input);
    case 'paste':
      return {sidebar: takeAsText(sidebar)};
    case 'wheel':
      return {sidebar: {...sidebar, top: layOut(sidebar).top + input.direction * wheelLines}};
    case 'click': {
      // tmux has given this pane the focus. A click beside the rows only gives it back.
      const line = visibleLines(sidebar)[input.row];
      return {sidebar, leaving: {row: line && 'row' in line ? line.row.key : '', key: ''}};
    }
    default:
      return {sidebar};
  }
}

/** With the focus comes a selection: the window's own agent, or else the first. Without it, the list shows its top. */
export function surround(given: Sidebar, surroundings: Surroundings): Sidebar {
  const sidebar = {...given, ...surroundings};
  if (given.isFocused && !sidebar.isFocused) return {...sidebar, ...untouched};
  if (given.isFocused || !sidebar.isFocused || sidebar.selected !== '') return sidebar;
  const rows = visibleLines(sidebar).flatMap(line => (line.kind === 'name' ? line.row : []));
  return {...sidebar, selected: (rows.find(row => isInWindow(sidebar, row)) ?? rows[0])?.key ?? ''};
}
