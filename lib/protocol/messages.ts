// Beside envelopes, the socket takes {"id", "request", "params"} lines, and answers {"id", "result"} or {"id", "error"}.
import * as v from 'valibot';
import {relayName} from '../config/relay-settings';
import {type Diff, diffScopes} from '../core/changes';
import type {PastEvent} from '../core/event';
import {type Contact, type Mail, mailKinds, type Outcome} from '../core/mail';
import type {JumpOutcome, Row} from '../core/rows';
import {busyChoices, longestPrompt} from '../core/steering';
import type {Build} from '../system/build';
import type {Check} from '../system/check';
import type {Archived, Finished, Unarchived} from './data/archived';
import type {ConversationPage, PastTurn} from './data/conversation';
import type {Restored} from './data/restored';
import type {BaseOffer, Detail, FinishPlan, Snapshot} from './data/snapshot';
import {sessionStates} from './data/waiting';
import type {Greeting, MachineStatus} from './link';
import {type Claim, visitorPhone} from './phone';

const text = v.optional(v.pipe(v.string(), v.maxLength(8192)), '');
const flag = v.optional(v.boolean(), false);
const nothing = v.object({});
/** `key` is the one that asked for this, which may still be held down. */
const caller = v.object({client: text, socket: text, pane: text, key: text});
const limit = v.pipe(v.number(), v.safeInteger(), v.minValue(1));
/** With nothing in it, this is the user. */
const who = v.object({
  sid: text,
  cwd: text,
  pid: v.optional(v.number(), 0),
  hints: v.optional(v.array(v.string()), []),
  via: v.optional(v.picklist(['command', 'mcp', '']), ''),
  /** An agent or a program on the machine that has linked to this one: its key, and then any former ones. `hop` and `isOutside` are as for mail. */
  afar: v.optional(v.object({keys: v.array(text), name: text, isAgent: flag, hop: limit, isOutside: flag})),
});
const machineName = v.pipe(v.string(), v.regex(relayName));
const prompt = v.pipe(v.string(), v.maxLength(longestPrompt));
const decision = v.variant('kind', [
  v.object({kind: v.literal('allow'), wider: v.optional(v.string())}),
  v.object({kind: v.literal('deny'), reason: text}),
  v.object({kind: v.literal('answers'), answers: v.record(v.string(), v.array(v.string()))}),
]);

