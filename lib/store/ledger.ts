import type {Session} from '../core/session';
import {attempt} from '../system/log';
import type {Store} from './store';

export type Change = {before: Session | undefined; after: Session | undefined};

/** The sessions, held in memory and written through. Memory never shows what the database has not committed. */
export class Ledger {
  readonly store: Store;
  readonly #sessions: Map<string, Session>;
  readonly #names: Set<string>;
  readonly #listeners: ((changes: Change[]) => unknown)[] = [];
  /** Inside a transaction: what each changed session was before it. */
  #originals: Map<string, Session | undefined> | null = null;
  #isMirroring = true;

  constructor(store: Store) {
    this.store = store;
    this.#sessions = new Map(store.sessions.all().map(session => [session.key, session]));
    this.#names = new Set(this.all().map(({name}) => name));
  }

  get(key: string): Session | undefined {
    return this.#sessions.get(key);
  }

  hasName(name: string): boolean {
    return this.#names.has(name);
  }

  all(): Session[] {
    return [...this.#sessions.values()];
  }

  /** Called after every commit, even one that changed no session. */
  onCommit(listener: (changes: Change[]) => unknown): void {
    this.#listeners.push(listener);
  }

  put(session: Session): void {
    const before = this.get(session.key);
    if (before === session) return;
    this.transaction(() => {
      this.#set(session.key, session);
      this.store.sessions.save(session);
      if (before?.item === session.item || !this.#isMirroring) return;
      if (before?.item?.closed === null) this.store.events.mirror({...before.item, closed: 'over'});
      if (session.item) this.store.events.mirror(session.item);
    });
  }

  update(key: string, change: (session: Session) => Session): void {
    const session = this.get(key);
    if (session) this.put(change(session));
  }

  remove(key: string): void {
    this.transaction(() => {
      this.#set(key, undefined);
      this.store.sessions.remove(key);
    });
  }

  /** A transaction inside another joins it. */
  transaction<T>(work: () => T): T {
    if (this.#originals) return work();
    const originals = new Map<string, Session | undefined>();
    this.#originals = originals;
    let result: T;
    try {
      result = this.store.transaction(work);
    } catch (error) {
      for (const [key, session] of originals) this.#set(key, session);
      throw error;
    } finally {
      this.#originals = null;
    }
    const changes = [...originals].map(([key, before]) => ({before, after: this.get(key)}));
    for (const listener of this.#listeners) void attempt('after a commit', () => listener(changes));
    return result;
  }

  /** Leaves the `read` and `dismissed` columns alone while items change. */
  transactionWithoutMirror(work: () => void): void {
    this.#isMirroring = false;
    try {
      this.transaction(work);
    } finally {
      this.#isMirroring = true;
    }
  }

  #set(key: string, session: Session | undefined): void {
    if (!this.#originals?.has(key)) this.#originals?.set(key, this.get(key));
    this.#names.delete(this.get(key)?.name ?? '');
    if (session) this.#names.add(session.name);
    if (session) this.#sessions.set(key, session);
    else this.#sessions.delete(key);
  }
}
