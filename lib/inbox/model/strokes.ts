// Recent key presses and their timing. Timing can refuse a key, but never causes an action.
import type {Effect} from './effect';
import type {Key, Role, State, Stroke, ViewState} from './state';

/** Someone who types leaves up to 300 ms between two keys. */
export const typingGapMs = 375;
/** Typists also stop to think, so text continues across a shorter gap than this. */
export const pauseMs = 1000;
/** Keys closer together than this were pasted, or delayed in transit. */
export const burstGapMs = 10;
/** A retry by hand is slower than this, and a keyboard's repeat is faster. */
export const retryGapMs = 250;

const editingKeys = ['ENTER', 'TAB', 'BACKSPACE'];
const strokesKept = 16;

/** Whether typed or pasted text can contain this key. */
export function isTyped({name, isText}: Key): boolean {
  return isText || editingKeys.includes(name);
}

function viewStateOf(state: State): ViewState {
  const {tab, selected, agent, showsAll, isByProject, isExpanded, scroll, mode, marked} = state;
  return {tab, selected, agent, showsAll, isByProject, isExpanded, scroll, mode, marked};
}

/** Letters are commands in a `list`, which includes the viewers, and text in a `box`. */
export function focusOf({mode}: Pick<State, 'mode'>): 'list' | 'box' | 'menu' {
  if (mode.kind === 'conversation' || mode.kind === 'diff') return mode.isTyping ? 'box' : 'list';
  if (mode.kind === 'browse') return 'list';
  return mode.kind === 'filter' || mode.kind === 'compose' || mode.kind === 'actions' ? 'box' : 'menu';
}

/** `state` is as it was before the key. */
export function createStroke(state: State, key: Key, role: Role, acts: Effect[] = []): Stroke {
  const {now, strokes} = state;
  const gap = now - (strokes.at(-1)?.at ?? 0);
  return {name: key.name, isTyped: isTyped(key), at: now, gap, role, before: viewStateOf(state), acts};
}

/** In a box or a menu, keep the opening key and the first keys after it too. */
export function withStroke(state: State, stroke: Stroke): State {
  const all = [...state.strokes, stroke];
  if (focusOf(stroke.before) === 'list') return {...state, strokes: all.slice(-strokesKept)};
  return {...state, strokes: all.length > 3 * strokesKept ? all.toSpliced(2 * strokesKept, 1) : all};
}

export function addStroke(state: State, key: Key, role: Role): State {
  return withStroke(state, createStroke(state, key, role));
}

/** The trailing strokes that are less than `limitMs` apart. */
export function lastRun(strokes: Stroke[], limitMs: number): Stroke[] {
  const start = strokes.findLastIndex(({gap}) => gap >= limitMs);
  return strokes.slice(Math.max(0, start));
}

/** Twice the median gap. For this typist, a shorter gap is not a pause. */
export function twiceThePace(strokes: Stroke[]): number {
  const gaps = strokes.map(({gap}) => gap).filter(gap => gap < 30_000);
  return 2 * (gaps.toSorted((a, b) => a - b)[Math.floor((gaps.length - 1) / 2)] ?? 0);
}

export function isStray({role}: Stroke): boolean {
  return role === 'stray';
}

/** Whether the key continues stray text. A third identical letter is a retry, since no word has one. */
export function isInText({strokes, now}: State, key: Key): boolean {
  const last = strokes.findLast(stroke => stroke.isTyped);
  if (!last || !isStray(last) || now - last.at >= pauseMs) return false;
  const isThirdTry =
    key.isText && now - last.at >= retryGapMs && strokes.slice(-2).filter(({name}) => name === key.name).length === 2;
  return !isThirdTry;
}
