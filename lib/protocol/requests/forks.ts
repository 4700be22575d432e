// Requests that make several agents of one task: forks and races.
import * as v from 'valibot';
import type {Row} from '../../core/rows';
import {checkWords, type Racer} from '../data/races';
import {changeCount, cutList, line, time} from '../values';
import {caller, local, option, promptText, request, text, turnNumber} from './declare';
import {startOrder} from './lifecycle';

const lines = cutList(line, 50);
const racers: v.GenericSchema<unknown, Racer[]> = cutList(
  v.object({
    name: line,
    agent: line,
    state: line,
    changes: v.nullable(changeCount),
    check: v.nullable(v.picklist(checkWords)),
    workedMs: v.nullable(time),
    costUsd: v.nullable(v.pipe(v.number(), v.finite())),
  }),
  50,
);

const acts = {catchUp: ['events', 'agents'], link: 'action'} as const;

export const forkRequests = {
  fork: request({
    ...acts,
    target: 'session',
    access: {starterMay: 'fork', itselfToo: true},
    params: {caller, turn: turnNumber, agent: text, branch: text, name: text, prompt: promptText, dropFlags: option},
    result: local<{row: Row; notes: string[]}>(),
    hostResult: v.object({row: v.object({name: line}), notes: lines}),
  }),
  'start-race': request({
    ...acts,
    target: 'machine',
    access: 'any-author',
    params: startOrder,
    result: local<Row[]>(),
    hostResult: cutList(v.object({name: line}), 50),
  }),
  'compare-race': request({...acts, link: 'reading', target: 'session', access: 'anyone', result: racers}),
  /** Discards the others of the session's race. */
  'keep-racer': request({
    ...acts,
    target: 'session',
    access: {refuseAgents: 'An agent may not discard work.'},
    result: v.object({text: line, entries: cutList(v.object({title: line, entryId: line}), 50)}),
  }),
};
