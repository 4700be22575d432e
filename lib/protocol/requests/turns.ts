// Requests about an agent's turns: reading them, marking work as viewed, and taking a turn back.
import * as v from 'valibot';
import {diffScopes} from '../../core/changes';
import {type RevertPlan, revertActions, type TurnSummary} from '../data/turns';
import {changeCount, count, flag, line, time} from '../values';
import {option, request, text, turnNumber} from './declare';

const paths = v.optional(v.array(v.string()), []);
const revertOrder = {turn: turnNumber, paths, isUndo: option};

const turnSummaries: v.GenericSchema<unknown, TurnSummary[]> = v.array(
  v.object({
    number: count,
    promptAt: time,
    endAt: v.nullable(time),
    prompt: v.string(),
    reply: v.string(),
    changes: v.nullable(changeCount),
  }),
);

const revertPlan: v.GenericSchema<unknown, RevertPlan> = v.object({
  title: line,
  turn: count,
  prompt: line,
  isUndo: flag,
  files: v.array(v.object({path: line, action: v.picklist(revertActions)})),
  obstacles: v.array(v.object({path: line, cause: line})),
  digest: line,
});

const reads = {target: 'session', access: 'anyone', catchUp: ['events'], link: 'reading'} as const;
const marks = {target: 'session', access: 'inbox', catchUp: [], link: 'action', result: line} as const;

export const turnRequests = {
  turns: request({...reads, result: turnSummaries}),
  patch: request({
    ...reads,
    params: {scope: v.picklist(diffScopes), turn: turnNumber},
    result: v.object({base64: v.string(), leftOut: v.array(line), problems: v.array(line)}),
  }),
  /** Says which prompt led to these lines of a file, each of which starts with + or -. */
  'explain-lines': request({...reads, params: {path: text, lines: v.array(v.string())}, result: line}),
  'mark-viewed': request({...marks, params: {files: v.array(v.object({path: v.string(), version: text}))}}),
  /** With no paths, it takes back the last marking. */
  'unmark-viewed': request({...marks, params: {paths}}),
  'plan-revert': request({...reads, catchUp: ['events', 'agents'], params: revertOrder, result: revertPlan}),
  revert: request({
    target: 'session',
    access: {refuseAgents: 'An agent may not revert through ainb.'},
    catchUp: ['events', 'agents'],
    link: 'action',
    params: {...revertOrder, digest: text},
    result: line,
  }),
};
