// Keys in the filter, a menu or a page of text.
import {linesOfPage} from '../view/dialogs';
import {pageHeight} from '../view/layout';
import {isFinal} from './effect';
import {editAtEnd} from './field';
import {distanceOf, isLeaving} from './keys';
import type {Mode} from './mode';
import {moveBy} from './navigation';
import {selectAt} from './selection';
import {browse, clamp, historyPage, type Key, type State, type Step, show, step} from './state';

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
  const most = linesOfPage(mode, state.size.columns - 2).length - height;
  return show(state, {...mode, scroll: clamp(mode.scroll + distance, 0, most)});
}
