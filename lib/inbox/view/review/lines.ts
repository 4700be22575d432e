// The rows of a diff as lines of cells. Only what is in view is laid out.
import {createCache} from '../../../basics/cache';
import {plural} from '../../../basics/text';
import type {DiffViewer} from '../../model/mode';
import type {State} from '../../model/state';
import {
  badge,
  bold,
  fitTo,
  indent,
  type Line,
  markRanges,
  sliceLine,
  span,
  styles,
  textOf,
  withStyle,
  wrap,
} from '../cells';
import {createSource, linesOf, wrapCode} from '../code';
import {sideBySide, spread} from '../frame';
import {glyphsOf} from '../glyphs';
import {findComments} from './comments';
import type {DiffEntry, LineEntry} from './entries';
import {fileLine} from './files';
import {findMatches} from './search';
import type {Sheet, SheetRow} from './sheet';
import {changedWords, type Ranges} from './words';

/** A longer line, such as a minified file's, is cut. */
const mostRowsOfLine = 8;
/** A long hunk is coloured in parts, so that its first page need not wait for the rest. */
const linesInPart = 200;

const looks: Record<string, {line: string; word: string; number: string} | undefined> = {
  '+': {line: styles.addedLine, word: styles.addedWord, number: styles.green},
  '-': {line: styles.removedLine, word: styles.removedWord, number: styles.red},
};

function codeOf(text: string): string {
  return text.slice(1).replace(/\r$/, '');
}

const cachedParts = createCache<Map<string, Line[]>>();

/** A line is coloured within its own side of the hunk, in which the other side's lines are empty. */
function sourceLine({file, hunk, index, text}: LineEntry): Line {
  const parts = cachedParts(hunk, [], () => new Map());
  const [start, other] = [index - (index % linesInPart), text[0] === '-' ? '+' : '-'];
  const side = (): string[] =>
    hunk.lines.slice(start, start + linesInPart).map(line => (line[0] === other ? '' : codeOf(line)));
  const lines = parts.get(other + start) ?? linesOf(createSource(file.path, side()));
  parts.set(other + start, lines);
  return lines[index - start] ?? [];
}

function findWords({entries}: Sheet, at: number, entry: LineEntry): Ranges {
  const partner = entries[at + entry.toPartner];
  if (entry.toPartner === 0 || partner?.kind !== 'line') return [];
  const [old, replacement] = entry.toPartner > 0 ? [entry, partner] : [partner, entry];
  return changedWords(old, textOf(sourceLine(old)), textOf(sourceLine(replacement)))[old === entry ? 0 : 1];
}

/** `ranges` are places in a text, of which the rows hold the part that begins at `first`. */
function markAcross(rows: Line[], first: number, ranges: Ranges, style: string): Line[] {
  if (ranges.length === 0) return rows;
  let end = first;
  return rows.map(row => {
    const start = end;
    end += textOf(row).length;
    const within = ranges.filter(([from, to]) => from < end && to > start);
    return markRanges(
      row,
      within.map(([from, to]) => [Math.max(0, from - start), to - start]),
      style,
    );
  });
}

/** Where an entry is drawn. `side` is set in one of two columns. */
type Place = {sheet: Sheet; viewer: DiffViewer; at: number; width: number; side?: 'old' | 'new'};

function marginOf({file, oldNumber, newNumber}: LineEntry, {width, side}: Place): string {
  const last = file.hunks.at(-1);
  const digits = `${last ? Math.max(last.oldStart, last.newStart) + last.lines.length : 0}`.length;
  const hasOne = side || width < 70 || file.status === 'added' || file.status === 'deleted';
  const numbers = hasOne ? [side === 'old' ? oldNumber : (newNumber ?? oldNumber)] : [oldNumber, newNumber];
  return numbers.map(number => `${`${number ?? ''}`.padStart(digits)} `).join('');
}

/** Of a line that is too long, this is the part with the place `wanted`: its first match, or else its first change. */
function partToShow(code: string, wanted: number, room: number): [from: number, to: number] {
  const most = room * mostRowsOfLine;
  const from = code.length <= most || wanted < most - room ? 0 : wanted - room;
  const whole = (at: number): number => at + Number(/[\udc00-\udfff]/.test(code.charAt(at)));
  return [whole(from), whole(Math.min(code.length, from + most))];
}

