import {currentDiff, diffEntries} from '../view/diff';
import {bindings, offeredActions} from './keymap';
import {hintKeyFor, keysFor} from './keys';
import {describeMarks} from './marked';
import type {Box, Questionnaire, Viewer} from './mode';
import {rowByKey} from './selection';
import type {State} from './state';
import {takesPrompt} from './steering';

/** A narrow help bar drops `mustStay` hints last. */
export type Hint = {key: string; label: string; mustStay?: boolean; isChosen?: boolean};

type Offer = Hint | false | undefined;

function hint(key: string, label: string, mustStay = false): Hint {
  return {key, label, mustStay};
}

const enter = (label: string): Hint => hint('enter', label, true);
const cancel = hint('esc', 'cancel', true);
const back = hint('esc', 'back', true);

function moveKeys(state: State): string {
  return `${hintKeyFor(state, 'down')}/${hintKeyFor(state, 'up')}`;
}

function boxHints(state: State, {purpose}: Box): Offer[] {
  const editing = [hint('ctrl-j', 'new line'), hint('ctrl-g', 'editor')];
  const keep = hint('esc', 'keep draft', true);
  const row = 'key' in purpose ? rowByKey(state, purpose.key) : undefined;
  if (purpose.kind === 'comment') return [enter('add to the prompt'), ...editing, cancel];
  if (purpose.kind === 'fork-prompt') return [enter('fork'), ...editing, keep];
  if (purpose.kind === 'merge-message') return [enter('use it'), ...editing, back];
  if (purpose.kind === 'start-prompt') return [enter(purpose.order.hasWorktree ? 'next' : 'start'), ...editing, keep];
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
  const prompt = takesPrompt(rowByKey(state, viewer.key)) && hint(hintKeyFor(state, 'prompt'), 'prompt');
  if (viewer.kind === 'conversation')
    return [
      hint(hintKeyFor(state, 'filter'), 'search'),
      viewer.search !== '' && hint('n/N', 'earlier/later match'),
      prompt,
      !!rowByKey(state, viewer.key)?.repository && hint(hintKeyFor(state, 'diff'), "this turn's diff"),
      back,
    ];
  const entry = diffEntries(currentDiff(state, viewer))[viewer.cursor];
  return [
    hint('tab', 'scope'),
    entry && (entry.kind === 'listed' ? hint('enter', 'open') : prompt && hint('c', 'comment')),
    prompt,
    viewer.scope === 'turn' && hint('</>', 'turns'),
    viewer.scope === 'unreviewed' && (entry ? hint('m/M', 'viewed/all') : hint('u', 'unmark')),
    entry && (viewer.scope === 'turn' ? hint(hintKeyFor(state, 'revert'), 'revert') : hint('w', 'why')),
    entry && hint(keysFor(state, 'prompt').some(key => 'np'.includes(key)) ? ']/[' : 'n/p', 'next/previous file'),
    entry && hint('f', 'files'),
    entry && hint(hintKeyFor(state, 'editor'), 'editor'),
    back,
  ];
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
      return offeredActions(state).map(({action, label}) => ({key: '', label, isChosen: action === mode.action}));
    case 'browse':
    case 'filter':
      return offeredActions(state)
        .filter(({action}) => bindings[action].rank !== 'minor' && keysFor(state, action).length > 0)
        .map(({action, label}) => hint(hintKeyFor(state, action), label, bindings[action].rank === 'essential'));
  }
}

export function hintsFor(state: State): Hint[] {
  return offersFor(state).filter(offer => !!offer);
}
