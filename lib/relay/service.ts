import {isProbe} from '../agents/own';
import type {LiveSettings} from '../config/live-config';
import {toRelayName} from '../config/relay-settings';
import type {Listeners} from '../control/listeners';
import {type Entry, isSession, namesOf} from '../core/entries';
import type {Counts, ItemChange, Mark} from '../core/items';
import type {Contact} from '../core/mail';
import type {Row} from '../core/rows';
import {listSetAside, reasonFor, setAside} from '../ingest/set-aside';
import type {Directory} from '../mail/directory';
import type {RemoteMachines} from '../mail/sender';
import type {MailService} from '../mail/service';
import type {HostOffers, Snapshot} from '../protocol/data/snapshot';
import type {HostPhone} from '../protocol/phone';
import {isListed} from '../sessions/list/rows';
import type {SessionStore} from '../sessions/record/session-store';
import {type Check, fail} from '../system/check';
import {attempt} from '../system/log';
import {detailsOf} from './details';
import {Fleet} from './fleet';
import {identify} from './identity';
import {checkHosts, describeFailures} from './link/checks';
import {attachCommand, explainNoTerminal} from './link/commands';
import type {LinkMailPorts} from './link/mail';
import {guardSsh} from './link/ssh';
import {LinkTransport} from './link/transport';
import {checkRelay} from './redis/checks';
import {NameTaken} from './redis/name-claim';
import type {StreamEntry} from './redis/streams';
import {RedisTransport} from './redis/transport';
import {homeNameOf} from './remote-rows';
import {findMachines, listAddresses} from './routes';
import {summarizeContact, summarizeEntry} from './summary';
import type {SharedSession} from './wire';

const required = ['url', 'machine', 'owner'] as const;
const reasonPrefix = 'relay: ';
const mostSetAsideBytes = 64 * 1024;

function keep({key, id, fields}: StreamEntry, reason: string): void {
  const bytes = Buffer.from(fields.join('\n').slice(0, mostSetAsideBytes));
  void attempt('setting aside', () => setAside({bytes}, `${reasonPrefix}${key} ${id}: ${reason}`));
}

type RelayParts = {
  sessionStore: SessionStore;
  settings: LiveSettings;
  directory: Directory;
  mail: MailService;
  listeners: Listeners;
  /** The local rows and settings that are shared with visitors. */
  local: {
    entries: () => Entry[];
    rowsOf: (entries: Entry[]) => Row[];
    startOffers: () => Pick<Snapshot, 'installed' | 'folders'>;
    storageFault: () => string;
    phone: () => HostPhone;
  };
  afterRowsChange: () => void;
  afterItemsChange: (changes: ItemChange[]) => void;
  afterSightChange: () => void;
};

/** Connects Redis and the links to the sessions and to mail. It is idle if neither is configured. */
export class RelayService {
  readonly links: LinkTransport;
  readonly #parts: RelayParts;
  readonly #fleet: Fleet;
  #redis: RedisTransport | null = null;

