import type {Arrival, IncomingMail} from '../../core/mail';
import type {SessionStore} from '../../sessions/record/session-store';
import {InboundPolicy} from '../inbound-policy';
import {Outbox, type OutboxPorts} from '../outbox';
import {type Letter, wireLimits} from '../wire';
import {linkEnd} from './wire';

export type LinkMailPorts = Pick<OutboxPorts, 'bounce'> & {
  receive: (mail: IncomingMail) => Arrival;
  /** Mail, or a bounce, has been committed. */
  onMail: () => void;
  /** How to hand a letter to a machine now, if a link is the way to it. */
  findPost: (machine: string) => ((letter: Letter) => void) | undefined;
};

const retryMs = 5000;

/** Carries mail and its receipts over links, in both directions. */
export class LinkMail {
  readonly #sessionStore: SessionStore;
  readonly #outbox: Outbox;
  readonly #policy: InboundPolicy;
  readonly #ports: LinkMailPorts;

  constructor(sessionStore: SessionStore, ports: LinkMailPorts) {
    this.#sessionStore = sessionStore;
    this.#ports = ports;
    this.#policy = new InboundPolicy(sessionStore.tables.mail, ports.receive);
    this.#outbox = new Outbox(sessionStore, {owner: '', machine: linkEnd}, retryMs, {
      bounce: ports.bounce,
      isWorthTrying: ({owner, machine}) => owner === '' && !!ports.findPost(machine),
    });
  }

  send(): void {
    const due = this.#outbox.takeDue();
    for (const {to, letter} of due) this.#ports.findPost(to.machine)?.(letter);
    if (due.length === wireLimits.batch) this.send();
  }

  /** What was on its way over its last link may be lost. */
  welcome(machine: string): void {
    this.#outbox.forgetTries(machine);
    this.send();
  }

  /** Returns the receipt to send back, once the mail is committed. */
  take(letter: Letter, machine: string, isTrusted: boolean): Letter | null {
    let receipt: Letter | null = null;
    this.#sessionStore.transaction(() => {
      if (letter.type === 'receipts') return this.#outbox.settle({owner: '', machine}, letter.receipts);
      const verdict = this.#policy.admit(letter, machine, isTrusted ? null : {name: machine, accepts: () => true});
      // With no receipt, it is sent again.
      if (verdict !== 'later') receipt = {type: 'receipts', machine: linkEnd, receipts: [{id: letter.id, verdict}]};
    });
    this.#ports.onMail();
    return receipt;
  }

  /** Mail that is in Redis must be taken back from there first, which that transport does. */
  expire(): void {
    for (const {mail} of this.#outbox.overdue()) if (!mail.entry) this.#outbox.giveUp(mail);
  }

  abandon(machine: string): void {
    for (const mail of this.#outbox.waitingFor(machine))
      if (!mail.entry) this.#outbox.giveUp(mail, 'was removed from the config');
  }
}
