import path from 'node:path';
import {Problem} from '../core/errors';
import {markRead} from '../core/items';
import {type Mail, type Outcome, user, wakePrompt} from '../core/mail';
import {frameMail} from '../core/mail-text';
import {wokenByMail} from '../core/prompts';
import {ownAgent, type Session, scriptAgent, sessionKey} from '../core/session';
import {findHost} from '../hosts';
import {nameProgram} from '../hosts/programs';
import type {Recorded} from '../ingest/recorder';
import {Directory} from '../mail/directory';
import {type Handover, type MailNotice, Postman} from '../mail/postman';
import {type Draft, Sender} from '../mail/sender';
import {ownEvent} from '../protocol/envelope';
import type {Checked} from '../protocol/messages';
import {openHookReply} from '../protocol/pipes';
import {attempt} from '../system/log';
import {paths} from '../system/paths';
import type {ProcessInfo} from '../system/process-reader';
import {ancestry, prepareLookup, processes} from '../system/processes';
import {identify} from '../tracker/identify';
import type {Daemon} from './context';

/** Agents cut a hook's context at about 10,000 characters. */
const contextRoom = 8000;

/** Wires mail to the agents, their listeners and the inbox. */
export class PostOffice {
  readonly directory: Directory;
  readonly postman: Postman;
  readonly sender: Sender;
  readonly #daemon: Daemon;
  /** Mail that went with a typed prompt, until that turn shows some sign of life. */
  readonly #handedOver = new Map<string, {promptId: string; mails: Mail[]}>();

  constructor(daemon: Daemon) {
    const {ledger, listeners, intake} = daemon;
    this.#daemon = daemon;
    this.directory = new Directory(ledger);
    this.postman = new Postman(ledger, this.directory, {
      canWake: session => this.canWake(session),
      wake: (session, notice) => this.#wake(session, notice),
      announce: (session, notice) => listeners.broadcast(session, notice),
      showToUser: mail => this.#showToUser(mail),
      drain: intake.drain,
      wakeIntervalMs: () => daemon.settings.config.mail.wake_interval_secs * 1000,
    });
    this.sender = new Sender(ledger, this.directory, this.postman);
    ledger.onCommit(changes => {
      for (const {after} of changes) {
        if (after) this.#recoverFromEsc(after);
        if (after?.agent === ownAgent) this.#followItem(after);
      }
    });
  }

