// Requests that start, finish and restore agents, and those about the archive.
import * as v from 'valibot';
import type {Row} from '../../core/rows';
import type {Archived, Unarchived} from '../data/archived';
import type {Restored} from '../data/restored';
import {count, cutList, cutText, flag, line, time} from '../values';
import {caller, local, option, promptText, request, text} from './declare';

const lines = cutList(line, 50);
const archived: v.GenericSchema<unknown, Archived[]> = v.array(
  v.object({
    id: line,
    name: line,
    title: line,
    branch: line,
    folder: line,
    files: line,
    dropped: cutList(line, 1000),
    bytes: count,
    finishedAt: time,
    expiresAt: v.nullable(v.pipe(v.number(), v.finite())),
  }),
);

/** Of rows that are on offer to be restored. With none, all of those are meant. */
const keys = v.optional(v.array(v.string()), []);

const ofMachine = {target: 'machine', catchUp: ['events', 'agents'], link: 'action'} as const;
const readsMachine = {target: 'machine', access: 'anyone', catchUp: [], link: 'reading'} as const;

export const startFolder = v.object({path: cutText(4096), isRepository: flag, base: line});

export const startOrder = {
  caller,
  agent: text,
  cwd: text,
  branch: text,
  /** The user did not type `branch`, so it gets a number if it is taken. */
  isBranchSuggested: option,
  base: text,
  name: text,
  prompt: promptText,
  model: text,
  mode: text,
};

export const lifecycleRequests = {
  start: request({
    ...ofMachine,
    access: 'any-author',
    params: startOrder,
    result: local<Row>(),
    hostResult: v.object({name: line}),
  }),
  bases: request({
    ...readsMachine,
    params: {cwd: text},
    result: v.object({base: line, branches: lines, taken: cutList(line, 5000)}),
  }),
  'complete-folder': request({...readsMachine, params: {text}, result: cutList(startFolder, 30)}),
  'plan-finish': request({
    target: 'session',
    access: 'anyone',
    catchUp: ['events', 'agents'],
    link: 'reading',
    result: v.object({title: line, steps: lines, obstacles: lines}),
  }),
  finish: request({
    target: 'session',
    access: {starterMay: 'finish'},
    catchUp: ['events', 'agents'],
    link: 'action',
    params: {isDiscarding: option},
    result: v.object({text: line, title: line, entryId: line}),
  }),
  restore: request({
    access: {refuseAgents: 'An agent may not bring back other agents.', when: ({isDryRun}) => !isDryRun},
    catchUp: ['events', 'agents'],
    params: {caller, keys, isDryRun: option, bypass: option, dropFlags: option},
    result: local<Restored[]>(),
  }),
  'forget-lost': request({
    access: {refuseAgents: "That is the user's to decide."},
    catchUp: [],
    params: {keys},
    result: local<number>(),
  }),
  'archive-list': request({...readsMachine, result: archived}),
  'archive-restore': request({
    ...ofMachine,
    access: {refuseAgents: 'An agent may not restore what is in the archive.'},
    params: {id: text},
    result: local<Unarchived>(),
    hostResult: v.object({text: line, name: line}),
  }),
  /** An `id` of null means every entry. */
  'archive-purge': request({
    ...ofMachine,
    access: {refuseAgents: 'An agent may not delete what is in the archive.'},
    params: {id: v.nullable(v.string())},
    result: archived,
  }),
};
