// The requests with which a script waits for an agent and reads its reply.
import * as v from 'valibot';
import type {Row} from '../../core/rows';
import {sessionStates} from '../data/waiting';
import {flag, line, time} from '../values';
import {limit, local, request, text} from './declare';

const state = v.picklist(sessionStates);
const awaited = {states: v.array(state), timeoutMs: v.number()};

export type Awaited = {row: Row; isReached: boolean};

export const waitingRequests = {
  /** Replies when the session reaches one of `states` or exits, or after `timeoutMs`. */
  'await-state': request({
    target: 'row',
    access: 'anyone',
    catchUp: ['events', 'agents'],
    link: 'reading',
    params: awaited,
    result: local<Awaited>(),
    hostResult: v.object({row: v.object({name: line, state}), isReached: flag}),
  }),
  /** Makes `await-state` for each of `ids`, and replies for all of them as soon as the first replies. */
  'await-states': request({
    access: 'anyone',
    catchUp: [],
    params: {...awaited, ids: v.pipe(v.array(v.string()), v.nonEmpty())},
    result: local<Awaited[]>(),
  }),
  /** It takes the result of `prompt`. A null result means that there is no reply yet, so ask again. */
  'await-reply': request({
    target: 'machine',
    access: 'anyone',
    catchUp: ['events'],
    link: 'reading',
    params: {key: text, promptId: text},
    result: v.nullable(v.object({reply: v.string()})),
  }),
  /** `isOutdated` is set if the agent has been given a prompt since the last of `turns`. */
  'last-turns': request({
    target: 'session',
    access: 'anyone',
    catchUp: ['events'],
    link: 'reading',
    params: {count: limit},
    result: v.object({
      turns: v.array(v.object({prompt: v.string(), reply: v.string(), at: time})),
      isOutdated: flag,
      name: line,
      state,
    }),
  }),
};
