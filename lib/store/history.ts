import type {SqliteDatabase} from './database';

/** A request that a later event may still settle. `actor` and `call` are those of its wait. */
export type OpenRequest = {id: string; kind: string; actor: string; call: string; toolId: string; summary: string};

/** Which events History lists, and what became of those that are requests. `owner` names an agent's session. */
export type HistoryTable = ReturnType<typeof historyTable>;

export function historyTable(database: SqliteDatabase) {
  const insert = database.prepare(
    'INSERT OR IGNORE INTO ainb_history (id, ts, outcome, open_in, request) VALUES (?, ?, ?, ?, ?)',
  );
  const remove = database.prepare('DELETE FROM ainb_history WHERE id = ?');
  const open = database
    .prepare<[string], string>('SELECT request FROM ainb_history WHERE open_in = ? ORDER BY rowid')
    .pluck();
  const closed = 'open_in = NULL, request = NULL';
  const settle = database.prepare(`UPDATE ainb_history SET outcome = ?, settled_by = ?, ${closed} WHERE id = ?`);
  const close = database.prepare(`UPDATE ainb_history SET ${closed} WHERE id = ?`);
  return {
    list: (id: string, ts: number) => void insert.run(id, ts, null, null, null),
    listRequest: (owner: string, ts: number, request: OpenRequest, outcome: string) =>
      void insert.run(request.id, ts, outcome, owner, JSON.stringify(request)),
    unlist: (id: string) => void remove.run(id),
    /** The oldest first. */
    openRequests: (owner: string): OpenRequest[] => open.all(owner).map(json => JSON.parse(json)),
    /** Returns false if the request is not listed. `settledBy` is the name of the event that told the outcome. */
    settle: (id: string, outcome: string, settledBy: string) => settle.run(outcome, settledBy, id).changes > 0,
    /** Leaves the request's outcome as it is. */
    close: (id: string) => void close.run(id),
  };
}
