// A held key acts once. Terminals report no releases, so the first repeat looks like a second press, until the next
// repeat follows faster than a finger could.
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

/** Whether the key may repeat the last stroke. After a refused key, a real repeat would come sooner than a retry. */
export function mayBeRepeat({strokes, now}: State, key: Key): boolean {
  const last = strokes.at(-1);
  if (last?.name !== key.name || !actsOnce(last)) return false;
  const gap = now - last.at;
  return last.role === 'early' ? gap < retryGapMs || last.gap + gap < firstRepeatMs : gap < firstRepeatMs;
}

const mayBeHeld = 'That key may still be held down, so it did nothing. Press it again.';
const isHeld = 'A key that is held down counts once.';

/** Keeps the notice of the original press. */
function addToNotice({notice}: State, text: string): string {
  return `${notice.replace(mayBeHeld, '').replace(isHeld, '').trim()} ${text}`.trim();
}

export function refuseRepeat(state: State, key: Key): Step {
  return say(addStroke(state, key, 'early'), addToNotice(state, mayBeHeld));
}

/**
 * Ignores a key that is surely a repeat, and takes back the first repeat; null for any other key. `comesWithMore`: it
 * was read with copies of itself, as after an ssh stall.
 */
export function ignoreRepeat(state: State, key: Key, comesWithMore: boolean): Step | null {
  const [last, earlier] = state.strokes.toReversed();
  // A key known to be held may repeat a little late.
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