  constructor(parts: RelayParts) {
    this.#parts = parts;
    this.links = new LinkTransport(parts.sessionStore, {
      ...this.#mailPorts(),
      ownName: () => this.ownName,
      sessions: () => this.#detailedSummaries(),
      contacts: () => [...this.#localContacts()].map(([entry, contact]) => summarizeContact(entry, contact)),
      startOffers: parts.local.startOffers,
      storageFault: parts.local.storageFault,
      phone: parts.local.phone,
      overRedis: () => this.#redis?.machines,
      redisRun: () => this.#redis?.run ?? '',
      isReachedOverRedis: machine => this.#isReachedOverRedis(machine),
      onRowsChange: parts.afterRowsChange,
      onItems: parts.afterItemsChange,
      onSightChange: parts.afterSightChange,
    });
    const {hosts, visitors} = this.links;
    this.#fleet = new Fleet({
      overRedis: () => this.#redis?.machines,
      hosts: hosts.machines,
      visitors: visitors.machines,
      hasNameClash: name => hosts.hasNameClash(name),
      redisNameOf: name => hosts.redisNameOf(name),
      isListedOtherwise: name =>
        visitors.isFormerName(name) ||
        hosts.all().some(({greeting}) => visitors.nameOf(greeting?.identity ?? '') === name),
    });
    parts.mail.sender.findRemoteMachines = () => this.#remoteMachines();
  }

  /** What other machines call this one. */
  get ownName(): string {
    const {config, machine} = this.#parts.settings;
    return config.relay.machine || toRelayName(machine);
  }

  /** Soon sends the other machines whatever has changed. */
  schedule(): void {
    this.#redis?.schedule();
    this.links.schedule();
  }

  /** Starts, replaces or stops each transport, as the config now says. */
  configure(): void {
    this.#configureRedis();
    this.links.configure(this.#parts.settings.config.machines);
  }

  rows(): Row[] {
    return this.#fleet.rows();
  }

  /** Finds another machine's row. Its key always holds `@`, which spares building the rows for a local key. */
  findRow(key: string): Row | undefined {
    return key.includes('@') ? this.rows().find(row => row.key === key) : undefined;
  }

  contacts(): Contact[] {
    return this.#fleet.contacts();
  }

  addCounts(local: Counts): Counts {
    return this.#fleet.addCounts(local);
  }

  startOffers(): HostOffers[] {
    return this.links.startOffers();
  }

  mark(rows: Row[], mark: Mark, until: number | null): void {
    const [linked, others] = [rows.filter(row => row.isLinked), rows.filter(row => !row.isLinked)];
    if (linked.length > 0) this.links.hosts.mark(linked, mark, until);
    if (others.length > 0) this.#redis?.mark(others, mark, until);
  }

  /** The command that jumps to a row. Both names were validated: no shell syntax, and no leading dash. */
  commandFor(row: Row): string[] {
    const host = this.links.findOnHost(row)?.host;
    if (!host) {
      const connect = this.#parts.settings.config.relay.connect.map(word =>
        word.replaceAll('{machine}', row.machine).replaceAll('{session}', homeNameOf(row)),
      );
      return guardSsh(connect, {use: 'jump', usesMaster: true, forward: []});
    }
    const identity = identify(this.#parts.sessionStore.tables.values);
    const command = attachCommand(host.target, host.logins.usesMaster, homeNameOf(row), identity);
    if (command) return command;
    throw explainNoTerminal(row.machine);
  }

  /** Only a fault that the user must fix is reported. A Redis outage just marks the rows offline. */
  problem(): string {
    const problem = this.#redis?.connection.problem;
    return problem instanceof NameTaken ? `Relay: ${problem.message}. Give each its own relay.machine.` : '';
  }

  /** Only the inbox shows these, since they do not concern a command about a local agent. */
  linkProblems(): string[] {
    return describeFailures(this.links.hosts);
  }

  async checks(): Promise<Check[]> {
    await this.links.retry();
    return [...this.#checkRedis(), ...checkHosts(this.links.hosts)];
  }

  #checkRedis(): Check[] {
    const missing = this.#missingKeys();
    // A machine's name serves links too.
    if (missing.includes('url') && missing.includes('owner') && (missing.includes('machine') || this.links.isUsed))
      return [];
    if (!this.#redis)
      return [fail('relay', `[relay] has no valid ${missing.join(' or ')}`, 'Set url, machine and owner.')];
    const reasons = listSetAside()
      .map(reasonFor)
      .filter(reason => reason.startsWith(reasonPrefix))
      .map(reason => reason.slice(reasonPrefix.length));
    return checkRelay(this.#redis, this.#parts.sessionStore.tables.mail.outbox(), reasons);
  }

  #configureRedis(): void {
    const {settings, listeners, sessionStore, afterRowsChange} = this.#parts;
    const wanted = this.#missingKeys().length === 0 ? settings.config.relay : undefined;
    if (JSON.stringify(wanted) === JSON.stringify(this.#redis?.settings)) return;
    this.#redis?.close();
    this.#redis = wanted
      ? new RedisTransport(sessionStore, wanted, {
          ...this.#mailPorts(),
          sessions: () => this.#summarize(this.#shared(sessionStore.entries())),
          setAside: keep,
          onRowsChange: afterRowsChange,
          onConnectionChange: () => {
            listeners.setOutage(this.#redis?.connection.problem?.message ?? '');
            this.links.schedule();
            afterRowsChange();
          },
        })
      : null;
    if (!wanted) listeners.setOutage('');
  }

  #missingKeys(): string[] {
    return required.filter(key => this.#parts.settings.config.relay[key] === '');
  }

  #isReachedOverRedis(machine: string): boolean {
    const redis = this.#redis;
    return !!redis?.connection.streams && (machine.includes('.') || !!redis.machines.get(machine)?.isOnline);
  }

  #mailPorts(): Omit<LinkMailPorts, 'findPost'> {
    const {mail} = this.#parts;
    return {
      receive: incoming => mail.sender.receive(incoming),
      bounce: (undelivered, reason) => {
        mail.delivery.router.bounce(undelivered, reason, Date.now());
        queueMicrotask(mail.delivery.deliver);
      },
      onMail: () => void mail.delivery.deliver(),
    };
  }

  #remoteMachines(): RemoteMachines | null {
    if (!this.#redis && !this.links.isUsed) return null;
    const home = {machine: this.ownName, owner: this.#redis?.settings.owner ?? ''};
    return {
      machine: home.machine,
      isOnline: machine => this.#isReachedOverRedis(machine) || this.links.isOnline(machine),
      addresses: () => listAddresses(this.#fleet),
      find: (address, mayWait) => findMachines(address, this.#fleet, home, mayWait),
    };
  }

  #localContacts(): Map<Entry, Contact> {
    const {sessionStore, directory, mail} = this.#parts;
    const memberships = sessionStore.tables.mail.memberships();
    const live = this.#shared(directory.live()).filter(isSession);
    return new Map(live.map(session => [session, mail.contactOf(session, memberships)]));
  }

  #shared(entries: Entry[]): Entry[] {
    return entries.filter(entry => isListed(entry, Date.now()) && !isProbe(namesOf(entry)));
  }

  #summarize(entries: Entry[]): SharedSession[] {
    const contacts = this.#localContacts();
    return entries.map(entry => summarizeEntry(entry, contacts.get(entry)));
  }

  #detailedSummaries(): SharedSession[] {
    const {local} = this.#parts;
    const entries = this.#shared(local.entries());
    const details = local.rowsOf(entries).map((row, index) => detailsOf(row, entries[index]));
    return this.#summarize(entries).map((summary, index) => Object.assign(summary, {details: details[index]}));
  }
}
