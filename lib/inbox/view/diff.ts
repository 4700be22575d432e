// The diff: a list of the files, and then each file's lines. Only what is in view is laid out.
import {createCache} from '../../basics/cache';
import {countFiles, type Diff, type DiffScope, diffScopes, type FileDiff, type Hunk} from '../../core/changes';
import type {DiffViewer} from '../model/mode';
import type {State} from '../model/state';
import {bold, indent, type Line, lineWidth, span, styles, wrap} from './cells';
import {countChanges, countLines} from './facts';
import {emptyPage, type Page, tabSpan} from './frame';
import {glyphsOf} from './glyphs';
import {keepEnd} from './paths';
import {diffStyles} from './request';

/** `listed` is a file's line in the list at the top, and `file` its heading further down. */
export type DiffEntry = {file: FileDiff} & (
  | {kind: 'listed' | 'file'}
  | {kind: 'note'; text: string}
  | {kind: 'line'; hunk: Hunk; text: string; oldNumber: number | null; newNumber: number | null}
);

const scopeNames: Record<DiffScope, string> = {
  turn: 'This turn',
  uncommitted: 'Uncommitted',
  branch: 'Branch',
  unreviewed: 'Unreviewed',
};
const statusMarks = {
  added: span('A', styles.green),
  deleted: span('D', styles.red),
  modified: span('M', styles.yellow),
  renamed: span('R', styles.cyan),
};
/** A longer line, such as a minified file's, is cut. */
const mostRowsOfLine = 8;

const cachedEntries = createCache<DiffEntry[]>();

export function diffName({key, scope, turn, at, openedAt}: DiffViewer): string {
  return `${key} ${scope} ${turn} ${at} ${openedAt}`;
}

export function currentDiff({diff}: State, viewer: DiffViewer): Diff | null {
  return diff?.of === diffName(viewer) ? diff : null;
}

function listEntries(files: FileDiff[]): DiffEntry[] {
  const entries = files.map((file): DiffEntry => ({kind: 'listed', file}));
  for (const file of files) {
    entries.push({kind: 'file', file});
    if (file.note) entries.push({kind: 'note', file, text: file.note});
    for (const hunk of file.hunks) {
      const {oldStart, newStart, heading, lines} = hunk;
      if (oldStart > 1) entries.push({kind: 'note', file, text: `@@ ${heading}`});
      let [before, after] = [oldStart, newStart];
      for (const text of lines)
        entries.push({
          kind: 'line',
          file,
          hunk,
          text,
          oldNumber: text[0] === '+' ? null : before++,
          newNumber: text[0] === '-' ? null : after++,
        });
    }
  }
  return entries;
}

export function diffEntries(diff: Diff | null): DiffEntry[] {
  return diff ? cachedEntries(diff, [], () => listEntries(diff.files)) : [];
}

function fileLine(state: State, file: FileDiff, width: number, style: string): Line {
  const counts = file.added + file.removed > 0 ? [span('  '), ...countLines(file)] : [];
  const name = span(file.oldPath ? `${file.oldPath} -> ${file.path}` : file.path).text;
  return [
    statusMarks[file.status],
    span(' '),
    span(keepEnd(name, width - 2 - lineWidth(counts), glyphsOf(state).more), style),
    ...counts,
  ];
}

function codeLines(entry: Extract<DiffEntry, {kind: 'line'}>, width: number): Line[] {
  const {file, text, oldNumber, newNumber} = entry;
  const last = file.hunks.at(-1);
  const digits = `${last ? Math.max(last.oldStart, last.newStart) + last.lines.length : 0}`.length;
  const numbers = width < 70 ? [newNumber ?? oldNumber] : [oldNumber, newNumber];
  const margin = numbers.map(number => `${`${number ?? ''}`.padStart(digits)} `).join('');
  const room = Math.max(2, width - margin.length - 1);
  const style = diffStyles[text[0] ?? ''] ?? '';
  const code = text.slice(1).replace(/\r$/, '');
  const rows = wrap(code.slice(0, room * mostRowsOfLine), room, style);
  if (code.length > room * mostRowsOfLine)
    rows.push(...wrap(`(cut; the line has ${code.length} characters)`, room, styles.dim));
  const signed = indent(rows, span(text[0] ?? ' ', style), span(' '));
  return indent(signed, span(margin, styles.dim), span(' '.repeat(margin.length)));
}

