import {explainNoGuard, takesOutsideText} from '../agents/guard';
import {Problem} from '../basics/errors';
import {formatAge} from '../basics/text';
import {readersOf} from '../control/held-request';
import {
  type Arrival,
  checkBody,
  type IncomingMail,
  type Mail,
  type MailKind,
  mailLimits,
  type SendOutcome,
  user,
} from '../core/mail';
import type {Identity, Session} from '../core/session';
import type {PromptAuthor} from '../core/steering';
import type {SessionStore} from '../sessions/record/session-store';
import {type Address, formatAddress, parseAddress} from './address';
import type {MailDelivery} from './delivery';
import {type Directory, unknownAddress} from './directory';
import {newMail} from './router';
import {deservesWake} from './wake';

export type Draft = {
  to: string;
  body: string;
  kind: MailKind;
  replyTo: string;
  at?: number | undefined;
  isOutside: boolean;
};

/** The other machines, where there is a relay. */
export type RemoteMachines = {
  machine: string;
  isOnline: (machine: string) => boolean;
  /** Every address on another machine, each with its `@MACHINE`. */
  addresses: () => string[];
  /** The machines that an address leads to. Without a machine in it, those of the same owner. */
  find: (address: Address, mayWait: boolean) => string[];
};

type Admitted = {author: PromptAuthor; withdraw: () => void};

/** An agent or a program, here or on a visitor's machine, that acts on other agents. `admit` is as `Sender.admitPrompt`. */
export type Author = {
  key: string;
  formerKeys: string[];
  isAgent: boolean;
  /** It has read outside text since a person last prompted it, so what it writes is outside text too. */
  isGuarded: boolean;
  admit: (receiver: Session | string, text: string) => Admitted;
};

type Copy = Pick<Mail, 'to' | 'target' | 'box'>;

function describeHold(readers: Session[]): string {
  const names = readers.map(({identity}) => identity.name).join(', ');
  return `it waits for the user to pass it on, since it is outside mail and ${names} cannot enforce the guard`;
}

/** A prompt is refused where mail would be held, since its author may be waiting for the turn. `author` is null for the user. */
export function checkMayPrompt(author: Author | null, receiver: Pick<Identity, 'agent'>): void {
  if (!author?.isGuarded || takesOutsideText(receiver)) return;
  throw new Problem(
    `${explainNoGuard(receiver)}, and this session has read outside mail, so its prompt was refused.`,
    'Send the text with `ainb mail send --kind ask`, which waits for the user to pass it on. A new agent can start with no prompt.',
  );
}

/** Checks a draft against the addresses and the limits, stores it, and says what became of it. */
export class Sender {
  findRemoteMachines: () => RemoteMachines | null = () => null;
  readonly #sessionStore: SessionStore;
  readonly #directory: Directory;
  readonly #delivery: MailDelivery;

  constructor(sessionStore: SessionStore, directory: Directory, delivery: MailDelivery) {
    this.#sessionStore = sessionStore;
    this.#directory = directory;
    this.#delivery = delivery;
  }

