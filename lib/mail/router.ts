import {type Mail, parseAddress, user} from '../core/mail';
import {isInTurn, type Session, scriptAgent} from '../core/session';
import {excerpt} from '../core/text';
import type {SessionStore} from '../sessions/session-store';
import {createId} from '../system/ids';
import type {Directory} from './directory';

export type RouterPorts = {
  canWake: (session: Session) => boolean;
  /** Opens an inbox item, in the transaction that is under way. */
  showToUser: (mail: Mail) => void;
};

function splitTarget({target}: Pick<Mail, 'target'>): [kind: string, name: string] {
  const colon = target.indexOf(':');
  return colon === -1 ? [target, ''] : [target.slice(0, colon), target.slice(colon + 1)];
}

export function newMail(
  fields: Pick<Mail, 'from' | 'to' | 'target' | 'kind' | 'body'> & Partial<Mail>,
  now: number,
): Mail {
  const id = fields.id ?? createId();
  const defaults = {thread: id, hop: 1, ts: now, due: now, fromBox: '', box: '', isOutside: false};
  return {id, ...defaults, state: 'queued', isAnnounced: false, hasWoken: false, ...fields};
}

/** Puts mail into mailboxes, and moves or bounces it when their readers go. */
export class MailRouter {
  readonly #sessionStore: SessionStore;
  readonly #directory: Directory;
  readonly #ports: RouterPorts;

  constructor(sessionStore: SessionStore, directory: Directory, ports: RouterPorts) {
    this.#sessionStore = sessionStore;
    this.#directory = directory;
    this.#ports = ports;
  }

  /** Returns the time at which it must run again, if nothing else happens first. */
  route(now: number): number {
    let next = Number.POSITIVE_INFINITY;
    const moves = this.#sessionStore.tables.mail.pending().flatMap(mail => {
      const [kind, name] = splitTarget(mail);
      const box = mail.box || (kind === 'session' ? name : '');
      const isPatient = kind === 'session' || kind === 'room';
      const notBefore = Math.max(mail.due, this.#directory.successorDeadline(box, isPatient, now));
      if (notBefore > now) next = Math.min(next, notBefore);
      return notBefore > now ? [] : (this.#plan(mail, now) ?? []);
    });
    if (moves.length === 0) return next;
    this.#sessionStore.transaction(() => {
      for (const move of moves) move();
    });
    // A bounce is new mail, to be routed in its turn.
    return this.route(now);
  }

  /** The one session that would get this mail now, whichever of its addresses is used. */
  takerOf(mail: Mail): Session | undefined {
    const [kind, name] = splitTarget(mail);
    if (kind === 'project') return this.#pickFor(name, mail);
    if (kind === 'role') return this.#directory.membersOf('role', name)[0];
    return kind === 'session' ? this.#directory.readerOf(name) : undefined;
  }

  bounce(mail: Mail, reason: string, now: number): void {
    const table = this.#sessionStore.tables.mail;
    table.replace(mail, {state: 'bounced'});
    if (mail.kind === 'bounce') return;
    const {machine} = parseAddress(mail.from);
    const body = `Your mail to ${mail.to} was not delivered: ${reason}. It began: ${excerpt(mail.body, 200)}`;
    const target = machine ? 'remote' : mail.fromBox === user ? user : `session:${mail.fromBox}`;
    const fields = {
      from: 'ainb',
      to: mail.from,
      target,
      kind: 'bounce',
      body,
      thread: mail.thread,
      hop: mail.hop,
    } as const;
    table.add(newMail({...fields, isOutside: mail.isOutside, box: machine && `@${machine}`}, now));
  }

  #plan(mail: Mail, now: number): (() => void) | null {
    const table = this.#sessionStore.tables.mail;
    const [kind, name] = splitTarget(mail);
    const moveTo = (reader: Session | undefined): (() => void) | null => {
      const box = reader?.key ?? '';
      return box === mail.box
        ? null
        : () => table.replace(mail, {box, state: reader ? 'waiting' : 'queued', isAnnounced: false, hasWoken: false});
    };
    if (kind === 'remote') return () => table.replace(mail, {state: 'outbox'});
    if (kind === user) {
      if (mail.box === user) return null;
      return () => {
        table.replace(mail, {box: user, state: 'waiting'});
        this.#ports.showToUser(mail);
      };
    }
    if (kind === 'role') return moveTo(this.takerOf(mail));
    const reader = this.#directory.readerOf(mail.box || (kind === 'session' ? name : ''));
    // A script that does not listen may never look again, so it holds a project's mail only until a better taker comes.
    const isParked = kind === 'project' && reader && !this.#isAttentive(reader);
    const better = isParked && this.#pickFor(name, mail);
    if (reader) return moveTo(better && this.#isAttentive(better) ? better : reader);
    if (kind === 'project') return moveTo(this.#pickFor(name, mail));
    if (kind === 'session') return () => this.bounce(mail, 'that session has gone', now);
    // Room mail for a member that has gone is not worth a bounce.
    return mail.box === '' ? () => this.#copyToRoom(mail, name) : () => table.replace(mail, {state: 'bounced'});
  }

  #isAttentive(session: Session): boolean {
    return session.identity.agent !== scriptAgent || this.#ports.canWake(session);
  }

  /** One that can be woken now, else one that can be woken, else the one last heard from. Only a reminder may go to its sender. */
  #pickFor(project: string, mail: Mail): Session | undefined {
    const score = (session: Session): number =>
      +this.#isAttentive(session) * 4 + +this.#ports.canWake(session) * 2 + +!isInTurn(session);
    const isOwnReminder = mail.kind === 'reminder';
    return this.#directory
      .inProject(project)
      .filter(session => isOwnReminder || session.key !== mail.fromBox)
      .sort((a, b) => score(b) - score(a) || b.turn.lastEventAt - a.turn.lastEventAt)[0];
  }

  #copyToRoom(mail: Mail, room: string): void {
    const table = this.#sessionStore.tables.mail;
    const members = this.#directory.membersOf('room', room).filter(({key}) => key !== mail.fromBox);
    if (members.length === 0) table.replace(mail, {state: 'bounced'});
    else table.remove(mail);
    for (const {key} of members) table.add({...mail, box: key, state: 'waiting'});
  }
}