function entryLines(state: State, entry: DiffEntry): Line[] {
  const width = state.size.columns - 3;
  switch (entry.kind) {
    case 'listed':
      return [fileLine(state, entry.file, width, '')];
    case 'file':
      return [[], fileLine(state, entry.file, width, bold(styles.underline))];
    case 'note':
      return wrap(entry.text, width, styles.cyan);
    case 'line':
      return codeLines(entry, width);
  }
}

/** The viewer's `top`, adjusted to keep its cursor in view. */
export function topFor(state: State, viewer: DiffViewer, height: number): number {
  const entries = diffEntries(currentDiff(state, viewer));
  let used = 0;
  for (let index = viewer.cursor; index >= viewer.top; index--) {
    const entry = entries[index];
    used += entry ? entryLines(state, entry).length : 0;
    if (used > height) return Math.min(index + 1, viewer.cursor);
  }
  return Math.min(viewer.top, viewer.cursor);
}

/** A turn's prompt and reply stay above its changes, where the window has room. */
function turnLines({size}: State, diff: Diff | null): Line[] {
  const said = (speaker: string, text: string): Line => [span(`  ${speaker} `, styles.dim), span(text)];
  const {prompt = '', reply = ''} = (size.rows >= 16 && diff?.turn) || {};
  return [...(prompt ? [said('Prompt:', prompt)] : []), ...(reply ? [said('Reply: ', reply)] : [])];
}

/** The rows that are left for the entries. */
export function diffHeight(state: State, viewer: DiffViewer, pageHeight: number): number {
  return pageHeight - turnLines(state, currentDiff(state, viewer)).length;
}

function nameScope(scope: DiffScope, viewer: DiffViewer, diff: Diff | null): string {
  const {number = viewer.turn, last = 0} = diff?.turn ?? {};
  return scope === 'turn' && number > 0 && number !== last
    ? `Turn ${number}${last ? ` of ${last}` : ''}`
    : scopeNames[scope];
}

function emptyText(diff: Diff | null): string {
  if (!diff) return 'Asking git.';
  const earlier = diff.turn && diff.turn.number > diff.turn.first ? ', and < the turn before' : '';
  return diff.problem || `Nothing differs from ${diff.against}. Tab shows another scope${earlier}.`;
}

export function diffPage(state: State, viewer: DiffViewer, pageHeight: number, name: string): Page {
  const diff = currentDiff(state, viewer);
  const entries = diffEntries(diff);
  const {dot, more} = glyphsOf(state);
  const header = diffScopes.map(scope => tabSpan(nameScope(scope, viewer, diff), scope === viewer.scope));
  const [above, height] = [turnLines(state, diff), diffHeight(state, viewer, pageHeight)];
  if (!diff || entries.length === 0)
    return {header, summary: [], title: name, lines: [...above, ...emptyPage(state, emptyText(diff))], corner: ''};
  const top = topFor(state, viewer, height);
  const lines = entries.slice(top, top + height).flatMap((entry, offset) => {
    const isChosen = top + offset === viewer.cursor;
    return entryLines(state, entry).map((line): Line => {
      if (!isChosen || line.length === 0) return [span('  '), ...line];
      return [
        span('> ', styles.bold),
        ...line.map((part, index) => (index === 0 ? {...part, style: styles.reverse} : part)),
      ];
    });
  });
  const entry = entries[viewer.cursor];
  const place = entry && entry.kind !== 'listed' ? span(entry.file.path).text : `against ${diff.against}`;
  return {
    header,
    summary: countChanges(countFiles(diff.files)),
    title: `${name} ${dot} ${keepEnd(place, Math.max(20, state.size.columns - name.length - 8), more)}`,
    lines: [...above, ...lines],
    warning: diff.problem,
    corner: `${viewer.cursor + 1} of ${entries.length}`,
  };
}
