import {takesOutsideText} from '../agents/guard';
import {excerpt} from '../basics/text';
import {type Mail, type MailState, user} from '../core/mail';
import {isInTurn, type Session, scriptAgent} from '../core/session';
import type {SessionStore} from '../sessions/record/session-store';
import {createId} from '../system/ids';
import {parseAddress} from './address';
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

/** Puts mail into mailboxes, or holds it for the user, and moves or bounces it when their readers go. */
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
    const table = this.#sessionStore.tables.mail;
    const held = table.held().filter(({dismissedAt}) => dismissedAt === undefined);
    const moves = [...table.pending(), ...held].flatMap(mail => {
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

  /** The one rule for what enters a mailbox. Wakes, notices, prompts and reads all take only mail that is `waiting`. */
  stateFor({isOutside, passedTo}: Mail, reader: Session): Extract<MailState, 'waiting' | 'held'> {
    if (!isOutside || takesOutsideText(reader.identity)) return 'waiting';
    return passedTo !== undefined && this.#directory.readerOf(passedTo)?.key === reader.key ? 'waiting' : 'held';
  }

  bounce(mail: Mail, reason: string, now: number): void {
    const table = this.#sessionStore.tables.mail;
    table.replace(mail, {state: 'bounced'});
    if (mail.kind === 'bounce') return;
    const {machine} = parseAddress(mail.from);
    // A bounce that quoted outside text would be outside mail itself, and might be held in its turn.
    const reference = mail.isOutside ? `Its id is ${mail.id}.` : `It began: ${excerpt(mail.body, 200)}`;
    const body = `Your mail to ${mail.to} was not delivered: ${reason}. ${reference}`;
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
    table.add(newMail({...fields, box: machine && `@${machine}`}, now));
  }

  #plan(mail: Mail, now: number): (() => void) | null {
    const table = this.#sessionStore.tables.mail;
    const [kind, name] = splitTarget(mail);
    const moveTo = (reader: Session | undefined): (() => void) | null => {
      const box = reader?.key ?? '';
      const state = reader ? this.stateFor(mail, reader) : 'queued';
      return box === mail.box && state === mail.state
        ? null
        : () => table.replace(mail, {box, state, isAnnounced: false, hasWoken: false});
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
    if (kind === 'project') {
      const best = this.#pickFor(name, mail);
      const isBetter = !reader || (best && this.#fitness(best, mail) > this.#fitness(reader, mail));
      return moveTo(isBetter ? best : reader);
    }
    if (reader) return moveTo(reader);
    if (mail.isNotice) return this.#sessionStore.session(mail.box || name) ? null : () => table.remove(mail);
    if (kind === 'session') return () => this.bounce(mail, 'that session has gone', now);
    // Room mail for a member that has gone is not worth a bounce.
    return mail.box === '' ? () => this.#copyToRoom(mail, name) : () => table.replace(mail, {state: 'bounced'});
  }

  /**
   * A project's mail moves on when a fitter reader comes. A script that does not listen is the least fit, since it may
   * never look again. Next comes an agent for which the mail would be held.
   */
  #fitness(session: Session, mail: Mail): number {
    const isAttentive = session.identity.agent !== scriptAgent || this.#ports.canWake(session);
    return +isAttentive * 2 + +(this.stateFor(mail, session) === 'waiting');
  }

  /** Of the fittest, one that can be woken now, else one that can be woken, else the one last heard from. Only a reminder may go to its sender. */
  #pickFor(project: string, mail: Mail): Session | undefined {
    const score = (session: Session): number =>
      this.#fitness(session, mail) * 4 + +this.#ports.canWake(session) * 2 + +!isInTurn(session);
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
    for (const member of members) table.add({...mail, box: member.key, state: this.stateFor(mail, member)});
  }
}
