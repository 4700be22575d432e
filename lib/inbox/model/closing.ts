// A letter that closes the inbox may be the first of a line, whose rest would go to the pane below. So the inbox keeps
// the keyboard until that is quiet, and stays open if text follows.
import {type State, type Step, step} from './state';
import {typingGapMs} from './strokes';

export function closeWhenQuiet(state: State): Step {
  return step({...state, closesAt: state.now + typingGapMs});
}

export function closeIfDue(state: State): Step {
  return state.closesAt !== null && state.now >= state.closesAt ? step(state, {kind: 'quit'}) : step(state);
}

/** The user may have given a letter to the jump. */
export function closeAfterJump(state: State): Step {
  const key = state.strokes[0];
  return key?.isTyped && key.name !== 'ENTER' ? closeWhenQuiet(state) : step(state, {kind: 'quit'});
}
