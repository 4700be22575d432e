import {setTimeout as delay} from 'node:timers/promises';
import {messageOf, Problem} from '../../basics/errors';
import type {RelaySettings} from '../../config/relay-settings';
import {logChange} from '../../system/log';
import {wireLimits} from '../wire';
import {connect, type RedisConnection} from './client';
import {describeServer, readCredentials} from './credentials';
import {type StreamEntry, Streams} from './streams';

type RelayConnectionPorts = {
  /** Comes before anything is read or written. */
  beforeJoin: (streams: Streams) => Promise<void>;
  /** The first call must show that this user may write. */
  onOpen: (streams: Streams) => Promise<void>;
  /** Everything that had arrived has been taken in. */
  onCaughtUp: (streams: Streams) => Promise<void>;
  onChange: () => void;
  /** Resolves once what the entries hold is committed. */
  onEntries: (entries: StreamEntry[], streams: Streams) => Promise<void>;
};

const retryMs = {first: 100, longest: 3000};

/** Stays connected to Redis, and reads this machine's streams. */
export class RelayConnection {
  /** Null while Redis is away. */
  streams: Streams | null = null;
  /** Null before the first attempt has ended, too. */
  problem: Problem | null = null;
  readonly #settings: RelaySettings;
  readonly #ports: RelayConnectionPorts;
  #connections: RedisConnection[] = [];
  #cause: unknown;
  #isClosed = false;

  constructor(settings: RelaySettings, ports: RelayConnectionPorts) {
    this.#settings = settings;
    this.#ports = ports;
  }

  async run(): Promise<void> {
    for (let waitMs = retryMs.first; !this.#isClosed; waitMs = Math.min(waitMs * 2, retryMs.longest)) {
      const startedAt = performance.now();
      await this.#serve().catch(error => this.#noteFailure(this.#cause ?? error));
      if (performance.now() - startedAt > retryMs.longest) waitMs = retryMs.first;
      await delay(waitMs);
    }
  }

  /** Does nothing while Redis is away. A failure starts the connection afresh, which sends everything again. */
  async use(work: (streams: Streams) => Promise<void>): Promise<void> {
    const {streams} = this;
    if (!streams) return;
    await work(streams).catch(error => {
      if (!(error instanceof Problem)) return logChange('relay', messageOf(error));
      if (streams !== this.streams) return;
      this.#cause = error;
      this.#disconnect();
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#disconnect();
  }

  async #open(): Promise<RedisConnection> {
    const connection = await connect(readCredentials(this.#settings));
    this.#connections.push(connection);
    if (this.#isClosed) this.#disconnect();
    return connection;
  }

  async #serve(): Promise<void> {
    this.#cause = undefined;
    const streams = new Streams(this.#settings, await this.#open(), await this.#open());
    await this.#ports.beforeJoin(streams);
    await streams.join();
    await this.#ports.onOpen(streams);
    let entries = await streams.read('pending');
    this.streams = streams;
    this.problem = null;
    logChange('relay', `connected to ${describeServer(this.#settings)}`);
    this.#ports.onChange();
    for (let hasBacklog = true; ; entries = await streams.read(hasBacklog ? 'pending' : 'new')) {
      const isCaughtUp = !hasBacklog && entries.length < wireLimits.batch;
      hasBacklog &&= entries.length > 0;
      await this.#ports.onEntries(entries, streams);
      await streams.acknowledge(entries);
      if (isCaughtUp) await this.#ports.onCaughtUp(streams);
    }
  }

  #disconnect(): void {
    this.streams = null;
    for (const connection of this.#connections.splice(0)) connection.close();
  }

  #noteFailure(error: unknown): void {
    this.#disconnect();
    if (this.#isClosed) return;
    this.problem = error instanceof Problem ? error : new Problem(messageOf(error), 'It is tried again by itself.');
    logChange('relay', this.problem.message);
    this.#ports.onChange();
  }
}
