import {createCache} from '../../basics/cache';
import {openItem} from '../../core/items';
import {restoreOffer} from '../model/restoring';
import {headingOf, projectOf, selectedIndex, selectedRow, shownKeys, shownRows} from '../model/selection';
import type {State, Tab} from '../model/state';
import {actionMenuLines} from './action-menu';
import {tallBoxLines} from './box';
import {badge, bold, type Line, span, styles, textOf, wrap} from './cells';
import {type DetailText, detailText, isBeside} from './detail';
import {firstInView} from './frame';
import {parseScreen} from './preview';

/** A line of the list: a heading, which is empty between two groups, or the position of a row among those shown. */
export type ListLine = {heading: string} | {index: number};

export type Layout = {
  banner: Line[];
  /** Takes its lines from the detail, so that it covers nothing. */
  notice: Line[];
  /** A box with several lines, or the action menu. Its rule takes the place of the lower one. */
  box: Line[];
  listTop: number;
  /** Only those in view. */
  entries: ListLine[];
  listHeight: number;
  /** How many rows are out of view. */
  hidden: {above: number; below: number};
  detailTop: number;
  text: DetailText & {width: number; height: number; mostScroll: number};
  preview: {place: 'beside' | 'below'; width: number; lines: Line[]} | null;
};

/** The tabs, two rules and the help bar. */
const fixedLines = 4;

/** However long the list is, the detail keeps this share of the window. */
const detailShares: Record<Tab, number> = {agents: 0.22, history: 0.3, mail: 0.45};
/** The most that a request takes from the list. */
const requestShare = 0.55;

function listEntries(state: State): ListLine[] {
  if (state.tab !== 'agents') return shownKeys(state).map((_, index) => ({index}));
  const rows = shownRows(state);
  const groupOf = state.isByProject ? projectOf : headingOf;
  const isAiry = state.size.rows >= 20 + rows.length + 2 * new Set(rows.map(row => groupOf(row))).size;
  let heading: string | undefined;
  return rows.flatMap((row, index): ListLine[] => {
    const followsRival = row.race !== '' && row.race === rows[index - 1]?.race;
    if (followsRival || groupOf(row) === heading) return [{index}];
    heading = groupOf(row);
    return [...(isAiry && index > 0 ? [{heading: ''}] : []), {heading}, {index}];
  });
}

/** The part of the list that `height` lines show. */
export function listInView(state: State, height: number, all = listEntries(state)): Pick<Layout, 'entries' | 'hidden'> {
  const selected = selectedIndex(state);
  const position = all.findIndex(entry => 'index' in entry && entry.index === selected);
  const first = firstInView(position, height, all.length);
  const count = (some: ListLine[]): number => (height === 0 ? 0 : some.filter(entry => 'index' in entry).length);
  const hidden = {above: count(all.slice(0, first)), below: count(all.slice(first + height))};
  const entries = all.slice(first, first + height);
  // A heading with no row below it would read as an empty group.
  return {entries: entries.slice(0, entries.findLastIndex(entry => 'index' in entry) + 1), hidden};
}

function bannerOf(state: State): Line[] {
  const {offline, snapshot, mode} = state;
  const problem = offline ? `Offline, so this may be out of date; reconnecting. ${offline}` : snapshot?.problems[0];
  if (problem) return [[span(` ${problem}`, bold(styles.red))]];
  const offer = mode.kind === 'browse' && restoreOffer(state);
  return offer ? [[span(` ${offer}`, bold(styles.cyan))]] : [];
}

const cachedScreens = createCache<Line[]>();

/** The selected agent's pane. It is empty if that shows nothing which the row does not say already. */
function liveLines(state: State): Line[] {
  const {screen, selected, isExpanded} = state;
  const row = selectedRow(state);
  if (!row?.pane || isExpanded || screen?.of !== selected.agents) return [];
  const lines = cachedScreens(screen, [], () => parseScreen(screen.text));
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const known = new Set(wordsOf(`${row.summary} ${row.prompt}`));
  return lines.some(line => wordsOf(textOf(line)).some(word => !known.has(word))) ? lines : [];
}

/** It does not depend on what the pane shows, so that no text is wrapped anew while the user reads it. */
function detailWidth(state: State): number {
  const inner = Math.max(4, state.size.columns - 2);
  return selectedRow(state)?.pane && !state.isExpanded && isBeside(state) ? Math.floor(inner / 2) : inner;
}

/** The live pane gets only the room that the text leaves. */
function splitDetail(state: State, text: DetailText, height: number): Pick<Layout, 'text' | 'preview'> {
  const [inner, width] = [Math.max(4, state.size.columns - 2), detailWidth(state)];
  const live = liveLines(state);
  const left = height - text.lines.length - 1;
  const isBelow = live.length > 0 && width === inner && left >= 2;
  const textHeight = isBelow ? text.lines.length : height;
  const sized = {...text, width, height: textHeight, mostScroll: Math.max(0, text.lines.length - textHeight)};
  if (isBelow) return {text: sized, preview: {place: 'below', width, lines: live.slice(-left)}};
  const isBesideText = live.length > 0 && width < inner && height > 0;
  return {
    text: sized,
    preview: isBesideText ? {place: 'beside', width: inner - width - 3, lines: live.slice(-height)} : null,
  };
}

export function surroundings(state: State): Pick<Layout, 'banner' | 'notice' | 'box'> {
  const style = badge(styles.accent);
  const notice = state.notice ? wrap(state.notice, state.size.columns - 2, style).slice(0, 3) : [];
  return {banner: bannerOf(state), notice, box: [...tallBoxLines(state), ...actionMenuLines(state)]};
}

/** The height of a dialog or a viewer, between its two rules. */
export function pageHeight(state: State): number {
  const {banner, notice, box} = surroundings(state);
  return state.size.rows - fixedLines - banner.length - notice.length - Math.max(0, box.length - 1);
}

/** Where everything goes. Drawing and the mouse both read this, so they cannot disagree. */
export function layOut(state: State): Layout {
  const {banner, notice, box} = surroundings(state);
  const listTop = 1 + banner.length;
  const room = Math.max(2, pageHeight(state) + notice.length);
  const text = detailText(state, detailWidth(state));
  // Rows get the room first. Only a request, which must be read before it is allowed, can take more from them.
  const toRead = selectedRow(state)?.wait || box.length > 0 ? text.essential + notice.length : 0;
  const least = Math.ceil(room * detailShares[state.tab]);
  const kept = Math.max(least, 1 + notice.length, Math.min(toRead, Math.ceil(room * requestShare)));
  const all = listEntries(state);
  const listHeight = state.isExpanded ? 0 : Math.max(1, Math.min(Math.max(all.length, 3), room - kept));
  return {
    banner,
    notice,
    box,
    listTop,
    ...listInView(state, listHeight, all),
    listHeight,
    detailTop: listTop + listHeight + 1,
    ...splitDetail(state, text, Math.max(0, room - listHeight - notice.length)),
  };
}

export function tabLabel(state: State, tab: Tab): string {
  const unread = state.snapshot?.rows.filter(row => openItem(row)?.kind === 'mail' && !row.isRemote).length;
  return {agents: 'Agents', mail: unread ? `Mail ${unread}` : 'Mail', history: 'History'}[tab];
}
