// A letter that closes the inbox may start a typed line, whose rest would reach the pane below. So the inbox waits for
// a pause first, and stays open if text follows.
import {type State, type Step, step} from './state';
import {typingGapMs} from './strokes';

export function closeWhenQuiet(state: State): Step {
  return step({...state, closesAt: state.now + typingGapMs});
}

export function closeIfDue(state: State): Step {
  return state.closesAt !== null && state.now >= state.closesAt ? step(state, {kind: 'quit'}) : step(state);
}

/** The jump may be bound to a letter. */
export function closeAfterJump(state: State): Step {
  const key = state.strokes[0];
  return key?.isTyped && key.name !== 'ENTER' ? closeWhenQuiet(state) : step(state, {kind: 'quit'});
}
