import {excerpt, oneLine} from '../../basics/text';
import {type Diff, type DiffScope, diffScopes} from '../../core/changes';
import {describeDistance} from '../../core/rows';
import {currentDiff, type DiffEntry, diffEntries, diffHeight, topFor} from '../view/diff';
import {pageHeight} from '../view/layout';
import {bind, runBinding} from './binding';
import {actionOf, distanceOf, isLeaving} from './keys';
import type {DiffViewer} from './mode';
import {pressInReview, turnKeys} from './reviewing';
import {findOwnSession, rowByKey, selectedRow} from './selection';
import {browse, clamp, createBox, type State, type Step, say, show, step} from './state';
import {steeringBindings, takesPrompt} from './steering';

export const diffKeys = ['ENTER', 'TAB', 'SHIFT_TAB', 'LEFT', 'RIGHT', 'c', 'f', 'n', 'p', ']', '[', ...turnKeys];

export function createDiffViewer({now}: State, key: string, scope: DiffScope, at = 0): DiffViewer {
  return {kind: 'diff', key, openedAt: now, scope, turn: 0, at, cursor: 0, top: 0};
}

export const openDiff = bind({
  help: 'Show what changed, and comment on it',
  find(state) {
    const row = selectedRow(state);
    if (row && describeDistance(row)) return `${describeDistance(row)}.`;
    return findOwnSession(state, 'see what it changed');
  },
  hint: (_, row) => row.repository !== null && 'diff',
  run(state, {key, changes}) {
    // An agent that commits its work leaves nothing uncommitted.
    const scope = changes?.files === 0 ? 'turn' : 'uncommitted';
    return show(state, createDiffViewer(state, key, scope));
  },
});

/** The agent resolves paths from its cwd, which may be below the checkout's root. */
function placeOf(state: State, viewer: DiffViewer, entry: DiffEntry): string {
  const folder = currentDiff(state, viewer)?.folder;
  const path = oneLine(rowByKey(state, viewer.key)?.cwd === folder ? entry.file.path : `${folder}/${entry.file.path}`);
  if (entry.kind !== 'line') return path;
  return entry.newNumber === null ? `${path}, removed line ${entry.oldNumber}` : `${path}:${entry.newNumber}`;
}

function startComment(state: State, viewer: DiffViewer, entry: DiffEntry): Step {
  if (!takesPrompt(rowByKey(state, viewer.key)))
    return say(state, 'A comment goes into a prompt, which this session cannot take from here just now.');
  const place = placeOf(state, viewer, entry);
  const code = entry.kind === 'line' ? excerpt(entry.text.slice(1), 200) : '';
  return show(state, createBox(`Comment on ${place}`, {kind: 'comment', place, code}, '', viewer));
}

/** A removed line, or a heading, stands for the next line that the file still has. */
function editAt(state: State, viewer: DiffViewer, entries: DiffEntry[]): Step {
  const {file} = entries[viewer.cursor] ?? {};
  if (file?.status === 'deleted') return say(state, 'That file was deleted.');
  const numberOf = (entry: DiffEntry): number[] =>
    entry.file === file && entry.kind === 'line' && entry.newNumber !== null ? [entry.newNumber] : [];
  const line = entries.slice(viewer.cursor).flatMap(numberOf)[0] ?? entries.flatMap(numberOf).at(-1) ?? 0;
  const path = file ? `${currentDiff(state, viewer)?.folder}/${file.path}` : '';
  return step(state, {kind: 'job', key: viewer.key, job: {kind: 'editor', file: path, line}});
}

/** A diff that is fetched again may be shorter than where the cursor was. */
export function takeDiff(given: State, of: string, diff: Diff): Step {
  const state = {...given, diff: {...diff, of}};
  const {mode} = state;
  if (mode.kind !== 'diff' || !currentDiff(state, mode)) return step(state);
  const last = Math.max(0, diffEntries(state.diff).length - 1);
  return mode.cursor > last ? show(state, {...mode, cursor: last, top: Math.min(mode.top, last)}) : step(state);
}

export function pressInDiff(state: State, viewer: DiffViewer, name: string): Step {
  const entries = diffEntries(currentDiff(state, viewer));
  const entry = entries[viewer.cursor];
  const height = diffHeight(state, viewer, pageHeight(state));
  const goTo = (target: number, top: number): Step => {
    const moved = {
      ...viewer,
      cursor: clamp(target, 0, entries.length - 1),
      top: clamp(top, 0, entries.length - height),
    };
    return show(state, {...moved, top: topFor(state, moved, height)});
  };
  const goToFile = (index: number): Step => (index === -1 ? step(state) : goTo(index, index));
  const action = actionOf(state, name);
  if (action === 'prompt') return runBinding(state, steeringBindings.prompt);
  if (action === 'shell') return step(state, {kind: 'job', key: viewer.key, job: {kind: 'shell'}});
  if (action === 'editor') return editAt(state, viewer, entries);
  const reviewed = distanceOf(state, name, height) === undefined && pressInReview(state, viewer, name);
  if (reviewed) return reviewed;
  if (name === 'TAB' || name === 'SHIFT_TAB') {
    const scope = diffScopes.at((diffScopes.indexOf(viewer.scope) + (name === 'TAB' ? 1 : -1)) % diffScopes.length);
    return show(state, {...viewer, scope: scope ?? viewer.scope, cursor: 0, top: 0});
  }
  if (name === 'f')
    return goTo(
      entries.findIndex(({file}) => file === entry?.file),
      0,
    );
  if (['n', ']', 'RIGHT'].includes(name))
    return goToFile(entries.findIndex(({kind}, index) => kind === 'file' && index > viewer.cursor));
  if (['p', '[', 'LEFT'].includes(name))
    return goToFile(
      entries.findLastIndex(({kind}, index) => (kind === 'file' || index === 0) && index < viewer.cursor),
    );
  if (name === 'ENTER' && entry?.kind === 'listed')
    return goToFile(entries.findIndex(({kind, file}) => kind === 'file' && file === entry.file));
  if (name === 'ENTER' || name === 'c') return entry ? startComment(state, viewer, entry) : step(state);
  if (isLeaving(state, name) || action === 'diff') return step(browse(state));
  const distance = distanceOf(state, name, height) ?? 0;
  return goTo(viewer.cursor + distance, viewer.top + (Math.abs(distance) > 1 ? distance : 0));
}
