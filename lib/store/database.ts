import fs from 'node:fs';
import Database from 'better-sqlite3';
import {Problem} from '../basics/errors';
import {log} from '../system/log';
import {shorten} from '../system/paths';
import {copyDatabase, noRoomToUpgrade, removeUnfinishedCopy} from './copies';
import {isDiskFull} from './faults';
import {remedyForNewer} from './going-back';
import {migrations} from './migrations';
import {allowShrinking, megabyte} from './space';

export type SqliteDatabase = Database.Database;

/** sqlite3's `.dump` and `.recover` leave out `user_version`, so a table has a copy of it. */
export function formatOf(database: SqliteDatabase): number {
  const version = Number(database.pragma('user_version', {simple: true}));
  if (version > 0 || !database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'ainb_values'").get()) return version;
  return Number(database.prepare("SELECT value FROM ainb_values WHERE name = 'format'").pluck().get() ?? 0);
}

function migrate(database: SqliteDatabase, version: number): void {
  if (version === 0) allowShrinking(database);
  database.pragma('journal_mode = WAL');
  if (version === migrations.length) return;
  database
    .transaction(() => {
      for (const migration of migrations.slice(version)) {
        if (typeof migration === 'string') database.exec(migration);
        else migration(database);
      }
      database.pragma(`user_version = ${migrations.length}`);
      database.prepare("INSERT OR REPLACE INTO ainb_values VALUES ('format', ?)").run(`${migrations.length}`);
    })
    .immediate();
}

/** No migration runs on stored data until that has been copied. */
function bringUpToDate(database: SqliteDatabase): void {
  const version = formatOf(database);
  if (version > migrations.length) {
    throw new Problem(
      `${shorten(database.name)} was written by a newer release (format ${version}; this one reads up to ${migrations.length}). It was not changed.`,
      remedyForNewer(database.name, version),
    );
  }
  removeUnfinishedCopy(database.name);
  const isBlank = !database.prepare('SELECT 1 FROM sqlite_master').get();
  if (isBlank || version === migrations.length) return void migrate(database, version);
  const copy = copyDatabase(database, version);
  try {
    migrate(database, version);
  } catch (error) {
    // The database is as it was, and the next attempt needs the room.
    fs.rmSync(copy);
    throw isDiskFull(error) ? noRoomToUpgrade(database) : error;
  }
  log(`upgraded the database from format ${version}; the copy from before is ${shorten(copy)}`);
}

export function openDatabase(file: string): SqliteDatabase {
  const database = new Database(file, {timeout: 2000});
  try {
    bringUpToDate(database);
    database.pragma('synchronous = NORMAL');
    database.pragma('cache_size = -1024');
    database.pragma(`journal_size_limit = ${4 * megabyte}`);
    // Waiting for another program's lock stops the whole daemon, so it gives up soon and tries again later.
    database.pragma('busy_timeout = 50');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Renames a database, with its log, and returns the new name. */
export function setDatabaseAside(file: string, now: number): string {
  const kept = `${file}.corrupt-${new Date(now).toISOString().replace(/\D/g, '').slice(0, 17)}`;
  for (const suffix of ['', '-wal', '-shm']) {
    if (fs.existsSync(file + suffix)) fs.renameSync(file + suffix, kept + suffix);
  }
  return kept;
}
