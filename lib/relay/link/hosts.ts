import {isDeepStrictEqual} from 'node:util';
import type {MachineSettings} from '../../config/machine-settings';
import {type ItemChange, type Mark, settleMs} from '../../core/items';
import type {Row} from '../../core/rows';
import type {Greeting} from '../../protocol/link';
import type {Params} from '../../protocol/messages';
import type {SessionStore} from '../../sessions/record/session-store';
import type {Values} from '../../store/tables';
import {type Alarm, createAlarm} from '../../system/coalesce';
import {attempt} from '../../system/log';
import {daemonId, identify} from '../identity';
import {Machines} from '../machines';
import {Marks} from '../marks';
import {shiftItem} from '../remote-rows';
import type {SharedSession, Update} from '../wire';
import {LinkFailure} from './failures';
import {Host} from './host';
import type {LinkMail} from './mail';
import {SshAgents} from './ssh-agents';
import {type FromHost, linkEnd} from './wire';

export type HostsPorts = {
  mail: LinkMail;
  ownName: () => string;
  contacts: () => SharedSession[];
  overRedis: () => Machines | undefined;
  onRowsChange: () => void;
  onItems: (changes: ItemChange[]) => void;
};

/** It has a space, which no owner's name can have. */
const scope = 'linked hosts';
const contactsWithinMs = 500;

/** The links to the machines in the config. */
export class Hosts {
  readonly machines: Machines;
  readonly #all = new Map<string, Host>();
  readonly #values: Values;
  readonly #ports: HostsPorts;
  readonly #marks: Marks;
  readonly #contactSender: Alarm = createAlarm(() => attempt('links', () => this.#sendContacts()));
  readonly #saver: Alarm = createAlarm(() => attempt('links', () => this.machines.save(true)));
  readonly #redisNames: Map<string, string>;
  readonly #sshAgents: SshAgents;

