import {type Arrival, formatAddress, type IncomingMail, mailLimits, parseAddress} from '../core/mail';
import type {MailTable} from '../store/mail';
import type {RelaySettings} from '../system/relay-settings';
import {formatMachine, type MachineAddress} from './keys';
import type {MailLetter} from './wire';

/** Another owner chooses its senders' names, so the limit for each sender would not hold it back. */
const perOwner = 100;

function normalize(address: string): string {
  return formatAddress(parseAddress(address)).toLowerCase();
}

/** Decides which mail may come in, and on what terms. */
export class InboundPolicy {
  readonly #settings: RelaySettings;
  readonly #table: MailTable;
  readonly #receive: (mail: IncomingMail) => Arrival;
  #arrivals: {owner: string; at: number}[] = [];

  constructor(settings: RelaySettings, table: MailTable, receive: (mail: IncomingMail) => Arrival) {
    this.#settings = settings;
    this.#table = table;
    this.#receive = receive;
  }

  /** `from.owner` comes from the name of the key, and never from the letter. */
  admit(
    {id, thread, hop, from: name, to, kind, body, isOutside}: MailLetter,
    from: MachineAddress,
  ): Arrival | 'private' {
    if (this.#table.find(id)) return 'stored';
    const mail = {id, thread, hop, from: `${name}@${formatMachine(from, this.#settings)}`, to, kind, body, isOutside};
    if (from.owner === this.#settings.owner) return this.#receive(mail);
    // A bounce is shown as this program's own word.
    if (kind === 'bounce' || !this.#settings.public.map(normalize).includes(normalize(to))) return 'private';
    const now = performance.now();
    this.#arrivals = this.#arrivals.filter(({at}) => now - at < mailLimits.windowMs);
    if (this.#arrivals.filter(({owner}) => owner === from.owner).length >= perOwner) return 'later';
    const arrival = this.#receive({...mail, isOutside: true});
    if (arrival === 'stored') this.#arrivals.push({owner: from.owner, at: now});
    return arrival;
  }
}
