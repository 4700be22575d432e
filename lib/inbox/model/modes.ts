// Keys while something other than the list has the focus.

import {messageOf} from '../../core/errors';
import {parseWhen} from '../../core/time';
import {graphemes} from '../view/cells';
import {pageLines} from '../view/dialogs';
import {decide, submitAnswer, tickedLabels} from './answering';
import {moveBy} from './keymap';
import {selectAt} from './selection';
import {browse, type Effect, historyPage, type Key, type Mode, type State, type Step, say, step} from './state';
import {snoozeItem} from './triage';

type ModeOf<Kind extends Mode['kind']> = Extract<Mode, {kind: Kind}>;

function edit(text: string, {name, isText}: Key): string {
  if (isText) return text + name;
  if (name === 'BACKSPACE') return graphemes(text).slice(0, -1).join('');
  if (name === 'CTRL_W') return text.replace(/\S*\s*$/, '');
  return name === 'CTRL_U' ? '' : text;
}

function is(key: Key, name: string): boolean {
  return !key.isText && key.name === name;
}

export function pressInFilter(state: State, key: Key): Step {
  if (is(key, 'ENTER')) return step(browse(state));
  if (is(key, 'DOWN') || is(key, 'UP')) return moveBy(state, key.name === 'DOWN' ? 1 : -1);
  const isCancelled = is(key, 'ESCAPE');
  const filter = isCancelled ? '' : edit(state.filter, key).slice(0, 200);
  return step(selectAt({...(isCancelled ? browse(state) : state), filter, historyLimit: historyPage}, 0));
}

function send(state: State, effect: Effect): Step {
  return step({...browse(state), sentFrom: {mode: state.mode, effect}}, effect);
}

function submit(state: State, {text: typed, purpose}: ModeOf<'compose'>): Step {
  const text = typed.trim();
  if (purpose.kind === 'deny') return decide(state, purpose.key, purpose.waitId, {kind: 'deny', reason: text});
  if (text === '') return step(state);
  switch (purpose.kind) {
    case 'prompt':
      return send(state, {kind: 'prompt', key: purpose.key, text});
    case 'mail':
      return send(state, {...purpose, body: text});
    case 'own-answer':
      return submitAnswer(state, purpose.form, [...tickedLabels(purpose.form), text]);
    case 'snooze':
      try {
        return snoozeItem(browse(state), purpose.id, parseWhen(text, state.now));
      } catch (error) {
        return say(state, `${messageOf(error)} Try 2h, 14:00 or 2027-01-31.`);
      }
  }
}

export function pressInCompose(state: State, mode: ModeOf<'compose'>, key: Key): Step {
  if (is(key, 'ENTER')) return submit(state, mode);
  if (!is(key, 'ESCAPE')) return step({...state, mode: {...mode, text: edit(mode.text, key)}});
  return step(
    mode.purpose.kind === 'own-answer' ? {...state, mode: {kind: 'question', form: mode.purpose.form}} : browse(state),
  );
}

export function pressInMenu(state: State, mode: ModeOf<'choose'>, name: string): Step {
  const distance = {DOWN: 1, j: 1, UP: -1, k: -1}[name];
  if (distance)
    return step({
      ...state,
      mode: {...mode, cursor: Math.max(0, Math.min(mode.cursor + distance, mode.choices.length - 1))},
    });
  const choice = mode.choices[name === 'ENTER' ? mode.cursor : Number(name) - 1];
  if (choice) return step(browse(state), choice.effect);
  return step(name === 'ESCAPE' || name === 'q' ? browse(state) : state);
}

export function pressInPage(state: State, mode: ModeOf<'page'>, name: string): Step {
  const height = state.size.rows - 5;
  const distance = {DOWN: 1, j: 1, UP: -1, k: -1, PAGE_DOWN: height, ' ': height, PAGE_UP: -height}[name];
  if (!distance) return step(browse(state));
  const most = Math.max(0, pageLines(mode.lines, state.size.columns - 2).length - height);
  return step({...state, mode: {...mode, scroll: Math.max(0, Math.min(mode.scroll + distance, most))}});
}