export const requestSchemas = {
  status: nothing,
  register: v.object({socket: v.pipe(v.string(), v.startsWith('/')), program: text, sshAgent: text}),
  checks: v.object({sshAgent: text}),
  'forget-probes': nothing,
  count: nothing,
  rows: nothing,
  subscribe: v.object({isInbox: flag}),
  answer: v.object({
    key: text,
    waitId: text,
    digest: text,
    decision,
    by: v.optional(v.picklist(['inbox', 'phone']), 'inbox'),
  }),
  prompt: v.object({
    key: text,
    text: v.pipe(prompt, v.nonEmpty()),
    ifBusy: v.optional(v.picklist(busyChoices), 'refuse'),
  }),
  /** An empty `text` takes the prompt out of the queue. */
  'edit-queued': v.object({key: text, id: text, text: prompt}),
  interrupt: v.object({key: text, turnId: text}),
  'continue-after-limit': v.object({key: text}),
  /** With `machine`, `cwd` is a folder on that linked host. */
  start: v.object({
    who,
    caller,
    machine: text,
    agent: text,
    cwd: text,
    branch: text,
    base: text,
    name: text,
    prompt: v.optional(prompt, ''),
  }),
  bases: v.object({machine: text, cwd: text}),
  'plan-finish': v.object({id: text}),
  finish: v.object({who, id: text, isDiscarding: flag}),
  'archive-list': v.object({machine: text}),
  'archive-restore': v.object({who, id: text, machine: text}),
  /** Null is every entry. */
  'archive-purge': v.object({who, id: v.nullable(v.string()), machine: text}),
  restore: v.object({who, caller, isDryRun: flag, bypass: flag}),
  'forget-lost': v.object({who}),
  'send-prompt': v.object({who, id: text, text: prompt, isNow: flag, at: v.optional(v.number())}),
  'await-reply': v.object({key: text, promptId: text}),
  'withdraw-prompt': v.object({who, key: text, promptId: text}),
  /** It is answered once one of them is in one of the states or has gone, and after `mostMs` at the latest. */
  'await-state': v.object({ids: v.array(v.string()), states: v.array(v.picklist(sessionStates)), mostMs: v.number()}),
  'last-turns': v.object({id: text, count: limit}),
  'stop-turn': v.object({who, id: text}),
  'give-name': v.object({who, id: text, label: text}),
  /** With `search`, only the messages that hold that text. */
  conversation: v.object({key: text, before: text, search: text}),
  'said-before': v.object({key: text}),
  diff: v.object({key: text, scope: v.picklist(diffScopes)}),
  history: v.object({text, agent: text, all: flag, limit}),
  detail: v.object({key: text, eventId: text}),
  screen: v.object({key: text}),
  mark: v.object({
    mark: v.picklist(['read', 'unread', 'dismiss', 'snooze', 'mute', 'unmute']),
    ids: v.array(v.string()),
    until: v.optional(v.number()),
    /** With one, `undo` can take the mark back. */
    undoLabel: text,
    actId: text,
  }),
  /** A finish is undone only with its `archiveId`. Without that, the result names it, and nothing is done. */
  undo: v.object({actId: text, archiveId: text}),
  /** Makes it as if the mark or the undo with that `actId` had never been asked for. */
  'take-back': v.object({actId: text}),
  'hold-key': v.object({caller}),
  /** An empty `label` takes the user's name for it away. */
  rename: v.object({key: text, label: text}),
  pin: v.object({key: text, isPinned: flag}),
  copy: v.object({text: v.string(), caller}),
  jump: v.object({
    who: v.optional(who, {}),
    id: text,
    caller,
    pane: v.optional(v.object({id: text, socket: text})),
    resume: flag,
    bypass: flag,
    attach: flag,
  }),
  next: v.object({caller}),
  back: v.object({caller}),
  'mail-send': v.object({
    who,
    to: text,
    body: v.string(),
    kind: v.picklist(mailKinds),
    replyTo: text,
    at: v.optional(v.number()),
    isOutside: flag,
  }),
  /** With `willConfirm`, the mail stays unread until `mail-confirm` comes on the same connection. */
  'mail-read': v.object({who, room: v.optional(v.number()), willConfirm: flag}),
  'mail-confirm': nothing,
  'mail-unread': v.object({who}),
  'mail-whoami': v.object({who}),
  'mail-who': nothing,
  'mail-member': v.object({who, action: v.picklist(['join', 'leave']), kind: v.picklist(['role', 'room']), name: text}),
  'mail-log': v.object({who: v.optional(who, {}), limit}),
  machines: v.object({sshAgent: text, mayRetry: flag}),
  /** `login` is the environment of `ainb link`. */
  'link-greet': v.object({who, login: v.record(v.string(), v.string())}),
  /** `machine` and `identity` are the visitor's, and `calledAs` is its name for this machine. */
  'link-open': v.object({machine: machineName, identity: text, calledAs: machineName}),
  'link-ping': nothing,
  'link-tell': v.object({message: v.unknown()}),
  /** Another of these requests. It is refused after `notAfter`. */
  'link-call': v.object({request: text, params: v.unknown(), notAfter: v.optional(v.number())}),
  'link-look': nothing,
  /** `pid` is that of a tmux client that a jump of this visitor's has attached. */
  'link-attach': v.object({identity: text, pid: v.number()}),
  'is-watched': v.object({key: text}),
  'test-alerts': nothing,
  /** A visitor makes these four. A `phone` of null says that it is leaving for good. */
  'phone-share': v.object({phone: v.nullable(visitorPhone)}),
  'phone-claim': v.object({itemIds: v.array(v.string())}),
  'phone-keep': v.object({
    asked: v.object({key: text, waitId: text, digest: v.pipe(v.string(), v.nonEmpty()), title: text}),
    tokens: v.partial(
      v.object({
        allow: v.string(),
        deny: v.string(),
        options: v.array(v.object({token: v.string(), decision: v.nullable(decision)})),
      }),
    ),
    topicUrl: text,
  }),
  'phone-checks': v.object({isTest: flag}),
};

