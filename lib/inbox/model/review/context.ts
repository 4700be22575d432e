// More unchanged lines around a file's changes. The daemon sends the whole file, which is then cut to size here.
import type {FileDiff, Hunk} from '../../../core/changes';
import {changedLines} from '../../view/review/entries';
import type {Effect} from '../effect';
import {type State, type Step, say, step} from '../state';
import {type Review, takeDiff} from './cursor';

type Request = Extract<Effect, {kind: 'context'}>;

/** git gives the first. The last is more than a diff can hold. */
const amounts = [3, 15, 60, 1_000_000];

export function changeContext(state: State, {viewer, diff, entry}: Review, direction: 1 | -1): Step {
  if (!diff || !entry) return say(state, 'There is no file here.');
  const {path, hunks} = entry.file;
  if (hunks.length === 0) return say(state, 'This file is listed without its lines.');
  const lines = amounts[amounts.indexOf(diff.context?.[path] ?? 3) + direction];
  if (!lines) return say(state, direction > 0 ? 'The whole file is shown.' : 'This is the least context.');
  const {key, scope} = viewer;
  return step(state, {kind: 'context', of: diff.of, key, scope, turn: diff.turn?.number ?? 0, path, lines});
}

/** Keeps the lines that are within `context` of a change. */
export function fold({oldStart, newStart, lines}: Hunk, context: number): Hunk[] {
  const isKept = lines.map(() => false);
  for (const order of [[...lines.keys()], [...lines.keys()].reverse()]) {
    let distance = Number.POSITIVE_INFINITY;
    for (const index of order) {
      distance = lines[index]?.[0] === ' ' ? distance + 1 : 0;
      isKept[index] ||= distance <= context;
    }
  }
  const hunks: Hunk[] = [];
  let [before, after] = [oldStart, newStart];
  for (const [index, line] of lines.entries()) {
    if (isKept[index] && !isKept[index - 1]) hunks.push({oldStart: before, newStart: after, heading: '', lines: []});
    if (isKept[index]) hunks.at(-1)?.lines.push(line);
    before += Number(line[0] !== '+');
    after += Number(line[0] !== '-');
  }
  return hunks;
}

/** The changes on screen stay as they are, so that nothing that the user has not seen can be marked as viewed. */
export function takeContext(state: State, {of, path, lines}: Request, whole: FileDiff | string): Step {
  const {diff} = state;
  const shown = diff?.of === of && diff.files.find(file => file.path === path);
  if (!diff || !shown) return step(state);
  if (typeof whole === 'string') return say(state, whole);
  if (changedLines(whole).join('\n') !== changedLines(shown).join('\n'))
    return say(state, 'The file has changed since this diff was made. Open the diff again to see it as it is now.');
  const hunks = whole.hunks.flatMap(hunk => fold(hunk, lines));
  const files = diff.files.map(file => (file === shown ? {...shown, hunks} : file));
  const widened = {...diff, files, context: {...diff.context, [path]: lines}};
  return takeDiff(state, widened);
}
