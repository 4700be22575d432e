import {excerpt, formatAge} from '../../basics/text';
import {summarizeBackground} from '../../core/background';
import type {PastEvent} from '../../core/event';
import {openItem} from '../../core/items';
import type {Row} from '../../core/rows';
import {findMark} from '../model/marked';
import {nameOf, nameOfAddress, nameOfEvent} from '../model/names';
import {isRacing, orderTag, projectOf, selectedIndex, shownRows, shownThreads} from '../model/selection';
import type {State, Thread} from '../model/state';
import {waitingPrompts} from '../model/steering';
import {unreadByUser} from '../model/threads';
import {badge, bold, fitTo, type Line, lineWidth, span, styles, widthOf, withStyle} from './cells';
import {countChanges, countLines, formatMoment} from './facts';
import {glyphsOf, markOf} from './glyphs';
import {headingLine} from './headings';
import {landingTags} from './landing';
import type {ListLine} from './layout';
import {keepDifference} from './paths';
import {riskTag} from './risks';

/** `changes` goes at the end of the text. */
type Cells = {mark: Line; columns: string[]; text: Line; changes?: Line; at: number; isStrong: boolean};

/** Below this width, a list has only its columns of names. */
const narrow = 70;
/** From this width on, a row has its model and how full its context is. */
const roomy = 150;

function tagsOf(row: Row, state: State): string {
  const {now, drafts} = state;
  const until = row.item?.snoozedUntil;
  const waiting = waitingPrompts(row);
  const continuation = waiting.find(({isContinuation, isHeld}) => isContinuation && !isHeld)?.notBefore;
  const tags = [
    until && `snoozed ${formatAge(until - now + 999)}`,
    row.otherWaits.length > 0 && `1 of ${row.otherWaits.length + 1}`,
    row.earlierResults > 0 && `+${row.earlierResults} unread`,
    waiting.length > 0 &&
      !continuation &&
      `${waiting.length} ${waiting.every(({isHeld}) => isHeld) ? 'unsent' : 'queued'}`,
    continuation && `continues ${formatMoment(continuation, now)}`,
    drafts.unsent[row.key]?.trim() && 'draft',
    orderTag(row),
    isRacing(state, row) && 'race',
    row.unreadMail > 0 && `${row.unreadMail} mail`,
    row.state !== 'blocked' && summarizeBackground(row.background),
    row.isOffline && 'offline',
    row.isMuted && 'muted',
    row.state === 'gone' && row.kind === 'session' && openItem(row) && 'gone',
    row.state === 'blocked' && !row.canAnswer && !row.isOffline && row.wait?.kind !== 'stall' && 'answer in pane',
  ].filter(Boolean);
  return tags.length > 0 ? `[${tags.join(', ')}] ` : '';
}

function placeOf(row: Row, name: string): string {
  if (row.isRemote) return `@${row.machine}`;
  const {windowName = ''} = row.pane ?? {};
  return name.includes(windowName) ? '' : windowName;
}

function modelOf({facts: {model, contextPercent}}: Row): string {
  return [model, contextPercent !== null && `${Math.round(contextPercent)}%`].filter(Boolean).join(' ');
}

/** Under its project's heading, a name does not repeat the project. */
function listedName(state: State, row: Row): string {
  const name = nameOf(state, row);
  const prefix = `${projectOf(row)}/`;
  const short = state.isByProject && name.startsWith(prefix) ? name.slice(prefix.length) : name;
  return row.isRemote && state.size.columns >= narrow ? short.replace(`@${row.machine}`, '') : short;
}

function kindOf(row: Row): string {
  return row.kind === 'session' ? row.agent : row.kind;
}

function changesOf({changes}: Row, isShort: boolean): Line {
  if (!changes) return [];
  const counts = isShort ? countLines(changes) : countChanges(changes);
  const unsure = changes.unsure ? [span(` ${changes.unsure} unsure`, styles.dim)] : [];
  return [...(changes.files > 0 ? [span(' '), ...counts] : []), ...unsure];
}

/** The tags and the count share about a third of the line. The detail has what does not fit. */
function workOf(row: Row, state: State): Line {
  const width = state.size.columns;
  const room = Math.floor(width * 0.3);
  const tags = landingTags(state, row, room);
  const counts = [changesOf(row, width < narrow), changesOf(row, true)];
  const fits = (count: Line): boolean => tags.length === 0 || lineWidth([...tags, ...count]) <= room;
  return [...tags, ...(counts.find(fits) ?? [])];
}

