import {openItem} from '../../core/items';
import type {Row} from '../../core/rows';
import {restoreOffer} from '../model/lifecycle';
import {type Heading, headingOf, selectedIndex, selectedRow, shownKeys, shownRows} from '../model/selection';
import type {State, Tab} from '../model/state';
import {tallBoxLines} from './box';
import {bold, type Line, span, styles, wrap} from './cells';
import {type DetailText, detailText, isBeside} from './detail';

/** A line of the list: a heading, or the position of a row among those shown. */
export type ListLine = {heading: Heading} | {index: number};

export type Layout = {
  banner: Line[];
  /** Takes its lines from the detail, so that it covers nothing. */
  notice: Line[];
  /** A box with several lines. Its rule takes the place of the lower one. */
  box: Line[];
  listTop: number;
  /** Only those in view. */
  entries: ListLine[];
  listHeight: number;
  hiddenBelow: number;
  detailTop: number;
  text: DetailText & {width: number; height: number; mostScroll: number};
  preview: {place: 'beside' | 'below'; width: number; height: number} | null;
};

/** The tabs, two rules and the help bar. */
const fixedLines = 4;

function groupedEntries(rows: Row[]): ListLine[] {
  let heading: Heading | undefined;
  return rows.flatMap((row, index): ListLine[] => {
    const followsRival = row.race !== '' && row.race === rows[index - 1]?.race;
    if (followsRival || headingOf(row) === heading) return [{index}];
    heading = headingOf(row);
    return [{heading}, {index}];
  });
}

function bannerOf(state: State): Line[] {
  const {offline, snapshot, mode} = state;
  const problem = offline ? `Offline, so this may be out of date; reconnecting. ${offline}` : snapshot?.problems[0];
  if (problem) return [[span(` ${problem}`, bold(styles.red))]];
  const offer = mode.kind === 'browse' && restoreOffer(state);
  return offer ? [[span(` ${offer}`, bold(styles.cyan))]] : [];
}

function splitDetail(state: State, height: number): Pick<Layout, 'text' | 'preview'> {
  const inner = Math.max(4, state.size.columns - 2);
  const hasPreview = !!selectedRow(state)?.pane && !state.isExpanded;
  const isSideBySide = hasPreview && isBeside(state);
  const width = isSideBySide ? Math.floor(inner * 0.42) : inner;
  const text = detailText(state, width);
  // The request or reply comes first, then a few lines of the pane, then the rest.
  const needed = Math.max(text.important, Math.min(text.lines.length, height - 5));
  const isBelow = hasPreview && !isSideBySide && height - needed >= 3;
  const textHeight = isBelow ? needed : height;
  const sized = {...text, width, height: textHeight, mostScroll: Math.max(0, text.lines.length - textHeight)};
  if (isSideBySide) return {text: sized, preview: {place: 'beside', width: inner - width - 3, height}};
  return {text: sized, preview: isBelow ? {place: 'below', width: inner, height: height - needed - 1} : null};
}

function surroundings(state: State): Pick<Layout, 'banner' | 'notice' | 'box'> {
  const style = `${styles.reverse};${styles.cyan}`;
  const notice = state.notice ? wrap(state.notice, state.size.columns - 2, style).slice(0, 3) : [];
  return {banner: bannerOf(state), notice, box: tallBoxLines(state)};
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
  const all = state.tab === 'agents' ? groupedEntries(shownRows(state)) : shownKeys(state).map((_, index) => ({index}));
  // With little room, reading comes before the length of the list.
  const listShare = box.length > 0 ? 0.3 : room < 22 ? 0.42 : 0.58;
  const wanted = Math.min(Math.max(all.length, 3), Math.ceil(room * listShare), room - 1);
  const listHeight = state.isExpanded ? 0 : wanted;
  const selected = selectedIndex(state);
  const position = all.findIndex(entry => 'index' in entry && entry.index === selected);
  const first = Math.max(0, Math.min(position - listHeight + 2, position, all.length - listHeight));
  const detailHeight = Math.max(0, room - listHeight - notice.length);
  return {
    banner,
    notice,
    box,
    listTop,
    entries: all.slice(first, first + listHeight),
    listHeight,
    hiddenBelow: listHeight === 0 ? 0 : all.slice(first + listHeight).filter(entry => 'index' in entry).length,
    detailTop: listTop + listHeight + 1,
    ...splitDetail(state, detailHeight),
  };
}

export function tabLabel(state: State, tab: Tab): string {
  const unread = state.snapshot?.rows.filter(row => openItem(row)?.kind === 'mail' && !row.isRemote).length;
  return {agents: 'Agents', mail: unread ? `Mail ${unread}` : 'Mail', history: 'History'}[tab];
}
