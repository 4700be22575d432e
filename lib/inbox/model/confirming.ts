// Whether an Enter confirms a command, or only ends a line that was typed or pasted.
import type {State, Stroke} from './state';
import {burstGapMs, focusOf, lastRun, pauseMs, twiceThePace, typingGapMs} from './strokes';
import {findWordStart} from './taking-back';

const again = 'Enter again confirms; Esc cancels.';
/** Gaps within this ratio count as a steady rhythm. */
const steadyRatio = 1.5;

/** The index of the stroke that began the command: the first mark, or the key that opened the box or menu. */
export function findOpener({strokes, marked}: State): number {
  if (marked.length === 0) return strokes.findLastIndex(({before}) => focusOf(before) === 'list');
  return strokes.findLastIndex(({before}) => before.marked.length === 0);
}

/** A letter bound in the list, other than a move or a mark. */
export function isCommandLetter({name, isTyped, role, before}: Stroke): boolean {
  return isTyped && name !== 'ENTER' && ['command', 'view', 'idle'].includes(role) && focusOf(before) === 'list';
}

/**
 * If the box's text followed its opening letter with no pause, as in `npm test`, returns the strokes before that
 * letter. Someone who opens a box on purpose pauses first.
 */
export function findRunIntoBox(state: State): Stroke[] | null {
  const {strokes} = state;
  const index = findOpener(state);
  const opener = strokes[index];
  const first = strokes.findIndex(({role, isTyped}, at) => at > index && role === 'written' && isTyped);
  const written = strokes[first];
  if (!opener || !written || !isCommandLetter(opener)) return null;
  const letters = strokes.slice(first + 1, first + 9).filter(({isTyped}) => isTyped);
  const pause = Math.max(typingGapMs, twiceThePace(letters));
  const isRunOn = strokes.slice(index + 1, first + 1).every(({gap}) => gap < pause);
  return isRunOn ? lastRun(strokes.slice(0, index + 1), pauseMs).slice(0, -1) : null;
}

/** A burst followed by single letters means that the pause before it was an ssh stall. */
function beganInBurst(written: Stroke[]): boolean {
  const letters = written.filter(({name}) => /^[ -~]$/.test(name));
  const isSingle = ({gap}: Stroke, index: number): boolean =>
    gap >= burstGapMs && (letters[index + 1]?.gap ?? gap) >= burstGapMs;
  // Two fingers can land together, and a busy machine can split a paste once or twice.
  const isBurst = letters[0] === written[0] && letters.slice(1, 3).every(({gap}) => gap < burstGapMs);
  return isBurst && letters.filter(isSingle).length >= 3;
}

/** Tab, dismiss and snooze often come just before a deliberate answer. */
function isTriage({name, acts}: Stroke): boolean {
  return name === 'TAB' || acts.some(act => act.kind === 'mark' && (act.mark === 'dismiss' || act.mark === 'snooze'));
}

/** A key on the same line as the command meant nothing, or Enter has been questioned since. */
function hasStrayKeys(untilOpener: Stroke[], since: Stroke[]): boolean {
  // At any typing speed, only an unusually long gap ends a line.
  const around = [...untilOpener.slice(-5), ...since.slice(0, 4)];
  const line = lastRun(untilOpener, Math.max(pauseMs, twiceThePace(around)));
  return (
    line.some(({role}) => role === 'stray' || role === 'idle') ||
    since.some(({role}) => role === 'stray' || role === 'asked')
  );
}

/** The letters that led up to the opener, with gaps below `limitMs`. In a word such as `sky`, each is a command. */
function wordBefore(untilOpener: Stroke[], limitMs: number): Stroke[] {
  return findWordStart(lastRun(untilOpener, limitMs).slice(0, -1));
}

/** The opener continues a word that was typed slowly, or at a steady rhythm. */
function endsSlowWord(untilOpener: Stroke[], since: Stroke[]): boolean {
  const [gapBefore = 0, gapAfter = 0] = [untilOpener.at(-1)?.gap, since[0]?.gap];
  const isSteady = Math.max(gapBefore, gapAfter) <= steadyRatio * Math.min(gapBefore, gapAfter);
  const word = wordBefore(untilOpener, Math.max(pauseMs, isSteady ? steadyRatio * gapBefore : 0));
  return word.some(isCommandLetter) && !word.every(isTriage);
}

/** `state.strokes` ends with the Enter. */
function looksTyped(state: State): boolean {
  const untilOpener = state.strokes.slice(0, findOpener(state) + 1);
  const since = state.strokes.slice(untilOpener.length);
  if (hasStrayKeys(untilOpener, since) || wordBefore(untilOpener, typingGapMs).some(isCommandLetter)) return true;
  const written = since.filter(({role}) => role === 'written');
  if (written.length > 0) return findRunIntoBox(state) !== null || beganInBurst(written);
  // Nobody reads a menu as quickly as they type.
  const isMenuOfLetter = state.marked.length === 0 && untilOpener.slice(-1).some(isCommandLetter);
  return endsSlowWord(untilOpener, since) || (isMenuOfLetter && since.every(({gap}) => gap < typingGapMs));
}

/** The question to ask before the last stroke, an Enter, has a final effect; empty if none is needed. */
export function findQuestion(state: State): string {
  const [enter, ...earlier] = state.strokes.toReversed();
  const previous = earlier.find(({role}) => role !== 'early' && role !== 'held');
  if (previous?.role === 'asked') return '';
  if (state.warning) return state.warning;
  if (previous?.isTyped && enter && enter.gap < burstGapMs)
    return `Enter came in the same instant as the key before, as in a paste. ${again}`;
  return looksTyped(state) ? `This may have come of typing. Did you mean it? ${again}` : '';
}
