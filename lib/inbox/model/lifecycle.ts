// Whether the user still waits for a reply, undoing a finish, and continuing an agent after a usage limit.

import type {Action} from '../../config/inbox-keys';
import {findLimitReset} from '../../core/limits';
import type {Row} from '../../core/rows';
import {bind} from './binding';
import {sendRequest} from './effect';
import {actionOf, keyFor} from './keys';
import type {Choice} from './mode';
import {selectedRow} from './selection';
import {createMenu, type State, type Step, show, step} from './state';

/** Whether the last key ran `action`, directly or from the menu. */
export function isStillAt(state: State, action: Action): boolean {
  const last = state.strokes.findLast(({role}) => role !== 'held');
  if (!last || last.role === 'stray' || state.mode.kind !== 'browse') return false;
  return last.before.mode.kind === 'actions' || actionOf(state, last.name) === action;
}

/** Whether no key has been pressed since the one that asked the daemon at `askedAt`, or taken it back. */
export function isStillWaiting({strokes, mode}: State, askedAt: number): boolean {
  const last = strokes.findLast(({role}) => role !== 'held');
  return last?.at === askedAt && last.role !== 'stray' && (mode.kind === 'browse' || mode.kind === 'diff');
}

/** Restoring a worktree cannot be taken back, so it needs Enter. */
export function confirmUnfinish(state: State, label: string, archiveId: string): Step {
  if (!isStillAt(state, 'undo')) return step(state);
  const choices: Choice[] = [{label: 'Bring it back from the archive', effect: {kind: 'undo', archiveId}}];
  return show(state, createMenu(`Undo "${label}"?`, choices, 'Undo'));
}

/** When the row's usage limit resets; null if a continuation is queued or impossible. */
export function findContinuation(row: Row | undefined, now: number): number | null {
  const isTold = row?.queued.some(({isContinuation, isHeld}) => isContinuation && !isHeld);
  return row?.canPrompt && !isTold ? findLimitReset(row.state, row.facts, now) : null;
}

export const continueAfterLimit = bind({
  help: 'Continue after a usage limit',
  find(state) {
    const row = selectedRow(state);
    if (row && findContinuation(row, state.now)) return row;
    return row?.queued.some(({isContinuation}) => isContinuation)
      ? `It continues when its limit resets; ${keyFor(state, 'edit_queued')} changes or removes that.`
      : 'This agent is not stopped at a usage limit whose reset is known.';
  },
  hint: 'continue at reset',
  run: (state, {key}) => step(state, sendRequest({name: 'continue-after-limit', params: {key}})),
});
