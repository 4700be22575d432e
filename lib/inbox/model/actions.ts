// The help bar as a menu. With it, the arrows and Enter reach what a letter does, whatever the keyboard's layout.
import type {Action} from '../../config/inbox-keys';
import {bindings, offeredActions} from './keymap';
import {browse, type State, type Step, say, show, step} from './state';

export function pressInActions(state: State, action: Action, name: string): Step {
  const offered = offeredActions(state);
  const distance = {RIGHT: 1, LEFT: -1}[name];
  if (distance) {
    const next = offered.at((offered.indexOf(action) + distance) % offered.length);
    return show(state, {kind: 'actions', action: next ?? action});
  }
  if (name !== 'ENTER') return step(browse(state));
  if (!offered.includes(action)) return say(browse(state), 'That is no longer on offer, so nothing was done.');
  const done = bindings[action === 'allow' ? 'allow_now' : action].run(browse(state), name);
  // A long request takes several presses.
  const isPaging =
    action.startsWith('allow') &&
    done.effects.length === 0 &&
    done.state.mode.kind === 'browse' &&
    done.state.marked.length === 0;
  return isPaging ? show(done.state, state.mode) : done;
}
