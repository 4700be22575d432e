// Keys in the filter, a menu, a page of text, or the action menu.
import type {Action} from '../../config/inbox-keys';
import {pageLines} from '../view/dialogs';
import {pageHeight} from '../view/layout';
import {runBinding} from './binding';
import {isFinal} from './effect';
import {editAtEnd} from './field';
import {bindings, offeredActions} from './keymap';
import {distanceOf, isLeaving} from './keys';
import type {Mode} from './mode';
import {moveBy} from './navigation';
import {selectAt} from './selection';
import {browse, clamp, historyPage, type Key, type State, type Step, say, show, step} from './state';

type ModeOf<Kind extends Mode['kind']> = Extract<Mode, {kind: Kind}>;

export function pressInFilter(state: State, key: Key): Step {
  const name = key.isText ? '' : key.name;
  if (name === 'ENTER') return step(browse(state));
  if (name === 'DOWN' || name === 'UP') return moveBy(state, name === 'DOWN' ? 1 : -1);
  const isCancelled = name === 'ESCAPE';
  const filter = isCancelled ? '' : editAtEnd(state.filter, key);
  return step(selectAt({...(isCancelled ? browse(state) : state), filter, historyLimit: historyPage}, 0));
}

function leave(state: State, {backTo}: ModeOf<'choose' | 'page'>): State {
  return backTo ? {...state, mode: backTo()} : browse(state);
}

/** A digit runs its choice, unless the effect is final: that needs Enter. */
export function pressInMenu(state: State, mode: ModeOf<'choose'>, name: string): Step {
  const cursor = name === 'ENTER' ? mode.cursor : Number(name) - 1;
  const choice = mode.choices[cursor];
  if (choice && 'opens' in choice)
    return show(state, typeof choice.opens === 'function' ? choice.opens() : choice.opens);
  if (choice)
    return name === 'ENTER' || !isFinal(choice.effect)
      ? step(leave(state, mode), choice.effect)
      : show(state, {...mode, cursor});
  if (isLeaving(state, name)) return step(leave(state, mode));
  const moved = mode.cursor + (distanceOf(state, name, 2) ?? 0);
  return show(state, {...mode, cursor: clamp(moved, 0, mode.choices.length - 1)});
}

export function pressInPage(state: State, mode: ModeOf<'page'>, name: string): Step {
  const height = pageHeight(state);
  const distance = distanceOf(state, name, height);
  if (!distance) return step(leave(state, mode));
  const most = pageLines(mode.lines, state.size.columns - 2).length - height;
  return show(state, {...mode, scroll: clamp(mode.scroll + distance, 0, most)});
}

export function pressInActions(state: State, action: Action, name: string): Step {
  const offered = offeredActions(state).map(each => each.action);
  const distance = {RIGHT: 1, LEFT: -1}[name];
  if (distance) {
    const next = offered.at((offered.indexOf(action) + distance) % offered.length);
    return show(state, {kind: 'actions', action: next ?? action});
  }
  if (name !== 'ENTER') return step(browse(state));
  if (!offered.includes(action)) return say(browse(state), 'That is no longer on offer, so nothing was done.');
  const done = runBinding(browse(state), bindings[action === 'allow' ? 'allow_now' : action], name);
  // A long request takes several presses.
  const isPaging =
    action.startsWith('allow') &&
    done.effects.length === 0 &&
    done.state.mode.kind === 'browse' &&
    done.state.marked.length === 0;
  return isPaging ? show(done.state, state.mode) : done;
}
