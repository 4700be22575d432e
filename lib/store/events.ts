import type {AgentEvent, PastEvent} from '../core/event';
import type {Item} from '../core/items';
import type {SqliteDatabase} from './database';

export type StoredEvent = PastEvent & {payload: string};
export type EventDigest = {telemetry: boolean; summary: string};

type Flags = 'read' | 'dismissed' | 'telemetry' | 'truncated';
export type Stored<T> = Omit<T, Flags> & Record<Flags, number>;
type Paged = Stored<StoredEvent> & {position: number};

// Other programs write this table too, and may leave a column NULL.
export const plainColumns = `notifications.id, ifnull(notifications.ts, 0) AS ts, ifnull(agent, '') AS agent, ifnull(session_id, '') AS session_id,
  ifnull(cwd, '') AS cwd, ifnull(project, '') AS project, ifnull(raw_event, '') AS raw_event,
  read, dismissed, telemetry, truncated`;
const withPayload = `${plainColumns}, summary, ifnull(CAST(payload AS TEXT), '') AS payload`;

export function fromStored<T extends Record<Flags, number>>(row: T): Omit<T, Flags> & Record<Flags, boolean> {
  const {read, dismissed, telemetry, truncated} = row;
  return {...row, read: !!read, dismissed: !!dismissed, telemetry: !!telemetry, truncated: !!truncated};
}

/** Reads a page at a time, since nothing can be written while a query is open. */
function* inPages<Row extends Paged>(start: number, pageFrom: (position: number) => Row[]) {
  for (let rows = pageFrom(start); rows.length > 0; rows = pageFrom(rows.at(-1)?.position ?? 0))
    yield* rows.map(fromStored);
}

export type EventTable = ReturnType<typeof eventTable>;

export function eventTable(database: SqliteDatabase) {
  const insert = database.prepare(
    `INSERT INTO notifications (id, ts, agent, session_id, cwd, project, raw_event, payload, read, dismissed,
       telemetry, summary, truncated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1, 0, ?, ?, ?)`,
  );
  const mirror = database.prepare('UPDATE notifications SET read = ?, dismissed = ? WHERE id = ?');
  const adopt = database.prepare('UPDATE notifications SET telemetry = ?, summary = ? WHERE id IS ?');
  const find = database.prepare<[string], Stored<StoredEvent>>(`SELECT ${withPayload} FROM notifications WHERE id = ?`);
  const foreign = database.prepare<[number], Stored<StoredEvent>>(
    `SELECT ${withPayload} FROM notifications WHERE telemetry IS NULL ORDER BY notifications.ts, rowid LIMIT ?`,
  );
  const ownAfter = database.prepare<[number], Paged>(
    `SELECT ${withPayload}, rowid AS position FROM notifications
     WHERE rowid > ? AND +telemetry IS NOT NULL ORDER BY rowid LIMIT 100`,
  );
  const sessionBefore = database.prepare<Record<string, unknown>, Paged & {isListed: number}>(
    `SELECT ${withPayload}, rowid AS position, id IN (SELECT id FROM ainb_history) AS isListed FROM notifications
     WHERE rowid < @before AND agent = @agent AND session_id = @sessionId AND (@sessionId != '' OR cwd = @cwd)
     ORDER BY rowid DESC LIMIT 20`,
  );
  return {
    insert(id: string, event: AgentEvent, {telemetry, summary}: EventDigest) {
      const {ts, agent, sessionId, cwd, project, rawEvent, payload, isCut} = event;
      insert.run(id, ts, agent, sessionId, cwd, project, rawEvent, payload, +telemetry, summary, +isCut);
    },
    /** Keeps the row's `read` and `dismissed` in step with its item. */
    mirror: ({id, isRead, closed}: Item) =>
      void mirror.run(+(isRead || closed !== null), +(closed === 'dismissed'), id),
    find(id: string): StoredEvent | undefined {
      const row = find.get(id);
      return row && fromStored(row);
    },
    /** All rows but the foreign ones, in stored order. */
    own: () => inPages(0, after => ownAfter.all(after)),
    /** The newest first. Without an id, a session is known by its folder. */
    ofSession: (agent: string, sessionId: string, cwd: string) =>
      inPages(Number.MAX_SAFE_INTEGER, before => sessionBefore.all({agent, sessionId, cwd, before})),
    /** Returns the session ids of the rows that it deleted. */
    removeAll: (agent: string, rawEvent: string) =>
      database
        .prepare<[string, string], string>(
          'DELETE FROM notifications WHERE agent = ? AND raw_event = ? RETURNING session_id',
        )
        .pluck()
        .all(agent, rawEvent),
    /** The oldest rows that another program wrote and that `adopt` has not seen. */
    foreign: (limit: number): StoredEvent[] => foreign.all(limit).map(fromStored),
    adopt: (id: string, {telemetry, summary}: EventDigest) => void adopt.run(+telemetry, summary, id),
  };
}
