// The keys of the diff and the conversation. The help page, the help bar and the action menu all follow from them.
import {pageHeight} from '../view/layout';
import type {ViewerKey} from './binding';
import {pressInSearch, scrollConversation} from './conversation';
import {conversationKeys} from './conversation-keys';
import {actionOf, distanceOf, isLeaving, keysFor} from './keys';
import type {Viewer} from './mode';
import {pressInDiffSearch} from './review/actions';
import {moveBy, reviewOf} from './review/cursor';
import {reviewKeys} from './review/keys';
import {browse, type Key, type State, type Step, show, step} from './state';

/** A viewer's action as it stands now. `isOn` is false while it waits for something, such as a search. */
export type ViewerAction = {
  group: string;
  help: string;
  keys: string[];
  kind: 'view' | 'command';
  isOn: boolean;
  hint: string;
  run: () => Step;
};

/** A key that the user has given to a move, or to an action that a viewer shares with the list, keeps that meaning. */
function resolve<Target>(state: State, declared: ViewerKey<Target>[], target: Target): ViewerAction[] {
  const shared = [...declared.map(({keys}) => keys), 'help', 'actions'];
  const isFree = (key: string): boolean =>
    !shared.includes(actionOf(state, key) ?? '') && distanceOf(state, key, 2) === undefined;
  return declared.map(({group, help, keys, kind, when, hint, run}) => ({
    group,
    help,
    kind: kind ?? 'command',
    isOn: when?.(state, target) ?? true,
    keys: typeof keys === 'string' ? keysFor(state, keys) : keys.filter(isFree),
    hint: hint?.(state, target) || '',
    run: () => run(state, target),
  }));
}

export function viewerActions(state: State, viewer: Viewer): ViewerAction[] {
  if (viewer.kind === 'diff') return resolve(state, reviewKeys, reviewOf(state, viewer));
  return resolve(state, conversationKeys, viewer);
}

export function findViewerAction(actions: ViewerAction[], name: string): ViewerAction | undefined {
  return actions.find(({keys, isOn}) => isOn && keys.includes(name));
}

/** With `isScroll`, the diff moves with its cursor. */
export function moveInViewer(state: State, viewer: Viewer, distance: number, isScroll?: boolean): Step {
  if (viewer.kind === 'conversation') return scrollConversation(state, viewer, viewer.below - distance);
  return moveBy(state, reviewOf(state, viewer), distance, isScroll);
}

export function pressInViewer(state: State, viewer: Viewer, key: Key): Step {
  const {name} = key;
  if (viewer.isTyping)
    return viewer.kind === 'diff' ? pressInDiffSearch(state, viewer, key) : pressInSearch(state, viewer, key);
  if (name === 'ESCAPE' && viewer.search !== '')
    return show(state, {...viewer, search: '', ...(viewer.kind === 'conversation' && {below: 0, chosen: null})});
  const action = findViewerAction(viewerActions(state, viewer), name);
  if (action) return action.run();
  if (isLeaving(state, name)) return step(browse(state));
  const height = viewer.kind === 'diff' ? reviewOf(state, viewer).height : pageHeight(state);
  return moveInViewer(state, viewer, distanceOf(state, name, height) ?? 0);
}
