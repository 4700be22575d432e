import type * as v from 'valibot';
import {messageOf, Problem} from '../../basics/errors';
import type {Greeting} from '../../protocol/link';
import {type HostResult, type Params, type RequestName, requests} from '../../protocol/messages';
import {type Alarm, createAlarm, settleWithin} from '../../system/coalesce';
import {logChange} from '../../system/log';
import type {Sight} from '../../tmux/seen';
import {SessionSharer} from '../session-sharer';
import {LinkConnection, patienceMs} from './connection';
import {isRefusal, LinkFailure, type Target} from './failures';
import {Logins} from './logins';
import {type About, beatMs, check, type FromHost, type FromVisitor, fromHost, linkEnd} from './wire';

type HostPorts = {
  /** The sockets of the user's ssh-agents, the latest first. */
  sshAgents: () => string[];
  /** Introduces this machine. Throws a `LinkFailure` if that host must not be linked. */
  introduce: (host: Host, greeting: Greeting) => Params<'link-open'>;
  onMessage: (host: Host, message: FromHost) => void;
  onChange: (host: Host) => void;
};

const retryMs = {first: 250, longest: 30_000, afterRefusal: 300_000};
/** A host refuses an action that arrives later than this, so none runs after we have given up the link. */
const actsWithinMs = patienceMs - 2000;
/** Commands wait at most this long for the first attempt to connect. */
const firstAttemptMs = 5000;
const quickPingMs = 1000;
const mostRowBytes = 16 * 1024 * 1024;

/** Stays linked to one machine of the config. */
export class Host {
  readonly target: Target;
  /** Tracks which local mail addresses the host has not been told of yet. */
  readonly sharer = new SessionSharer(linkEnd, beatMs);
  /** Null while the host is linked, and before the first attempt has ended. */
  failure: LinkFailure | null = null;
  /** These three are null while the host is not linked. */
  greeting: Greeting | null = null;
  about: About | null = null;
  /** How far our clock is ahead of the host's, by the last quick ping. */
  shiftMs: number | null = null;
  /** Resolves once the latest attempt has linked or failed. */
  attempt: Promise<void> = Promise.resolve();
  readonly logins: Logins;
  readonly #ports: HostPorts;
  readonly #rowBytes = new Map<string, number>();
  readonly #keyPoll: Alarm = createAlarm(() => this.#connectWithOtherKey());
  #keyPollMs = retryMs.first;
  #connection: LinkConnection | null = null;
  #timer: NodeJS.Timeout | undefined;
  #waitMs = retryMs.first;
  #triedAt = Number.NEGATIVE_INFINITY;
  #sight: Sight | null = null;
  #isOnline = false;
  #isClosed = false;

  constructor(target: Target, ports: HostPorts) {
    this.target = target;
    this.#ports = ports;
    this.logins = new Logins(ports.sshAgents);
  }

  get name(): string {
    return this.target.name;
  }

  get isOnline(): boolean {
    return this.#isOnline;
  }

