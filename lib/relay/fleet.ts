import type {Counts} from '../core/items';
import type {Contact} from '../core/mail';
import type {Row} from '../core/rows';
import type {Machines} from './machines';
import type {SourceMachine} from './remote-rows';

type FleetSources = {
  overRedis: () => Machines | undefined;
  /** Those that we link to. */
  hosts: Machines;
  /** Those that link to us. They tell us where mail can go, and nothing else. */
  visitors: Machines;
  /** Another machine has this host's name on Redis, and keeps it. */
  hasNameClash: (host: string) => boolean;
  /** A host's name on Redis, once that is known. */
  redisNameOf: (host: string) => string | undefined;
  /** It is one of our hosts too, or has another name now. */
  isListedOtherwise: (visitor: string) => boolean;
};

type Listed = {machines: Machines; name: string};

/** All other machines, over every transport. One that is reached in several ways is listed once, by the best that works. */
export class Fleet {
  readonly #sources: FleetSources;

  constructor(sources: FleetSources) {
    this.#sources = sources;
  }

  rows(): Row[] {
    return this.#withRows().flatMap(({machines, name}) => machines.rowsOf(name));
  }

  addCounts(local: Counts): Counts {
    return this.#withRows()
      .map(({machines, name}) => machines.countsOf(name))
      .reduce(
        (a, b) => ({unread: a.unread + b.unread, blocked: a.blocked + b.blocked, working: a.working + b.working}),
        local,
      );
  }

  contacts(): Contact[] {
    return this.#withMail().flatMap(({machines, name}) => machines.contactsOf(name));
  }

  names(): string[] {
    return this.#withMail().map(({name}) => name);
  }

  /** Under any of its names. */
  has(name: string): boolean {
    const {overRedis, hosts, visitors} = this.#sources;
    return [overRedis(), hosts, visitors].some(machines => machines?.get(name));
  }

  /** The machines on which a session has had this role or project. */
  knowing(address: string): string[] {
    return this.#withMail().flatMap(({machines, name}) => (machines.hasHad(name, address) ? name : []));
  }

  #withRows(): Listed[] {
    const {hosts, redisNameOf, hasNameClash} = this.#sources;
    const redis = this.#sources.overRedis();
    const namesOnRedis = ({name}: SourceMachine): string[] => [name, redisNameOf(name) ?? name];
    const linked = hosts
      .all()
      .filter(host => !hasNameClash(host.name))
      .filter(host => host.isOnline || !namesOnRedis(host).some(name => redis?.get(name)?.isOnline));
    const hidden = linked.flatMap(namesOnRedis);
    return [
      ...linked.map(({name}) => ({machines: hosts, name})),
      ...(redis?.all().flatMap(({name}) => (hidden.includes(name) ? [] : {machines: redis, name})) ?? []),
    ];
  }

  #withMail(): Listed[] {
    const {overRedis, hosts, visitors, isListedOtherwise} = this.#sources;
    const others = visitors
      .all()
      .filter(({name}) => !overRedis()?.get(name) && !hosts.get(name) && !isListedOtherwise(name));
    return [...this.#withRows(), ...others.map(({name}) => ({machines: visitors, name}))];
  }
}
