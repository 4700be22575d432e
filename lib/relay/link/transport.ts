import type {MachineSettings} from '../../config/machine-settings';
import type {Row} from '../../core/rows';
import type {HostOffers} from '../../protocol/data/snapshot';
import type {SessionStore} from '../../sessions/record/session-store';
import {type Alarm, createAlarm, settleWithin} from '../../system/coalesce';
import {attempt} from '../../system/log';
import {homeNameOf} from '../remote-rows';
import type {Letter} from '../wire';
import {isRefusal} from './failures';
import type {Host} from './host';
import {Hosts, type HostsPorts} from './hosts';
import {LinkMail, type LinkMailPorts} from './mail';
import {Visitors, type VisitorsPorts} from './visitors';

type LinkPorts = Omit<HostsPorts & VisitorsPorts & LinkMailPorts, 'mail' | 'findPost' | 'onChange'> & {
  isReachedOverRedis: (machine: string) => boolean;
};

/** Each ping wakes four processes on two machines, so all hosts are pinged together, and seldom. */
const beatEveryMs = 20_000;
/** While someone watches the rows, an unreachable host is retried this often. A host that refused us is not. */
const restMs = 5000;

/** Joins this machine to others over ssh: to the hosts in its config, and to the visitors that have it in theirs. */
export class LinkTransport {
  readonly hosts: Hosts;
  readonly visitors: Visitors;
  readonly #mail: LinkMail;
  readonly #ports: LinkPorts;
  readonly #mailSender: Alarm = createAlarm(() => attempt('links', () => this.#mail.send()));
  readonly #beater: Alarm = createAlarm(() => attempt('links', () => this.#beat()));

  constructor(sessionStore: SessionStore, ports: LinkPorts) {
    this.#ports = ports;
    this.#mail = new LinkMail(sessionStore, {...ports, findPost: machine => this.#findPost(machine)});
    this.hosts = new Hosts(sessionStore, {...ports, mail: this.#mail});
    this.visitors = new Visitors(sessionStore, {
      ...ports,
      mail: this.#mail,
      onChange: () => {
        this.#beater.within(beatEveryMs);
        ports.onRowsChange();
      },
    });
  }

  get isUsed(): boolean {
    return this.hosts.all().length + this.visitors.machines.all().length > 0;
  }

  configure(machines: Record<string, MachineSettings>): void {
    void attempt('links', () => this.hosts.configure(machines));
    if (this.isUsed) this.#beater.within(beatEveryMs);
  }

  isOnline(machine: string): boolean {
    return !!this.hosts.get(machine)?.isOnline || !!this.visitors.findPost(machine);
  }

  /** After a commit. */
  schedule(): void {
    this.visitors.schedule();
    this.hosts.schedule();
    if (this.isUsed) this.#mailSender.within(5);
  }

  /** A row's host, and the row's key there. Null for a row that is not a linked host's. */
  findOnHost(row: Row | undefined): {host: Host; key: string} | null {
    const host = row?.isLinked && this.hosts.get(row.machine);
    const key = host && this.hosts.machines.session(row.machine, homeNameOf(row))?.details?.key;
    return host && key ? {host, key} : null;
  }

  startOffers(): HostOffers[] {
    return this.hosts.all().flatMap(({name, about, isOnline}) => {
      if (!about || !isOnline) return [];
      const {installed, folders, launchOffers, userHome} = about;
      return {machine: name, installed, folders, launchOffers, userHome};
    });
  }

  /** Has each host refresh what no event announces, and waits at most a second for them. */
  async look(): Promise<void> {
    const looks = this.hosts.all().map(host => {
      if (!host.failure || !isRefusal(host.failure)) host.connect(restMs);
      return host.call('link-look', {}).catch(() => {});
    });
    await settleWithin(1000, Promise.all(looks));
  }

  /** Tries each link now, and waits for a while to hear how that went. */
  async retry(): Promise<void> {
    const tries = this.hosts.all().map(async host => {
      await host.ping();
      host.connect();
      await host.attempt;
    });
    await settleWithin(15_000, Promise.all(tries));
  }

  close(): void {
    this.#beater.cancel();
    this.hosts.close();
    this.visitors.machines.save(true);
  }

  /** Between machines that share a Redis, mail goes as it does without a link. */
  #findPost(machine: string): ((letter: Letter) => void) | undefined {
    if (this.#ports.isReachedOverRedis(machine)) return undefined;
    const host = this.hosts.get(machine);
    return host?.isOnline ? letter => host.tell(letter) : this.visitors.findPost(machine);
  }

  #beat(): void {
    if (this.isUsed) this.#beater.within(beatEveryMs);
    this.hosts.beat();
    this.visitors.beat();
    this.#mail.send();
    this.#mail.expire();
  }
}
