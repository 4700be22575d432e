// Every action of the list. Most are declared with their topic. Names and default keys are in config/inbox-keys.ts.
import type {Action} from '../../config/inbox-keys';
import {rawEventLines} from '../view/detail';
import {answerBindings} from './answering';
import {type Binding, bind, hintOf} from './binding';
import {openConversation} from './conversation';
import {forkAgent} from './forking';
import {actionOf, commandOf} from './keys';
import {finishAgent} from './landing';
import {continueAfterLimit} from './lifecycle';
import {jumpToPane, moveBindings, viewBindings} from './navigation';
import {compareRace} from './racing';
import {restoreAgents} from './restoring';
import {revertTurn} from './reverting';
import {openDiff} from './review/open';
import {currentDetail, selectedEvent, selectedRow, selectedThread, shownRequest} from './selection';
import {runCheck, tellAgent} from './setbacks';
import {startAgent} from './starting';
import {createMenu, type State, show, showPage, step} from './state';
import {steeringBindings} from './steering';
import {bindCommand, openEditor, openShell} from './step-out';
import {writeMail} from './threads';
import {dismiss, snooze, triageBindings} from './triage';

function needsConnecting(state: State): boolean {
  const row = selectedRow(state);
  const installed = state.snapshot?.installed ?? [];
  if (state.tab !== 'agents') return false;
  return row ? !row.isConnected && !row.wait && !installed.includes(row.agent) : installed.length === 0;
}

function findCopy(state: State): {text: string; what: string} | string {
  const request = shownRequest(state)?.request;
  const row = selectedRow(state);
  const isReply = row?.kind === 'session' && row.state !== 'failed';
  const candidates = [
    {text: request?.body || request?.summary || '', what: request?.kind === 'plan' ? 'plan' : 'request'},
    {text: selectedThread(state)?.last.body ?? '', what: 'mail'},
    {text: currentDetail(state)?.text || selectedEvent(state)?.summary || '', what: isReply ? 'reply' : 'text'},
  ];
  return candidates.find(({text}) => text) ?? 'There is no reply or request here to copy.';
}

/** In the order of the action menu and the help bar, which drops the last first. */
export const bindings: Record<Action, Binding> = {
  jump: jumpToPane,
  ...answerBindings,
  tell: tellAgent,
  continue: continueAfterLimit,
  restore: restoreAgents,
  ...steeringBindings,
  race: compareRace,
  diff: openDiff,
  check: runCheck,
  finish: finishAgent,
  conversation: openConversation,
  mail: writeMail,
  connect: {
    help: "Connect this machine's agents",
    hint: state => needsConnecting(state) && 'connect',
    run(state) {
      const label = 'Add our hooks to the settings of every agent found';
      return show(state, createMenu('Connect the agents on this machine?', [{label, effect: {kind: 'connect'}}]));
    },
  },
  dismiss,
  new: startAgent,
  filter: {
    help: 'Filter by name or text',
    hint: 'filter',
    isGeneral: true,
    run: state => show(state, {kind: 'filter'}),
  },
  snooze,
  shell: openShell,
  editor: openEditor,
  raw_event: bind({
    help: 'Show the raw event',
    find: state => (state.tab !== 'mail' && currentDetail(state)?.event) || 'There is no event here to show.',
    hint: state => state.tab === 'history' && 'event',
    run: (state, event) => showPage(state, 'Event', rawEventLines(state, event)),
  }),
  copy: bind({
    help: 'Copy the reply or request',
    find: findCopy,
    hint: 'copy',
    rank: 'minor',
    run: (state, found) => step(state, {kind: 'copy', ...found}),
  }),
  revert: revertTurn,
  fork: forkAgent,
  ...triageBindings,
  ...viewBindings,
  ...moveBindings,
  // These two list the others, so focus.ts runs them.
  actions: {help: 'Search the actions', kind: 'view', hint: 'actions', isGeneral: true, run: state => step(state)},
  help: {help: 'Help for this view', hint: 'help', isGeneral: true, rank: 'essential', run: state => step(state)},
  quit: {
    help: 'Close',
    kind: 'view',
    hint: 'quit',
    isGeneral: true,
    rank: 'essential',
    run: state => step(state, {kind: 'quit'}),
  },
};

const actions = Object.keys(bindings) as Action[];

/** What a key does in the list: an action, or one of the user's own commands. */
export function bindingOf(state: State, name: string): Binding | undefined {
  const [action, command] = [actionOf(state, name), commandOf(state, name)];
  return action ? bindings[action] : command && bindCommand(command);
}

export function offeredActions(state: State): {action: Action; label: string}[] {
  return actions.map(action => ({action, label: hintOf(state, bindings[action]) || ''})).filter(({label}) => label);
}
