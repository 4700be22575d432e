// What machines tell each other. In Redis, every entry of a stream has one field, `ainb1`, which holds one of these as JSON.
import * as v from 'valibot';
import {oneLine} from '../basics/text';
import {relayName} from '../config/relay-settings';
import {markNames} from '../core/items';
import {byteLength, mailKinds, mailLimits} from '../core/mail';
import {mailboxName} from '../mail/address';
import {count, time} from '../protocol/values';
import type {RowDetails} from './details';

export const field = 'ainb1';
export const wireLimits = {sessions: 500, text: 400, names: 20, batch: 200};

const relayedName = v.pipe(v.string(), v.regex(relayName));
const name = v.pipe(v.string(), v.regex(mailboxName));
const id = v.pipe(v.string(), v.regex(/^[a-z\d]{8,32}$/));
const text = v.pipe(
  v.string(),
  v.maxLength(wireLimits.text),
  v.transform(each => oneLine(each).slice(0, wireLimits.text)),
);

export function list<Schema extends v.GenericSchema>(
  schema: Schema,
  most: number,
): v.GenericSchema<unknown, v.InferOutput<Schema>[]> {
  return v.pipe(v.array(schema), v.maxLength(most));
}

const names = list(name, wireLimits.names);

/** All that Redis carries about a session. Times are on that machine's clock. */
export const sharedSession = v.object({
  name,
  agent: text,
  sessionId: text,
  cwd: text,
  project: text,
  repository: v.nullable(text),
  branch: v.nullable(text),
  worktree: v.nullable(text),
  state: v.picklist(['working', 'blocked', 'done', 'failed', 'idle', 'gone']),
  since: time,
  summary: text,
  isMuted: v.boolean(),
  wait: v.nullable(v.picklist(['permission', 'question', 'plan'])),
  item: v.nullable(
    v.object({
      id: text,
      kind: v.picklist(['blocked', 'done', 'failed', 'note', 'mail']),
      summary: text,
      openedAt: time,
      closed: v.nullable(v.picklist(['read', 'dismissed', 'over'])),
      isRead: v.boolean(),
      snoozedUntil: v.nullable(time),
    }),
  ),
  contact: v.nullable(v.object({projects: names, roles: names, rooms: names, wakes: v.boolean()})),
});

/** `until` is on the clock of the machine that has the session. */
const remoteMark = v.object({
  id,
  machine: relayedName,
  name,
  itemId: text,
  mark: v.picklist(markNames),
  until: v.nullable(time),
});

/** With nothing changed, this is a heartbeat. `run` names one connection, within which `serial` counts up. */
export const update = v.object({
  type: v.literal('update'),
  machine: relayedName,
  run: id,
  serial: count,
  now: time,
  beatMs: v.pipe(v.number(), v.minValue(100), v.maxValue(60_000)),
  isWhole: v.boolean(),
  changed: list(sharedSession, wireLimits.sessions),
  removed: list(name, wireLimits.sessions),
  appliedMarks: list(id, wireLimits.batch),
});

export const marks = v.object({
  type: v.literal('marks'),
  machine: relayedName,
  marks: list(remoteMark, wireLimits.batch),
});

const news = v.variant('type', [
  update,
  v.object({type: v.literal('resend'), machine: relayedName, of: relayedName}),
  marks,
]);

const mail = v.object({
  type: v.literal('mail'),
  machine: relayedName,
  id,
  thread: id,
  hop: v.pipe(count, v.minValue(1)),
  from: name,
  to: v.pipe(v.string(), v.regex(/^(me|[spr]\/[^\s@/\p{Cc}][^@/\p{Cc}]{0,199})$/u)),
  kind: v.picklist([...mailKinds, 'bounce']),
  body: v.pipe(
    v.string(),
    v.check(body => body !== '' && byteLength(body) <= mailLimits.bytes),
  ),
  isOutside: v.boolean(),
});

const receipt = v.object({id, verdict: v.picklist(['stored', 'unknown', 'private', 'hops'])});
export const letter = v.variant('type', [
  mail,
  v.object({type: v.literal('receipts'), machine: relayedName, receipts: list(receipt, wireLimits.batch)}),
]);
const bell = v.object({owner: relayedName, entry: v.pipe(v.string(), v.regex(/^\d{1,15}-\d{1,15}$/))});

/** Only a link carries `details`. */
export type SharedSession = v.InferOutput<typeof sharedSession> & {details?: RowDetails};
export type RemoteMark = v.InferOutput<typeof remoteMark>;
export type Update = Omit<v.InferOutput<typeof update>, 'changed'> & {changed: SharedSession[]};
export type News = v.InferOutput<typeof news>;
export type MailLetter = v.InferOutput<typeof mail>;
export type DeliveryReceipt = v.InferOutput<typeof receipt>;
export type Letter = v.InferOutput<typeof letter>;
export type Bell = v.InferOutput<typeof bell>;

/** Its errors name the place of a fault, and never quote the entry. */
function reader<Output>(schema: v.GenericSchema<unknown, Output>, mostBytes: number): (fields: string[]) => Output {
  return ([given, json = '', ...rest]) => {
    if (given !== field || rest.length > 0) throw new Error(`it must have the one field ${field}`);
    if (Buffer.byteLength(json) > mostBytes) throw new Error(`it is over ${mostBytes} bytes`);
    const result = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), json, {abortEarly: true});
    if (!result.success) throw new Error(`${v.getDotPath(result.issues[0]) ?? 'its JSON'} is not valid`);
    return result.output;
  };
}

export const readNews = reader(news, 8 * 1024 * 1024);
export const readLetter = reader(letter, 32 * 1024);
export const readBell = reader(bell, 1024);
