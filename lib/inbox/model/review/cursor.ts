// Moving through a diff: by line, change, file and match, with keys or the mouse.
import {diffScopes} from '../../../core/changes';
import {widthOf} from '../../view/cells';
import {pageHeight, surroundings} from '../../view/layout';
import {currentDiff, type DiffEntry, diffEntries} from '../../view/review/entries';
import {panelLines} from '../../view/review/files';
import {columnWidth} from '../../view/review/lines';
import {diffHeight, linesInView, scopeTabs, topRow} from '../../view/review/page';
import {matcherOf} from '../../view/review/search';
import {entryAt, isInPanel, type Sheet, sheetOf} from '../../view/review/sheet';
import type {DiffViewer} from '../mode';
import {clamp, type State, type Step, say, show, step, viewerOf} from '../state';

/** The open diff. `entry` is the one under the cursor. */
export type Review = {
  viewer: DiffViewer;
  diff: State['diff'];
  sheet: Sheet;
  entry: DiffEntry | undefined;
  height: number;
};

export function reviewOf(state: State, viewer: DiffViewer): Review {
  const sheet = sheetOf(state, viewer);
  const height = diffHeight(state, viewer, pageHeight(state));
  return {viewer, diff: currentDiff(state, viewer), sheet, entry: sheet.entries[viewer.cursor], height};
}

/** `top` is a row. */
export function goTo(state: State, {viewer, sheet, height}: Review, cursor: number, top: number): Step {
  // A heading takes two lines, so the last page holds fewer rows than the window has lines.
  const wanted = {...viewer, cursor, top: entryAt(sheet, Math.min(top, sheet.rows.length - Math.ceil(height / 2)))};
  return show(state, {...wanted, top: entryAt(sheet, topRow(state, wanted, height))});
}

/** An entry that is out of view comes to the top, below a few lines of what leads up to it. */
export function jumpTo(state: State, review: Review, cursor: number): Step {
  const {sheet, viewer, height} = review;
  const [row = 0, top] = [sheet.rowOf[cursor], topRow(state, viewer, height)];
  if (sheet.entries[cursor]?.kind === 'file') return goTo(state, review, cursor, row);
  return goTo(state, review, cursor, row >= top && row < top + height * 0.7 ? top : row - Math.min(4, height >> 2));
}

export function goToFile(state: State, review: Review, listed: number): Step {
  const {entries} = review.sheet;
  return jumpTo(
    state,
    review,
    entries.findIndex(({kind, file}) => kind === 'file' && file === entries[listed]?.file),
  );
}

/** In the panel, a step goes to another file, and a longer move into the changes. */
export function moveBy(state: State, review: Review, distance: number, isScroll = Math.abs(distance) > 1): Step {
  const {viewer, sheet, diff, height} = review;
  const top = topRow(state, viewer, height);
  if (isInPanel(sheet, viewer.cursor) && !isScroll)
    return goTo(state, review, clamp(viewer.cursor + distance, 0, (diff?.files.length ?? 1) - 1), top);
  const row = sheet.rowOf[viewer.cursor] ?? 0;
  const isLeft = sheet.rows[row]?.[0] === viewer.cursor && (sheet.rows[row]?.[1] ?? -1) > viewer.cursor;
  return goTo(state, review, entryAt(sheet, row + distance, isLeft), top + (isScroll ? distance : 0));
}

/** Goes to the nearest entry that passes `test`, after the cursor or before it. */
export function seek(
  state: State,
  review: Review,
  direction: 1 | -1,
  test: (entry: DiffEntry, index: number) => boolean,
  otherwise: string,
): Step {
  const {sheet, viewer, entry} = review;
  const heading = sheet.entries.findIndex(({kind, file}) => kind === 'file' && file === entry?.file);
  const start = isInPanel(sheet, viewer.cursor) ? heading : viewer.cursor;
  for (let index = start + direction; sheet.entries[index]; index += direction) {
    const each = sheet.entries[index];
    if (each && test(each, index)) return jumpTo(state, review, index);
  }
  return say(state, otherwise);
}

