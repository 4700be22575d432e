// The steps of a fork: from which turn, which agent, and its prompt.
import {excerpt} from '../../basics/text';
import type {Row} from '../../core/rows';
import type {TurnSummary} from '../../protocol/data/turns';
import {bind} from './binding';
import {startDraftKey} from './drafts';
import {isStillWaiting} from './lifecycle';
import type {Choice, ForkOrder, Mode} from './mode';
import {nameOf} from './names';
import {findOwnSession, rowByKey} from './selection';
import {createBox, createMenu, type State, type Step, show, step} from './state';

const heading = 'Fork';
const mostTurnsOffered = 50;

export const forkAgent = bind({
  help: 'Fork the agent',
  find: state => findOwnSession(state, 'fork it'),
  hint: (_, row) => row.repository !== null && 'fork',
  rank: 'minor',
  run: (state, {key}) => step(state, {kind: 'plan-fork', key, askedAt: state.now}),
});

function forkMenu(state: State, row: Row, turns: TurnSummary[], turn: number): Mode {
  const {key, agent: own, isRemote, machine, omittedFlags} = row;
  const {installed = [], hosts = []} = state.snapshot ?? {};
  const agents = isRemote ? (hosts.find(host => host.machine === machine)?.installed ?? []) : installed;
  const from = turn > 0 ? `from the end of turn ${turn}` : 'from now';
  const offer = (agent: string): Choice => {
    const order: ForkOrder = {key, turn, agent, dropFlags: omittedFlags.length > 0};
    const without =
      agent === own && order.dropFlags ? `, without ${omittedFlags.join(', ')}, which may have limited it` : '';
    const box = createBox(
      `First prompt for the fork, ${from} (optional)`,
      {kind: 'fork-prompt', fork: order},
      state.drafts.unsent[startDraftKey],
    );
    return {label: `With ${agent}${without}`, opens: box};
  };
  const earlier = turns
    .filter(({endAt, changes}) => endAt !== null && changes)
    .slice(-mostTurnsOffered)
    .reverse()
    .map(({number, prompt}) => ({
      label: `Turn ${number}: ${excerpt(prompt, 60)}`,
      opens: () => forkMenu(state, row, turns, number),
    }));
  const choices = [own, ...agents.filter(agent => agent !== own)].map(offer);
  if (earlier.length > 0)
    choices.push({label: 'From an earlier turn', opens: createMenu('From the end of which turn?', earlier, heading)});
  const title = `Fork ${nameOf(state, row)} into a new worktree, ${from}?\nThe fork gets its files and its conversation.`;
  return createMenu(title, choices, heading);
}

export function showForkMenu(state: State, key: string, askedAt: number, turns: TurnSummary[]): Step {
  const row = rowByKey(state, key);
  return row && isStillWaiting(state, askedAt) ? show(state, forkMenu(state, row, turns, 0)) : step(state);
}
