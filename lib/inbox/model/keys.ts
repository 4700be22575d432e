import {type Action, defaultKeys, keysOf, spellKey} from '../../config/inbox-keys';
import type {State} from './state';

export function keysFor({snapshot}: State, action: Action): string[] {
  return keysOf(action, snapshot?.keys ?? {});
}

/** The action's key as the help bar shows it. For one that has no key, its name. */
export function hintKeyFor(state: State, action: Action): string {
  const [key] = keysFor(state, action);
  return key === undefined ? `(${action})` : spellKey(key);
}

/** The same, for a sentence. */
export function keyFor(state: State, action: Action): string {
  return hintKeyFor(state, action).replace(/^[a-z](?=.)/, first => first.toUpperCase());
}

export function actionOf(state: State, name: string): Action | undefined {
  return (Object.keys(defaultKeys) as Action[]).find(action => keysFor(state, action).includes(name));
}

const far = Number.MAX_SAFE_INTEGER;

/** How far a key moves in something that shows `height` lines at a time; undefined for a key that does not move. */
export function distanceOf(state: State, name: string, height: number): number | undefined {
  const page = Math.max(1, height - 1);
  const half = Math.ceil(height / 2);
  const distances: Partial<Record<Action, number>> = {
    down: 1,
    up: -1,
    scroll_down: half,
    scroll_up: -half,
    page_down: page,
    page_up: -page,
    last: far,
    first: -far,
  };
  const action = actionOf(state, name);
  return (action && distances[action]) ?? {DOWN: 1, UP: -1, ' ': page}[name];
}

export function isLeaving(state: State, name: string): boolean {
  return name === 'ESCAPE' || ['back', 'quit'].includes(actionOf(state, name) ?? '');
}
