import {spellKey} from '../../config/inbox-keys';
import {bindings, offeredActions} from './keymap';
import {hintKeyFor, keysFor} from './keys';
import {describeMarks} from './marked';
import type {Box, Questionnaire, StartForm, Viewer} from './mode';
import {rowByKey} from './selection';
import {choiceFields, optionsOf} from './start-form';
import type {State} from './state';
import {findViewerAction, viewerActions} from './viewers';

/** A narrow help bar drops `mustStay` hints last. Those that are `isGeneral` go at its right. */
export type Hint = {key: string; label: string; mustStay?: boolean; isGeneral?: boolean};

type Offer = Hint | false | undefined;

function hint(key: string, label: string, mustStay = false): Hint {
  return {key, label, mustStay};
}

const enter = (label: string): Hint => hint('enter', label, true);
const cancel = hint('esc', 'cancel', true);
const back = hint('esc', 'back', true);

/** The menu has whatever the help bar has had to drop. */
function hasRoomForMenu({size}: State): boolean {
  return size.columns >= 100;
}

function moveKeys(state: State): string {
  return `${hintKeyFor(state, 'down')}/${hintKeyFor(state, 'up')}`;
}

function settingHints(state: State, form: StartForm): Offer[] {
  const isChoice = choiceFields.includes(form.focus);
  return [
    enter('done'),
    hint('tab', form.typed === '' ? 'next field' : 'complete', true),
    optionsOf(state, form).length > 0 && hint(isChoice ? 'left/right' : 'up/down', 'choose'),
    hint('esc', 'close', true),
  ];
}

function boxHints(state: State, {purpose}: Box): Offer[] {
  const editing = [hint('ctrl-j', 'new line'), hint('ctrl-g', 'editor')];
  const keep = hint('esc', 'keep draft', true);
  const row = 'key' in purpose ? rowByKey(state, purpose.key) : undefined;
  if (purpose.kind === 'comment') return [enter('add to the prompt'), ...editing, cancel];
  if (purpose.kind === 'fork-prompt') return [enter('fork'), ...editing, keep];
  if (purpose.kind === 'merge-message') return [enter('use it'), ...editing, back];
  if (purpose.kind === 'start' && purpose.form.focus !== 'prompt') return settingHints(state, purpose.form);
  if (purpose.kind === 'start') return [enter('start'), hint('tab', 'next field', true), ...editing, keep];
  if (purpose.kind !== 'prompt') return [enter(row?.canPrompt ? 'send' : 'save'), ...editing, cancel];
  const isBusy = !row?.canPrompt;
  const [chosen, other] = purpose.isNow ? ['send now', 'queue'] : ['queue', 'send now'];
  return [
    enter(isBusy ? chosen : 'send'),
    (row?.canSteer || (isBusy && purpose.isNow)) && hint('tab', other),
    ...editing,
    state.drafts.sent.length > 0 && hint('up', 'history'),
    keep,
  ];
}

function viewerHints(state: State, viewer: Viewer): Offer[] {
  const actions = viewerActions(state, viewer);
  const own = actions.map(action => {
    const key = action.keys.find(each => findViewerAction(actions, each) === action);
    return action.hint !== '' && key !== undefined && hint(spellKey(key), action.hint);
  });
  const general = [
    hint(hintKeyFor(state, 'actions'), 'actions', hasRoomForMenu(state)),
    hint(hintKeyFor(state, 'help'), 'help', true),
    back,
  ];
  return [...own, ...general.map(each => ({...each, isGeneral: true}))];
}

function menuHints(state: State, form?: Questionnaire): Offer[] {
  return [
    enter('choose'),
    form?.questions[form.index]?.isMultiple && hint('space', 'tick'),
    !!form?.index && hint('left', 'back'),
    hint(moveKeys(state), 'move'),
    cancel,
  ];
}

function markHints(state: State): Offer[] {
  return [
    enter(`confirm (${describeMarks(state)})`),
    hint(hintKeyFor(state, 'allow'), 'mark'),
    hint(moveKeys(state), 'move'),
    hint('esc', 'clear', true),
  ];
}

function offersFor(state: State): Offer[] {
  const {mode} = state;
  if (state.marked.length > 0) return markHints(state);
  switch (mode.kind) {
    case 'page':
      return [hint(moveKeys(state), 'scroll'), back];
    case 'choose':
    case 'wider':
      return menuHints(state);
    case 'question':
      return menuHints(state, mode.form);
    case 'compose':
      return boxHints(state, mode);
    case 'diff':
    case 'conversation':
      return viewerHints(state, mode);
    case 'actions':
      return [enter('do it'), hint('up/down', 'move'), cancel];
    case 'browse':
    case 'filter':
      return offeredActions(state)
        .filter(({action}) => bindings[action].rank !== 'minor' && keysFor(state, action).length > 0)
        .map(({action, label}) => {
          const {rank, isGeneral = false} = bindings[action];
          const mustStay = rank === 'essential' || (action === 'actions' && hasRoomForMenu(state));
          return {...hint(hintKeyFor(state, action), label, mustStay), isGeneral};
        });
  }
}

export function hintsFor(state: State): Hint[] {
  return offersFor(state).filter(offer => !!offer);
}
