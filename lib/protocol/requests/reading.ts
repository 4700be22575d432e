// Requests that only read.
import * as v from 'valibot';
import {type Diff, diffScopes} from '../../core/changes';
import type {PastEvent} from '../../core/event';
import type {Row} from '../../core/rows';
import type {ConversationPage} from '../data/conversation';
import type {Detail} from '../data/snapshot';
import {count, cutText, flag, line, time, waitKind} from '../values';
import {limit, local, option, request, text, turnNumber} from './declare';

/** Text that the user must read before allowing it is never cut. The link's limit on a line bounds it. */
const whole = v.string();
const wholes = v.array(whole);

const choice = v.object({label: whole, description: whole});
const agentsRequest = v.object({
  kind: waitKind,
  summary: whole,
  body: whole,
  isDiff: flag,
  questions: v.array(v.object({id: whole, text: whole, options: v.array(choice), isMultiple: flag})),
  preface: wholes,
  // Effects name files on the host, which must not be taken for files here. The body already shows them.
  effects: v.pipe(
    v.unknown(),
    v.transform(() => []),
  ),
  widerAllows: v.array(v.object({id: whole, label: whole, effects: wholes})),
});

const event = v.object({
  id: line,
  ts: time,
  agent: line,
  session_id: line,
  cwd: line,
  project: line,
  raw_event: line,
  summary: whole,
  read: flag,
  dismissed: flag,
  telemetry: flag,
  truncated: flag,
  payload: whole,
});

const detail: v.GenericSchema<unknown, Detail> = v.object({
  event: v.nullable(event),
  text: whole,
  isMarkdown: flag,
  earlier: v.array(v.object({text: whole, cause: line})),
  pending: v.nullable(v.object({id: line, digest: v.pipe(line, v.nonEmpty()), request: agentsRequest, obstacle: line})),
});

const fileDiff = v.object({
  path: whole,
  oldPath: whole,
  status: v.picklist(['added', 'deleted', 'modified', 'renamed']),
  added: count,
  removed: count,
  hunks: v.array(v.object({oldStart: count, newStart: count, heading: whole, lines: wholes})),
  note: line,
  version: v.exactOptional(line),
});

const scope = v.picklist(diffScopes);
const diff: v.GenericSchema<unknown, Diff> = v.object({
  scope,
  against: line,
  folder: whole,
  files: v.array(fileDiff),
  turn: v.exactOptional(v.object({number: count, first: count, last: count, prompt: line, reply: line})),
  problem: line,
});

const conversationPage: v.GenericSchema<unknown, ConversationPage> = v.object({
  messages: v.array(
    v.object({
      kind: v.picklist(['prompt', 'reply', 'tool']),
      text: whole,
      at: v.nullable(time),
      cause: line,
      failure: v.exactOptional(line),
      output: v.exactOptional(whole),
    }),
  ),
  before: v.nullable(whole),
  problem: line,
});

const ofRow = {target: 'row', access: 'anyone', catchUp: [], link: 'reading'} as const;

export const readingRequests = {
  count: request({access: 'anyone', catchUp: ['events'], result: local<number>()}),
  rows: request({access: 'anyone', catchUp: ['events', 'agents'], result: local<Row[]>()}),
  history: request({
    access: 'anyone',
    catchUp: ['recent-events'],
    params: {text, agent: text, all: option, limit},
    result: local<PastEvent[]>(),
  }),
  /** With `eventId`, it describes a past event in place of a row. */
  detail: request({...ofRow, params: {eventId: text}, result: detail}),
  screen: request({...ofRow, result: cutText(256 * 1024)}),
  /** With `search`, it gives only the messages that contain that text. */
  conversation: request({...ofRow, params: {before: text, search: text}, result: conversationPage}),
  /** What the agent said in this turn just before it asked for permission. */
  'said-before': request({...ofRow, result: whole}),
  /**
   * A turn is named by its number, or else by the time `at` which its prompt came. With `path`, the diff has only that
   * file, as one hunk with all of its unchanged lines.
   */
  diff: request({...ofRow, params: {scope, turn: turnNumber, at: v.optional(time, 0), path: text}, result: diff}),
  /** Whether someone is working in the session's pane. */
  'is-watched': request({...ofRow, catchUp: ['panes'], result: flag}),
};
