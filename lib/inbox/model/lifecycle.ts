// The actions that bring agents back, and continue them after a usage limit.

import {plural} from '../../basics/text';
import type {Action} from '../../config/inbox-keys';
import {findLimitReset} from '../../core/limits';
import type {Row} from '../../core/rows';
import {bind} from './binding';
import {sendRequest} from './effect';
import {actionOf, keyFor} from './keys';
import type {Choice} from './mode';
import {nameOf} from './names';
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

function lostRows({snapshot}: State): Row[] {
  return snapshot?.rows.filter(({isLost}) => isLost) ?? [];
}

export function restoreOffer(state: State): string {
  const count = lostRows(state).length;
  return count === 0
    ? ''
    : `${keyFor(state, 'restore')} brings back ${plural(count, 'agent')} that went down with tmux.`;
}

function askToRestore(state: State, lost: Row[]): Step {
  const flags = [...new Set(lost.map(({bypassFlags}) => bypassFlags.join(' ')).filter(Boolean))].join(', ');
  const dropped = lost
    .filter(({omittedFlags}) => omittedFlags.length > 0)
    .map(row => `${nameOf(state, row)} comes back without ${row.omittedFlags.join(', ')}, which may have limited it.`);
  const effect = {kind: 'restore', bypass: false, ...(dropped.length > 0 && {dropFlags: true})} as const;
  const choices: Choice[] = [
    {label: `Resume each in its folder${flags && `, without ${flags}`}`, effect},
    {label: 'Stop offering this', effect: sendRequest({name: 'forget-lost', params: {who: {}}})},
    // Last, so that the other choices keep their digits.
    ...(flags ? [{label: `Resume them with ${flags} again`, effect: {...effect, bypass: true}}] : []),
  ];
  const question = `Bring back ${lost.map(row => nameOf(state, row)).join(', ')}?`;
  return show(state, createMenu([question, ...dropped].join('\n'), choices, 'Restore'));
}

export const restoreAgents = bind({
  help: 'Bring back the agents that went down with tmux; it asks first',
  find: state =>
    lostRows(state).length > 0 ? lostRows(state) : 'No agent went down with tmux, so there is none to bring back.',
  hint: 'restore',
  run: askToRestore,
});

/** When the row's usage limit resets; null if a continuation is queued or impossible. */
export function findContinuation(row: Row | undefined, now: number): number | null {
  const isTold = row?.queued.some(({isContinuation, isHeld}) => isContinuation && !isHeld);
  return row?.canPrompt && !isTold ? findLimitReset(row.state, row.facts, now) : null;
}

export const continueAfterLimit = bind({
  help: 'Continue an agent when its usage limit resets',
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