  /** The user's mail is unread for exactly as long as its item is open, also after an undo. */
  #followItem({sessionId, item}: Session): void {
    const table = this.#daemon.ledger.store.mail;
    const mail = item?.kind === 'mail' && table.find(sessionId);
    const state = item?.closed ? 'shown' : 'waiting';
    if (mail && mail.state !== state) table.replace(mail, {state});
  }

  canWake(session: Session): boolean {
    return this.#daemon.listeners.hasAny(session) || this.#daemon.controls.canStartTurn(session);
  }

  /** Null is the user. An id that nobody has, given with its folder, becomes a session: any program can have a mailbox. */
  async whoIs({sid, cwd, pid, hints, via}: Checked<'mail-whoami'>['who']): Promise<Session | null> {
    if (sid === '') {
      const {tracker} = this.#daemon;
      // The command's pane may be newer than the last look.
      if (pid > 0) await tracker.refresh(false);
      const ancestors = pid > 0 ? ancestry(pid, await prepareLookup()) : [];
      const author = identify(this.directory.live(), tracker.world.panes, {ancestors, hints, via});
      if (author.kind === 'program') return this.#openMailboxOf(author.process);
      return author.kind === 'session' ? author.session : null;
    }
    const known = this.directory.findSession(sid);
    // A script fires no events, so its use of the mailbox is what keeps it from expiring.
    if (known?.agent === scriptAgent && Date.now() - known.since > 3_600_000)
      this.#daemon.ledger.put({...known, since: Date.now()});
    if (known) return this.#daemon.ledger.get(known.key) ?? known;
    if (cwd === '')
      throw new Problem(`No session is called ${sid}.`, 'Add --cwd DIR to make one, or see `ainb mail who`.');
    return this.#openMailbox(sid, cwd, path.basename(cwd));
  }

  #openMailbox(sessionId: string, cwd: string, project: string): Session | null {
    this.#daemon.recorder.record([ownEvent({agent: scriptAgent, sessionId, cwd, project}, 'SessionStart', {})]);
    return this.#daemon.ledger.get(sessionKey(scriptAgent, sessionId, cwd)) ?? null;
  }

  /** A program that we know nothing of goes by its own name, for as long as it runs. */
  async #openMailboxOf({pid, started, argv}: ProcessInfo): Promise<Session> {
    const cwd = (await processes.foldersOf([pid])).get(pid) ?? '';
    const mailbox = this.#openMailbox(`${pid}-${started}`, cwd, nameProgram(argv));
    if (!mailbox) throw new Error('its mailbox could not be made');
    const session = {...mailbox, processes: [{pid, started}]};
    this.#daemon.ledger.put(session);
    return session;
  }

  /** The user has read the mail that they answer. */
  async send(author: Session | null, draft: Draft): Promise<Outcome> {
    const outcome = await this.sender.send(author, draft);
    if (author || draft.replyTo === '') return outcome;
    const thread = this.#daemon.ledger.store.mail.find(draft.replyTo)?.thread;
    this.#markRead(this.postman.unread(user).filter(mail => mail.thread === thread && mail.id !== outcome.id));
    return outcome;
  }

  #markRead(mails: Mail[]): void {
    for (const {id} of mails) this.#daemon.ledger.update(sessionKey(ownAgent, id, ''), markRead);
  }

  async read(reader: Session | null, room: number): Promise<Handover> {
    await this.postman.round();
    const handover = this.postman.take(reader?.key ?? user, room);
    const settle = (hasArrived: boolean): void => {
      handover.settle(hasArrived);
      if (hasArrived && !reader) this.#markRead(handover.mails);
    };
    return {...handover, settle};
  }

  /** Gives a prompt's hook the session's mail, as context for that turn. */
  onPrompt({id, event, signal, key, cause}: Recorded): void {
    if (signal.kind !== 'prompt' || key === null) return;
    // A script that resumes a session with -p is no person either.
    if (cause === '' && this.#daemon.ledger.get(key)?.isAttended) this.postman.notePersonalPrompt(key);
    const format = findHost(event.agent)?.formatContext;
    const pipe = format && openHookReply(event.origin?.reply ?? '');
    if (!pipe) return;
    void attempt('mail for a prompt', async () => {
      // Mail that was sent to this session under an earlier id is moved first.
      this.postman.sorter.sort(Date.now());
      const {mails, left, settle} = this.postman.take(key, contextRoom);
      const isSent = await pipe.send(
        mails.length > 0 ? JSON.stringify(format(frameMail(mails, left, paths.launcher))) : '',
      );
      settle(isSent);
      if (!isSent || mails.length === 0) return;
      if (cause === '') this.#handedOver.set(key, {promptId: id, mails});
      this.#nameSenders(key, mails);
    }).then(pipe.close);
  }

  #nameSenders(key: string, mails: Mail[]): void {
    const cause = `${wokenByMail} from ${[...new Set(mails.map(({from}) => from))].join(', ')}`;
    this.#daemon.ledger.update(key, session =>
      session.cause === wokenByMail
        ? {...session, cause, summary: session.summary === wokenByMail ? cause : session.summary}
        : session,
    );
  }

  /** Esc before the reply takes the prompt back, and its context with it. Showing the mail twice is the lesser harm. */
  #recoverFromEsc({key, state, lastEventId}: Session): void {
    const handed = this.#handedOver.get(key);
    if (!handed || (state === 'working' && lastEventId === handed.promptId)) return;
    this.#handedOver.delete(key);
    if (lastEventId === handed.promptId) this.postman.setState(handed.mails, 'waiting');
  }

  async #wake(session: Session, notice: MailNotice): Promise<void> {
    const {listeners, controls} = this.#daemon;
    const isHeard = await listeners.broadcast(session, notice);
    // A listener inside the agent starts the turn itself.
    if (!listeners.has(session) && controls.canStartTurn(session)) await controls.startTurn(session, wakePrompt);
    else if (!isHeard) throw new Error('its listener has gone');
  }

  #showToUser({id, from, fromBox, kind, body, isOutside}: Mail): void {
    const {ledger, recorder} = this.#daemon;
    const author = ledger.get(fromBox);
    const place = {agent: ownAgent, sessionId: id, cwd: author?.cwd ?? '', project: from};
    const message = `${isOutside ? '[outside] ' : ''}${body}`;
    recorder.record([ownEvent(place, 'Mail', {message, mail_id: id, from, kind})]);
    // The item is named for its sender, and leads to the sender's pane.
    const origin = {repository: null, processes: author?.processes ?? [], claim: author?.claim ?? null};
    ledger.update(sessionKey(ownAgent, id, ''), session => ({...session, ...origin}));
  }
}
