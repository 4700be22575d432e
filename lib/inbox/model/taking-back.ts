// Undoing what keys did, once they turn out to have been text or a key's repeat.

import type {Effect} from './effect';
import {select} from './selection';
import {type State, type Step, type Stroke, step, type ViewState} from './state';
import {isStray, lastRun, pauseMs, twiceThePace, typingGapMs} from './strokes';

/** Few words start with more letters that are all commands. */
const longestStart = 8;
/** Once it is sure that text has come, its first letters may lie this far back, as after a stall on ssh. */
const stallMs = 3000;

export function returnTo(state: State, earlier: ViewState): State {
  return {...select({...state, tab: earlier.tab}, earlier.selected[earlier.tab]), ...earlier};
}

/** It leaves what is on screen as it is. */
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
  // No word starts with one letter so often, so that key was meant, except maybe the last time.
  const isRow = last && acting.filter(({name}) => name === last.name).length >= 3;
  return isRow ? letters.slice(letters.indexOf(last)) : letters;
}

/** The last stroke is a stray one. This takes back the commands with which its text began. */
export function takeBackText(state: State): Step {
  const {strokes} = state;
  const firstStray = strokes.findLastIndex(stroke => !isStray(stroke)) + 1;
  const isSure = strokes.length - firstStray > 1;
  const startWithin = (limitMs: number): Stroke[] =>
    findWordStart(lastRun(strokes, limitMs).filter(stroke => strokes.indexOf(stroke) < firstStray));
  const start = startWithin(isSure ? Math.max(stallMs, twiceThePace(strokes.slice(firstStray))) : pauseMs);
  // What only changed the view is taken back more sparingly, since a slip would close the diff that was just opened.
  const first =
    start.find(({acts}) => acts.length > 0) ?? (!isSure && startWithin(typingGapMs).find(({role}) => role !== 'move'));
  return takeBackActs({...(first ? returnTo(state, first.before) : state), marked: []}, start, 'text');
}
