// One press is one act. A terminal reports no release, so a key that is held shows only as a stream of presses. Its
// first repeat looks like a second press, and is given away by the next, which follows faster than a finger could.
import {firstRepeatMs} from '../../basics/time';
import {type Key, type State, type Step, type Stroke, say, step} from './state';
import {addStroke, createStroke, retryGapMs} from './strokes';
import {returnTo, takeBackActs} from './taking-back';

/** After its first repeat, a key repeats every 30 to 90 ms. */
const repeatGapMs = 110;

/** Moves, and keys that write in a box, are meant to repeat. */
function actsOnce({role}: Stroke): boolean {
  return !['move', 'view', 'written', 'stray'].includes(role);
}

/** The key may be the first repeat of the last stroke, or a later one. Had a refused one been a repeat, the next would have come sooner. */
export function mayBeRepeat({strokes, now}: State, key: Key): boolean {
  const last = strokes.at(-1);
  if (last?.name !== key.name || !actsOnce(last)) return false;
  const gap = now - last.at;
  return last.role === 'early' ? gap < retryGapMs || last.gap + gap < firstRepeatMs : gap < firstRepeatMs;
}

const mayBeHeld = 'That key may still be held down, so it did nothing. Press it again.';
const isHeld = 'A key that is held down counts once.';

/** A repeat must not hide what its press had to say. */
function addToNotice({notice}: State, text: string): string {
  return `${notice.replace(mayBeHeld, '').replace(isHeld, '').trim()} ${text}`.trim();
}

export function refuseRepeat(state: State, key: Key): Step {
  return say(addStroke(state, key, 'early'), addToNotice(state, mayBeHeld));
}

/**
 * Null unless the key is surely a repeat that must not act. What the first repeat did is then taken back.
 * `comesWithMore`: it was read together with more of itself, as repeats are after a stall on ssh.
 */
export function ignoreRepeat(state: State, key: Key, comesWithMore: boolean): Step | null {
  const [last, earlier] = state.strokes.toReversed();
  // Once a key is known to be held, a repeat that comes a little late is still one.
  const longestGapMs = last?.role === 'held' ? retryGapMs : repeatGapMs;
  if (last?.name !== key.name || (state.now - last.at >= longestGapMs && !comesWithMore)) return null;
  const wasRepeat = last.role !== 'held' && earlier?.name === key.name && last.gap < firstRepeatMs && actsOnce(earlier);
  if (!wasRepeat && !actsOnce(last)) return null;
  const {state: taken, effects} = wasRepeat
    ? takeBackActs(returnTo(state, last.before), [last], 'repeat')
    : step(state);
  const kept = wasRepeat || last.role === 'held' ? taken.strokes.slice(0, -1) : taken.strokes;
  const strokes = [...kept, createStroke(state, key, 'held')];
  return step({...taken, strokes, notice: addToNotice(state, isHeld)}, ...effects);
}
