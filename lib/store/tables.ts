import type {HistoryQuery} from '../core/event';
import {openDatabase, type SqliteDatabase} from './database';
import {eventTable} from './events';
import {historyTable} from './history';
import {mailTable} from './mail';
import {retention} from './retention';
import {searchEvents} from './search';
import {entryTable} from './sessions';
import {spaceGiver} from './space';

export type ReadPositions = ReturnType<typeof readPositions>;

/** Small facts that outlive the daemon, as JSON. */
export type Values = {get: <T>(name: string, fallback: T) => T; set: (name: string, value: unknown) => void};

export type Tables = ReturnType<typeof openTables>;

function readPositions(database: SqliteDatabase) {
  const position = database.prepare<[string], number>('SELECT position FROM ainb_receipts WHERE source = ?').pluck();
  const save = database.prepare('INSERT OR REPLACE INTO ainb_receipts VALUES (?, ?)');
  const remove = database.prepare('DELETE FROM ainb_receipts WHERE source = ?');
  return {
    position: (source: string) => position.get(source) ?? 0,
    save: (source: string, at: number) => void save.run(source, at),
    remove: (source: string) => void remove.run(source),
  };
}

function values(database: SqliteDatabase): Values {
  const get = database.prepare<[string], string>('SELECT value FROM ainb_values WHERE name = ?').pluck();
  const set = database.prepare('INSERT OR REPLACE INTO ainb_values VALUES (?, ?)');
  return {
    get: (name, fallback) => JSON.parse(get.get(name) ?? 'null') ?? fallback,
    set: (name, value) => void set.run(name, JSON.stringify(value)),
  };
}

export function openTables(file: string) {
  const database = openDatabase(file);
  const sweeper = retention(database);
  const run = database.transaction((work: () => unknown) => work());
  return {
    events: eventTable(database),
    history: historyTable(database),
    entries: entryTable(database),
    mail: mailTable(database),
    retention: sweeper,
    readPositions: readPositions(database),
    values: values(database),
    search: (query: HistoryQuery) => searchEvents(file, query),
    giveSpaceBack: spaceGiver(database),
    transaction<T>(work: () => T): T {
      try {
        return run.immediate(work) as T;
      } catch (error) {
        sweeper.forgetCount();
        throw error;
      }
    },
    close: () => void database.close(),
  };
}
