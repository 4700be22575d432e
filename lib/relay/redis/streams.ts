import {messageOf} from '../../basics/errors';
import type {MachineAddress} from '../addresses';
import {type Bell, field, type Letter, type News, wireLimits} from '../wire';
import {blockMs, type RedisConnection} from './client';
import {bellKey, feedKey, lettersKey} from './keys';
import {claimName, type NameClaim} from './name-claim';

export type StreamEntry = {key: string; id: string; fields: string[]};

/** An entry that was trimmed while it was pending has no fields. */
type RawEntry = [id: string, fields: string[] | null];

const mostEntries = '1000';
/** What is lost with an entry is sent again, so nothing needs to stay for long. */
const letterLifeMs = 3_600_000;

/** Every Redis command that the relay sends. Each machine is a consumer group of its own. */
export class Streams {
  readonly #home: MachineAddress;
  readonly #writer: RedisConnection;
  /** A blocking read holds up its whole connection. */
  readonly #reader: RedisConnection;

  constructor(home: MachineAddress, writer: RedisConnection, reader: RedisConnection) {
    this.#home = home;
    this.#writer = writer;
    this.#reader = reader;
  }

  claimName(claim: NameClaim): Promise<boolean> {
    return claimName(this.#writer, claim);
  }

  /** Redis may have lost the groups. Old news is skipped, since it would show machines that have gone as alive. */
  async join(): Promise<void> {
    const {machine} = this.#home;
    for (const key of this.#keys()) {
      await this.#writer.call('XGROUP', 'CREATE', key, machine, '0', 'MKSTREAM').catch(error => {
        if (!messageOf(error).includes('BUSYGROUP')) throw error;
      });
    }
    await this.#writer.call('XGROUP', 'DELCONSUMER', feedKey(this.#home), machine, machine);
    await this.#writer.call('XGROUP', 'SETID', feedKey(this.#home), machine, '$');
  }

  /** `pending` entries were read before, by a daemon that did not finish with them. */
  async read(which: 'new' | 'pending'): Promise<StreamEntry[]> {
    const {machine} = this.#home;
    const keys = this.#keys();
    const streams = await this.#reader.call<[string, RawEntry[]][] | null>(
      ...['XREADGROUP', 'GROUP', machine, machine, 'COUNT', `${wireLimits.batch}`, 'BLOCK', `${blockMs}`],
      ...['STREAMS', ...keys, ...keys.map(() => (which === 'new' ? '>' : '0'))],
    );
    return (streams ?? []).flatMap(([key, entries]) =>
      entries.map(([id, fields]) => ({key, id, fields: fields ?? []})),
    );
  }

  async acknowledge(entries: StreamEntry[]): Promise<void> {
    const calls = this.#keys().flatMap(key => {
      const ids = entries.filter(entry => entry.key === key).map(({id}) => id);
      if (ids.length === 0) return [];
      const acknowledged = this.#writer.call('XACK', key, this.#home.machine, ...ids);
      return key === feedKey(this.#home) ? acknowledged : [acknowledged, this.#writer.call('XDEL', key, ...ids)];
    });
    await Promise.all(calls);
  }

  async publish(news: News): Promise<void> {
    await this.#add(feedKey(this.#home), news);
  }

  /** Returns the entry's id. */
  async post(to: MachineAddress, letter: Letter): Promise<string> {
    const {owner} = this.#home;
    const key = lettersKey(owner, to);
    const entry = await this.#add(key, letter);
    if (to.owner === owner) return entry;
    // The reader may not delete from this stream. An entry's id begins with the time on the server.
    await Promise.all([
      this.#writer.call('XTRIM', key, 'MINID', `${Number.parseInt(entry, 10) - letterLifeMs}`),
      this.#writer.call('PEXPIRE', key, `${letterLifeMs}`),
      this.#add(bellKey(to), {owner, entry}, 'NOMKSTREAM'),
    ]);
    return entry;
  }

  /** Takes back a letter that its machine has not read. */
  async withdraw(to: MachineAddress, entry: string): Promise<void> {
    await this.#writer.call('XDEL', lettersKey(this.#home.owner, to), entry);
  }

  /** The letter that a bell points to, if it is there. */
  async fetch({owner, entry}: Bell): Promise<StreamEntry | null> {
    const key = lettersKey(owner, this.#home);
    const [found] = await this.#writer.call<RawEntry[]>('XRANGE', key, entry, entry);
    return found ? {key, id: entry, fields: found[1] ?? []} : null;
  }

  /** Asks to write under a name that no owner can have; nothing is written either way. */
  mayWriteAsOthers(): Promise<boolean> {
    return this.#writer.call('XADD', feedKey({owner: '-', machine: ''}), 'NOMKSTREAM', '*', field, '').then(
      () => true,
      () => false,
    );
  }

  #keys(): string[] {
    return [feedKey(this.#home), lettersKey(this.#home.owner, this.#home), bellKey(this.#home)];
  }

  #add(key: string, value: News | Letter | Bell, ...options: string[]): Promise<string> {
    return this.#writer.call('XADD', key, ...options, 'MAXLEN', '~', mostEntries, '*', field, JSON.stringify(value));
  }
}
