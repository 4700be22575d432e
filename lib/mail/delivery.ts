import {type Mail, user} from '../core/mail';
import {findDuePrompt} from '../core/prompts';
import {type Session, scriptAgent} from '../core/session';
import type {PromptAuthor} from '../core/steering';
import type {Change, SessionStore} from '../sessions/record/session-store';
import type {MailTable} from '../store/mail';
import {type Alarm, coalesce, createAlarm} from '../system/coalesce';
import {attempt} from '../system/log';
import {parseAddress} from './address';
import type {Directory} from './directory';
import {writeFlags} from './flags';
import {quoteMail} from './frame';
import {Guards} from './guards';
import {HeldMail, type HeldPorts} from './held';
import {MailRouter, type RouterPorts} from './router';
import {deservesWake, judgeWake, type WakeVerdict} from './wake';

/** A line of `ainb mail listen`: metadata only, never a body. */
export type MailNotice = {event: 'mail'; from: string; kind: string; wake: boolean; addr_kind: string};

type DeliveryPorts = RouterPorts &
  HeldPorts & {
    /** Returns false if nobody listens. */
    announce: (session: Session, notice: MailNotice) => Promise<boolean>;
    wake: (session: Session, notice: MailNotice) => Promise<void>;
    drain: () => Promise<void>;
    wakeIntervalMs: () => number;
  };

/** Mail on its way to its reader. It stays unread until `settle` says that it arrived; only the first call counts. */
export type Handover = {mails: Mail[]; left: number; settle: (hasArrived: boolean) => void};

const retryMs = 5000;

function noticeOf({from, kind, to}: Mail, wake: boolean): MailNotice {
  return {event: 'mail', from, kind, wake, addr_kind: parseAddress(to).kind};
}

function movesMail({before, after}: Change<Session>): boolean {
  return (
    before?.turn.state !== after?.turn.state ||
    before?.turn.heldEnd !== after?.turn.heldEnd ||
    before?.queued !== after?.queued ||
    before?.place.processes !== after?.place.processes
  );
}

/** Tells sessions of their mail, wakes them by the rule, and hands the mail over once. */
export class MailDelivery {
  readonly router: MailRouter;
  readonly guards: Guards;
  readonly held: HeldMail;
  /** Resolves once all mail so far is routed, and every wake that is due has been tried. */
  readonly deliver: () => Promise<void> = coalesce(() => this.#deliver());
  readonly #sessionStore: SessionStore;
  readonly #table: MailTable;
  readonly #directory: Directory;
  readonly #ports: DeliveryPorts;
  readonly #alarm: Alarm = createAlarm(this.deliver);
  /** The mail of each handover that is under way, which no other reader is given meanwhile. */
  readonly #underWay = new Set<Mail[]>();
  #isQuiet = false;

  constructor(sessionStore: SessionStore, directory: Directory, ports: DeliveryPorts) {
    this.#sessionStore = sessionStore;
    this.#table = sessionStore.tables.mail;
    this.#directory = directory;
    this.#ports = ports;
    this.router = new MailRouter(sessionStore, directory, ports);
    this.guards = new Guards(sessionStore, directory);
    this.held = new HeldMail(sessionStore, this.router, ports);
  }

  /** Routes all mail, and brings the items of held mail up to date. Returns the time at which it must run again. */
  route(now: number): number {
    const next = Math.min(this.held.followDismissals(now), this.router.route(now));
    this.held.updateItems();
    return next;
  }

  /** A session that changes state may now be woken, or may have left its mail to another. */
  follow(changes: Change<Session>[]): void {
    if (changes.some(movesMail)) this.schedule();
  }

  /** Something changed that may let mail move. With no mail about, it costs nothing. */
  schedule(): void {
    if (!this.#isQuiet) this.#alarm.within(0);
  }

  unread(box: string): Mail[] {
    return this.#table.pending().filter(mail => mail.box === box && !this.#isUnderWay(mail));
  }

  #isUnderWay({id, box}: Mail): boolean {
    return [...this.#underWay].flat().some(mail => mail.id === id && mail.box === box);
  }

  /** The lines that earlier listeners got, for mail that is still unread. */
  pastNotices(box: string): MailNotice[] {
    return this.unread(box).flatMap(mail => (mail.isAnnounced ? noticeOf(mail, mail.hasWoken) : []));
  }

  judge(session: Session, unread: Mail[], now: number): WakeVerdict {
    const {wokenAt} = this.#table.mailbox(session.key);
    return judgeWake(
      {
        // A queued prompt is about to start a turn, and takes the mail along.
        turn: findDuePrompt(session, now) ? {state: 'working', heldEnd: null} : session.turn,
        unread,
        wokenAt,
        canWake: this.#ports.canWake(session),
        intervalMs: this.#ports.wakeIntervalMs(),
      },
      now,
    );
  }

  /** Begins to hand over the oldest unread mail: as much as fits in `room` characters, and at least one. */
  take(box: string, room: number): Handover {
    const unread = this.unread(box);
    let used = 0;
    const mails = unread.filter((mail, index) => {
      used += quoteMail(mail).length + 200;
      return index === 0 || used <= room;
    });
    if (mails.length === 0) return {mails, left: 0, settle: () => {}};
    this.#sessionStore.transaction(() => {
      for (const mail of unread.slice(mails.length)) this.#table.replace(mail, {hasWoken: false});
      // No person ever prompts a script, so nothing would lower its guard or its count of hops again.
      if (box === user || this.#sessionStore.session(box)?.identity.agent === scriptAgent) return;
      this.#noteRead(box, mails);
    });
    // The guard must be up before the text is handed over.
    this.#updateFlags();
    this.#underWay.add(mails);
    const settle = (hasArrived: boolean): void => {
      if (!this.#underWay.delete(mails)) return;
      if (hasArrived) this.setState(mails, 'shown');
      else void this.deliver();
    };
    return {mails: mails.map(mail => ({...mail, state: 'shown'})), left: unread.length - mails.length, settle};
  }

  /** Each mail is found again first, since it may have moved to the session that followed its reader. */
  setState(mails: Mail[], state: 'waiting' | 'shown'): void {
    this.#sessionStore.transaction(() => {
      for (const {id, box} of mails) {
        const copies = this.#table.copies(id);
        const mail = copies.length === 1 ? copies[0] : copies.find(copy => copy.box === box);
        if (mail?.state === 'waiting' || mail?.state === 'shown') this.#table.replace(mail, {state});
      }
    });
    this.#updateFlags();
    this.schedule();
  }

