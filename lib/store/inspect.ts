import Database from 'better-sqlite3';
import {formatOf} from './database';
import {migrations} from './migrations';

export type Inspection = ReturnType<typeof inspectDatabase>;

export function sqliteVersion(): string {
  const database = new Database(':memory:');
  try {
    return String(database.prepare('SELECT sqlite_version()').pluck().get());
  } finally {
    database.close();
  }
}

/** Reads a database without the daemon, and without changing it. */
export function inspectDatabase(file: string) {
  const database = new Database(file, {readonly: true, timeout: 2000});
  try {
    const integrity = String(database.pragma('quick_check(1)', {simple: true}));
    const format = formatOf(database);
    const isNewer = format > migrations.length;
    const query = 'SELECT agent, max(ts) AS ts, count(*) AS rows FROM notifications GROUP BY agent';
    const agents =
      isNewer || integrity !== 'ok' ? [] : database.prepare<[], {agent: string; ts: number; rows: number}>(query).all();
    return {
      integrity,
      format,
      isNewer,
      rows: agents.reduce((sum, {rows}) => sum + rows, 0),
      lastHeard: new Map(agents.map(({agent, ts}) => [agent, ts])),
    };
  } finally {
    database.close();
  }
}
