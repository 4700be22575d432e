import type {LiveSettings} from '../config/live-config';
import type {Controls} from '../control/controls';
import type {Listeners} from '../control/listeners';
import {isSession, type Message, messageKey, ownAgent} from '../core/entries';
import {markRead} from '../core/items';
import {type Contact, type Mail, type SendOutcome, user, wakePrompt} from '../core/mail';
import {withPlace} from '../core/place';
import type {Session} from '../core/session';
import {ownEvent} from '../protocol/envelope';
import type {Recorder} from '../sessions/record/recorder';
import {type Change, isSessionChange, type SessionStore} from '../sessions/record/session-store';
import {type Handover, MailDelivery, type MailNotice} from './delivery';
import {type Directory, projectsOf} from './directory';
import type {HeldAnswer} from './held';
import {PromptMail} from './prompt-mail';
import {type Draft, Sender} from './sender';

type MailParts = {
  sessionStore: SessionStore;
  recorder: Recorder;
  directory: Directory;
  listeners: Listeners;
  controls: Controls;
  settings: LiveSettings;
  drain: () => Promise<void>;
};

/** Connects mail to the agents, to their listeners and to the user's inbox. */
export class MailService {
  readonly delivery: MailDelivery;
  readonly sender: Sender;
  readonly promptMail: PromptMail;
  readonly #parts: MailParts;

  constructor(parts: MailParts) {
    const {sessionStore, directory, listeners, settings, drain} = parts;
    this.#parts = parts;
    this.delivery = new MailDelivery(sessionStore, directory, {
      canWake: session => this.#canWake(session),
      wake: (session, notice) => this.#wake(session, notice),
      announce: (session, notice) => listeners.broadcast(session, notice),
      showToUser: mail => this.#showToUser(mail),
      showHeld: (mail, summary) => this.#showHeld(mail, summary),
      drain,
      wakeIntervalMs: () => settings.config.mail.wake_interval_secs * 1000,
    });
    this.sender = new Sender(sessionStore, directory, this.delivery);
    this.promptMail = new PromptMail(sessionStore, this.delivery);
  }

  follow(changes: Change[]): void {
    this.delivery.follow(changes.filter(isSessionChange));
    for (const {after} of changes) {
      if (isSession(after)) {
        this.promptMail.restoreIfWithdrawn(after);
        this.promptMail.noteIfTakenLate(after);
      } else if (after?.item.isHeld) void this.delivery.deliver();
      else if (after?.kind === 'mail') this.#followItem(after);
    }
  }

  /** A session as `ainb mail who` shows it. */
  contactOf(session: Session, memberships = this.#parts.sessionStore.tables.mail.memberships()): Contact {
    const {directory, settings} = this.#parts;
    return {
      name: session.identity.name,
      machine: settings.machine,
      agent: session.identity.agent,
      session_id: session.identity.sessionId,
      projects: projectsOf(session),
      state: session.turn.state,
      roles: directory.membershipsOf(session, 'role', memberships),
      rooms: directory.membershipsOf(session, 'room', memberships),
      wakes: this.#canWake(session),
    };
  }

  /** `author` is null for the user, whose reply also marks the mail that it answers as read. */
  async send(author: Session | null, draft: Draft): Promise<SendOutcome> {
    const outcome = await this.sender.send(author, draft);
    if (author || draft.replyTo === '') return outcome;
    const thread = this.#parts.sessionStore.tables.mail.find(draft.replyTo)?.thread;
    this.#markRead(this.delivery.unread(user).filter(mail => mail.thread === thread && mail.id !== outcome.id));
    return outcome;
  }

  /** `reader` is null for the user. `room` is the most characters to hand over. */
  async read(reader: Session | null, room: number): Promise<Handover> {
    await this.delivery.deliver();
    const handover = this.delivery.take(reader?.key ?? user, room);
    const settle = (hasArrived: boolean): void => {
      handover.settle(hasArrived);
      if (hasArrived && !reader) this.#markRead(handover.mails);
    };
    return {...handover, settle};
  }

  /** The user passes held mail on, or denies it. Returns a line for the user. */
  async answerHeld(answer: HeldAnswer): Promise<string> {
    const {sessionStore} = this.#parts;
    const held = await this.delivery.held.answer(answer);
    await this.delivery.deliver();
    if (answer.decision.kind === 'deny') return `Denied the mail from ${held[0]?.from}. It is not delivered.`;
    return `Passed on: ${this.sender.explain(sessionStore.tables.mail.copies(held[0]?.id ?? '')).detail}.`;
  }

  #markRead(mails: Mail[]): void {
    for (const {id} of mails) this.#parts.sessionStore.update(messageKey(id), markRead);
  }

  /** The user's mail is unread for exactly as long as its item is open, also after an undo. */
  #followItem({id, item}: Message): void {
    const table = this.#parts.sessionStore.tables.mail;
    const mail = table.find(id);
    const state = item.closed ? 'shown' : 'waiting';
    if (mail && mail.state !== state) table.replace(mail, {state});
  }

  #canWake(session: Session): boolean {
    const {listeners, controls} = this.#parts;
    return listeners.hasAny(session) || controls.canStartTurn(session) || !!controls.findMailSender(session);
  }

  async #wake(session: Session, notice: MailNotice): Promise<void> {
    const {listeners, controls} = this.#parts;
    const isHeard = await listeners.broadcast(session, notice);
    // A listener inside the agent starts the turn itself.
    if (listeners.has(session) && isHeard) return;
    const send = controls.findMailSender(session);
    if (!listeners.has(session) && controls.canStartTurn(session)) await controls.startTurn(session, wakePrompt);
    else if (send) await this.promptMail.wakeWithMail(session, send);
    else if (!isHeard) throw new Error('its listener has gone');
  }

  #openItem({id, from, kind}: Mail, message: string, cwd: string): void {
    this.#parts.recorder.record([
      ownEvent({agent: ownAgent, sessionId: id, cwd, project: from}, 'Mail', {message, mail_id: id, from, kind}),
    ]);
  }

  /** It is answered in the inbox, so its entry leads to no pane. */
  #showHeld(mail: Mail, summary: string): void {
    this.#openItem(mail, summary, '');
    this.#parts.sessionStore.update(messageKey(mail.id), entry =>
      isSession(entry) ? entry : {...entry, item: {...entry.item, isHeld: true}},
    );
  }

  #showToUser(mail: Mail): void {
    const {sessionStore} = this.#parts;
    const {id, fromBox, body, isOutside} = mail;
    const {cwd = '', processes = [], reportedPane = null} = sessionStore.session(fromBox)?.place ?? {};
    this.#openItem(mail, `${isOutside ? '[outside] ' : ''}${body}`, cwd);
    // The entry is titled with its sender, not with a repository, and a jump leads to the sender's pane.
    sessionStore.update(messageKey(id), entry => withPlace(entry, {repository: null, processes, reportedPane}));
  }
}
