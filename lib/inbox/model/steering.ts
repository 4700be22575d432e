// The actions that prompt or interrupt an agent.

import {excerpt, plural} from '../../basics/text';
import {describeDistance, type Row} from '../../core/rows';
import {isOnItsWay, type QueuedPrompt} from '../../core/steering';
import {type Bindings, bind} from './binding';
import {sendRequest} from './effect';
import {keyFor} from './keys';
import {nameOf} from './names';
import {findRow, rowByKey, selectedRow} from './selection';
import {createBox, createMenu, menuOrOnly, show, viewerOf} from './state';

export function takesPrompt(row: Row | undefined): boolean {
  return !!row?.isConnected && (row.canPrompt || row.canQueue);
}

/** The queued prompts that can still be edited. */
export function waitingPrompts(row: Row | undefined): QueuedPrompt[] {
  return row?.queued.filter(prompt => !isOnItsWay(prompt)) ?? [];
}

export const steeringBindings = {
  prompt: bind({
    help: 'Write or queue a prompt',
    find(state) {
      const viewer = viewerOf(state);
      const row = viewer ? rowByKey(state, viewer.key) : selectedRow(state);
      const jump = keyFor(state, 'jump');
      if (!row?.isConnected) return 'Select a connected agent to reply to.';
      if (describeDistance(row)) return `${describeDistance(row)}; ${keyFor(state, 'mail')} sends mail.`;
      if (row.state === 'gone') return `That agent is gone; ${jump} offers to resume it.`;
      return takesPrompt(row) ? row : `This session cannot take a prompt from here just now; ${jump} goes to its pane.`;
    },
    hint: (_, row) => (row.canPrompt ? 'reply' : 'prompt'),
    run(state, row) {
      const purpose = {kind: 'prompt', key: row.key, isNow: false} as const;
      const label = `Prompt for ${nameOf(state, row)}`;
      return show(state, createBox(label, purpose, state.drafts.unsent[row.key], viewerOf(state)));
    },
  }),
  edit_queued: bind({
    help: 'Edit a queued prompt',
    find: state => findRow(state, row => waitingPrompts(row).length > 0) ?? 'No prompt is queued here.',
    hint: 'queued',
    run(state, row) {
      const choices = waitingPrompts(row).map(({id, text}) => ({
        label: excerpt(text, 150),
        opens: createBox(`Queued for ${nameOf(state, row)}`, {kind: 'queued', key: row.key, id}, text),
      }));
      return show(state, menuOrOnly('Edit which prompt? The first goes first.', choices));
    },
  }),
  interrupt: bind({
    help: 'Interrupt the turn',
    find(state) {
      const row = selectedRow(state);
      if (row?.state !== 'working' && row?.state !== 'blocked') return 'No turn is running here.';
      if (row.canInterrupt) return row;
      return `This turn cannot be interrupted from here; ${keyFor(state, 'jump')} goes to its pane.`;
    },
    hint: 'interrupt',
    run(state, row) {
      const queued = row.queued.length > 0 ? ` It keeps ${plural(row.queued.length, 'queued prompt')}, unsent.` : '';
      const doing = excerpt(row.activity?.text ?? row.summary, 150);
      const effect = sendRequest({name: 'interrupt', params: {key: row.key, turnId: row.turnId}});
      const label = `Stop this turn${doing && `: ${doing}`}`;
      return show(state, createMenu(`Interrupt ${nameOf(state, row)}?${queued}`, [{label, effect}]));
    },
  }),
} satisfies Bindings;