export type Status = Pick<Snapshot, 'counts' | 'problems'> & {pid: number; build: Build & {at: number}; fault: string};

export type Results = {
  status: Status;
  /** Why that server shows nothing of this daemon's, if it does not. */
  register: {cause: string; remedy: string} | null;
  checks: Check[];
  'forget-probes': null;
  count: number;
  rows: Row[];
  subscribe: null;
  /** Each of these gives a line for the user. */
  answer: string;
  prompt: string;
  'edit-queued': string;
  interrupt: string;
  'continue-after-limit': string;
  'stop-turn': string;
  start: Row;
  bases: BaseOffer;
  'plan-finish': FinishPlan;
  finish: Finished;
  'archive-list': Archived[];
  'archive-restore': Unarchived;
  'archive-purge': Archived[];
  restore: Restored[];
  'forget-lost': number;
  /** For these two, null means "not yet": ask again. */
  'send-prompt': {key: string; name: string; promptId: string; isQueued: boolean; notice: string} | null;
  'await-reply': {reply: string} | null;
  'withdraw-prompt': 'withdrawn' | 'sent' | 'missing';
  'await-state': {row: Row; isReached: boolean}[];
  /** `isOutdated`: a prompt has come since the last of them. */
  'last-turns': {turns: PastTurn[]; isOutdated: boolean} & Pick<Row, 'name' | 'state'>;
  'give-name': null;
  conversation: ConversationPage;
  /** What the agent said in this turn just before its request; empty if nothing. */
  'said-before': string;
  diff: Diff;
  history: PastEvent[];
  detail: Detail;
  screen: string;
  /** The names of the sessions that still wait, for `read`. */
  mark: string[];
  /** `text` says what came back, if that needs more words than `label`. */
  undo: {label: string; key: string; text?: string; archiveId?: string};
  'take-back': null;
  'hold-key': null;
  rename: null;
  pin: null;
  copy: null;
  jump: JumpOutcome;
  next: JumpOutcome;
  back: JumpOutcome;
  'mail-send': Outcome;
  'mail-read': {mails: Mail[]; left: number};
  'mail-confirm': null;
  'mail-unread': number;
  'mail-whoami': Contact | null;
  'mail-who': Contact[];
  'mail-member': {session: string; name: string};
  'mail-log': Mail[];
  machines: MachineStatus[];
  'link-greet': Greeting;
  'link-open': null;
  /** The time. */
  'link-ping': number;
  'link-tell': null;
  'link-call': unknown;
  'link-look': null;
  'link-attach': null;
  /** Whether someone works in that session's pane. */
  'is-watched': boolean;
  'test-alerts': Check[];
  'phone-share': null;
  'phone-claim': Claim;
  /** Whether the host will hear those buttons pressed. */
  'phone-keep': boolean;
  'phone-checks': Check[];
};

export type RequestName = keyof typeof requestSchemas;
export type Params<Name extends RequestName> = v.InferInput<(typeof requestSchemas)[Name]>;
export type Checked<Name extends RequestName> = v.InferOutput<(typeof requestSchemas)[Name]>;

export type Push = {push: 'snapshot'; snapshot: Snapshot};
export type Reply = {id: unknown; result?: unknown; error?: {cause: string; remedy: string; exitCode: number}};
