// What a review does with its history: stepping through turns, marking files as viewed, and asking why.
import type {FileDiff} from '../../../core/changes';
import {changedLines, type DiffEntry, diffEntries} from '../../view/review/entries';
import {findUnviewed, hasViewedMarks} from '../../view/review/files';
import {type Effect, sendRequest} from '../effect';
import type {DiffViewer} from '../mode';
import {type State, type Step, say, show, step} from '../state';
import type {Review} from './cursor';

export function stepThroughTurns(state: State, viewer: DiffViewer, distance: number): Step {
  const showTurn = (turn: number): Step => show(state, {...viewer, scope: 'turn', turn, at: 0, cursor: 0, top: 0});
  if (viewer.scope !== 'turn') return showTurn(0);
  // The key may come before the turn that the last one asked for.
  const known = state.diff?.of.startsWith(`${viewer.key} `) ? state.diff.turn : undefined;
  if (!known) return showTurn(0);
  const wanted = (viewer.turn || known.number) + distance;
  if (wanted < known.first) return say(state, known.first > 1 ? 'No earlier turn is kept.' : 'This is the first turn.');
  return wanted > known.last ? say(state, 'This is the latest turn.') : showTurn(wanted);
}

function markEffect(key: string, files: FileDiff[]): Effect {
  const marks = files.flatMap(({path, oldPath, version = ''}) => [
    {path, version},
    ...(oldPath ? [{path: oldPath, version: ''}] : []),
  ]);
  return sendRequest(
    {name: 'mark-viewed', params: {key, files: marks}},
    {name: 'unmark-viewed', params: {key, paths: marks.map(({path}) => path)}},
  );
}

/** The files leave the screen at once, and the cursor goes to the one that follows. */
function markInUnreviewed(state: State, viewer: DiffViewer, files: FileDiff[], entry: DiffEntry): Step {
  const shown = state.diff && {...state.diff, files: state.diff.files.filter(file => !files.includes(file))};
  const next = shown?.files[state.diff?.files.indexOf(entry.file) ?? 0];
  const kind = entry.kind === 'listed' ? 'listed' : 'file';
  const cursor = Math.max(
    0,
    diffEntries(shown).findIndex(each => each.kind === kind && each.file === next),
  );
  const mode = {...viewer, cursor, top: kind === 'file' ? cursor : viewer.top};
  return step({...state, diff: shown, mode}, markEffect(viewer.key, files));
}

/** Whether `shown` has every change of `unviewed`, in order. For a file that is listed without lines, nothing can tell. */
function covers(shown: FileDiff | undefined, unviewed: FileDiff): boolean {
  const lines = shown ? changedLines(shown) : [];
  let next = 0;
  const isNext = (line: string): boolean => {
    next = lines.indexOf(line, next) + 1;
    return next > 0;
  };
  return unviewed.hunks.length > 0 && changedLines(unviewed).every(isNext);
}

/** Another scope can mark a file only if it shows all that is unreviewed in that file. */
export function markViewed(state: State, {viewer, diff, entry}: Review, isAll: boolean): Step {
  if (!diff || !entry) return say(state, 'There is no file here.');
  const shown = new Map((isAll ? diff.files : [entry.file]).map(file => [file.path, file]));
  if (viewer.scope === 'unreviewed') return markInUnreviewed(state, viewer, [...shown.values()], entry);
  if (hasViewedMarks(viewer) && state.unviewed?.of !== diff.of)
    return say(state, 'The viewed marks are still being read. Press it again.');
  const files = findUnviewed(state, viewer)?.filter(({path}) => shown.has(path));
  if (files?.length === 0) return say(state, 'That is marked as viewed already.');
  if (files?.every(file => covers(shown.get(file.path), file))) return step(state, markEffect(viewer.key, files));
  const inUnreviewed = show(state, {...viewer, scope: 'unreviewed', cursor: 0, top: 0}).state;
  return say(inUnreviewed, 'Files are marked as viewed here, with m.');
}

/** The line under the cursor, if that is a change that says something, or else the changes of its hunk. */
export function findChangedLines(entry: DiffEntry): string[] {
  if (entry.kind !== 'line') return [];
  const isTelling = (line: string): boolean => /^[+-].*\w/.test(line);
  return isTelling(entry.text) ? [entry.text] : entry.hunk.lines.filter(isTelling).slice(0, 200);
}
