import {findAgent} from '../agents';
import type {MailReceipt} from '../agents/agent';
import {type Mail, wakePrompt} from '../core/mail';
import {wokenByMail} from '../core/prompts';
import {type Session, withTurn} from '../core/session';
import {openReply} from '../protocol/pipes';
import type {Recorded} from '../sessions/record/recorder';
import type {SessionStore} from '../sessions/record/session-store';
import {attempt} from '../system/log';
import {paths} from '../system/paths';
import type {MailDelivery} from './delivery';
import {frameMail} from './frame';

/** Agents cut a hook's context at about 10,000 characters. */
const contextRoom = 8000;

/** Hands a session its unread mail with its next prompt, through that prompt's hook (hooks/prompt.sh). */
export class PromptMail {
  readonly #sessionStore: SessionStore;
  readonly #delivery: MailDelivery;
  /** By session: the mail that went with a typed prompt, until that turn's next event shows that it was kept. */
  readonly #handedOver = new Map<string, {promptId: string; mails: Mail[]}>();
  /** By session: the mail that was sent to wake it, and has not begun a turn yet. */
  readonly #notYetTaken = new Map<string, {receipt: MailReceipt; mails: Mail[]}>();

  constructor(sessionStore: SessionStore, delivery: MailDelivery) {
    this.#sessionStore = sessionStore;
    this.#delivery = delivery;
  }

  handOver({id, event, signal, key, cause}: Recorded): void {
    if (signal.kind !== 'prompt' || key === null) return;
    // A script that resumes a session with -p is not a person either.
    if (cause === '' && this.#sessionStore.session(key)?.identity.isAttended) this.#delivery.notePersonalPrompt(key);
    const format = findAgent(event.agent)?.formatContext;
    const pipe = format && openReply(event.origin?.reply ?? '');
    if (!pipe) return;
    void attempt('mail for a prompt', async () => {
      // Mail that was sent to this session under an earlier id is moved first.
      this.#delivery.route(Date.now());
      const {mails, left, settle} = this.#delivery.take(key, contextRoom);
      const isSent = await pipe.send(
        mails.length > 0 ? JSON.stringify(format(frameMail(mails, left, paths.launcher))) : '',
      );
      settle(isSent);
      if (!isSent || mails.length === 0) return;
      if (cause === '') this.#handedOver.set(key, {promptId: id, mails});
      this.#nameSenders(key, mails);
    }).then(pipe.close);
  }

  /** For an agent whose woken turn fires no prompt hook. Mail that `send` could not hand over stays unread. */
  async wakeWithMail({key}: Session, send: (text: string) => Promise<MailReceipt>): Promise<void> {
    const {mails, left, settle} = this.#delivery.take(key, contextRoom);
    let isTaken = false;
    try {
      const receipt = await send(`${wakePrompt}\n\n${frameMail(mails, left, paths.launcher)}`);
      isTaken = receipt();
      if (!isTaken) this.#notYetTaken.set(key, {receipt, mails});
    } finally {
      settle(isTaken);
    }
    if (!isTaken) throw new Error('it has not taken the mail');
  }

  /** Mail that the agent takes late has been read too, and must not go with the next prompt. */
  noteIfTakenLate({key, turn}: Session): void {
    const sent = this.#notYetTaken.get(key);
    if (!sent) return;
    const isTaken = sent.receipt();
    if (isTaken || turn.state === 'gone') this.#notYetTaken.delete(key);
    if (isTaken) this.#delivery.setState(sent.mails, 'shown');
  }

  /** Esc before the reply withdraws the prompt, and its mail with it. That mail is made unread, even if it then shows twice. */
  restoreIfWithdrawn({key, turn: {state, lastEventId}}: Session): void {
    const handed = this.#handedOver.get(key);
    if (!handed || (state === 'working' && lastEventId === handed.promptId)) return;
    this.#handedOver.delete(key);
    if (lastEventId === handed.promptId) this.#delivery.setState(handed.mails, 'waiting');
  }

  /** The row of a session that mail has woken says whose mail it was. */
  #nameSenders(key: string, mails: Mail[]): void {
    const session = this.#sessionStore.session(key);
    if (session?.turn.cause !== wokenByMail) return;
    const cause = `${wokenByMail} from ${[...new Set(mails.map(({from}) => from))].join(', ')}`;
    const summary = session.turn.summary === wokenByMail ? cause : session.turn.summary;
    this.#sessionStore.put(withTurn(session, {cause, summary}));
  }
}
