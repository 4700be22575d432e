import type {Config} from '../system/config';
import type {SqliteDatabase} from './database';

export type Retention = {
  /** Runs in the transaction that inserted `added` rows. */
  sweep: (added: number, limits: Config['notifyd'], now: number) => void;
  /** After a rollback the rows must be counted again. */
  forgetCount: () => void;
};

export const dayMs = 86_400_000;
const isNotOpen = 'NOT EXISTS (SELECT 1 FROM ainb_sessions WHERE open_item = notifications.id)';

export function retention(database: SqliteDatabase): Retention {
  const countRows = database.prepare<[], number>('SELECT count(*) FROM notifications').pluck();
  const readVersion = database.prepare<[], number>('PRAGMA data_version').pluck();
  const deleteOld = database.prepare(`DELETE FROM notifications WHERE ts < ? AND ${isNotOpen}`);
  const evict = database.prepare(
    `DELETE FROM notifications WHERE rowid IN
       (SELECT rowid FROM notifications WHERE telemetry = ? AND ${isNotOpen} ORDER BY ts, rowid LIMIT ?)`,
  );
  // Counting reads a whole index, so it is done again only when another program has written.
  let rows = 0;
  let countedVersion: number | undefined;

  return {
    sweep(added, limits, now) {
      const version = readVersion.get();
      rows = version === countedVersion ? rows + added : (countRows.get() ?? 0);
      countedVersion = version;
      if (limits.retention_days > 0) rows -= deleteOld.run(now - limits.retention_days * dayMs).changes;
      for (const telemetry of [1, 0]) {
        if (limits.max_rows > 0 && rows > limits.max_rows) rows -= evict.run(telemetry, rows - limits.max_rows).changes;
      }
    },
    forgetCount() {
      countedVersion = undefined;
    },
  };
}
