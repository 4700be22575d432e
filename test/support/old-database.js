import path from 'node:path';
import {migrations} from '../../dist/store/migrations.js';
import {Database} from './sqlite.js';

/** The desk's database in an earlier format, still open. */
export const createOldDatabase = (desk, format) => {
  const database = new Database(desk.write(path.join(desk.ainbHome, 'notifications.db'), ''));
  database.pragma('journal_mode = WAL');
  for (const step of migrations.slice(0, format)) {
    if (typeof step === 'string') database.exec(step);
    else step(database);
  }
  return database.exec(`PRAGMA user_version = ${format}`);
};

export const addEvents = (database, count, bytesEach = 0) => {
  const insert = database.prepare(
    `INSERT INTO notifications (id, ts, agent, session_id, cwd, project, raw_event, payload, telemetry)
     VALUES (hex(randomblob(8)), ?, 'claude', 'old', '/shop', 'shop', 'PostToolUse', ?, 1)`,
  );
  for (let index = 0; index < count; index++) insert.run(Date.now(), JSON.stringify({text: 'x'.repeat(bytesEach)}));
  return database;
};
