// History's search. It may read every payload, so it has a connection of its own, and pauses to let events be stored.
import {setImmediate as pause} from 'node:timers/promises';
import Database from 'better-sqlite3';
import type {HistoryQuery, PastEvent} from '../core/event';
import {fromStored, plainColumns, type Stored} from './events';

const pauseEveryMs = 0.5;

const searchedColumns = ['summary', 'project', 'agent', 'raw_event', 'session_id', 'payload'];
const waitIds = "SELECT value ->> 'id' FROM ainb_sessions, json_each(session, '$.turn.waits')";

const everyEvent = {
  from: 'notifications',
  summary: 'summary',
  condition: '1',
  searched: searchedColumns,
  order: 'notifications.ts DESC, notifications.rowid DESC',
};

/** A request that no longer waits is summed up by its outcome. */
const listedEvents = {
  from: 'ainb_history AS listed CROSS JOIN notifications ON notifications.id = listed.id',
  summary: `CASE WHEN open_in IS NOT NULL AND listed.id IN (${waitIds}) THEN summary ELSE ifnull(outcome, summary) END`,
  condition: "(NOT ifnull(dismissed, 0) OR settled_by LIKE 'Decision:%')",
  searched: [...searchedColumns, 'outcome', 'settled_by'],
  order: 'listed.ts DESC, listed.rowid DESC',
};

async function findEvents(database: Database.Database, {text, agent, all, limit}: HistoryQuery): Promise<PastEvent[]> {
  const words = text.split(/\s+/).filter(Boolean).slice(0, 20);
  const {from, summary, condition, searched, order} = all ? everyEvent : listedEvents;
  const conditions = [
    "@agent IN ('', agent)",
    condition,
    ...words.map((_, index) => `(${searched.map(name => `${name} LIKE @word${index} ESCAPE '\\'`).join(' OR ')})`),
  ];
  const patterns = words.map((word, index) => [`word${index}`, `%${word.replace(/[\\%_]/g, '\\$&')}%`]);
  // A row that does not match comes back too, as null, since SQLite could not be paused while it skipped it.
  const positions = database
    .prepare<Record<string, unknown>, number | null>(
      `SELECT CASE WHEN ${conditions.join(' AND ')} THEN notifications.rowid END FROM ${from} ORDER BY ${order}`,
    )
    .pluck()
    .iterate({agent, ...Object.fromEntries(patterns)});
  const read = database.prepare<[number], Stored<PastEvent>>(
    `SELECT ${plainColumns}, ${summary} AS summary FROM notifications
     LEFT JOIN ainb_history AS listed ON listed.id = notifications.id WHERE notifications.rowid = ?`,
  );
  const found: PastEvent[] = [];
  let resumedAt = performance.now();
  for (const position of positions) {
    const row = position !== null && read.get(position);
    if (row && found.push(fromStored(row)) >= limit) break;
    if (performance.now() - resumedAt < pauseEveryMs) continue;
    await pause();
    resumedAt = performance.now();
  }
  return found;
}

/** The newest first. It sees the events as they were when it began. */
export async function searchEvents(file: string, query: HistoryQuery): Promise<PastEvent[]> {
  const database = new Database(file, {readonly: true, timeout: 50});
  try {
    database.pragma('cache_size = -256');
    return await findEvents(database, query);
  } finally {
    database.close();
  }
}