  constructor(sessionStore: SessionStore, ports: HostsPorts) {
    this.#values = sessionStore.tables.values;
    this.#ports = ports;
    this.machines = new Machines(this.#values, scope, '');
    this.#marks = new Marks(sessionStore, this.machines, scope);
    this.#redisNames = new Map(this.#values.get<[string, string][]>('redis names of hosts', []));
    this.#sshAgents = new SshAgents(this.#values);
  }

  all(): Host[] {
    return [...this.#all.values()];
  }

  get(name: string): Host | undefined {
    return this.#all.get(name);
  }

  configure(wanted: Record<string, MachineSettings>): void {
    const targets = Object.entries(wanted).map(([name, settings]) => ({...settings, name}));
    for (const host of this.all().filter(({target}) => !targets.some(each => isDeepStrictEqual(each, target)))) {
      if (Object.hasOwn(wanted, host.name)) host.close();
      else void host.leave();
      this.#all.delete(host.name);
      this.machines.setOffline(host.name);
    }
    for (const target of targets.filter(({name}) => !this.#all.has(name))) {
      const host = new Host(target, {
        sshAgents: () => this.#sshAgents.all(),
        introduce: (each, greeting) => this.#introduce(each, greeting),
        onMessage: (each, message) => void attempt(`news from ${each.name}`, () => this.#hear(each, message)),
        onChange: each => void attempt('links', () => this.#afterChange(each)),
      });
      this.#all.set(host.name, host);
      host.connect();
    }
    for (const {name} of this.machines.all()) if (!this.#all.has(name)) this.#forget(name);
  }

  async untilTried(): Promise<void> {
    await Promise.all(this.all().map(host => host.untilTried()));
  }

  noteSshAgent(socket: string): void {
    if (this.#sshAgents.note(socket)) this.#watchForKeys();
  }

  /** A client that attaches gives its tmux session the ssh-agent of its login. */
  noteSshAgentsOfTmux(sockets: string[]): void {
    if (this.#all.size > 0 && this.#sshAgents.noteTmux(sockets)) this.#watchForKeys();
  }

  /** A host proves which machine on Redis it is by naming that machine's connection. */
  redisNameOf(name: string): string | undefined {
    const proven = this.#ports.overRedis()?.findByRun(this.get(name)?.about?.redisRun ?? '');
    if (proven && proven !== this.#redisNames.get(name)) {
      this.#redisNames.set(name, proven);
      this.#saveRedisNames();
    }
    return this.#redisNames.get(name);
  }

  hasNameClash(name: string): boolean {
    const isOnRedis = !!this.#ports.overRedis()?.get(name)?.isOnline;
    return isOnRedis && !!this.get(name)?.isOnline && this.redisNameOf(name) !== name;
  }

  mark(rows: Row[], mark: Mark, until: number | null): void {
    this.#marks.make(rows, mark, until);
    this.#sendMarks();
    this.#ports.onRowsChange();
  }

  /** Where mail can go here may have changed. */
  schedule(): void {
    if (this.#all.size > 0) this.#contactSender.within(contactsWithinMs);
  }

  beat(): void {
    for (const host of this.all()) void host.ping();
    this.#marks.repeat();
    this.#sendMarks();
    if (this.machines.age()) this.#ports.onRowsChange();
    this.machines.save();
  }

  close(): void {
    for (const host of this.all()) host.close();
    this.machines.save(true);
  }

  #watchForKeys(): void {
    for (const host of this.all()) void host.watchForKey();
  }

  #introduce(host: Host, {daemon}: Greeting): Params<'link-open'> {
    const {name} = host;
    const machine = this.#ports.ownName();
    const twin = this.all().find(other => other !== host && other.greeting?.daemon === daemon);
    const remove = `Remove it with \`ainb machine remove ${name}\`.`;
    if (daemon === daemonId) throw new LinkFailure('refused', `${name} is this very machine.`, remove);
    if (twin) throw new LinkFailure('refused', `${name} is the same machine as ${twin.name}.`, remove);
    if (name === machine)
      throw new LinkFailure(
        'refused',
        `This machine is called ${name} too.`,
        `Rename [machines.${name}] in config.toml.`,
      );
    return {machine, identity: identify(this.#values), calledAs: name};
  }

  #afterChange({name, isOnline}: Host): void {
    if (isOnline) {
      this.#marks.repeat();
      this.#sendMarks();
      this.#sendContacts();
      this.#ports.mail.welcome(name);
    } else {
      this.machines.setOffline(name);
    }
    this.#ports.onRowsChange();
    this.machines.save(true);
  }

  #hear(host: Host, message: FromHost): void {
    if (message.type === 'update') {
      this.#takeUpdate(host, {...message, machine: host.name});
    } else if (message.type === 'about') {
      this.#ports.onRowsChange();
    } else {
      const receipt = this.#ports.mail.take(message, host.name, false);
      if (receipt) host.tell(receipt);
    }
  }

  #takeUpdate(host: Host, update: Update): void {
    const {machine, changed} = update;
    const before = changed.map(({name}) => this.machines.session(machine, name));
    // An update may have been held up on its way, so pings say more about the host's clock.
    const now = host.shiftMs === null ? update.now : Date.now() - host.shiftMs;
    const {isChanged} = this.machines.hear({...update, now, beatMs: Number.POSITIVE_INFINITY});
    this.#marks.settle(update);
    if (!isChanged) return;
    this.#ports.onRowsChange();
    const shiftMs = this.machines.get(machine)?.shiftMs ?? 0;
    const changes = changed.map(({name, details}, index): ItemChange => {
      const [old, session] = [before[index], this.machines.session(machine, name)];
      // What was not saved would be news again after a crash.
      if (!isDeepStrictEqual(old?.item, session?.item)) this.#saver.within(settleMs);
      return {
        key: `${name}@${machine}`,
        // Whether a snooze has run out is for the host's clock to say, and `shiftMs` is only roughly right.
        before: old ? shiftItem(old, Date.now() - update.now) : null,
        after: session ? shiftItem(session, shiftMs) : null,
        slot: details?.slot && `${machine} ${details.slot}`,
      };
    });
    this.#ports.onItems(changes);
  }

  #sendMarks(): void {
    for (let unsent = this.#marks.takeUnsent(); unsent.length > 0; unsent = this.#marks.takeUnsent()) {
      for (const host of this.all().filter(({isOnline}) => isOnline)) {
        const marks = unsent.filter(({machine}) => machine === host.name);
        if (marks.length > 0) host.tell({type: 'marks', machine: linkEnd, marks});
      }
    }
  }

  #sendContacts(): void {
    const online = this.all().filter(({isOnline}) => isOnline);
    const contacts = online.length > 0 ? this.#ports.contacts() : [];
    for (const host of online) {
      const update = host.sharer.next(contacts);
      if (update) host.tell(update);
    }
  }

  #forget(name: string): void {
    this.machines.forget(name);
    if (this.#redisNames.delete(name)) this.#saveRedisNames();
    if (!this.#ports.overRedis()?.get(name)) this.#ports.mail.abandon(name);
    this.machines.save(true);
  }

  #saveRedisNames(): void {
    void attempt('links', () => this.#values.set('redis names of hosts', [...this.#redisNames]));
  }
}
