// The keys that were pressed lately, and how they hang together. Their times are only ever a reason to refuse a key.
import type {Effect} from './effect';
import type {Key, Role, State, Stroke, ViewState} from './state';

/** Someone who types leaves up to 300 ms between two keys. */
export const typingGapMs = 375;
/** They also stop to think, so text goes on across a gap of less than this. */
export const pauseMs = 1000;
/** No finger is this quick: keys so close together were pasted, or held up on their way. */
export const burstGapMs = 10;
/** Someone who tries a refused key again leaves more than this, and a keyboard that repeats leaves less. */
export const retryGapMs = 250;

const editingKeys = ['ENTER', 'TAB', 'BACKSPACE'];
const strokesKept = 16;

/** A line that is typed or pasted can hold this key. */
export function isTyped({name, isText}: Key): boolean {
  return isText || editingKeys.includes(name);
}

function viewStateOf({tab, selected, agent, showsAll, isExpanded, scroll, mode, marked}: State): ViewState {
  return {tab, selected, agent, showsAll, isExpanded, scroll, mode, marked};
}

/** In a `list` each letter is a command, and the diff and the conversation count as lists. A `box` takes text. */
export function focusOf({mode}: Pick<State, 'mode'>): 'list' | 'box' | 'menu' {
  if (mode.kind === 'conversation') return mode.isTyping ? 'box' : 'list';
  if (mode.kind === 'browse' || mode.kind === 'diff') return 'list';
  return mode.kind === 'filter' || mode.kind === 'compose' ? 'box' : 'menu';
}

/** `state` is as it was before the key. */
export function createStroke(state: State, key: Key, role: Role, acts: Effect[] = []): Stroke {
  const {now, strokes} = state;
  const gap = now - (strokes.at(-1)?.at ?? 0);
  return {name: key.name, isTyped: isTyped(key), at: now, gap, role, before: viewStateOf(state), acts};
}

/** While a box or a menu is open, the key that opened it and the first that followed are kept too. */
export function withStroke(state: State, stroke: Stroke): State {
  const all = [...state.strokes, stroke];
  if (focusOf(stroke.before) === 'list') return {...state, strokes: all.slice(-strokesKept)};
  return {...state, strokes: all.length > 3 * strokesKept ? all.toSpliced(2 * strokesKept, 1) : all};
}

/** For a key that changes nothing else. */
export function addStroke(state: State, key: Key, role: Role): State {
  return withStroke(state, createStroke(state, key, role));
}

/** The last of `strokes` that have less than `limitMs` between each and the next. */
export function lastRun(strokes: Stroke[], limitMs: number): Stroke[] {
  const start = strokes.findLastIndex(({gap}) => gap >= limitMs);
  return strokes.slice(Math.max(0, start));
}

/** Twice the usual gap before these strokes. For whoever typed them, anything less is no pause. */
export function twiceThePace(strokes: Stroke[]): number {
  const gaps = strokes.map(({gap}) => gap).filter(gap => gap < 30_000);
  return 2 * (gaps.toSorted((a, b) => a - b)[Math.floor((gaps.length - 1) / 2)] ?? 0);
}

export function isStray({role}: Stroke): boolean {
  return role === 'stray';
}

/** The key comes after text that was typed outside a box, with no pause. No word has one letter three times in a row. */
export function isInText({strokes, now}: State, key: Key): boolean {
  const last = strokes.findLast(stroke => stroke.isTyped);
  if (!last || !isStray(last) || now - last.at >= pauseMs) return false;
  const isThirdTry =
    key.isText && now - last.at >= retryGapMs && strokes.slice(-2).filter(({name}) => name === key.name).length === 2;
  return !isThirdTry;
}