/** A search goes on from the other end. */
export function goToMatch(state: State, review: Review, direction: 1 | -1): Step {
  const {sheet, viewer} = review;
  const isMatch = matcherOf(viewer.search);
  const found = seek(state, review, direction, isMatch, '');
  if (found.state.mode !== state.mode) return found;
  const other = direction > 0 ? sheet.entries.findIndex(isMatch) : sheet.entries.findLastIndex(isMatch);
  if (other === -1) return say(state, 'Nothing in this diff matches.');
  return say(jumpTo(state, review, other).state, `The search went on from the ${direction > 0 ? 'start' : 'end'}.`);
}

export function clickInDiff(state: State, viewer: DiffViewer, column: number, row: number): Step {
  const review = reviewOf(state, viewer);
  const {sheet, height} = review;
  if (row === 0) {
    let end = 0;
    const tab = scopeTabs(state, viewer).findIndex(({text}) => {
      end += widthOf(text);
      return column < end;
    });
    const scope = diffScopes[tab];
    return scope ? show(state, {...viewer, scope, cursor: 0, top: 0}) : step(state);
  }
  const line = row - 2 - surroundings(state).banner.length;
  if (column < sheet.panelWidth) {
    const listed = panelLines(sheet, viewer, pageHeight(state))[line];
    return typeof listed === 'number' ? goToFile(state, review, listed) : step(state);
  }
  const clicked = linesInView(state, viewer, height)[line - (pageHeight(state) - height)];
  if (!clicked) return step(state);
  const cursor = entryAt(sheet, clicked.row, column - sheet.panelWidth <= columnWidth(sheet));
  return goTo(state, review, cursor, topRow(state, viewer, height));
}

/** The first and last of the old file's lines that an entry stands for; empty if there are none. */
function oldLinesOf(entry: DiffEntry): number[] {
  if (entry.kind === 'gap') return [entry.hunk.oldStart - entry.length, entry.hunk.oldStart - 1];
  return entry.kind === 'line' && entry.oldNumber !== null ? [entry.oldNumber, entry.oldNumber] : [];
}

function overlaps(one: DiffEntry, other: DiffEntry): boolean {
  const [[start = 1, end = 0], [otherStart = 1, otherEnd = 0]] = [oldLinesOf(one), oldLinesOf(other)];
  return Math.max(start, otherStart) <= Math.min(end, otherEnd);
}

/**
 * The index in `entries` of what `former` showed; else of a gap or a line that has taken its place; else of its file,
 * or of the file in its place.
 */
function findAgain(entries: DiffEntry[], former: DiffEntry | undefined, index: number): number {
  const nearest = clamp(index, 0, entries.length - 1);
  if (!former) return nearest;
  const numbersOf = (entry: DiffEntry): string =>
    entry.kind === 'line' ? `${entry.oldNumber} ${entry.newNumber}` : entry.kind;
  const find = (test: (entry: DiffEntry) => boolean): number =>
    entries.findIndex(each => each.file.path === former.file.path && test(each));
  const candidates = [
    find(each => numbersOf(each) === numbersOf(former) && (each.kind !== 'gap' || overlaps(each, former))),
    find(each => overlaps(each, former)),
    find(each => each.kind === 'file'),
  ];
  return candidates.find(found => found !== -1) ?? nearest;
}

/** When a diff is fetched again or gains context, the cursor stays on its line. */
export function takeDiff(given: State, diff: NonNullable<State['diff']>): Step {
  const state = {...given, diff, unviewed: given.diff?.of === diff.of ? given.unviewed : null};
  const viewer = viewerOf(state);
  if (viewer?.kind !== 'diff' || !currentDiff(state, viewer)) return step(state);
  const [before, after] = [diffEntries(currentDiff(given, viewer)), diffEntries(diff)];
  const cursor = findAgain(after, before[viewer.cursor], viewer.cursor);
  const shift = after[cursor]?.kind === 'listed' ? 0 : cursor - viewer.cursor;
  const moved = {...viewer, cursor, top: Math.max(0, viewer.top + shift)};
  return show(state, 'over' in state.mode ? {...state.mode, over: moved} : moved);
}
