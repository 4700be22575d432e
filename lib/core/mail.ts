import {Problem} from '../basics/errors';
import type {Turn} from './session';

export const mailKinds = ['ask', 'fyi', 'reply', 'reminder'] as const;
export type MailKind = (typeof mailKinds)[number] | 'bounce';

export type Address = {kind: 's' | 'p' | 'r' | 'me'; name: string; machine: string};

/**
 * `queued`: not due, or nobody holds its role or project. `waiting`: in a mailbox, unread.
 * `held`: outside mail whose reader cannot enforce the guard. It waits for the user, and its reader knows nothing of it.
 * `outbox`, `sent`: for another machine, before and after that machine has confirmed it.
 */
export type MailState = 'queued' | 'held' | 'waiting' | 'shown' | 'bounced' | 'outbox' | 'sent';

/** One recipient's copy; the copies of a room's mail share an id. */
export type Mail = {
  id: string;
  thread: string;
  hop: number;
  ts: number;
  due: number;
  from: string;
  /** The sender's mailbox; empty for a bounce and for mail from another machine. */
  fromBox: string;
  to: string;
  /** `session:KEY`, `role:NAME`, `project:NAME`, `room:NAME`, `me` or `remote`. */
  target: string;
  /** The mailbox that holds it: a session's key, `me`, `@MACHINE`, or empty. */
  box: string;
  kind: MailKind;
  body: string;
  isOutside: boolean;
  state: MailState;
  isAnnounced: boolean;
  hasWoken: boolean;
  /** It is a reply, to the session that asked. */
  answersAsk?: boolean;
  /** The mailbox that the user passed it on to, after it was held. That does not count for any other reader. */
  passedTo?: string;
  /** When the user dismissed it, while it was held. */
  dismissedAt?: number | undefined;
  /** While it is in the outbox: the id of its letter in Redis. */
  entry?: string;
};

export type IncomingMail = Pick<Mail, 'id' | 'thread' | 'hop' | 'from' | 'to' | 'kind' | 'body' | 'isOutside'>;
/** What became of mail from another machine. `later`: it is over the rate limit for now. */
export type Arrival = 'stored' | 'later' | 'unknown' | 'hops';

export type Outcome = {id: string; status: 'queued' | 'delivered' | 'unreachable'; to: string; detail: string};

/** A session that can get mail, as `ainb mail who --json` prints it. */
export type Contact = {
  name: string;
  machine: string;
  agent: string;
  session_id: string;
  projects: string[];
  state: string;
  roles: string[];
  rooms: string[];
  wakes: boolean;
};

export const user = 'me';
export const wakePrompt = 'You have mail: run /mail read';
export const mailLimits = {bytes: 4096, hops: 20, perWindow: 10, windowMs: 600_000};
const shortestWakingReply = 40;

export const mailboxName = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,79}$/u;

/** A session's id keeps its case; names are compared without. */
export function parseAddress(text: string): Address {
  const [, kind = 's', name, machine = ''] =
    /^(?:([spr])\/)?([^\s@/][^@/\p{Cc}]{0,199})(?:@([\w.-]{1,130}))?$/iu.exec(text.trim()) ?? [];
  if (!name) {
    throw new Problem(
      `"${text.slice(0, 80)}" is not an address.`,
      'Use NAME, s/NAME, p/PROJECT, r/ROOM or me, with @MACHINE if it is elsewhere.',
      2,
    );
  }
  const lower = kind.toLowerCase();
  if (lower === 'p' || lower === 'r') return {kind: lower, name, machine: machine.toLowerCase()};
  return {kind: name.toLowerCase() === user ? 'me' : 's', name, machine: machine.toLowerCase()};
}

export function formatAddress({kind, name, machine}: Address): string {
  return `${kind === 'me' ? user : `${kind}/${name}`}${machine && `@${machine}`}`;
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function checkBody(body: string, subject = 'The mail'): void {
  if (body.trim() === '') throw new Problem('The mail is empty.', 'Give its text after the address.', 2);
  if (byteLength(body) <= mailLimits.bytes) return;
  throw new Problem(
    `${subject} has ${byteLength(body)} bytes, and the limit is 4,096.`,
    'Put the text in a file, and send its path.',
  );
}

type WakeReasons = Pick<Mail, 'kind' | 'body' | 'target' | 'answersAsk'>;

/** A short reply, such as "thanks", is not worth a turn, unless its receiver asked for it. */
export function deservesWake({kind, body, target, answersAsk}: WakeReasons): boolean {
  if (target.startsWith('room:')) return false;
  if (kind === 'reply') return !!answersAsk || byteLength(body) >= shortestWakingReply;
  return kind === 'ask' || kind === 'reminder';
}

export type WakeFacts = {
  turn: Pick<Turn, 'state' | 'heldEnd'>;
  unread: (WakeReasons & Pick<Mail, 'hasWoken'>)[];
  canWake: boolean;
  wokenAt: number;
  intervalMs: number;
};

export type WakeVerdict = {kind: 'now' | 'no-need' | 'no-means' | 'after-turn'} | {kind: 'later'; at: number};

export function judgeWake({turn, unread, canWake, wokenAt, intervalMs}: WakeFacts, now: number): WakeVerdict {
  if (!unread.some(mail => !mail.hasWoken && deservesWake(mail))) return {kind: 'no-need'};
  if (!canWake || turn.state === 'gone') return {kind: 'no-means'};
  // With an end held, its own turn is over and only background work goes on.
  if (turn.state === 'blocked' || (turn.state === 'working' && !turn.heldEnd)) return {kind: 'after-turn'};
  const isTooSoon = now >= wokenAt && now < wokenAt + intervalMs;
  return isTooSoon ? {kind: 'later', at: wokenAt + intervalMs} : {kind: 'now'};
}
