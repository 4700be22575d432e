import {createCache} from '../../basics/cache';
import {type Action, defaultKeys, type OwnCommand, type OwnKeys, spellKey} from '../../config/inbox-keys';
import type {State} from './state';

type Keymap = {keys: Map<Action, string[]>; actions: Map<string, Action>};

/** An action loses a default key that the user has given to another, or to a command of their own. */
function createKeymap(own: OwnKeys = {}, commands: OwnCommand[] = []): Keymap {
  const taken = [...Object.values(own).flat(), ...commands.map(({key}) => key)];
  const keymap: Keymap = {keys: new Map(), actions: new Map()};
  for (const action of Object.keys(defaultKeys) as Action[]) {
    const keys = own[action] ?? defaultKeys[action].filter(key => !taken.includes(key));
    keymap.keys.set(action, keys);
    for (const key of keys) keymap.actions.set(key, action);
  }
  return keymap;
}

const cachedKeymaps = createCache<Keymap>();

function keymapOf({snapshot}: State): Keymap {
  return cachedKeymaps(snapshot ?? defaultKeys, [], () => createKeymap(snapshot?.keys, snapshot?.commands));
}

export function keysFor(state: State, action: Action): string[] {
  return keymapOf(state).keys.get(action) ?? [];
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
  return keymapOf(state).actions.get(name);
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