function codeLines(entry: LineEntry, place: Place, isChosen: boolean): Line[] {
  const {sheet, viewer, at, width} = place;
  const [sign = ' '] = entry.text;
  const {line = '', word = '', number = styles.dim} = looks[sign] ?? {};
  const margin = marginOf(entry, place);
  const room = Math.max(2, width - margin.length - 1);
  const whole = sourceLine(entry);
  const code = textOf(whole);
  const [words, matches] = [findWords(sheet, at, entry), findMatches(code, viewer.search)];
  const [from, to] = partToShow(code, (matches[0] ?? words[0])?.[0] ?? 0, room);
  const mark = (rows: Line[], ranges: Ranges, style: string): Line[] => markAcross(rows, from, ranges, style);
  const rows = mark(mark(wrapCode(sliceLine(whole, from, to), room), words, word), matches, styles.match);
  if (to - from < code.length)
    rows.push(...wrap(`(cut; these are characters ${from + 1} to ${to} of ${code.length})`, room, styles.dim));
  const signed = indent(rows, span(sign, word && `${bold(number)};${word}`), span(' ', word));
  const numbered = indent(signed, span(margin, isChosen ? styles.selected : number), span(' '.repeat(margin.length)));
  return numbered.map(row => withStyle(fitTo(row, width), line));
}

function entryLines(state: State, entry: DiffEntry, place: Place, isChosen: boolean): Line[] {
  const {viewer, width, sheet, at} = place;
  const glyphs = glyphsOf(state);
  const chosen = isChosen ? styles.selected : '';
  switch (entry.kind) {
    case 'listed':
      return [withStyle(fileLine(state, viewer, entry, width), chosen)];
    case 'file': {
      const name = [...withStyle(fileLine(state, viewer, entry, width - 2, styles.bold), chosen), span(' ')];
      return [...(sheet.rowOf[at] === 0 ? [] : [[]]), spread(state, name, [], glyphs.rule, width)];
    }
    case 'note':
      return wrap(entry.text, width, chosen || styles.cyan);
    case 'gap': {
      const count = span(`${glyphs.dot.repeat(3)} ${plural(entry.length, 'unchanged line')}`, chosen || styles.dim);
      return [fitTo([count, span(`  ${entry.hunk.heading}`, styles.cyan)], width, glyphs.more)];
    }
    case 'line':
      return codeLines(entry, place, isChosen);
  }
}

function commentLines(state: State, entry: DiffEntry, {viewer, width}: Place): Line[] {
  const stripe = span(`  ${glyphsOf(state).stripe} `, styles.magenta);
  return findComments(state, viewer, entry).flatMap(({text, isStranded}) => {
    const label = span(
      isStranded ? ' Your comment, on a line that is not here ' : ' Your comment ',
      badge(styles.magenta),
    );
    return indent([[label], ...wrap(text, Math.max(2, width - 4))], stripe);
  });
}

/** With the margin that shows the cursor. An unchanged line has the cursor and its comments on its new side. */
function cellLines(state: State, given: Place): Line[] {
  const {sheet, viewer, at, side} = given;
  const entry = sheet.entries[at];
  if (!entry) return [];
  const place = {...given, width: Math.max(4, given.width - 3)};
  const isEcho = side === 'old' && entry.kind === 'line' && entry.newNumber !== null;
  const isChosen = at === viewer.cursor && !isEcho;
  const lines = entryLines(state, entry, place, isChosen).map((line): Line => {
    return [isChosen && line.length > 0 ? span('> ', bold(styles.accent)) : span('  '), ...line];
  });
  return isEcho ? lines : [...lines, ...indent(commentLines(state, entry, place), span('  '))];
}

export function columnWidth({width}: Sheet): number {
  return Math.floor((width - 1) / 2);
}

function layOutRow(state: State, viewer: DiffViewer, sheet: Sheet, [first, second]: SheetRow): Line[] {
  if (second === undefined) return cellLines(state, {sheet, viewer, at: first, width: sheet.width});
  const width = columnWidth(sheet);
  const left = cellLines(state, {sheet, viewer, at: first, width, side: 'old'});
  const right = cellLines(state, {sheet, viewer, at: second, width: sheet.width - width - 1, side: 'new'});
  return sideBySide(state, left, width, right, Math.max(left.length, right.length));
}

const cachedRows = createCache<Line[]>();

/** Cached, so that a key lays out only the rows that it changes or brings into view. */
export function rowLines(state: State, viewer: DiffViewer, sheet: Sheet, row: SheetRow): Line[] {
  const cursor = row.includes(viewer.cursor) && viewer.cursor;
  const inputs = [cursor, viewer.search, state.drafts.unsent[viewer.key], state.unviewed];
  return cachedRows(row, inputs, () => layOutRow(state, viewer, sheet, row));
}
