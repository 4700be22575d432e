// Normalises key names across keyboards and layouts.
import {isTall} from '../view/box';
import {isEditingKey} from './field';
import {meaningOf, press} from './focus';
import {actionOf} from './keys';
import {findLatin} from './layouts';
import type {Key, State} from './state';
import {focusOf} from './strokes';

const lineBreaks = ['SHIFT_ENTER', 'ALT_ENTER', 'CTRL_ENTER'];
const escapeKey = named('ESCAPE');

function named(name: string): Key {
  return {name, isText: false};
}

function inLatin(state: State, key: Key): {key: Key; layout: string} {
  const [, prefix = '', character = ''] = /^((?:CTRL_|ALT_|SHIFT_)*)(.)$/u.exec(key.name) ?? [];
  const isInBox = focusOf(state) === 'box';
  const isOwn = isInBox ? key.isText : meaningOf(state, key) !== null;
  if (character === '' || isOwn) return {key, layout: state.layout};
  const {latin, layout} = findLatin(prefix ? character.toLowerCase() : character, state.layout);
  return {key: {...key, name: prefix + (prefix ? latin.toUpperCase() : latin)}, layout};
}

/**
 * tmux turns Esc and a key within `escape-time` into Alt with that key. So an unbound Alt key is split into Esc and its
 * letter, if there is something to cancel.
 */
function splitEscape(state: State, key: Key): Key[] {
  const hasMeaning = focusOf(state) === 'box' ? isEditingKey(key.name) : actionOf(state, key.name);
  if (!key.name.includes('ALT_') || hasMeaning) return [key];
  if (state.marked.length === 0 && press(state, escapeKey).effects.length > 0) return [key];
  const [, shift, letter] = /^ALT_(SHIFT_)?(.)$/u.exec(key.name) ?? [];
  return letter ? [escapeKey, {name: shift ? letter : letter.toLowerCase(), isText: true}] : [escapeKey];
}

/** tmux sends the keypad's Enter as Ctrl-J. So does a terminal with the main Enter, until it is in raw mode. */
export function canonicalName(name: string): string {
  return name === 'CTRL_J' ? 'ENTER' : name;
}

export function readKey(state: State, given: Key): {keys: Key[]; layout: string} {
  const {mode} = state;
  const {key, layout} = inLatin(state, given);
  if (mode.kind === 'compose' && (lineBreaks.includes(key.name) || (key.name === 'CTRL_J' && isTall(mode))))
    return {keys: [named('NEW_LINE')], layout};
  return {keys: splitEscape(state, {...key, name: canonicalName(key.name)}), layout};
}
