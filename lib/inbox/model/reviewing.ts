// The diff's keys that go by its history: stepping through turns, marking files as viewed, and asking why.
import type {FileDiff} from '../../core/changes';
import {currentDiff, type DiffEntry, diffEntries} from '../view/diff';
import {sendRequest} from './effect';
import {actionOf} from './keys';
import type {DiffViewer} from './mode';
import {planRevert} from './reverting';
import {type State, type Step, say, show, step} from './state';

export const turnKeys = ['<', '>'];
const commandKeys = ['m', 'M', 'u', 'w'];

export function isReviewCommand(state: State, name: string): boolean {
  return commandKeys.includes(name) || actionOf(state, name) === 'revert';
}

function stepThroughTurns(state: State, viewer: DiffViewer, distance: number): Step {
  const showTurn = (turn: number): Step => show(state, {...viewer, scope: 'turn', turn, at: 0, cursor: 0, top: 0});
  if (viewer.scope !== 'turn') return showTurn(0);
  // The key may come before the turn that the last one asked for.
  const known = state.diff?.of.startsWith(`${viewer.key} `) ? state.diff.turn : undefined;
  if (!known) return showTurn(0);
  const wanted = (viewer.turn || known.number) + distance;
  if (wanted < known.first) return say(state, known.first > 1 ? 'No earlier turn is kept.' : 'This is the first turn.');
  return wanted > known.last ? say(state, 'This is the latest turn.') : showTurn(wanted);
}

/** The files leave the screen at once, and the cursor goes to the one that follows. */
function markViewed(state: State, viewer: DiffViewer, files: FileDiff[], entry: DiffEntry): Step {
  const {key} = viewer;
  const shown = state.diff && {...state.diff, files: state.diff.files.filter(file => !files.includes(file))};
  const next = shown?.files[state.diff?.files.indexOf(entry.file) ?? 0];
  const kind = entry.kind === 'listed' ? 'listed' : 'file';
  const cursor = Math.max(
    0,
    diffEntries(shown).findIndex(each => each.kind === kind && each.file === next),
  );
  const marks = files.flatMap(({path, oldPath, version = ''}) => [
    {path, version},
    ...(oldPath ? [{path: oldPath, version: ''}] : []),
  ]);
  const effect = sendRequest(
    {name: 'mark-viewed', params: {key, files: marks}},
    {name: 'unmark-viewed', params: {key, paths: marks.map(({path}) => path)}},
  );
  return step({...state, diff: shown, mode: {...viewer, cursor, top: kind === 'file' ? cursor : viewer.top}}, effect);
}

/** The line under the cursor, if that is a change that says something, or else the changes of its hunk. */
function findChangedLines(entry: DiffEntry): string[] {
  if (entry.kind !== 'line') return [];
  const isTelling = (line: string): boolean => /^[+-].*\w/.test(line);
  return isTelling(entry.text) ? [entry.text] : entry.hunk.lines.filter(isTelling).slice(0, 200);
}

/** Null if the key is not one of these. */
export function pressInReview(state: State, viewer: DiffViewer, name: string): Step | null {
  const {key, scope, cursor} = viewer;
  const diff = currentDiff(state, viewer);
  const entry = diffEntries(diff)[cursor];
  if (turnKeys.includes(name)) return stepThroughTurns(state, viewer, name === '<' ? -1 : 1);
  if (!isReviewCommand(state, name)) return null;
  const isRevert = actionOf(state, name) === 'revert';
  if (!isRevert && name !== 'w' && scope !== 'unreviewed')
    return say(
      show(state, {...viewer, scope: 'unreviewed', cursor: 0, top: 0}).state,
      'Files are marked as viewed here, with m.',
    );
  if (!isRevert && name === 'u') return step(state, {kind: 'unmark-viewed', key});
  if (!diff || !entry) return say(state, 'There is no file here.');
  const {path} = entry.file;
  if (isRevert) return step(state, planRevert(state, key, diff.turn?.number, [path]));
  if (name === 'w') return step(state, {kind: 'explain-lines', key, path, lines: findChangedLines(entry)});
  return markViewed(state, viewer, name === 'm' ? [entry.file] : diff.files, entry);
}
