// What the review screen's keys do, beyond moving its cursor.
import {diffScopes} from '../../../core/changes';
import {subjectOf} from '../../view/review/comments';
import {type DiffEntry, isChange} from '../../view/review/entries';
import {matcherOf} from '../../view/review/search';
import {entryAt, isInPanel} from '../../view/review/sheet';
import {editAtEnd} from '../field';
import type {DiffViewer} from '../mode';
import {rowByKey} from '../selection';
import {createBox, type Key, type State, type Step, say, show, step} from '../state';
import {takesPrompt} from '../steering';
import {goTo, goToFile, goToMatch, jumpTo, type Review, reviewOf, seek} from './cursor';

export function startComment(state: State, {viewer}: Review, entry: DiffEntry): Step {
  if (!takesPrompt(rowByKey(state, viewer.key)))
    return say(state, 'A comment goes into a prompt, which this session cannot take from here just now.');
  const subject = subjectOf(state, viewer, entry);
  const {leftOff, ...without} = viewer;
  const [text, over] = leftOff?.place === subject.place ? [leftOff.text, without] : ['', viewer];
  return show(state, createBox(`Comment on ${subject.place}`, {kind: 'comment', ...subject}, text, over));
}

/** A removed line, or a heading, stands for the next line that the file still has. */
export function editAt(state: State, {viewer, diff, sheet: {entries}}: Review): Step {
  const {file} = entries[viewer.cursor] ?? {};
  if (file?.status === 'deleted') return say(state, 'That file was deleted.');
  const numberOf = (entry: DiffEntry): number[] =>
    entry.file === file && entry.kind === 'line' && entry.newNumber !== null ? [entry.newNumber] : [];
  const line = entries.slice(viewer.cursor).flatMap(numberOf)[0] ?? entries.flatMap(numberOf).at(-1) ?? 0;
  const path = file ? `${diff?.folder}/${file.path}` : '';
  return step(state, {kind: 'job', key: viewer.key, job: {kind: 'editor', file: path, line}});
}

export function stepThroughScopes(state: State, {viewer}: Review, distance: number): Step {
  const scope = diffScopes.at((diffScopes.indexOf(viewer.scope) + distance) % diffScopes.length) ?? viewer.scope;
  return show(state, {...viewer, scope, cursor: 0, top: 0});
}

export function goToChange(state: State, review: Review, direction: 1 | -1): Step {
  const isStart = (entry: DiffEntry, index: number): boolean =>
    isChange(entry) && !isChange(review.sheet.entries[index - 1]);
  return seek(state, review, direction, isStart, `There is no ${direction > 0 ? 'later' : 'earlier'} change.`);
}

export function stepThroughFiles(state: State, review: Review, direction: 1 | -1): Step {
  return seek(
    state,
    review,
    direction,
    ({kind}) => kind === 'file',
    `This is the ${direction > 0 ? 'last' : 'first'} file.`,
  );
}

export function goToFiles(state: State, review: Review, entry: DiffEntry): Step {
  const {sheet, viewer} = review;
  if (entry.kind === 'listed') return goToFile(state, review, viewer.cursor);
  const listed = sheet.entries.findIndex(({file}) => file === entry.file);
  return goTo(state, review, listed, 0);
}

export function goToSide(state: State, {sheet, viewer}: Review, isLeft: boolean): Step {
  if (isInPanel(sheet, viewer.cursor)) return step(state);
  return show(state, {...viewer, cursor: entryAt(sheet, sheet.rowOf[viewer.cursor] ?? 0, isLeft)});
}

/** The cursor follows the search as it is typed. */
export function pressInDiffSearch(state: State, given: DiffViewer, key: Key): Step {
  const name = key.isText ? '' : key.name;
  const search = name === 'ESCAPE' ? '' : editAtEnd(given.search, key);
  const viewer = {...given, search, isTyping: name !== 'ESCAPE' && name !== 'ENTER'};
  const typed = show(state, viewer);
  if (search === '') return typed;
  const review = reviewOf(typed.state, viewer);
  if (review.entry && matcherOf(search)(review.entry)) return jumpTo(typed.state, review, viewer.cursor);
  return goToMatch(typed.state, review, 1);
}
