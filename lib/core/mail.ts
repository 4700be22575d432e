// Mail as it is stored and sent. The rules for mail are in mail/.
import {Problem} from '../basics/errors';

export const mailKinds = ['ask', 'fyi', 'reply', 'reminder'] as const;
export type MailKind = (typeof mailKinds)[number] | 'bounce';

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
  /** The mail replies to an `ask` from its receiver. */
  answersAsk?: boolean;
  /** ainb's own news for one session. It waits for that to be resumed, and never bounces. */
  isNotice?: boolean;
  /** The mailbox for which the user released this held mail. Any other reader needs a new release. */
  passedTo?: string;
  /** When the user dismissed it, while it was held. */
  dismissedAt?: number | undefined;
  /** While it is in the outbox: the id of its letter in Redis. */
  entry?: string;
};

export type IncomingMail = Pick<Mail, 'id' | 'thread' | 'hop' | 'from' | 'to' | 'kind' | 'body' | 'isOutside'>;
/** What became of mail from another machine. `later`: it is over the rate limit for now. */
export type Arrival = 'stored' | 'later' | 'unknown' | 'hops';

export type SendOutcome = {id: string; status: 'queued' | 'delivered' | 'unreachable'; to: string; detail: string};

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
