import type {Mail} from '../core/mail';
import type {SqliteDatabase} from './database';

/** `chain` is the hop of the mail that it last read, until a person prompts it. */
type Mailbox = {box: string; wokenAt: number; chain: number; isGuarded: boolean};

/** A role whose `box` is empty is known, and has no holder. A room keeps such a row too. */
export type Membership = {kind: 'role' | 'room'; name: string; box: string};

export type OutboxEntry = Pick<Mail, 'id' | 'box' | 'ts'>;

export type MailTable = ReturnType<typeof mailTable>;

export function mailTable(database: SqliteDatabase) {
  const select = <Params extends unknown[] = []>(rest: string) => {
    const statement = database.prepare<unknown[], string>(`SELECT mail FROM ainb_mail ${rest}`).pluck();
    return (...params: Params): Mail[] => statement.all(...params).map(json => JSON.parse(json));
  };
  const count = <Params extends unknown[]>(rest: string) => {
    const statement = database.prepare<unknown[], number>(`SELECT count(DISTINCT id) FROM ainb_mail ${rest}`).pluck();
    return (...params: Params) => statement.get(...params) ?? 0;
  };
  const add = database.prepare('INSERT INTO ainb_mail (mail, id, box, thread, state, ts) VALUES (?, ?, ?, ?, ?, ?)');
  const replace = database.prepare(
    'UPDATE OR REPLACE ainb_mail SET mail = ?, box = ?, state = ? WHERE id = ? AND box = ?',
  );
  const remove = database.prepare('DELETE FROM ainb_mail WHERE id = ? AND box = ?');
  const forget = database.prepare("DELETE FROM ainb_mail WHERE ts < ? AND state IN ('shown', 'bounced', 'sent')");
  const forgetBoxes = database.prepare('DELETE FROM ainb_mailboxes WHERE box NOT IN (SELECT key FROM ainb_sessions)');
  const mailbox = database.prepare<[string], {wokenAt: number; chain: number; guarded: number}>(
    'SELECT woken_at AS wokenAt, chain, guarded FROM ainb_mailboxes WHERE box = ?',
  );
  const saveMailbox = database.prepare('INSERT OR REPLACE INTO ainb_mailboxes VALUES (?, ?, ?, ?)');
  const guarded = database.prepare<[], string>('SELECT box FROM ainb_mailboxes WHERE guarded').pluck();
  const memberships = database.prepare<[], Membership>('SELECT kind, name, box FROM ainb_memberships');
  const join = database.prepare('INSERT OR IGNORE INTO ainb_memberships VALUES (@kind, @name, @box)');
  const leave = database.prepare('DELETE FROM ainb_memberships WHERE kind = @kind AND name = @name AND box = @box');
  const outbox = database.prepare<[], OutboxEntry>(
    "SELECT id, box, ts FROM ainb_mail WHERE state = 'outbox' ORDER BY rowid",
  );
  const between = select<[string, string]>("WHERE box = ? AND mail ->> 'fromBox' = ? ORDER BY rowid DESC LIMIT 1");
  const copies = select<[id: string]>('WHERE id = ? ORDER BY rowid');
  return {
    add: (mail: Mail) => void add.run(JSON.stringify(mail), mail.id, mail.box, mail.thread, mail.state, mail.ts),
    replace(mail: Mail, changes: Partial<Mail>) {
      const changed = {...mail, ...changes};
      replace.run(JSON.stringify(changed), changed.box, changed.state, mail.id, mail.box);
    },
    remove: (mail: Mail) => void remove.run(mail.id, mail.box),
    find: (id: string) => copies(id)[0],
    copies,
    /** Queued and unread mail, the oldest first. */
    pending: select("WHERE state IN ('queued', 'waiting') ORDER BY rowid"),
    /** Mail that waits for the user to pass it on, the oldest first. */
    held: select("WHERE state = 'held' ORDER BY rowid"),
    outbox: () => outbox.all(),
    recent: select<[limit: number]>('ORDER BY ts DESC, rowid DESC LIMIT ?'),
    inThread: select<[thread: string]>('WHERE thread = ? ORDER BY rowid'),
    /** The latest mail from one mailbox that reached another. */
    lastBetween: (fromBox: string, box: string) => between(box, fromBox)[0],
    countInThread: count<[thread: string]>('WHERE thread = ?'),
    /** Mail to an address, or in a mailbox by way of another address but a room's. */
    countSince: count<[from: string, to: string, box: string | null, since: number]>(
      "WHERE mail ->> 'from' = ? AND (mail ->> 'to' = ? OR box = ? AND mail ->> 'to' NOT LIKE 'r/%') AND ts > ?",
    ),
    forgetBefore(ts: number) {
      forget.run(ts);
      forgetBoxes.run();
    },
    mailbox(box: string): Mailbox {
      const row = mailbox.get(box);
      return {box, wokenAt: row?.wokenAt ?? 0, chain: row?.chain ?? 0, isGuarded: !!row?.guarded};
    },
    saveMailbox: ({box, wokenAt, chain, isGuarded}: Mailbox) => void saveMailbox.run(box, wokenAt, chain, +isGuarded),
    guardedBoxes: () => guarded.all(),
    memberships: () => memberships.all(),
    join: (membership: Membership) => void join.run(membership),
    leave: (membership: Membership) => void leave.run(membership),
  };
}
