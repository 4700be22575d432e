// The requests that may go to a host, and what is accepted as the answer to each.
import * as v from 'valibot';
import {diffScopes} from '../../core/changes';
import {sessionStates} from '../../protocol/data/waiting';
import {claim} from '../../protocol/phone';
import {cutList, cutText, line, paneChoice, waitKind} from '../details';
import {count, time} from '../values';

/** A line's limit bounds these. What the user must read before allowing it is never cut. */
const text = v.string();
const texts = v.array(text);
const flag = v.boolean();
const nothing = v.null();
const state = v.picklist(sessionStates);

const request = v.object({
  kind: waitKind,
  summary: text,
  body: text,
  isDiff: flag,
  questions: v.array(
    v.object({id: text, text, options: v.array(v.object({label: text, description: text})), isMultiple: flag}),
  ),
  preface: texts,
  // The body shows what these do. They name files of the host's, which must not be taken for ours.
  effects: v.pipe(
    v.unknown(),
    v.transform((): [] => []),
  ),
  widerAllows: v.array(v.object({id: text, label: text, effects: texts})),
});

const event = v.object({
  id: line,
  ts: time,
  agent: line,
  session_id: line,
  cwd: line,
  project: line,
  raw_event: line,
  summary: text,
  read: flag,
  dismissed: flag,
  telemetry: flag,
  truncated: flag,
  payload: text,
});

const file = v.object({
  path: text,
  oldPath: text,
  status: v.picklist(['added', 'deleted', 'modified', 'renamed']),
  added: count,
  removed: count,
  hunks: v.array(v.object({oldStart: count, newStart: count, heading: text, lines: texts})),
  note: line,
});

const message = v.object({kind: v.picklist(['prompt', 'reply', 'tool']), text, at: v.nullable(time), cause: line});
const archived = v.array(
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
const panes = cutList(paneChoice, 50);

/** These act on no agent, so it does no harm if one arrives late. */
export const readings = {
  detail: v.object({
    event: v.nullable(event),
    text,
    isMarkdown: flag,
    earlier: v.array(v.object({text, cause: line})),
    pending: v.nullable(v.object({id: line, digest: v.pipe(line, v.nonEmpty()), request, obstacle: line})),
  }),
  screen: cutText(256 * 1024),
  conversation: v.object({messages: v.array(message), before: v.nullable(text), problem: line}),
  'said-before': text,
  diff: v.object({scope: v.picklist(diffScopes), against: line, folder: text, files: v.array(file), problem: line}),
  bases: v.object({base: line, branches: cutList(line, 50)}),
  'archive-list': archived,
  'plan-finish': v.object({title: line, steps: cutList(line, 50), obstacles: cutList(line, 50)}),
  'last-turns': v.object({
    turns: v.array(v.object({prompt: text, reply: text, at: time})),
    isOutdated: flag,
    name: line,
    state,
  }),
  'await-reply': v.nullable(v.object({reply: text})),
  'await-state': v.array(v.object({row: v.object({name: line, state}), isReached: flag})),
  'is-watched': flag,
  'link-look': nothing,
  'phone-share': nothing,
  'phone-claim': claim,
  'phone-keep': flag,
  'phone-checks': cutList(
    v.object({name: line, status: v.picklist(['ok', 'warn', 'fail']), detail: line, fix: v.optional(line, '')}),
    10,
  ),
};

export const actions = {
  answer: line,
  prompt: line,
  'edit-queued': line,
  interrupt: line,
  'continue-after-limit': line,
  rename: nothing,
  pin: nothing,
  start: v.object({name: line}),
  finish: v.object({text: line, title: line, entryId: line}),
  'archive-restore': v.object({text: line, name: line}),
  'archive-purge': archived,
  'send-prompt': v.nullable(v.object({key: text, name: line, promptId: line, isQueued: flag, notice: line})),
  'withdraw-prompt': v.picklist(['withdrawn', 'sent', 'missing']),
  'stop-turn': line,
  'give-name': nothing,
  'mail-send': v.object({id: line, status: v.picklist(['queued', 'delivered', 'unreachable']), to: line, detail: line}),
  jump: v.variant('kind', [
    v.object({kind: v.literal('moved')}),
    v.object({kind: v.literal('several'), panes}),
    v.object({kind: v.literal('gone'), panes, bypassFlags: cutList(line, 50), omittedFlags: cutList(line, 50)}),
  ]),
};

export const hostResults = {...readings, ...actions};
export type HostRequest = keyof typeof hostResults;
export type HostResult<Name extends HostRequest> = v.InferOutput<(typeof hostResults)[Name]>;
