// What the keys that tell an agent something do, and those that name, pin and copy.

import {excerpt, plural} from '../../basics/text';
import {describeDistance, type Row} from '../../core/rows';
import {isOnItsWay, type QueuedPrompt} from '../../core/steering';
import {keyFor} from './keys';
import {nameOf} from './names';
import {currentDetail, rowByKey, selectedEvent, selectedRow, selectedThread, shownRequest} from './selection';
import {type Box, createBox, type State, type Step, say, show, step, viewerOf} from './state';

function targetRow(state: State): Row | undefined {
  const viewer = viewerOf(state);
  return viewer ? rowByKey(state, viewer.key) : selectedRow(state);
}

export function takesPrompt(row: Row | undefined): boolean {
  return !!row?.isConnected && (row.canPrompt || row.canQueue);
}

/** The queued prompts that can still be edited. */
export function waitingPrompts(row: Row | undefined): QueuedPrompt[] {
  return row?.queued.filter(prompt => !isOnItsWay(prompt)) ?? [];
}

export function isOwnSession(row: Row | undefined): row is Row {
  return row?.kind === 'session' && row.isConnected && describeDistance(row) === '';
}

export function startPrompt(state: State): Step {
  const row = targetRow(state);
  const jump = keyFor(state, 'jump');
  if (!row?.isConnected) return say(state, 'Select a connected agent to reply to.');
  if (describeDistance(row)) return say(state, `${describeDistance(row)}; ${keyFor(state, 'mail')} sends mail.`);
  if (row.state === 'gone') return say(state, `That agent is gone; ${jump} offers to resume it.`);
  if (!takesPrompt(row))
    return say(state, `This session cannot take a prompt from here just now; ${jump} goes to its pane.`);
  const purpose = {kind: 'prompt', key: row.key, isNow: false} as const;
  return show(
    state,
    createBox(`Prompt for ${nameOf(state, row)}`, purpose, state.drafts.unsent[row.key], viewerOf(state)),
  );
}

export function editQueued(state: State): Step {
  const row = selectedRow(state);
  if (!row || waitingPrompts(row).length === 0) return say(state, 'No prompt is queued here.');
  const boxes = waitingPrompts(row).map(
    ({id, text}): Box => createBox(`Queued for ${nameOf(state, row)}`, {kind: 'queued', key: row.key, id}, text),
  );
  if (boxes[0] && boxes.length === 1) return show(state, boxes[0]);
  const choices = boxes.map(box => ({label: excerpt(box.text, 150), opens: box}));
  return show(state, {kind: 'choose', title: 'Edit which prompt? The first goes first.', choices, cursor: 0});
}

export function interrupt(state: State): Step {
  const row = selectedRow(state);
  if (row?.state !== 'working' && row?.state !== 'blocked') return say(state, 'No turn is running here.');
  if (!row.canInterrupt)
    return say(state, `This turn cannot be interrupted from here; ${keyFor(state, 'jump')} goes to its pane.`);
  const queued = row.queued.length > 0 ? ` It keeps ${plural(row.queued.length, 'queued prompt')}, unsent.` : '';
  const doing = excerpt(row.activity?.text ?? row.summary, 150);
  return show(state, {
    kind: 'choose',
    title: `Interrupt ${nameOf(state, row)}?${queued}`,
    choices: [
      {label: `Stop this turn${doing && `: ${doing}`}`, effect: {kind: 'interrupt', key: row.key, turnId: row.turnId}},
    ],
    cursor: 0,
  });
}

export function startRename(state: State): Step {
  const row = selectedRow(state);
  if (!isOwnSession(row)) return say(state, 'Select a connected agent to name.');
  return show(state, createBox('Name (empty for none)', {kind: 'rename', key: row.key}, row.label));
}

export function togglePin(state: State): Step {
  const row = selectedRow(state);
  if (!isOwnSession(row)) return say(state, 'Select a connected agent to pin.');
  return step(state, {kind: 'pin', key: row.key, isPinned: !row.isPinned});
}

/** What the selection says, and what to call that. */
export function findCopy(state: State): {text: string; what: string} | null {
  const request = shownRequest(state)?.request;
  const row = selectedRow(state);
  const isReply = row?.kind === 'session' && row.state !== 'failed';
  const candidates = [
    {text: request && (request.body || request.summary), what: request?.kind === 'plan' ? 'plan' : 'request'},
    {text: selectedThread(state)?.last.body, what: 'mail'},
    {text: currentDetail(state)?.text || selectedEvent(state)?.summary, what: isReply ? 'reply' : 'text'},
  ];
  const found = candidates.find(({text}) => text);
  return found?.text ? {text: found.text, what: found.what} : null;
}

export function copy(state: State): Step {
  const found = findCopy(state);
  return found ? step(state, {kind: 'copy', ...found}) : say(state, 'There is no reply or request here to copy.');
}
