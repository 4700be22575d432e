import {messageOf, Problem} from '../../basics/errors';
import type {RelaySettings} from '../../config/relay-settings';
import type {Arrival, IncomingMail} from '../../core/mail';
import {formatAddress, parseAddress} from '../../mail/address';
import type {SessionStore} from '../../sessions/record/session-store';
import {formatMachine, type MachineAddress, parseMachine} from '../addresses';
import {InboundPolicy, type Outsider} from '../inbound-policy';
import {Outbox, type OutboxPorts} from '../outbox';
import {type DeliveryReceipt, type Letter, readBell, readLetter, wireLimits} from '../wire';
import {RedisRefusal} from './client';
import {bellKey} from './keys';
import type {StreamEntry, Streams} from './streams';

export type TransportPorts = OutboxPorts & {
  receive: (mail: IncomingMail) => Arrival;
  /** Mail, or a bounce, has been committed. */
  onMail: () => void;
  setAside: (entry: StreamEntry, reason: string) => void;
};

type Opened = {from: MachineAddress; letter: Letter};

function normalize(address: string): string {
  return formatAddress(parseAddress(address)).toLowerCase();
}

/** Carries mail and its receipts to and from other machines. */
export class MailTransport {
  readonly outbox: Outbox;
  /** Why the last letter to another owner could not be posted. */
  refusal: Problem | null = null;
  readonly #sessionStore: SessionStore;
  readonly #home: RelaySettings;
  readonly #inboundPolicy: InboundPolicy;
  readonly #ports: TransportPorts;

  constructor(sessionStore: SessionStore, settings: RelaySettings, ports: TransportPorts) {
    this.#sessionStore = sessionStore;
    this.#home = settings;
    this.#ports = ports;
    this.#inboundPolicy = new InboundPolicy(sessionStore.tables.mail, ports.receive);
    this.outbox = new Outbox(sessionStore, settings, settings.heartbeat_secs * 1000, ports);
  }

  /** One batch. Returns true if there may be more. */
  async send(streams: Streams): Promise<boolean> {
    const outgoing = this.outbox.takeDue();
    const entries = await Promise.all(outgoing.map(({to, letter}) => this.#post(streams, to, letter)));
    const posted = outgoing.flatMap((each, index) => (entries[index] ? {...each, entry: entries[index]} : []));
    if (posted.length > 0)
      this.#sessionStore.transaction(() => {
        for (const {mail, entry} of posted) this.outbox.notePosted(mail, entry);
      });
    // Each mail keeps one letter in Redis, so that it can be taken back.
    await Promise.all(posted.map(({to, mail}) => mail.entry && streams.withdraw(to, mail.entry)));
    return outgoing.length === wireLimits.batch;
  }

  /**
   * Called when all that has arrived has been read, receipts included. Mail bounces only once its letter has been taken
   * back, and this has been called again since, so that it is never both bounced and delivered.
   */
  async expire(streams: Streams): Promise<void> {
    for (const {to, mail} of this.outbox.overdue()) {
      if (mail.entry) await streams.withdraw(to, mail.entry).then(() => this.outbox.notePosted(mail, ''));
      else this.outbox.giveUp(mail);
    }
  }

  /** Receipts go out only after the commit. */
  async take(entries: StreamEntry[], streams: Streams): Promise<void> {
    const opened = (await Promise.all(entries.map(entry => this.#open(entry, streams)))).filter(each => each !== null);
    if (opened.length === 0) return;
    const receipts = new Map<string, DeliveryReceipt[]>();
    this.#sessionStore.transaction(() => {
      for (const {from, letter} of opened) {
        if (letter.type === 'receipts') {
          this.outbox.settle(from, letter.receipts);
          continue;
        }
        const sender = formatMachine(from, this.#home);
        const verdict = this.#inboundPolicy.admit(letter, sender, this.#outsiderOf(from));
        // With no receipt, it is sent again.
        if (verdict !== 'later') receipts.set(sender, [...(receipts.get(sender) ?? []), {id: letter.id, verdict}]);
      }
    });
    this.#ports.onMail();
    const {machine} = this.#home;
    await Promise.all(
      [...receipts].map(([sender, list]) =>
        this.#post(streams, parseMachine(sender, this.#home), {type: 'receipts', machine, receipts: list}),
      ),
    );
  }

  #outsiderOf({owner}: MachineAddress): Outsider | null {
    if (owner === this.#home.owner) return null;
    const addresses = this.#home.public.map(normalize);
    return {name: owner, accepts: ({kind, to}) => kind !== 'bounce' && addresses.includes(normalize(to))};
  }

  async #open(entry: StreamEntry, streams: Streams): Promise<Opened | null> {
    let current = entry;
    let {owner} = this.#home;
    try {
      if (entry.key === bellKey(this.#home)) {
        const bell = readBell(entry.fields);
        if (bell.owner === owner) throw new Error('it claims to be from this owner');
        const found = await streams.fetch(bell);
        if (!found) return null;
        current = found;
        owner = bell.owner;
      }
      const letter = readLetter(current.fields);
      return {from: {owner, machine: letter.machine}, letter};
    } catch (error) {
      if (error instanceof Problem && !(error instanceof RedisRefusal)) throw error;
      this.#ports.setAside(current, messageOf(error));
      return null;
    }
  }

  /** Trouble with another owner's keys must not cut off this owner's machines. Returns the entry's id, if any. */
  async #post(streams: Streams, to: MachineAddress, letter: Letter): Promise<string | null> {
    if (to.owner === this.#home.owner) return streams.post(to, letter);
    try {
      const entry = await streams.post(to, letter);
      this.refusal = null;
      return entry;
    } catch (error) {
      if (!(error instanceof RedisRefusal)) throw error;
      this.refusal = error;
      return null;
    }
  }
}
