import {messageOf} from '../../basics/errors';
import type {RelaySettings} from '../../config/relay-settings';
import type {Mark} from '../../core/items';
import type {Row} from '../../core/rows';
import type {SessionStore} from '../../sessions/record/session-store';
import {type Alarm, coalesce, createAlarm} from '../../system/coalesce';
import {attempt} from '../../system/log';
import {identify} from '../identity';
import {Machines, missedBeats} from '../machines';
import {Marks} from '../marks';
import {SessionSharer} from '../session-sharer';
import {type News, readNews, type SharedSession} from '../wire';
import {RelayConnection} from './connection';
import {feedKey} from './keys';
import {MailTransport, type TransportPorts} from './mail-transport';
import type {NameClaim} from './name-claim';
import type {StreamEntry, Streams} from './streams';

type RedisPorts = Omit<TransportPorts, 'isWorthTrying'> & {
  sessions: () => SharedSession[];
  onRowsChange: () => void;
  onConnectionChange: () => void;
};

/** Busy agents commit many times a second; the first change goes at once, and the next ones together. */
const spacingMs = 50;

/** Joins this machine to the others through Redis, for one version of its settings. */
export class RedisTransport {
  readonly settings: RelaySettings;
  readonly connection: RelayConnection;
  readonly machines: Machines;
  readonly transport: MailTransport;
  /** The server lets this user write other owners' keys, so owners prove nothing. */
  isUnguarded = false;
  /** When another daemon was last heard using this machine's name. */
  sameNameHeardAt = Number.NEGATIVE_INFINITY;
  readonly #ports: RedisPorts;
  readonly #claim: NameClaim;
  readonly #keepName = coalesce(() => this.connection.use(streams => this.#claimName(streams)));
  readonly #sharer: SessionSharer;
  readonly #marks: Marks;
  readonly #heartbeat: NodeJS.Timeout;
  readonly #sender: Alarm = createAlarm(coalesce(() => this.connection.use(streams => this.#send(streams))));
  /** The machines whose updates have a gap. */
  readonly #gaps = new Set<string>();
  #sentAt = 0;

  constructor(sessionStore: SessionStore, settings: RelaySettings, ports: RedisPorts) {
    const beatMs = settings.heartbeat_secs * 1000;
    this.settings = settings;
    this.#ports = ports;
    this.machines = new Machines(sessionStore.tables.values, settings.owner, settings.machine);
    const {owner, machine} = settings;
    this.#claim = {
      owner,
      machine,
      holder: identify(sessionStore.tables.values),
      leaseMs: Math.ceil(beatMs * missedBeats),
    };
    this.#marks = new Marks(sessionStore, this.machines, settings.owner);
    this.#sharer = new SessionSharer(settings.machine, beatMs);
    this.transport = new MailTransport(sessionStore, settings, {
      ...ports,
      isWorthTrying: ({owner, machine}) => owner !== settings.owner || !!this.machines.get(machine)?.isOnline,
    });
    this.connection = new RelayConnection(settings, {
      beforeJoin: streams => this.#claimName(streams),
      onOpen: streams => this.#greet(streams),
      onEntries: (entries, streams) => this.#take(entries, streams),
      onCaughtUp: streams => this.transport.expire(streams),
      onChange: () => {
        ports.onConnectionChange();
        this.schedule();
      },
    });
    this.#heartbeat = setInterval(() => void attempt('relay upkeep', () => this.#beat()), beatMs);
    void this.connection.run();
  }

  /** Names this connection in the feed, so only those who can read that know it. */
  get run(): string {
    return this.#sharer.run;
  }

  /** Something may have changed that the others should hear. */
  schedule(): void {
    this.#sender.within(this.#sentAt + spacingMs - performance.now());
  }

  mark(rows: Row[], mark: Mark, until: number | null): void {
    this.#marks.make(rows, mark, until);
    this.#ports.onRowsChange();
    this.schedule();
  }

  close(): void {
    clearInterval(this.#heartbeat);
    this.connection.close();
    void attempt('relay upkeep', () => this.machines.save(true));
  }

  async #claimName(streams: Streams): Promise<void> {
    if (await streams.claimName(this.#claim)) this.sameNameHeardAt = performance.now();
  }

  #beat(): void {
    void this.#keepName();
    this.#marks.repeat();
    this.schedule();
    if (this.machines.age()) this.#ports.onRowsChange();
    this.machines.save();
  }

  async #greet(streams: Streams): Promise<void> {
    this.#sharer.restart();
    this.transport.outbox.forgetTries();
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
    if ((await this.transport.send(streams)) || marks.length > 0) this.schedule();
  }

  async #take(all: StreamEntry[], streams: Streams): Promise<void> {
    const entries = all.filter(({fields}) => fields.length > 0);
    const isNews = ({key}: StreamEntry): boolean => key === feedKey(this.settings);
    for (const entry of entries.filter(isNews)) {
      const news = this.#parse(entry);
      // What cannot be stored now is made up for: marks are repeated, and a gap in updates is noticed.
      if (news) await attempt('relay news', () => this.#hear(news));
    }
    await this.transport.take(
      entries.filter(entry => !isNews(entry)),
      streams,
    );
  }

  #parse(entry: StreamEntry): News | null {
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
      if (news.type === 'update' && news.run !== this.#sharer.run) this.sameNameHeardAt = performance.now();
    } else if (news.type === 'update') {
      const {isChanged, isNewRun, hasGap} = this.machines.hear(news);
      if (isNewRun) this.machines.forgetFormerName(news.machine);
      this.#marks.settle(news);
      if (isChanged) this.#ports.onRowsChange();
      if (hasGap) this.#gaps.add(news.machine);
      if (isNewRun) this.#welcome(news.machine);
      if (isNewRun || hasGap) this.schedule();
    } else if (news.type === 'marks') {
      const own = this.#marks.hear(news.marks, machine);
      if (own.length > 0) this.#sharer.confirm(own);
      this.#ports.onRowsChange();
      this.schedule();
    } else if (news.of === machine) {
      this.#sharer.sendWhole();
      this.schedule();
    }
  }

  #welcome(machine: string): void {
    this.#sharer.sendWhole();
    this.#marks.repeatAll();
    this.transport.outbox.forgetTries(machine);
  }
}