  /** Connects now, unless it is connected or was tried within `restMs`. */
  connect(restMs = 0): void {
    if (this.#connection || this.#isClosed || performance.now() - this.#triedAt < restMs) return;
    clearTimeout(this.#timer);
    this.#triedAt = performance.now();
    const connection = new LinkConnection(this.target, this.logins.next());
    this.#connection = connection;
    connection.onMessage = message => this.#hear(check(fromHost, message));
    const ended = connection.closed.then(failure => this.#afterClose(failure));
    this.attempt = this.#open(connection).catch(error => {
      connection.close(error instanceof LinkFailure ? error : new LinkFailure('refused', messageOf(error)));
      return ended;
    });
  }

  /** After a refused login, polls the user's ssh-agents at growing intervals, and connects once one has another key. */
  async watchForKey(): Promise<void> {
    this.#keyPollMs = retryMs.first;
    await this.#connectWithOtherKey();
  }

  /** Waits for the first attempt to connect, since a command may have just started the daemon. */
  async untilTried(): Promise<void> {
    const leftMs = this.#triedAt + firstAttemptMs - performance.now();
    if (!this.#isOnline && !this.failure && leftMs > 0) await settleWithin(leftMs, this.attempt);
  }

  /** Resolves once the host has answered, or the link has been given up. */
  async ping(): Promise<void> {
    if (this.#isOnline && this.#connection) await this.#pingOver(this.#connection).catch(() => {});
  }

  /** Errors are ignored: the next link sends again whatever this link lost. */
  tell(message: FromVisitor): void {
    this.#connection?.request('link-tell', {message}).catch(() => {});
  }

  tellSight(sight: Sight): void {
    if (this.#isOnline && sight !== this.#sight) this.tell({type: 'sight', sight});
    this.#sight = sight;
  }

  /** Makes a request of the host's daemon. It is never kept for later, and never sent twice. */
  async call<Name extends RequestName>(request: Name, params: Params<Name>): Promise<HostResult<Name>> {
    if (request !== 'answer') await this.untilTried();
    const connection = this.#isOnline ? this.#connection : null;
    const {link, hostResult} = requests[request];
    const isAction = link === 'action';
    const offline = this.describeOffline(isAction);
    if (!connection) throw offline;
    // An action goes only over a link that has just worked, and with a deadline on the host's own clock.
    const notAfter = isAction
      ? (await connection.ping().catch(() => Promise.reject(offline))) + actsWithinMs
      : undefined;
    const asked = connection.request('link-call', {request, params, notAfter});
    void this.ping();
    const result = await asked.catch(error => {
      if (!(error instanceof LinkFailure)) throw error;
      throw isAction
        ? new Problem(
            `${this.name} went offline before it confirmed that.`,
            'It is not sent again; see the row once it is back.',
          )
        : offline;
    });
    try {
      return check(hostResult as v.GenericSchema<unknown, HostResult<Name>>, result);
    } catch (error) {
      throw new Problem(
        `${this.name} sent what ainb cannot take (${messageOf(error)}).`,
        'Update ainb on both machines.',
      );
    }
  }

  describeOffline(isAction: boolean): LinkFailure {
    const cause = `${this.name} is offline${isAction ? ', so nothing was sent' : ''}.`;
    return new LinkFailure('unreachable', cause, this.failure?.message ?? '');
  }

  close(): void {
    this.#stop();
    this.#connection?.close();
  }

  /** Closes the link for good. A host that may alert the phone in our name is first told to stop. */
  async leave(): Promise<void> {
    this.#stop();
    if (this.#isOnline && typeof this.about?.phone.afterSecs === 'number')
      await settleWithin(
        patienceMs,
        this.call('phone-share', {phone: null}).catch(() => {}),
      );
    this.close();
  }

  #stop(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#keyPoll.cancel();
  }

  async #connectWithOtherKey(): Promise<void> {
    const {failure} = this;
    if (failure?.kind !== 'login' || this.#connection || this.#isClosed) return;
    const hasOtherKey = await this.logins.chooseOtherKey();
    if (this.failure !== failure || this.#connection || this.#isClosed) return;
    if (hasOtherKey) {
      this.connect();
      return this.attempt;
    }
    this.#keyPollMs = Math.min(this.#keyPollMs * 2, retryMs.longest);
    this.#keyPoll.within(this.#keyPollMs);
  }

  async #pingOver(connection: LinkConnection): Promise<void> {
    const sentAt = Date.now();
    const there = await connection.ping();
    if (Date.now() - sentAt < quickPingMs) this.shiftMs = Date.now() - there;
  }

  async #open(connection: LinkConnection): Promise<void> {
    const greeting = await connection.greeted;
    this.logins.noteSuccess();
    const introduction = this.#ports.introduce(this, greeting);
    this.greeting = greeting;
    // The host sends its rows before it replies.
    await Promise.all([connection.request('link-open', introduction), this.#pingOver(connection)]);
    this.sharer.restart();
    this.#isOnline = true;
    this.failure = null;
    if (this.#sight) this.tell({type: 'sight', sight: this.#sight});
    logChange(`link to ${this.name}`, 'connected');
    this.#ports.onChange(this);
  }

  #hear(message: FromHost): void {
    if (this.#isClosed) return;
    if (message.type === 'about') this.about = message;
    if (message.type === 'update') {
      if (message.isWhole) this.#rowBytes.clear();
      for (const name of message.removed) this.#rowBytes.delete(name);
      for (const each of message.changed) this.#rowBytes.set(each.name, JSON.stringify(each).length + 1000);
      if ([...this.#rowBytes.values()].reduce((a, b) => a + b, 0) > mostRowBytes) throw new Error('over 16 MB of rows');
    }
    this.#ports.onMessage(this, message);
  }

  /** If another way to log in is tried at once, this resolves when that attempt has linked or failed. */
  async #afterClose(failure: LinkFailure): Promise<void> {
    const hasLasted = this.#isOnline && performance.now() - this.#triedAt > patienceMs;
    this.#connection = null;
    this.#isOnline = false;
    this.greeting = null;
    this.about = null;
    this.shiftMs = null;
    if (!this.#isClosed && this.logins.noteFailure(failure)) {
      this.connect();
      return this.attempt;
    }
    this.failure = failure;
    if (this.#isClosed) return;
    logChange(`link to ${this.name}`, failure.message);
    this.#waitMs = hasLasted ? retryMs.first : Math.min(this.#waitMs * 2, retryMs.longest);
    this.#timer = setTimeout(() => this.connect(), isRefusal(failure) ? retryMs.afterRefusal : this.#waitMs);
    this.#ports.onChange(this);
    await this.watchForKey();
  }
}