  /** `author` is null for the user. */
  async send(author: Session | null, draft: Draft): Promise<SendOutcome> {
    const now = Date.now();
    const table = this.#sessionStore.tables.mail;
    checkBody(draft.body);
    const [first, ...others] = this.#route(parseAddress(draft.to), author);
    const parent = draft.replyTo === '' ? undefined : table.find(draft.replyTo);
    if (draft.replyTo !== '' && !parent)
      throw new Problem(`No mail has the id ${draft.replyTo}.`, '`ainb mail log` shows the ids.');
    const mail = newMail(
      {
        ...first,
        ...(parent && {thread: parent.thread}),
        from: author?.identity.name ?? user,
        fromBox: author?.key ?? user,
        kind: draft.kind,
        body: draft.body,
        due: draft.at ?? now,
        ...this.#inherit(author, parent?.hop ?? 0, draft.isOutside),
      },
      now,
    );
    this.#checkLimits(mail, now);
    this.#sessionStore.transaction(() => {
      for (const copy of [first, ...others]) table.add(this.#noteAnswer({...mail, ...copy}));
    });
    await this.#delivery.deliver();
    return {id: mail.id, to: mail.to, ...this.explain(table.copies(mail.id))};
  }

  /** The session gets it with its next prompt. No limit applies. */
  sendNotice({key, identity}: Session, body: string): Promise<void> {
    const address = {from: 'ainb', to: `s/${identity.name}`, target: `session:${key}`};
    this.#sessionStore.tables.mail.add(newMail({...address, kind: 'fyi', body, isNotice: true}, Date.now()));
    return this.#delivery.deliver();
  }

  /**
   * Holds an agent's prompt to the limits of mail, and logs it as mail that was shown. `receiver` is only a name for an agent
   * on another machine, and for a start: all of an agent's starts share one limit. `withdraw` is for a prompt that is refused after all.
   */
  admitPrompt(author: Session, receiver: Session | string, text: string): Admitted {
    const now = Date.now();
    const table = this.#sessionStore.tables.mail;
    const {name} = author.identity;
    const address =
      typeof receiver === 'string'
        ? {to: `s/${receiver}`, target: 'session:'}
        : {to: `s/${receiver.identity.name}`, target: `session:${receiver.key}`, box: receiver.key};
    const inherited = this.#inherit(author, 0, false);
    const body = text || '(It was started with no prompt.)';
    const mail = newMail(
      {...address, ...inherited, from: name, fromBox: author.key, kind: 'ask', body, state: 'shown'},
      now,
    );
    checkBody(body, "An agent's prompt");
    this.#checkLimits(mail, now);
    table.add(mail);
    return {author: {name, ...inherited}, withdraw: () => table.remove(mail)};
  }

  #inherit(author: Session | null, hop: number, isOutside: boolean): Pick<Mail, 'hop' | 'isOutside'> {
    return {
      // Mail that is written in answer to mail is one hop further, whether or not it says --reply-to.
      hop: Math.max(hop, author ? this.#sessionStore.tables.mail.mailbox(author.key).chain : 0) + 1,
      // Passing outside text on must not make it trusted.
      isOutside: isOutside || (!!author && this.#delivery.guards.isGuarded(author.key)),
    };
  }

  /** Mail from another machine, in a transaction. It may come twice, and is stored once. */
  receive(fields: IncomingMail): Arrival {
    const now = Date.now();
    const table = this.#sessionStore.tables.mail;
    if (table.find(fields.id)) return 'stored';
    const destination = this.#directory.resolve(parseAddress(fields.to));
    if (!destination) return 'unknown';
    const mail = newMail({...fields, ...destination}, now);
    if (mail.kind !== 'bounce' && this.#isOverHops(mail)) return 'hops';
    if (this.#isOverRate(mail, now)) return 'later';
    table.add(this.#noteAnswer(mail));
    return 'stored';
  }

  /** A reply answers an ask of its receiver's in the same thread or, with no thread, the last mail from that receiver. */
  #noteAnswer(mail: Mail): Mail {
    const table = this.#sessionStore.tables.mail;
    const receiver = mail.kind === 'reply' && this.#delivery.router.takerOf(mail);
    if (!receiver) return mail;
    const earlier =
      mail.thread === mail.id ? [table.lastBetween(receiver.key, mail.fromBox)] : table.inThread(mail.thread);
    const answersAsk = earlier.some(
      each => each?.kind === 'ask' && this.#directory.readerOf(each.fromBox)?.key === receiver.key,
    );
    return {...mail, answersAsk};
  }

  #route(given: Address, author: Session | null): [Copy, ...Copy[]] {
    const remoteMachines = this.findRemoteMachines();
    if (given.machine !== '' && !remoteMachines)
      throw new Problem(
        `There is no relay, so ${given.machine} cannot be reached.`,
        'Link it with `ainb machine add`, or set up [relay] in config.toml.',
      );
    const address = given.machine === remoteMachines?.machine ? {...given, machine: ''} : given;
    const local = address.machine === '' ? this.#directory.resolve(address) : null;
    const found = given.machine === remoteMachines?.machine ? [] : (remoteMachines?.find(address, !local) ?? []);
    // Mail is committed to a machine that is offline only where nothing else would take it.
    const online = address.kind === 'r' ? found : found.filter(machine => remoteMachines?.isOnline(machine));
    const machines = online.length > 0 || local ? online : found;
    const remote = machines.map(machine => ({
      to: formatAddress({...address, machine}),
      target: 'remote',
      box: `@${machine}`,
    }));
    const hasNoTaker =
      address.kind === 'p' && !this.#directory.inProject(local?.to.slice(2) ?? '').some(other => other !== author);
    if (local && !(hasNoTaker && remote[0])) return [{...local, box: ''}, ...(address.kind === 'r' ? remote : [])];
    const [first, ...others] = remote;
    if (!first) throw unknownAddress(address, [...this.#directory.addresses(), ...(remoteMachines?.addresses() ?? [])]);
    if (address.kind === 's' && others.length > 0)
      throw new Problem(
        `${address.name} is on several machines.`,
        `Say which: ${remote.map(({to}) => to).join(' or ')}.`,
      );
    return [first, ...(address.kind === 'r' ? others : [])];
  }

  #isOverHops({hop, thread, target}: Mail): boolean {
    // The user can always be told, since that wakes nobody.
    return target !== user && Math.max(hop, this.#sessionStore.tables.mail.countInThread(thread) + 1) > mailLimits.hops;
  }

  #isOverRate(mail: Mail, now: number): boolean {
    const box = this.#delivery.router.takerOf(mail)?.key ?? null;
    return (
      this.#sessionStore.tables.mail.countSince(mail.from, mail.to, box, now - mailLimits.windowMs) >=
      mailLimits.perWindow
    );
  }

  #checkLimits(mail: Mail, now: number): void {
    if (this.#isOverHops(mail)) {
      if (mail.from === user)
        throw new Problem(`This thread has reached the limit of ${mailLimits.hops} hops.`, 'Start a new one.');
      throw new Problem(
        `This exchange has reached the limit of ${mailLimits.hops} hops with no person taking part.`,
        'Stop here, or tell the user with `ainb mail send me`.',
      );
    }
    if (this.#isOverRate(mail, now)) {
      throw new Problem(
        `${mail.from} has reached the limit of 10 mails to ${mail.to} in 10 minutes.`,
        'Wait, and put several points in one mail.',
      );
    }
  }

  /** What has become of a mail, given all of its copies. */
  explain(copies: Mail[]): Pick<SendOutcome, 'status' | 'detail'> {
    const now = Date.now();
    const queued = (detail: string): Pick<SendOutcome, 'status' | 'detail'> => ({status: 'queued', detail});
    const mail = copies.find(({state}) => state !== 'bounced');
    if (!mail)
      return {
        status: 'unreachable',
        detail: copies[0]?.target.startsWith('room:') ? 'nobody else is in that room' : 'that session has gone',
      };
    if (mail.due > now) {
      const taker = this.#delivery.router.takerOf(mail);
      const willBeHeld = taker && this.#delivery.router.stateFor(mail, taker) === 'held';
      return queued(
        `it is due in ${formatAge(mail.due - now + 999)}${willBeHeld ? `, and then ${describeHold([taker])}` : ''}`,
      );
    }
    const held = copies.filter(({state}) => state === 'held');
    if (held.length > 0) {
      const others = held.length < copies.length ? '; the other members get it with their next prompt' : '';
      return queued(describeHold(readersOf(this.#sessionStore, held)) + others);
    }
    if (mail.box === user) return {status: 'delivered', detail: 'it is in the inbox'};
    if (mail.state === 'shown' || mail.hasWoken)
      return {status: 'delivered', detail: `${this.#sessionStore.session(mail.box)?.identity.name} was woken`};
    if (mail.state === 'sent') return queued(`${mail.box.slice(1)} has it`);
    if (mail.target === 'remote') {
      const machine = mail.box.slice(1);
      return queued(
        this.findRemoteMachines()?.isOnline(machine)
          ? `it is on its way to ${machine}`
          : `it waits until ${machine} can be reached`,
      );
    }
    const reader = this.#directory.readerOf(mail.box);
    if (!reader) return queued(`it waits for the next session to take up ${mail.to}`);
    if (mail.target.startsWith('room:')) return queued('each member gets it with its next prompt');
    const verdict = this.#delivery.judge(reader, deservesWake(mail) ? [mail] : [], now);
    if (verdict.kind === 'later')
      return queued(`${reader.identity.name} was woken recently, and is woken again in ${formatAge(verdict.at - now)}`);
    if (verdict.kind === 'after-turn')
      return queued(`${reader.identity.name} is busy, and is woken when its turn ends`);
    if (verdict.kind === 'now') return queued(`${reader.identity.name} could not be woken yet; that is tried again`);
    return queued(
      `${reader.identity.name} ${verdict.kind === 'no-means' ? 'cannot be woken, and ' : ''}gets it with its next prompt`,
    );
  }
}
