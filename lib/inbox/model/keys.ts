import {type Action, defaultKeys, type OwnCommand, spellKey} from '../../config/inbox-keys';
import type {State} from './state';

/** An action loses a default key that the user has given to another, or to a command of their own. */
export function keysFor({snapshot}: State, action: Action): string[] {
  const own = snapshot?.keys ?? {};
  const taken = [...Object.values(own).flat(), ...(snapshot?.commands ?? []).map(({key}) => key)];
  return own[action] ?? defaultKeys[action].filter(key => !taken.includes(key));
}

/** The action's first key, or its name if it has none. */
export function hintKeyFor(state: State, action: Action): string {
  const [key] = keysFor(state, action);
  return key === undefined ? `(${action})` : spellKey(key);
}

/** `hintKeyFor`, capitalised for a sentence. */
export function keyFor(state: State, action: Action): string {
  return hintKeyFor(state, action).replace(/^[a-z](?=.)/, first => first.toUpperCase());
}

export function actionOf(state: State, name: string): Action | undefined {
  return (Object.keys(defaultKeys) as Action[]).find(action => keysFor(state, action).includes(name));
}

export function commandOf({snapshot}: State, name: string): OwnCommand | undefined {
  return snapshot?.commands?.find(({key}) => key === name);
}

const far = Number.MAX_SAFE_INTEGER;

/** How many lines a key moves in a view of `height` lines; undefined if it is not a move. */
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
