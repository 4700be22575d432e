// Requests about landing an agent's work: plans, checks, pull requests, and the jobs that run on the user's terminal.
import * as v from 'valibot';
import {mergeWays} from '../../core/landing';
import type {Brief, Job, LandingPlan} from '../data/landing';
import {count, cutList, cutText, flag, line} from '../values';
import {local, nothing, option, promptText, request, text} from './declare';

const way = v.picklist(mergeWays);
const lines = cutList(line, 5000);
const message = cutText(20_000);

const plan: v.GenericSchema<unknown, LandingPlan> = v.object({
  name: line,
  title: line,
  top: line,
  branch: line,
  digest: line,
  isOwnCheckout: flag,
  isEmpty: flag,
  ahead: count,
  files: lines,
  messages: v.object({files: message, whole: message}),
  check: line,
  merge: v.object({
    way,
    target: line,
    targetId: line,
    folder: line,
    startId: line,
    landedId: line,
    behind: count,
    conflicts: lines,
    warnings: lines,
    obstacle: line,
  }),
  push: v.object({remote: line, base: line, isFollowed: flag, warnings: lines, obstacle: line}),
});

const string = v.string();
export const job: v.GenericSchema<Job, Job> = v.variant('kind', [
  v.object({kind: v.literal('merge'), digest: string, targetId: string, way, message: string, isKept: flag}),
  v.object({kind: v.literal('pr'), digest: string, isJson: flag, title: string, isDraft: flag}),
  v.object({kind: v.literal('check')}),
  v.object({kind: v.literal('shell')}),
  v.object({kind: v.literal('editor'), file: string, line: count}),
  v.object({kind: v.literal('command'), run: string}),
]);

const briefs: v.GenericSchema<unknown, Brief[]> = cutList(v.object({label: line, text: string, isOutside: flag}), 10);

/** Where an agent works. `branch` and `base` are empty where it has none, and `shell` where no tmux runs. */
export type Workplace = {name: string; folder: string; branch: string; base: string; shell: string};

const ofSession = {
  target: 'session',
  access: {refuseAgents: 'An agent may not merge, push, check or run commands through ainb.'},
  catchUp: ['events'],
} as const;
const fromInbox = {...ofSession, access: 'inbox'} as const;

export const landingRequests = {
  'plan-landing': request({...ofSession, catchUp: ['events', 'agents'], link: 'reading', result: plan}),
  workplace: request({...ofSession, result: local<Workplace>()}),
  /** Gives the command that runs the job on the session's machine. It is never passed on to that machine. */
  'job-command': request({
    ...ofSession,
    params: {job, hasTerminal: option},
    result: local<{command: string[]; localKey: string | null}>(),
  }),
  /** A job may have changed the session's checkout. */
  'job-ended': request({...ofSession, result: nothing}),
  /** The daemon runs the check itself. */
  check: request({...fromInbox, link: 'action', result: nothing}),
  'stop-check': request({...fromInbox, link: 'action', result: line}),
  /** The client runs the check. It counts as running until `end-check`, or until the connection closes. */
  'begin-check': request({...ofSession, result: local<{command: string; top: string}>()}),
  'end-check': request({
    access: 'anyone',
    catchUp: [],
    params: {exitCode: v.number(), output: promptText},
    result: nothing,
  }),
  briefs: request({...fromInbox, link: 'reading', result: briefs}),
  tell: request({...fromInbox, link: 'action', params: {text: promptText, isOutside: option}, result: line}),
  /** With no `url`, the daemon asks gh for the repository. `variables` are the caller's for gh, and are never stored. */
  'follow-pull-requests': request({
    ...ofSession,
    link: 'action',
    params: {isFollowed: option, url: text, variables: v.optional(v.record(string, string), {})},
    result: line,
  }),
};