  /** Another agent's prompt raises the guard and the count of hops, as its mail would. */
  noteForeignPrompt(box: string, author: PromptAuthor): void {
    this.#noteRead(box, [author]);
    this.#updateFlags();
  }

  #noteRead(box: string, texts: Pick<Mail, 'hop' | 'isOutside'>[]): void {
    const mailbox = this.#table.mailbox(box);
    const isGuarded = mailbox.isGuarded || texts.some(({isOutside}) => isOutside);
    this.#table.saveMailbox({...mailbox, isGuarded, chain: Math.max(...texts.map(({hop}) => hop))});
  }

  /** A person is at the controls again: the guard comes down, and hops count from the start. */
  notePersonalPrompt(box: string): void {
    if (this.guards.lift(box)) this.#updateFlags();
    const mailbox = this.#table.mailbox(box);
    if (mailbox.chain > 0) this.#table.saveMailbox({...mailbox, chain: 0});
  }

  #updateFlags(): Mail[] {
    const pending = this.#table.pending();
    const guardedBoxes = this.#table.guardedBoxes();
    // Mail that has no reader yet counts too, since a session's first event may be a prompt.
    const hasMail = pending.some(({due, box}) => due <= Date.now() && box !== user);
    writeFlags(hasMail, this.guards.guardedSessions());
    this.#isQuiet =
      guardedBoxes.length === 0 && pending.every(({box}) => box === user) && this.#table.held().length === 0;
    return pending;
  }

  async #deliver(): Promise<void> {
    let next = Date.now() + retryMs;
    await attempt('mail', async () => {
      // A prompt that has just taken the mail makes a wake needless.
      await this.#ports.drain();
      const due = this.route(Date.now());
      const pending = this.#updateFlags();
      const readers = [...new Set(pending.map(({box}) => box))].flatMap(box => this.#directory.readerOf(box) ?? []);
      const times = readers.map(session =>
        this.#visit(
          session,
          pending.filter(mail => mail.box === session.key && !this.#isUnderWay(mail)),
        ),
      );
      next = Math.min(due, ...(await Promise.all(times)));
    });
    this.#alarm.within(next - Date.now());
  }

  #mark(session: Session, mails: Mail[], changes: Partial<Mail>, wokenAt?: number): void {
    const ids = new Set(mails.map(({id}) => id));
    this.#sessionStore.transaction(() => {
      for (const mail of this.unread(session.key)) if (ids.has(mail.id)) this.#table.replace(mail, changes);
      if (wokenAt !== undefined) this.#table.saveMailbox({...this.#table.mailbox(session.key), wokenAt});
    });
  }

  /** Returns the time at which to come back. */
  async #visit(session: Session, unread: Mail[]): Promise<number> {
    const now = Date.now();
    const verdict = this.judge(session, unread, now);
    const waking = verdict.kind === 'now' ? unread.filter(mail => !mail.hasWoken && deservesWake(mail)) : [];
    const [cause] = waking;
    let next = verdict.kind === 'later' ? verdict.at : Number.POSITIVE_INFINITY;
    if (cause) {
      const {wokenAt} = this.#table.mailbox(session.key);
      this.#mark(session, waking, {hasWoken: true}, now);
      await attempt(`waking ${session.identity.name}`, () =>
        this.#ports.wake(session, noticeOf(cause, true)).catch(error => {
          this.#mark(session, waking, {hasWoken: false}, wokenAt);
          next = now + retryMs;
          throw error;
        }),
      );
    }
    const announced: Mail[] = [];
    for (const mail of unread.filter(({isAnnounced}) => !isAnnounced)) {
      if (mail === cause || (await this.#ports.announce(session, noticeOf(mail, false)))) announced.push(mail);
    }
    if (announced.length > 0) this.#mark(session, announced, {isAnnounced: true});
    return next;
  }
}