function rowCells(row: Row, state: State): Cells {
  const item = openItem(row);
  const width = state.size.columns;
  const isMarked = !!findMark(state, row);
  const activity = item ? null : row.activity;
  const summary = span(
    item?.summary ?? (row.summary || row.state),
    item || (row.state === 'working' && !activity) ? '' : styles.dim,
  );
  return {
    mark: [isMarked ? span('y', badge(styles.green)) : markOf(row, glyphsOf(state))],
    columns: [listedName(state, row), kindOf(row), placeOf(row, nameOf(state, row)), modelOf(row)],
    text: [
      span(isMarked ? '[marked] ' : '', bold(styles.green)),
      ...riskTag(row, glyphsOf(state), width < 100),
      span(tagsOf(row, state), styles.dim),
      span(activity ? `${excerpt(activity.text, 60)} (${formatAge(state.now - activity.since)})  ` : '', styles.cyan),
      summary,
    ],
    // A request's text comes first, unless the window is wide.
    changes: row.wait && width < 120 ? [] : workOf(row, state),
    at: item?.openedAt ?? row.since,
    isStrong: !!item && !item.isRead,
  };
}

function eventCells(event: PastEvent, state: State): Cells {
  return {
    mark: [span(event.dismissed ? 'd' : event.read ? ' ' : '*', styles.dim)],
    columns: [nameOfEvent(state, event), event.agent, event.what ?? ''],
    text: [span(event.summary, event.telemetry ? styles.dim : '')],
    at: event.ts,
    isStrong: !event.read && !event.dismissed,
  };
}

function threadCells(thread: Thread, state: State): Cells {
  const {last, mails} = thread;
  const isUnread = unreadByUser(thread).length > 0;
  return {
    mark: [span(isUnread ? '@' : ' ', styles.cyan)],
    columns: [
      nameOfAddress(state, last.from),
      nameOfAddress(state, last.to),
      mails.length > 1 ? `${last.kind} (${mails.length})` : last.kind,
    ],
    text: [span(last.isOutside ? '[outside] ' : '', styles.red), span(excerpt(last.body))],
    at: last.ts,
    isStrong: isUnread,
  };
}

function cellsAt(state: State, index: number): Cells | undefined {
  const thread = state.tab === 'mail' && shownThreads(state)[index];
  if (thread) return threadCells(thread, state);
  const row = state.tab === 'agents' && shownRows(state)[index];
  const event = state.tab === 'history' && state.history[index];
  return row ? rowCells(row, state) : event ? eventCells(event, state) : undefined;
}

/** The most that each column may take of the width. A column that would say the same in every row gets nothing. */
function sharesOf(state: State): number[] {
  const width = state.size.columns;
  // A narrow window keeps its room for names and what is wanted.
  if (state.tab === 'mail') return width < narrow ? [0.22, 0.22] : [0.24, 0.24, 0.12];
  if (width < narrow) return [0.3];
  if (state.tab === 'history') return [0.24, 0.12, 0.12];
  const kinds = new Set(state.snapshot?.rows.map(kindOf));
  return [0.24, kinds.size > 1 ? 0.12 : 0, 0.15, width >= roomy ? 0.12 : 0];
}

/** Behind a menu, the list has no focus, and so no bar on its selected row. */
export function listLines(state: State, entries: ListLine[], hasFocus = true): Line[] {
  const width = state.size.columns;
  const {more} = glyphsOf(state);
  const cells = entries.map(entry => ('index' in entry ? cellsAt(state, entry.index) : undefined));
  const widths = sharesOf(state).map((share, column) =>
    Math.min(
      Math.floor(width * share),
      Math.max(0, ...cells.map(cell => widthOf(span(cell?.columns[column] ?? '').text))),
    ),
  );
  const gap = width >= 100 ? '  ' : ' ';
  const textWidth = width - widths.reduce((sum, each) => sum + (each && each + gap.length), 0) - 10;
  const selected = selectedIndex(state);
  const names = [
    ...(state.snapshot?.rows.map(row => nameOf(state, row)) ?? []),
    ...cells.map(cell => cell?.columns[0] ?? ''),
  ];
  return entries.map((entry, position): Line => {
    const cell = cells[position];
    if ('heading' in entry) return headingLine(state, entry.heading);
    if (!cell) return [];
    const columns = widths.flatMap((room, column) => {
      const text = cell.columns[column] ?? '';
      const style = column > 0 ? styles.dim : cell.isStrong ? styles.bold : '';
      const isName = column === 0 || (column === 1 && state.tab === 'mail');
      const shown = isName ? keepDifference(span(text).text, names, room, more) : text;
      return room === 0 ? [] : [...fitTo([span(shown, style)], room, more), span(gap)];
    });
    const {changes = []} = cell;
    const age = span(` ${formatAge(state.now - cell.at).padStart(4)} `, styles.dim);
    const isSelected = entry.index === selected;
    const margin = [span(isSelected && hasFocus ? '> ' : '  ', bold(styles.accent)), ...cell.mark, span(' ')];
    const line = [...columns, ...fitTo(cell.text, textWidth - lineWidth(changes), more), ...changes, age];
    if (!isSelected) return [...margin, ...line];
    return [...withStyle(margin, styles.raised), ...withStyle(line, hasFocus ? styles.selected : styles.raised)];
  });
}
