// Requests that tell an agent something: an answer, a prompt or an interrupt.
import * as v from 'valibot';
import {flag, line} from '../values';
import {option, promptText, request, text} from './declare';

export const decision = v.variant('kind', [
  v.object({kind: v.literal('allow'), wider: v.optional(v.string())}),
  v.object({kind: v.literal('deny'), reason: text}),
  v.object({kind: v.literal('answers'), answers: v.record(v.string(), v.array(v.string()))}),
]);

/** Each of these gives a line for the user. */
const fromInbox = {target: 'session', access: 'inbox', catchUp: ['events'], link: 'action', result: line} as const;

export const steeringRequests = {
  /** The row may also be that of held mail. */
  answer: request({
    ...fromInbox,
    target: 'row',
    params: {waitId: text, digest: text, decision, by: v.optional(v.picklist(['inbox', 'phone']), 'inbox')},
  }),
  /** An empty `text` takes the prompt out of the queue. */
  'edit-queued': request({...fromInbox, params: {promptId: text, text: promptText}}),
  'continue-after-limit': request(fromInbox),
  /** With `mayWait`, a null result means that the agent is still starting: nothing was sent, so ask again. */
  prompt: request({
    target: 'session',
    access: 'any-author',
    catchUp: ['events', 'agents'],
    link: 'action',
    params: {text: promptText, isNow: option, at: v.optional(v.number()), mayWait: option},
    result: v.nullable(
      v.object({machine: line, key: v.string(), name: line, promptId: line, isQueued: flag, notice: line}),
    ),
  }),
  'withdraw-prompt': request({
    target: 'machine',
    access: 'any-author',
    catchUp: [],
    link: 'action',
    params: {promptId: text},
    result: v.picklist(['withdrawn', 'sent', 'missing']),
  }),
  /** `turnId` is the turn that the user was shown. Without it, the running turn is meant, or the one about to begin. */
  interrupt: request({
    target: 'session',
    access: {starterMay: 'interrupt'},
    catchUp: ['events', 'agents'],
    link: 'action',
    params: {turnId: v.optional(v.string())},
    result: line,
  }),
};
