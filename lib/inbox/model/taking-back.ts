// Undoes keys that turn out to have been text or repeats.

import type {Effect} from './effect';
import {select} from './selection';
import {type State, type Step, type Stroke, step, type ViewState, viewerOf} from './state';
import {isStray, lastRun, pauseMs, twiceThePace, typingGapMs} from './strokes';

/** The longest likely run of command letters in a word. */
const longestStart = 8;
/** Once text is certain, its first letters may lie this far back, as after an ssh stall. */
const stallMs = 3000;

export function returnTo(state: State, earlier: ViewState): State {
  return {...select({...state, tab: earlier.tab}, earlier.selected[earlier.tab]), ...earlier};
}

/** Reverses effects only; `returnTo` restores the view. */
export function takeBackActs(state: State, taken: Stroke[], why: 'text' | 'repeat'): Step {
  const effects = taken.flatMap(({acts}) => acts).map((act): Effect => ({kind: 'take-back', act, why}));
  const strokes = state.strokes.map(stroke => (taken.includes(stroke) ? {...stroke, acts: []} : stroke));
  return step({...state, strokes}, ...effects.toReversed());
}

/** The letters at the end of `strokes` that may be the start of a word. */
export function findWordStart(strokes: Stroke[]): Stroke[] {
  const other = strokes.findLastIndex(
    ({isTyped, name, role}) => !isTyped || name === 'ENTER' || role === 'stray' || role === 'written',
  );
  const letters = strokes.slice(other + 1).slice(-longestStart);
  const acting = letters.filter(({acts}) => acts.length > 0);
  const last = acting.at(-1);
  // No word starts with a letter three times, so only its last press may be text.
  const isRow = last && acting.filter(({name}) => name === last.name).length >= 3;
  return isRow ? letters.slice(letters.indexOf(last)) : letters;
}

/** After a stray stroke, takes back the commands with which its text began. */
export function takeBackText(state: State): Step {
  const {strokes} = state;
  const firstStray = strokes.findLastIndex(stroke => !isStray(stroke)) + 1;
  const isSure = strokes.length - firstStray > 1;
  const startWithin = (limitMs: number): Stroke[] =>
    findWordStart(lastRun(strokes, limitMs).filter(stroke => strokes.indexOf(stroke) < firstStray));
  const start = startWithin(isSure ? Math.max(stallMs, twiceThePace(strokes.slice(firstStray))) : pauseMs);
  // View changes are reversed more sparingly, or one wrong key would close a diff just opened. Moves are
  // reversed only in a viewer, where they lose the user's place.
  const isTakenBack = ({role, before}: Stroke): boolean =>
    role !== 'move' || (before.mode.kind === state.mode.kind && viewerOf(state) !== null);
  const first = start.find(({acts}) => acts.length > 0) ?? (!isSure && startWithin(typingGapMs).find(isTakenBack));
  return takeBackActs({...(first ? returnTo(state, first.before) : state), marked: []}, start, 'text');
}
