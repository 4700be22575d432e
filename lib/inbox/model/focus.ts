// Which part of the inbox a key goes to, and what it means there.

import {openActionMenu, pressInActionMenu} from './action-menu';
import {runBinding} from './binding';
import {pressInBox} from './box';
import {pressInFilter, pressInMenu, pressInPage} from './dialogs';
import {isFinal} from './effect';
import {showHelp} from './help';
import {bindingOf, bindings} from './keymap';
import {actionOf, distanceOf, isLeaving} from './keys';
import {allowMarked, isEnterForMarks} from './marked';
import {backKeys, pressInQuestion} from './questions';
import {createMenu, type Key, type State, type Step, show, step} from './state';
import {focusOf, isTyped} from './strokes';
import {findViewerAction, pressInViewer, viewerActions} from './viewers';
import {pressInWider} from './wider';

/** Null for an unbound key. A box takes such a key as text. */
export type Meaning = 'move' | 'view' | 'mark' | 'command' | null;

function pressInList(state: State, key: Key): Step {
  if (key.name === 'ENTER' && isEnterForMarks(state)) return allowMarked(state);
  const binding = bindingOf(state, key.name);
  if (!binding) return step(state);
  const done = runBinding(state, binding, key.name);
  const effect = done.effects.find(isFinal);
  if (!effect || !isTyped(key) || key.name === 'ENTER') return done;
  // This key could be part of typed text, so ask for Enter.
  return show(state, createMenu('Enter confirms.', [{label: binding.help, effect}]));
}

export function press(state: State, key: Key): Step {
  const {mode} = state;
  if (key.name === 'CTRL_C' && !key.isText) return step(state, {kind: 'quit'});
  const action =
    focusOf(state) === 'list' && !(key.name === 'ENTER' && isEnterForMarks(state)) && actionOf(state, key.name);
  if (action === 'help') return showHelp(state);
  if (action === 'actions') return openActionMenu(state);
  switch (mode.kind) {
    case 'browse':
      return pressInList(state, key);
    case 'filter':
      return pressInFilter(state, key);
    case 'compose':
      return pressInBox(state, mode, key);
    case 'choose':
      return pressInMenu(state, mode, key.name);
    case 'page':
      return pressInPage(state, mode, key.name);
    case 'question':
      return pressInQuestion(state, mode.form, key.name);
    case 'wider':
      return pressInWider(state, mode, key.name);
    case 'actions':
      return pressInActionMenu(state, mode, key);
    case 'diff':
    case 'conversation':
      return pressInViewer(state, mode, key);
  }
}

export function meaningOf(state: State, {name}: Key): Meaning {
  const {mode} = state;
  const action = actionOf(state, name);
  if (name === 'CTRL_C' || name === 'ESCAPE') return 'view';
  if (name === 'ENTER' && (mode.kind !== 'browse' || isEnterForMarks(state))) return 'command';
  if (mode.kind === 'browse') {
    const binding = bindingOf(state, name);
    return binding ? (binding.kind ?? 'command') : null;
  }
  // Typed text has spaces, so a space must not count as a move in a menu that acts.
  const isSpaceOnly = name === ' ' && !action && (mode.kind === 'choose' || mode.kind === 'wider');
  if (distanceOf(state, name, 2) !== undefined && !isSpaceOnly) return 'move';
  if (isLeaving(state, name) || mode.kind === 'page') return 'view';
  if (mode.kind === 'diff' || mode.kind === 'conversation') {
    if (action === 'help' || action === 'actions') return bindings[action].kind ?? 'command';
    return findViewerAction(viewerActions(state, mode), name)?.kind ?? null;
  }
  if (mode.kind === 'question' && backKeys.includes(name)) return 'view';
  return /^[1-9]$/.test(name) ? 'command' : null;
}

/** Any key clears the marks, except Enter, up, down, a marking key, and a move that is not a letter. */
export function keepsMarks(state: State, key: Key): boolean {
  const action = actionOf(state, key.name);
  if (key.name === 'ENTER' || action === 'down' || action === 'up') return true;
  const kind = action && bindings[action].kind;
  return kind === 'mark' || (kind === 'move' && !isTyped(key));
}
