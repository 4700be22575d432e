// The keys that finish an agent, bring back those that went down, and carry one past a usage limit.

import {plural} from '../../basics/text';
import type {Action} from '../../config/inbox-keys';
import {findLimitReset} from '../../core/limits';
import type {Row} from '../../core/rows';
import type {FinishPlan} from '../../protocol/data/snapshot';
import {actionOf, keyFor} from './keys';
import {nameOf} from './names';
import {selectedRow} from './selection';
import {type Choice, type State, type Step, say, show, step} from './state';
import {isOwnSession} from './steering';

export function canFinish(row: Row | undefined): row is Row {
  return !!row?.isStandIn || (isOwnSession(row) && row.state !== 'working' && row.state !== 'blocked');
}

export function askToFinish(state: State): Step {
  const row = selectedRow(state);
  if (row?.isStandIn || isOwnSession(row)) return step(state, {kind: 'plan-finish', key: row.key});
  return say(state, 'Select a connected agent to finish.');
}

/** The last key was that action's, or the Enter that picked it from the menu. */
function isStillAt(state: State, action: Action): boolean {
  const last = state.strokes.findLast(({role}) => role !== 'held');
  if (!last || last.role === 'stray' || state.mode.kind !== 'browse') return false;
  return last.before.mode.kind === 'actions' || actionOf(state, last.name) === action;
}

/** Bringing a worktree back cannot be taken back in turn, so it needs Enter. */
export function confirmUnfinish(state: State, label: string, archiveId: string): Step {
  if (!isStillAt(state, 'undo')) return step(state);
  const choices: Choice[] = [{label: 'Bring it back from the archive', effect: {kind: 'undo', archiveId}}];
  return show(state, {kind: 'choose', heading: 'Undo', title: `Undo "${label}"?`, choices, cursor: 0});
}

export function confirmFinish(state: State, key: string, {title, steps, obstacles}: FinishPlan): Step {
  // git took a moment, in which the user has gone on to something else.
  if (!isStillAt(state, 'finish') || selectedRow(state)?.key !== key) return step(state);
  const isDiscarding = obstacles.length > 0;
  const finish: Choice = {
    label: [isDiscarding ? 'Discard it' : 'Finish it', ...steps, `${keyFor(state, 'undo')} brings it back`].join('\n'),
    effect: {kind: 'finish', key, isDiscarding},
  };
  if (!isDiscarding) return show(state, {kind: 'choose', title: `Finish ${title}?`, choices: [finish], cursor: 0});
  // Enter finishes any other agent, so here it must not discard.
  const choices: Choice[] = [{label: 'Leave it as it is', opens: {kind: 'browse'}}, finish];
  const question = [`Finish ${title}? Its worktree has:`, ...obstacles.map(line => `- ${line}`)].join('\n');
  return show(state, {kind: 'choose', title: question, choices, cursor: 0});
}

export function lostRows({snapshot}: State): Row[] {
  return snapshot?.rows.filter(({isLost}) => isLost) ?? [];
}

/** Empty unless there are agents to bring back. */
export function restoreOffer(state: State): string {
  const count = lostRows(state).length;
  return count === 0
    ? ''
    : `${keyFor(state, 'restore')} brings back ${plural(count, 'agent')} that went down with tmux.`;
}

export function askToRestore(state: State): Step {
  const lost = lostRows(state);
  if (lost.length === 0) return say(state, 'No agent went down with tmux, so there is none to bring back.');
  const flags = [...new Set(lost.map(({bypassFlags}) => bypassFlags.join(' ')).filter(Boolean))].join(', ');
  const choices: Choice[] = [
    {label: `Resume each in its folder${flags && `, without ${flags}`}`, effect: {kind: 'restore', bypass: false}},
    {label: 'Stop offering this', effect: {kind: 'forget-lost'}},
    // It comes last, so that the keys of the other choices never mean this one.
    ...(flags ? [{label: `Resume them with ${flags} again`, effect: {kind: 'restore', bypass: true} as const}] : []),
  ];
  const title = `Bring back ${lost.map(row => nameOf(state, row)).join(', ')}?`;
  return show(state, {kind: 'choose', heading: 'Restore', title, choices, cursor: 0});
}

/** When the row's limit resets, if it can be told to continue then and has not been. */
export function findContinuation(row: Row | undefined, now: number): number | null {
  const isTold = row?.queued.some(({isContinuation, isHeld}) => isContinuation && !isHeld);
  return row?.canPrompt && !isTold ? findLimitReset(row.state, row.facts, now) : null;
}

export function continueAfterLimit(state: State): Step {
  const row = selectedRow(state);
  if (row && findContinuation(row, state.now)) return step(state, {kind: 'continue-after-limit', key: row.key});
  if (row?.queued.some(({isContinuation}) => isContinuation))
    return say(state, `It continues when its limit resets; ${keyFor(state, 'edit_queued')} changes or removes that.`);
  return say(state, 'This agent is not stopped at a usage limit whose reset is known.');
}
