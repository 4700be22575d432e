// An action's declaration. The help page, the help bar, the action menu and the refusal all follow from it.
import type {Action} from '../../config/inbox-keys';
import {type State, type Step, say} from './state';

type Word = string | false | null | undefined;

export type Binding<Target = unknown> = {
  help: string;
  /** Returns what the action would act on, or a sentence that says why it is unavailable. */
  find?: (state: State) => Target | string;
  /** The action's word in the help bar and the menu, while it is available. */
  hint?: string | ((state: State, target: Target) => Word);
  /** Replaces `hint` for an action that stays on offer through a temporary refusal. */
  steadyHint?: (state: State) => Word;
  /** A narrow help bar drops an `essential` hint last. A `minor` one is only in the menu. */
  rank?: 'essential' | 'minor';
  /** It does not act on the selected row, so its hint is at the right of the help bar. */
  isGeneral?: boolean;
  /** A `move` works even during typing. A `view` changes only what is shown. Both repeat when held. */
  kind?: 'move' | 'view' | 'mark';
  run: (state: State, target: Target, key: string) => Step;
};

/** A key of the diff or the conversation. Its `keys` are its own, or those of the list's action with that name. */
export type ViewerKey<Target> = Pick<Binding, 'help'> & {
  /** Its heading on the help page. */
  group: string;
  keys: string[] | Action;
  kind?: 'view';
  /** Without this, it always applies. */
  when?: (state: State, target: Target) => boolean;
  hint?: (state: State, target: Target) => Word;
  run: (state: State, target: Target) => Step;
};

export type Bindings = Partial<Record<Action, Binding>>;

/** Checks that `hint` and `run` take what `find` returns. */
export function bind<Target>(binding: Binding<Target>): Binding {
  return binding as Binding;
}

export function runBinding(state: State, {find, run}: Binding, key = ''): Step {
  const found = find?.(state);
  return typeof found === 'string' ? say(state, found) : run(state, found, key);
}

export function hintOf(state: State, {find, hint, steadyHint}: Binding): Word {
  if (!hint) return steadyHint?.(state);
  const found = find?.(state);
  return typeof found !== 'string' && (typeof hint === 'string' ? hint : hint(state, found));
}
