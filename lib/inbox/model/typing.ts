// Text is never commands. Every key passes through here, and what decides is the effect that it would have, so a new
// key is covered without being listed. Keys with no effect outside the inbox, such as moving, act at once.
import {type Effect, type Key, type Run, type State, type Step, say, step} from './state';

/** Someone who types leaves up to 300 ms between two keys. */
const pauseMs = 375;
/** After keys that can only have been text, a longer pause is needed, since people stop to think. */
const pauseAfterProseMs = 1000;
/** No line starts with Enter, unless it is pasted, and then the rest follows at once. */
const pasteGapMs = 25;
const editingKeys = ['ENTER', 'TAB', 'BACKSPACE'];

/** What a key does in the mode that has the focus, and whether it means anything in the list. */
export type Keyboard = {
  press: (state: State, key: Key) => Step;
  meaningInList: (key: Key) => 'move' | 'command' | null;
};

function isTyped({name, isText}: Key): boolean {
  return isText || editingKeys.includes(name);
}

function nameOf({name}: Key): string {
  return name === 'ENTER' ? 'Enter' : name;
}

/** The run of keys that a key at this moment belongs to: those with no pause between them. */
function currentRun({run, now}: State): Run {
  const goesOn = now - run.at < (run.isProse ? pauseAfterProseMs : pauseMs);
  return goesOn ? {...run, at: now} : {at: now, hasTyped: false, hasTouchedList: false, isProse: false};
}

function sayTyping(state: State): Step {
  return say(state, 'That looked like typing, so nothing was done. Pause, then press the key by itself.');
}

/** A key that waited was the start of some text after all. */
function dropHeld(state: State, next: Key): State {
  const {held, mode, run} = state;
  if (!held) return state;
  if (mode.kind === 'compose') return {...state, held: null, doubt: 'unasked', mode: {...mode, text: `${mode.text}\n`}};
  const isProse = run.isProse || (mode.kind === 'browse' && next.isText);
  return sayTyping({...state, held: null, run: {...run, isProse}}).state;
}

/** Decides on a key that would have effects. `run` is as it was before the key. */
function guard(state: State, run: Run, key: Key, effects: Effect[]): Step {
  const isInList = state.mode.kind === 'browse';
  // Closing waits too, since the rest of a line would go to the pane below. But it may follow a move.
  const isClosing = effects.every(({kind}) => kind === 'quit');
  if (!isInList && (state.doubt === 'unasked' || (state.doubt === 'asked' && run.hasTyped))) {
    const question = `This opened in the middle of typing. Did you mean it? ${nameOf(key)} again confirms; Esc cancels.`;
    return say({...state, doubt: 'asked'}, question);
  }
  if (run.hasTyped && !isClosing && (isInList || key.isText)) return sayTyping(state);
  const dueAt = state.now + (key.isText ? pauseMs : pasteGapMs);
  return step({...state, held: {key, effects, pressedAt: state.now, dueAt}});
}

function withoutStaleDoubt({state, effects}: Step): Step {
  return {state: state.mode.kind === 'browse' ? {...state, doubt: 'none'} : state, effects};
}

/** `isPaste`: `key.name` is the whole pasted text, which only a box can take. */
export function takeKey(given: State, key: Key, isPaste: boolean, {press, meaningInList}: Keyboard): Step {
  const isAboutToClose = given.held?.effects.every(({kind}) => kind === 'quit');
  if (isAboutToClose && !isTyped(key)) return step(given, {kind: 'quit'});
  const before = dropHeld({...given, notice: ''}, key);
  const run = currentRun(before);
  const isInList = before.mode.kind === 'browse';
  const meaning = isPaste ? null : meaningInList(key);
  const isProse = run.isProse || (isInList && key.isText && meaning === null);
  const state: State = {
    ...before,
    run: {...run, hasTyped: run.hasTyped || isTyped(key), hasTouchedList: run.hasTouchedList || isInList, isProse},
    doubt: !isInList && run.hasTouchedList && isTyped(key) && before.doubt === 'none' ? 'unasked' : before.doubt,
  };
  if (isInList && isProse && isTyped(key) && meaning !== 'move') return sayTyping(state);
  if (isPaste && !['filter', 'compose'].includes(state.mode.kind)) return step(state);
  const pressed = press(state, key);
  const needsGuard = pressed.effects.length > 0 && isTyped(key);
  return withoutStaleDoubt(needsGuard ? guard(state, run, key, pressed.effects) : pressed);
}

/** Nothing followed the held key. It acts only if it would still do just what it would have done when pressed. */
export function releaseHeld(given: State, {press}: Keyboard): Step {
  const {held, now} = given;
  if (!held || now < held.dueAt) return step(given);
  const state = {...given, held: null};
  const pressed = press({...state, now: held.pressedAt}, held.key);
  const isSame = JSON.stringify(pressed.effects) === JSON.stringify(held.effects);
  if (!isSame) return say(state, 'That changed just as you pressed the key, so nothing was done.');
  return withoutStaleDoubt({...pressed, state: {...pressed.state, now}});
}
