// The review screen: its scopes, its list of files and the rows that are in view.
import {createCache} from '../../../basics/cache';
import {plural} from '../../../basics/text';
import {countFiles, type Diff, type DiffScope, diffScopes} from '../../../core/changes';
import type {DiffViewer} from '../../model/mode';
import type {State} from '../../model/state';
import {bold, type Line, type Span, span, styles} from '../cells';
import {countChanges} from '../facts';
import {emptyPage, type Page, tabSpan} from '../frame';
import {glyphsOf} from '../glyphs';
import {keepPathApart} from '../paths';
import {currentDiff} from './entries';
import {filePanel, pathsOf} from './files';
import {rowLines} from './lines';
import {matcherOf} from './search';
import {isInPanel, type Sheet, sheetOf} from './sheet';

const scopeNames: Record<DiffScope, string> = {
  turn: 'This turn',
  uncommitted: 'Uncommitted',
  branch: 'Branch',
  unreviewed: 'Unreviewed',
};

/** The first row in view: that of the viewer's `top`, adjusted to keep its cursor in view. */
export function topRow(state: State, viewer: DiffViewer, height: number): number {
  const sheet = sheetOf(state, viewer);
  const [top = 0, cursor = 0] = [sheet.rowOf[viewer.top], sheet.rowOf[viewer.cursor]];
  if (isInPanel(sheet, viewer.cursor)) return cursor;
  let used = 0;
  for (let index = cursor; index >= top; index--) {
    const row = sheet.rows[index];
    used += row ? rowLines(state, viewer, sheet, row).length : 0;
    if (used > height) return Math.min(index + 1, cursor);
  }
  return Math.min(top, cursor);
}

/** Each line in view, with its row. Drawing and the mouse both read this. */
export function linesInView(state: State, viewer: DiffViewer, height: number): {row: number; line: Line}[] {
  const sheet = sheetOf(state, viewer);
  const top = topRow(state, viewer, height);
  const lines: {row: number; line: Line}[] = [];
  for (const [offset, row] of sheet.rows.slice(top, top + height).entries()) {
    if (lines.length > height) break;
    lines.push(...rowLines(state, viewer, sheet, row).map(line => ({row: top + offset, line})));
  }
  // The empty line above a file's heading is not needed at the top of the window.
  return lines.filter(({line}, index) => index > 0 || line.length > 1).slice(0, height);
}

/** A turn's prompt and reply stay above its changes, where the window has room. */
function turnLines({size}: State, diff: Diff | null): Line[] {
  const said = (speaker: string, text: string): Line => [span(`  ${speaker} `, styles.dim), span(text)];
  const {prompt = '', reply = ''} = (size.rows >= 16 && diff?.turn) || {};
  const lines = [...(prompt ? [said('Prompt:', prompt)] : []), ...(reply ? [said('Reply: ', reply)] : [])];
  return lines.length > 0 && size.rows >= 28 ? [...lines, []] : lines;
}

/** The lines that are left for the rows. */
export function diffHeight(state: State, viewer: DiffViewer, pageHeight: number): number {
  return pageHeight - turnLines(state, currentDiff(state, viewer)).length;
}

function nameScope(scope: DiffScope, viewer: DiffViewer, diff: Diff | null): string {
  const {number = viewer.turn, last = 0} = diff?.turn ?? {};
  return scope === 'turn' && number > 0 && number !== last
    ? `Turn ${number}${last ? ` of ${last}` : ''}`
    : scopeNames[scope];
}

export function scopeTabs(state: State, viewer: DiffViewer): Span[] {
  const diff = currentDiff(state, viewer);
  return diffScopes.map(scope => tabSpan(nameScope(scope, viewer, diff), scope === viewer.scope));
}

function emptyText(diff: Diff | null): string {
  if (!diff) return 'Asking git.';
  const earlier = diff.turn && diff.turn.number > diff.turn.first ? ', and < the turn before' : '';
  return diff.problem || `Nothing differs from ${diff.against}. Tab shows another scope${earlier}.`;
}

function positionOf({entries}: Sheet, {cursor}: DiffViewer, {files}: Diff): string {
  const file = files.findIndex(({path}) => path === entries[cursor]?.file.path) + 1;
  const share = Math.max(0, cursor - files.length) / Math.max(1, entries.length - files.length - 1);
  return `file ${file} of ${files.length}, ${Math.floor(100 * share)}%`;
}

const cachedMatches = createCache<number[]>();

function describeMatches({entries}: Sheet, {search, cursor}: DiffViewer): string {
  const isMatch = matcherOf(search);
  const matches = cachedMatches(entries, [search], () =>
    entries.flatMap((entry, index) => (isMatch(entry) ? index : [])),
  );
  const position = matches.includes(cursor) ? `${matches.indexOf(cursor) + 1} of ` : '';
  return matches.length === 0 ? 'no match' : `${position}${plural(matches.length, 'matching line')}`;
}

export function reviewPage(state: State, viewer: DiffViewer, pageHeight: number, name: string): Page {
  const diff = currentDiff(state, viewer);
  const sheet = sheetOf(state, viewer);
  const {dot, more} = glyphsOf(state);
  const header = [...scopeTabs(state, viewer), span(viewer.search && ` /${viewer.search}`, styles.cyan)];
  const above = turnLines(state, diff);
  const title = [span(name, bold(styles.accent))];
  const entry = sheet.entries[viewer.cursor];
  if (!diff || !entry)
    return {header, summary: [], title, lines: [...above, ...emptyPage(state, emptyText(diff))], corner: ''};
  const place = entry.kind === 'listed' ? `against ${diff.against}` : span(entry.file.path).text;
  const lines = linesInView(state, viewer, pageHeight - above.length).map(({line}) => line);
  return {
    header,
    summary: countChanges(countFiles(diff.files)),
    title: [
      ...title,
      span(` ${dot} ${keepPathApart(place, pathsOf(diff), Math.max(20, sheet.width - name.length - 8), more)}`),
    ],
    lines: [...above, ...lines],
    panel: sheet.panelWidth > 0 ? filePanel(state, viewer, sheet, pageHeight) : null,
    warning: diff.problem,
    corner: viewer.search === '' ? positionOf(sheet, viewer, diff) : describeMatches(sheet, viewer),
  };
}
