import {type Entry, isPlaceholder, isSession, namesOf} from '../../core/entries';
import type {Session} from '../../core/session';
import type {Tables} from '../../store/tables';

/** What a commit did to one entry. `before` is undefined for a new one, and `after` for one that was removed. */
export type Change<Changed = Entry> = {before: Changed | undefined; after: Changed | undefined};

export function isSessionChange(change: Change): change is Change<Session> {
  return isSession(change.after ?? change.before);
}

/**
 * All sessions, notes and mail to the user, as a write-through cache of the database. A failed write rolls the cache
 * back, so it never shows what the database has not committed.
 */
export class SessionStore {
  readonly tables: Tables;
  readonly #entries: Map<string, Entry>;
  readonly #names: Set<string>;
  readonly #onCommit: (changes: Change[]) => void;
  /** Inside a transaction: each changed entry's earlier value. */
  #originals: Map<string, Entry | undefined> | null = null;
  /** Inside a transaction: the keys of the entries that are written at its end, once, however often they change. */
  readonly #unwritten = new Set<string>();
  #isMirroring = true;

  /** `onCommit` is called after every commit, even one that changed no entry. */
  constructor(tables: Tables, onCommit: (changes: Change[]) => void) {
    this.tables = tables;
    this.#onCommit = onCommit;
    this.#entries = new Map(tables.entries.all().map(entry => [entry.key, entry]));
    this.#names = new Set(this.entries().map(entry => namesOf(entry).name));
  }

  entry(key: string): Entry | undefined {
    return this.#entries.get(key);
  }

  entries(): Entry[] {
    return [...this.#entries.values()];
  }

  session(key: string): Session | undefined {
    const entry = this.entry(key);
    return isSession(entry) ? entry : undefined;
  }

  /** Without placeholders, which take no events and no mail. */
  sessions(): Session[] {
    return this.entries().filter((entry): entry is Session => isSession(entry) && !isPlaceholder(entry));
  }

  live(): Session[] {
    return this.sessions().filter(({turn}) => turn.state !== 'gone');
  }

  hasName(name: string): boolean {
    return this.#names.has(name);
  }

  put(entry: Entry): void {
    const before = this.entry(entry.key);
    if (before === entry) return;
    this.transaction(() => {
      this.#set(entry.key, entry);
      if (before?.item === entry.item) return void this.#unwritten.add(entry.key);
      // The retention sweep spares the events of open items, and finds those in the database.
      this.tables.entries.save(entry);
      this.#unwritten.delete(entry.key);
      if (!this.#isMirroring) return;
      if (before?.item?.closed === null) this.tables.events.mirror({...before.item, closed: 'over'});
      if (entry.item) this.tables.events.mirror(entry.item);
    });
  }

  update(key: string, change: (entry: Entry) => Entry): void {
    const entry = this.entry(key);
    if (entry) this.put(change(entry));
  }

  remove(key: string): void {
    this.transaction(() => {
      this.#set(key, undefined);
      this.tables.entries.remove(key);
    });
  }

  /** A transaction inside another joins it. */
  transaction<T>(work: () => T): T {
    if (this.#originals) return work();
    const originals = new Map<string, Entry | undefined>();
    this.#originals = originals;
    let result: T;
    try {
      result = this.tables.transaction(() => {
        const done = work();
        for (const key of this.#unwritten) {
          const entry = this.entry(key);
          if (entry) this.tables.entries.update(entry);
        }
        return done;
      });
    } catch (error) {
      for (const [key, entry] of originals) this.#set(key, entry);
      throw error;
    } finally {
      this.#originals = null;
      this.#unwritten.clear();
    }
    this.#onCommit([...originals].map(([key, before]) => ({before, after: this.entry(key)})));
    return result;
  }

  /** Changes items without copying their state to the `read` and `dismissed` columns of their events. */
  transactionWithoutMirror(work: () => void): void {
    this.#isMirroring = false;
    try {
      this.transaction(work);
    } finally {
      this.#isMirroring = true;
    }
  }

  #set(key: string, entry: Entry | undefined): void {
    const before = this.entry(key);
    if (!this.#originals?.has(key)) this.#originals?.set(key, before);
    if (before) this.#names.delete(namesOf(before).name);
    if (entry) this.#names.add(namesOf(entry).name);
    if (entry) this.#entries.set(key, entry);
    else this.#entries.delete(key);
  }
}
