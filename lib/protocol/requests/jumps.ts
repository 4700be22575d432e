// Requests that move a tmux client.
import * as v from 'valibot';
import type {JumpOutcome} from '../../core/rows';
import {cutList, line, paneChoice} from '../values';
import {caller, local, nothing, option, request, text} from './declare';

const panes = cutList(paneChoice, 50);
const flags = cutList(line, 50);
const outcome = local<JumpOutcome>();

export const jumpRequests = {
  jump: request({
    target: 'row',
    access: {
      refuseAgents: 'An agent may not bring one back with flags that skip permissions, or without those that it had.',
      when: ({bypass, dropFlags}) => bypass || dropFlags,
    },
    catchUp: ['recent-events', 'agents'],
    link: 'action',
    params: {
      caller,
      pane: v.optional(v.object({id: text, socket: text})),
      resume: option,
      bypass: option,
      dropFlags: option,
      attach: option,
    },
    result: outcome,
    hostResult: v.variant('kind', [
      v.object({kind: v.literal('moved')}),
      v.object({kind: v.literal('several'), panes}),
      v.object({kind: v.literal('gone'), panes, bypassFlags: flags, omittedFlags: flags, notes: v.fallback(flags, [])}),
    ]),
  }),
  next: request({access: 'anyone', catchUp: ['events', 'agents'], params: {caller}, result: outcome}),
  back: request({access: 'anyone', catchUp: ['panes'], params: {caller}, result: outcome}),
  'hold-key': request({access: 'inbox', catchUp: [], params: {caller}, result: nothing}),
};
