// Keeps typed text from running as commands. Every key passes through here, and acts at once or not at all.
import {spellKey} from '../../config/inbox-keys';
import {closeWhenQuiet, endPause} from './closing';
import {findQuestion, findRunIntoBox, isCommandLetter} from './confirming';
import {type Effect, hasActs, isFinal, isHeavy, waitsForPause, weightOf} from './effect';
import {insert} from './field';
import {keepsMarks, type Meaning, meaningOf, press} from './focus';
import type {FollowedBy} from './input';
import {actionOf, isLeaving, keyFor, keysFor} from './keys';
import {clearMarks} from './marked';
import {ignoreRepeat, mayBeRepeat, refuseRepeat} from './repeats';
import {type Key, type Role, type State, type Step, type Stroke, say, step, viewerOf} from './state';
import {
  addStroke,
  burstGapMs,
  createStroke,
  focusOf,
  isInText,
  isTyped,
  lastRun,
  pauseMs,
  typingGapMs,
  withStroke,
} from './strokes';
import {findWordStart, takeBackActs, takeBackText} from './taking-back';

/** Nobody can look at the screen between two commands this close together. */
const glanceMs = 200;

function describeUnknown(state: State, key: Key): string {
  const isOtherScript = /[^\p{ASCII}\p{Script=Latin}]/u.test(key.name);
  const advice = isOtherScript
    ? `The ${spellKey(keysFor(state, 'actions').at(-1) ?? '')} key lists the actions, which then need no letters`
    : `${keyFor(state, 'help')} lists the keys`;
  const cleared = state.marked.length > 0 && isTyped(key) ? ', and clears the marks' : '';
  const name = key.name === 'UNKNOWN' ? 'That' : spellKey(key.name);
  return `${name} is no key here${cleared}.${state.mode.kind === 'browse' ? ` ${advice}.` : ''}`;
}

/** `isSlip`: the key may be a single mistake, not text. */
function refuseAsText(state: State, key: Key, isSlip = false): Step {
  const taken = takeBackText(addStroke({...state, closesAt: null}, key, 'stray'));
  const notice = isSlip
    ? describeUnknown(state, key)
    : 'That looked like typing, so nothing was done. Pause for a second, then press the key.';
  return step({...taken.state, notice}, ...taken.effects);
}

/** Whether a bound key is part of a word, although no stray key came before it. */
function continuesWord(state: State, key: Key, meaning: Meaning, effects: Effect[]): boolean {
  if (focusOf(state) !== 'list' || !isTyped(key) || meaning === 'move') return false;
  const {strokes} = addStroke(state, key, 'command');
  if (key.name === 'ENTER') return hasActs(effects) && lastRun(strokes, typingGapMs).slice(0, -1).some(isCommandLetter);
  const isAfterLetter = (stroke: Stroke): boolean => isCommandLetter(stroke) || stroke.role === 'mark';
  // The rest of a slowly typed word, such as `yes`, would go into the editor.
  if (effects.some(({kind}) => kind === 'job') && lastRun(strokes, pauseMs).slice(-2, -1).some(isAfterLetter))
    return true;
  const [previous] = lastRun(strokes, typingGapMs).slice(-2, -1);
  if (!previous?.isTyped || previous.name === key.name || effects.some(({kind}) => kind === 'quit')) return false;
  if (previous.role === 'idle') return true;
  return (
    isAfterLetter(previous) && state.now - previous.at < glanceMs && (previous.acts.length > 0 || hasActs(effects))
  );
}

/** In a box, an Enter that comes with other keys is a line break in pasted text. */
function breakLine(state: State, key: Key, effects: Effect[], isFollowed: boolean): Step | null {
  const {mode, now} = state;
  const last = state.strokes.at(-1);
  const isInBurst = last?.role === 'written' && last.isTyped && now - last.at < burstGapMs;
  if (mode.kind !== 'compose' || key.name !== 'ENTER' || !(isFollowed || (isInBurst && hasActs(effects)))) return null;
  const notice = 'Enter came in the same instant as the text, as in a paste, so it only broke the line.';
  return say({...addStroke(state, key, 'written'), mode: insert(mode, '\n')}, notice);
}

/** Null if the key may have these effects. `said` is the previous notice. */
function refuseAct(state: State, key: Key, effects: Effect[], isFollowed: boolean, said: string): Step | null {
  // A comment has no effect yet, but goes to the agent with the next prompt.
  const isComment = key.name === 'ENTER' && state.mode.kind === 'compose' && state.mode.purpose.kind === 'comment';
  if (!(key.name === 'ENTER' ? isComment || hasActs(effects) : effects.some(isHeavy))) return null;
  if (isFollowed) return refuseAsText(state, key);
  if (mayBeRepeat(state, key)) return refuseRepeat({...state, notice: said}, key);
  const isWeighty = isComment || (key.name === 'ENTER' && effects.some(isFinal));
  const question = isWeighty && findQuestion(addStroke(state, key, 'enter'));
  return question ? say({...addStroke(state, key, 'asked'), warning: ''}, question) : null;
}

