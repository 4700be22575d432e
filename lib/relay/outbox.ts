import {type Mail, mailLimits} from '../core/mail';
import {formatAddress, parseAddress} from '../mail/address';
import type {SessionStore} from '../sessions/record/session-store';
import type {OutboxEntry} from '../store/mail';
import {formatMachine, type MachineAddress, parseMachine} from './addresses';
import {patienceMs} from './machines';
import {type DeliveryReceipt, type MailLetter, wireLimits} from './wire';

export type OutboxPorts = {
  isWorthTrying: (machine: MachineAddress) => boolean;
  /** In the transaction that is under way. */
  bounce: (mail: Mail, reason: string) => void;
};

type OutgoingLetter = {to: MachineAddress; letter: MailLetter; mail: Mail};

/** A receipt holds a code and no text, since a bounce speaks for this program. */
const reasons = {
  unknown: 'nobody has that address',
  private: 'that address is not public',
  hops: `the thread has reached its limit of ${mailLimits.hops} hops`,
};
const waitInBeats = {first: 2, longest: 12};

/** Any transport can lose what it has taken, so a mail stays here, and is sent again, until its machine confirms it. */
export class Outbox {
  readonly #sessionStore: SessionStore;
  readonly #home: MachineAddress;
  readonly #beatMs: number;
  readonly #ports: OutboxPorts;
  /** By box and id. */
  readonly #tries = new Map<string, {beats: number; againAt: number}>();

  constructor(sessionStore: SessionStore, home: MachineAddress, beatMs: number, ports: OutboxPorts) {
    this.#sessionStore = sessionStore;
    this.#home = home;
    this.#beatMs = beatMs;
    this.#ports = ports;
  }

  /** After a new connection, ours or one machine's, what was on its way may be lost. */
  forgetTries(machine?: string): void {
    for (const key of this.#tries.keys()) if (!machine || key.startsWith(`@${machine} `)) this.#tries.delete(key);
  }

  takeDue(): OutgoingLetter[] {
    const now = performance.now();
    return this.#sessionStore.tables.mail
      .outbox()
      .filter(({id, box}) => (this.#tries.get(`${box} ${id}`)?.againAt ?? 0) <= now)
      .filter(entry => !this.#findOverdue(entry))
      .filter(({box}) => this.#ports.isWorthTrying(this.#machineOf(box)))
      .slice(0, wireLimits.batch)
      .flatMap(({id, box}) => {
        const last = this.#tries.get(`${box} ${id}`);
        const beats = last ? Math.min(last.beats * 2, waitInBeats.longest) : waitInBeats.first;
        this.#tries.set(`${box} ${id}`, {beats, againAt: now + beats * this.#beatMs});
        const mail = this.#find(id, box);
        return mail ? {to: this.#machineOf(box), letter: this.#toLetter(mail), mail} : [];
      });
  }

  /** A machine can speak only for the mail that was sent to it. */
  settle(from: MachineAddress, receipts: DeliveryReceipt[]): void {
    for (const {id, verdict} of receipts) {
      const mail = this.#find(id, `@${formatMachine(from, this.#home)}`);
      if (mail) this.#close(mail, verdict === 'stored' ? '' : reasons[verdict]);
    }
  }

  /** Notes which letter in Redis carries a mail now; `entry` is empty if none does. */
  notePosted({id, box}: Mail, entry: string): void {
    const mail = this.#find(id, box);
    if (mail) this.#sessionStore.tables.mail.replace(mail, {entry});
  }

  /** The mail to give up on, which is before the other machine forgets, by default, that it has had it. */
  overdue(): {to: MachineAddress; mail: Mail}[] {
    return this.#sessionStore.tables.mail.outbox().flatMap(entry => {
      const mail = this.#findOverdue(entry);
      return mail ? {to: this.#machineOf(mail.box), mail} : [];
    });
  }

  giveUp(mail: Mail, reason = 'has not confirmed it in 7 days'): void {
    this.#sessionStore.transaction(() => this.#close(mail, `${mail.box.slice(1)} ${reason}`));
  }

  waitingFor(machine: string): Mail[] {
    const waiting = this.#sessionStore.tables.mail.outbox().filter(({box}) => box === `@${machine}`);
    return waiting.flatMap(({id, box}) => this.#find(id, box) ?? []);
  }

  #findOverdue({id, box, ts}: OutboxEntry): Mail | undefined {
    const oldest = Date.now() - patienceMs;
    const mail = ts < oldest ? this.#find(id, box) : undefined;
    return mail && mail.due < oldest ? mail : undefined;
  }

  #close(mail: Mail, failure: string): void {
    this.#tries.delete(`${mail.box} ${mail.id}`);
    if (failure === '') this.#sessionStore.tables.mail.replace(mail, {state: 'sent'});
    else this.#ports.bounce(mail, failure);
  }

  #find(id: string, box: string): Mail | undefined {
    return this.#sessionStore.tables.mail.copies(id).find(mail => mail.box === box && mail.state === 'outbox');
  }

  #machineOf(box: string): MachineAddress {
    return parseMachine(box.slice(1), this.#home);
  }

  #toLetter({id, thread, hop, from, to, kind, body, isOutside}: Mail): MailLetter {
    const address = formatAddress({...parseAddress(to), machine: ''});
    return {type: 'mail', machine: this.#home.machine, id, thread, hop, from, to: address, kind, body, isOutside};
  }
}
