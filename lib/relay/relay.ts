import {messageOf} from '../core/errors';
import type {Mark} from '../core/items';
import type {Row} from '../core/rows';
import type {Ledger} from '../store/ledger';
import {type Alarm, coalesce, createAlarm} from '../system/coalesce';
import {attempt} from '../system/log';
import type {RelaySettings} from '../system/relay-settings';
import {Courier, type CourierPorts} from './courier';
import {feedKey} from './keys';
import {Link} from './link';
import {Machines} from './machines';
import {Marks} from './marks';
import {Sharer} from './sharer';
import type {Entry, Streams} from './streams';
import {type News, readNews, type SharedSession} from './wire';

export type RelayPorts = Omit<CourierPorts, 'isWorthTrying'> & {
  sessions: () => SharedSession[];
  onRowsChange: () => void;
  onLinkChange: () => void;
};

/** Busy agents commit many times a second; the first change goes at once, and the next ones together. */
const spacingMs = 50;

/** One machine's part in the relay, for one version of its settings. */
export class Relay {
  readonly settings: RelaySettings;
  readonly link: Link;
  readonly machines: Machines;
  readonly courier: Courier;
  /** The server lets this user write other owners' keys, so owners prove nothing. */
  isUnguarded = false;
  /** When another daemon was last heard using this machine's name. */
  twinHeardAt = Number.NEGATIVE_INFINITY;
  readonly #ports: RelayPorts;
  readonly #sharer: Sharer;
  readonly #marks: Marks;
  readonly #heart: NodeJS.Timeout;
  readonly #sender: Alarm = createAlarm(coalesce(() => this.link.use(streams => this.#send(streams))));
  /** The machines whose updates have a gap. */
  readonly #gaps = new Set<string>();
  #sentAt = 0;

  constructor(ledger: Ledger, settings: RelaySettings, ports: RelayPorts) {
    const beatMs = settings.heartbeat_secs * 1000;
    this.settings = settings;
    this.#ports = ports;
    this.machines = new Machines(ledger.store.values, settings.owner, settings.machine);
    this.#marks = new Marks(ledger, this.machines, settings.owner);
    this.#sharer = new Sharer(settings.machine, beatMs);
    this.courier = new Courier(ledger, settings, {
      ...ports,
      isWorthTrying: ({owner, machine}) => owner !== settings.owner || !!this.machines.get(machine)?.isOnline,
    });
    this.link = new Link(settings, {
      onOpen: streams => this.#greet(streams),
      onEntries: (entries, streams) => this.#take(entries, streams),
      onCaughtUp: streams => this.courier.expire(streams),
      onChange: () => {
        ports.onLinkChange();
        this.poke();
      },
    });
    this.#heart = setInterval(() => void attempt('relay upkeep', () => this.#beat()), beatMs);
    void this.link.run();
  }

  /** Something may have changed that the others should hear. */
  poke(): void {
    this.#sender.within(this.#sentAt + spacingMs - performance.now());
  }

  mark(rows: Row[], mark: Mark, until: number | null): void {
    this.#marks.make(rows, mark, until);
    this.#ports.onRowsChange();
    this.poke();
  }

  close(): void {
    clearInterval(this.#heart);
    this.link.close();
    void attempt('relay upkeep', () => this.machines.save(true));
  }

  #beat(): void {
    this.#marks.repeat();
    this.poke();
    if (this.machines.age()) this.#ports.onRowsChange();
    this.machines.save();
  }

  async #greet(streams: Streams): Promise<void> {
    this.#sharer.restart();
    this.courier.outbox.forgetTries();
    this.isUnguarded = this.settings.public.length > 0 && (await streams.mayWriteAsOthers());
    await this.#share(streams);
  }

  async #share(streams: Streams): Promise<void> {
    const update = this.#sharer.next(this.#ports.sessions());
    if (update) await streams.publish(update);
  }

  async #send(streams: Streams): Promise<void> {
    const {machine} = this.settings;
    const gaps = [...this.#gaps];
    this.#gaps.clear();
    this.#sentAt = performance.now();
    await this.#share(streams);
    await Promise.all(gaps.map(of => streams.publish({type: 'resend', machine, of})));
    const marks = this.#marks.takeUnsent();
    if (marks.length > 0) await streams.publish({type: 'marks', machine, marks});
    if ((await this.courier.send(streams)) || marks.length > 0) this.poke();
  }

  async #take(all: Entry[], streams: Streams): Promise<void> {
    const entries = all.filter(({fields}) => fields.length > 0);
    const isNews = ({key}: Entry): boolean => key === feedKey(this.settings);
    for (const entry of entries.filter(isNews)) {
      const news = this.#parse(entry);
      // What cannot be stored now is made up for: marks are repeated, and a gap in updates is noticed.
      if (news) await attempt('relay news', () => this.#hear(news));
    }
    await this.courier.take(
      entries.filter(entry => !isNews(entry)),
      streams,
    );
  }

  #parse(entry: Entry): News | null {
    try {
      return readNews(entry.fields);
    } catch (error) {
      this.#ports.setAside(entry, messageOf(error));
      return null;
    }
  }

  #hear(news: News): void {
    const {machine} = this.settings;
    if (news.machine === machine) {
      if (news.type === 'update' && news.run !== this.#sharer.run) this.twinHeardAt = performance.now();
    } else if (news.type === 'update') {
      const {isChanged, isNewRun, hasGap} = this.machines.hear(news);
      this.#marks.settle(news);
      if (isChanged) this.#ports.onRowsChange();
      if (hasGap) this.#gaps.add(news.machine);
      if (isNewRun) this.#welcome(news.machine);
      if (isNewRun || hasGap) this.poke();
    } else if (news.type === 'marks') {
      const own = this.#marks.hear(news.marks, machine);
      if (own.length > 0) this.#sharer.confirm(own);
      this.#ports.onRowsChange();
      this.poke();
    } else if (news.of === machine) {
      this.#sharer.sendWhole();
      this.poke();
    }
  }

  #welcome(machine: string): void {
    this.#sharer.sendWhole();
    this.#marks.repeatAll();
    this.courier.outbox.forgetTries(machine);
  }
}