function isSteppingOut(state: State, key: Key): boolean {
  return state.mode.kind !== 'browse' && focusOf(state) !== 'box' && isLeaving(state, key.name);
}

function roleOf(state: State, key: Key, meaning: Meaning, pressed: Step): Role {
  if (key.name === 'ENTER') return state.mode.kind === 'filter' ? 'view' : 'enter';
  if (key.name === 'ESCAPE') return 'view';
  if (focusOf(state) === 'box') return 'written';
  if (isInText(state, key) && isTyped(key)) return 'stray';
  if (isSteppingOut(state, key)) return 'move';
  // Most letters close a page, so one that is not meant for that may be the start of a word.
  const isClosingPage = state.mode.kind === 'page' && meaning === 'view' && actionOf(state, key.name) !== 'help';
  if (isClosingPage && isTyped(key)) return 'idle';
  const isIdle = pressed.effects.length === 0 && pressed.state.mode === state.mode && pressed.state.notice !== '';
  return meaning === 'command' && isIdle ? 'idle' : (meaning ?? 'view');
}

/** After Esc, the editor or a completed command, earlier strokes no longer count as text. */
function endsLine(state: State, key: Key, pressed: Step): boolean {
  const isBackInList = key.name === 'ENTER' && focusOf(state) !== 'list' && focusOf(pressed.state) === 'list';
  return (
    isBackInList ||
    isSteppingOut(state, key) ||
    key.name === 'ESCAPE' ||
    pressed.effects.some(effect => (isHeavy(effect) && !waitsForPause(effect)) || effect.kind === 'editor')
  );
}

function accept(state: State, key: Key, meaning: Meaning, pressed: Step): Step {
  const acts = pressed.effects.filter(effect => weightOf(effect) === 'undoable');
  const stroke = createStroke(state, key, roleOf(state, key, meaning, pressed), acts);
  const next = endsLine(state, key, pressed)
    ? {...pressed.state, strokes: [stroke]}
    : withStroke(pressed.state, stroke);
  const waiting = isTyped(key) && pressed.effects.find(waitsForPause);
  if (waiting) return closeWhenQuiet(next, waiting);
  const before = stroke.role === 'written' && findRunIntoBox(next);
  const taken = takeBackActs(next, before ? findWordStart(before) : [], 'text');
  return step(taken.state, ...pressed.effects, ...taken.effects);
}

export function takeKey(given: State, key: Key, followedBy: FollowedBy): Step {
  const isFollowed = followedBy === 'others';
  const ignored = ignoreRepeat(given, key, followedBy === 'itself');
  if (ignored) return ignored;
  if (given.closesAt !== null) {
    const isQuitting = given.afterPause.kind === 'quit';
    if (!isTyped(key)) return isQuitting ? endPause(given) : takeKey({...given, closesAt: null}, key, followedBy);
    const isAgain = isQuitting && given.strokes.at(-1)?.name === key.name;
    return isAgain ? closeWhenQuiet(given) : refuseAsText(given, key);
  }
  const state = {...given, notice: ''};
  const meaning = meaningOf(state, key);
  if (focusOf(state) !== 'box') {
    // In a viewer, a letter that moves would lose the user's place.
    const isHarmless = isTyped(key) ? meaning === 'move' && !viewerOf(state) : meaning === 'move' || meaning === 'view';
    if (isInText(state, key) && !isHarmless) return refuseAsText(state, key);
    if (meaning === null && isTyped(key)) return refuseAsText(state, key, true);
    if (meaning === null) return say(addStroke(state, key, 'view'), describeUnknown(state, key));
  }
  const cleared = keepsMarks(state, key) ? state : clearMarks(state);
  const pressed = key.name === 'ESCAPE' && cleared !== state ? step(cleared) : press(cleared, key);
  if (continuesWord(state, key, meaning, pressed.effects)) return refuseAsText(state, key);
  return (
    breakLine(state, key, pressed.effects, isFollowed) ??
    refuseAct(state, key, pressed.effects, isFollowed, given.notice) ??
    accept(state, key, meaning, pressed)
  );
}

export function takePaste(given: State, text: string): Step {
  const state = {...given, notice: ''};
  if (focusOf(state) !== 'box' || state.closesAt !== null) return refuseAsText(state, {name: 'PASTE', isText: true});
  const pasted = press(state, {name: text, isText: true});
  return {...pasted, state: withStroke(pasted.state, createStroke(state, {name: 'PASTE', isText: false}, 'written'))};
}
