// What it takes to cause each effect. The rules on keys go by this, so they cover a new key without naming it.
import type {Effect} from './state';

/** `undoable` effects follow any key at once. A `final` one needs Enter, or a key that no text holds. */
export function weightOf(effect: Effect): 'none' | 'undoable' | 'jump' | 'final' {
  switch (effect.kind) {
    case 'quit':
    case 'editor':
    case 'plan-finish':
    case 'take-back':
      return 'none';
    case 'mark':
    case 'pin':
      return 'undoable';
    case 'undo':
      return effect.archiveId ? 'final' : 'undoable';
    case 'jump':
      return effect.resume ? 'final' : 'jump';
    default:
      return 'final';
  }
}

export function isFinal(effect: Effect): boolean {
  return weightOf(effect) === 'final';
}

/** It cannot be taken back if its key turns out to be text or a repeat. */
export function isHeavy(effect: Effect): boolean {
  return isFinal(effect) || weightOf(effect) === 'jump';
}

export function hasActs(effects: Effect[]): boolean {
  return effects.some(effect => weightOf(effect) !== 'none');
}
