// The action menu: every action of the open view, found by its words.
import {type Action, spellKey} from '../../config/inbox-keys';
import {matchingItems} from '../view/action-menu';
import {type Binding, hintOf, runBinding} from './binding';
import {editAtEnd} from './field';
import {showHelp} from './help';
import {bindings} from './keymap';
import {keysFor} from './keys';
import type {ActionMenu, MenuItem} from './mode';
import {browse, clamp, type Key, type State, type Step, say, show, step, viewerOf} from './state';
import {bindCommand} from './step-out';
import {viewerActions} from './viewers';

type Entry = MenuItem & {run: () => Step};

/** Enter in the menu must not allow by itself, so the menu has `allow`, which marks, and not `allow_now`. */
const leftOut: Action[] = ['allow_now', 'actions', 'back', 'help'];

/** What else a user may call an action. */
const otherWords: Partial<Record<string, string>> = {
  allow: 'approve accept yes',
  deny: 'reject refuse no',
  interrupt: 'stop kill cancel abort',
  finish: 'land push pr close discard archive delete kill',
  diff: 'changes',
  conversation: 'chat transcript output',
  prompt: 'reply send',
  new: 'launch create worktree',
  revert: 'undo rollback',
  check: 'tests',
  filter: 'search find',
} satisfies Partial<Record<Action, string>>;

function listEntries(state: State): Entry[] {
  const entryOf = (name: string, [key]: string[], binding: Binding): Entry => ({
    name,
    key: key === undefined ? '' : spellKey(key),
    help: binding.help,
    words: `${hintOf(state, binding) || ''} ${otherWords[name] ?? ''}`,
    isAvailable: typeof binding.find?.(state) !== 'string',
    run: () => runBinding(state, binding, 'ENTER'),
  });
  const actions = (Object.keys(bindings) as Action[]).filter(
    action => bindings[action].kind !== 'move' && !leftOut.includes(action),
  );
  const entries = [
    ...actions.map(action => entryOf(action, keysFor(state, action), bindings[action])),
    ...(state.snapshot?.commands ?? []).map(command => entryOf(command.name, [command.key], bindCommand(command))),
  ];
  // What the help bar offers for this row comes first.
  return entries.toSorted((a, b) => Number(a.words.startsWith(' ')) - Number(b.words.startsWith(' ')));
}

function entriesOf(state: State): Entry[] {
  const viewer = viewerOf(state);
  const own = viewer
    ? viewerActions(state, viewer).map(
        ({keys: [key = ''], help, hint, isOn, run}): Entry => ({
          name: '',
          key: spellKey(key),
          help,
          words: hint,
          isAvailable: isOn,
          run: isOn ? run : () => say(state, 'That does not apply here just now.'),
        }),
      )
    : listEntries(state);
  const key = spellKey(keysFor(state, 'help')[0] ?? '');
  return [
    ...own,
    {name: 'help', key, help: bindings.help.help, words: '', isAvailable: true, run: () => showHelp(state)},
  ];
}

export function openActionMenu(state: State): Step {
  const items = entriesOf(state).map(({run: _, ...item}) => item);
  const selected = state.selected[state.tab];
  return show(state, {kind: 'actions', items, search: '', cursor: 0, selected, over: viewerOf(state)});
}

function runChoice(state: State, menu: ActionMenu): Step {
  const item = matchingItems(menu)[menu.cursor];
  if (!item) return step(state);
  const closed = menu.over ? {...state, mode: menu.over} : browse(state);
  if (!menu.over && menu.selected !== state.selected[state.tab])
    return say(closed, 'That row has left the list, so nothing was done.');
  const done =
    entriesOf(closed)
      .find(({name, help}) => name === item.name && help === item.help)
      ?.run() ?? step(closed);
  // A long request takes several presses.
  const isPaging = item.name.startsWith('allow') && done.state.isExpanded && done.state.mode.kind === 'browse';
  return isPaging && done.state.marked.length === 0 ? show(done.state, menu) : done;
}

export function pressInActionMenu(state: State, menu: ActionMenu, key: Key): Step {
  const name = key.isText ? '' : key.name;
  if (name === 'ENTER') return runChoice(state, menu);
  if (name === 'ESCAPE' || name === 'LEFT') return menu.over ? show(state, menu.over) : step(browse(state));
  const distance = {DOWN: 1, RIGHT: 1, TAB: 1, CTRL_N: 1, UP: -1, SHIFT_TAB: -1, CTRL_P: -1, PAGE_DOWN: 8, PAGE_UP: -8}[
    name
  ];
  if (distance) return show(state, {...menu, cursor: clamp(menu.cursor + distance, 0, matchingItems(menu).length - 1)});
  const search = editAtEnd(menu.search, key);
  return show(state, search === menu.search ? menu : {...menu, search, cursor: 0});
}
