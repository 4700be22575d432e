import type {Config} from '../config/config';
import type {SqliteDatabase} from './database';
import {megabyte} from './space';

export const dayMs = 86_400_000;
const always = Number.MIN_SAFE_INTEGER;
const isNotOpen = 'NOT EXISTS (SELECT 1 FROM ainb_sessions WHERE open_item = notifications.id)';
/** So that a cap that has just been lowered does not stop the daemon for long. */
const mostExtraEvictions = 500;

export function retention(database: SqliteDatabase) {
  const countRows = database.prepare<[], number>('SELECT count(*) FROM notifications').pluck();
  const readVersion = database.prepare<[], number>('PRAGMA data_version').pluck();
  const deleteOld = database.prepare(`DELETE FROM notifications WHERE ts < ? AND ${isNotOpen}`);
  const prepareEviction = (condition: string): ((from: number, count: number) => number[]) => {
    const statement = database.prepare<[number, number], number>(
      `DELETE FROM notifications WHERE rowid IN
         (SELECT rowid FROM notifications WHERE ts >= ? AND ${condition} AND ${isNotOpen} ORDER BY ts, rowid LIMIT ?)
       RETURNING ts`,
    );
    return (from, count) => statement.pluck().all(from, count);
  };
  // A prompt is telemetry, but History lists it, so it stays for as long as the replies around it.
  const evictTelemetry = prepareEviction(
    'telemetry = 1 AND NOT EXISTS (SELECT 1 FROM ainb_history WHERE ainb_history.id = notifications.id)',
  );
  const evictAny = prepareEviction('+telemetry IS NOT NULL');
  const addToolEvent = database.prepare('INSERT INTO ainb_tool_events VALUES (?, ?)');
  const readToolBytes = database.prepare<[], number>('SELECT bytes FROM ainb_tool_total').pluck();
  const takeOldestTool = database
    .prepare<[], string>('DELETE FROM ainb_tool_events WHERE id = (SELECT min(id) FROM ainb_tool_events) RETURNING id')
    .pluck();
  const remove = database.prepare(`DELETE FROM notifications WHERE id = ? AND ${isNotOpen}`);
  // Going on from the last row that was evicted saves passing over the older prompts every time.
  let evictedUpTo = always;
  // Counting reads a whole index, so it is done again only when another program has written.
  let rows = 0;
  let countedVersion: number | undefined;

  return {
    /** Counts a row that has just been inserted towards `telemetry_megabytes`. */
    addToolEvent: (id: string, bytes: number) => void addToolEvent.run(id, bytes),
    /** Runs in the transaction that inserted `added` rows. */
    sweep(added: number, limits: Config['notifyd'], now: number) {
      const version = readVersion.get();
      rows = version === countedVersion ? rows + added : (countRows.get() ?? 0);
      countedVersion = version;
      if (limits.retention_days > 0) rows -= deleteOld.run(now - limits.retention_days * dayMs).changes;
      const toolCap = limits.telemetry_megabytes * megabyte || Number.POSITIVE_INFINITY;
      for (let left = added + mostExtraEvictions; left > 0 && (readToolBytes.get() ?? 0) > toolCap; left--)
        rows -= remove.run(takeOldestTool.get() ?? '').changes;
      for (const [evict, from] of [
        [evictTelemetry, evictedUpTo],
        [evictTelemetry, always],
        [evictAny, always],
      ] as const) {
        if (limits.max_rows === 0 || rows <= limits.max_rows) break;
        const times = evict(from, rows - limits.max_rows);
        rows -= times.length;
        evictedUpTo = times.reduce((latest, ts) => Math.max(latest, ts), from);
      }
    },
    /** After a rollback the rows must be counted again. */
    forgetCount() {
      countedVersion = undefined;
    },
  };
}
