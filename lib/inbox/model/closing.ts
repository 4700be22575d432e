// A letter that closes the inbox may start a typed line, whose rest would reach the pane below. So the inbox waits for
// a pause first, and stays open if text follows. So does a letter that opens a shell or the editor, or starts the check.
import type {Effect} from './effect';
import {type State, type Step, step} from './state';
import {typingGapMs} from './strokes';

export function closeWhenQuiet(state: State, afterPause: Effect = {kind: 'quit'}): Step {
  return step({...state, closesAt: state.now + typingGapMs, afterPause});
}

export function endPause(state: State): Step {
  const {afterPause} = state;
  return step(afterPause.kind === 'quit' ? state : {...state, closesAt: null}, afterPause);
}

export function closeIfDue(state: State): Step {
  return state.closesAt !== null && state.now >= state.closesAt ? endPause(state) : step(state);
}

/** The jump may be bound to a letter. */
export function closeAfterJump(state: State): Step {
  const key = state.strokes[0];
  return key?.isTyped && key.name !== 'ENTER' ? closeWhenQuiet(state) : step(state, {kind: 'quit'});
}
