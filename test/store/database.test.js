import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, noAutostart, rowCount, scriptAgent, writeSocket} from '../support/events.js';
import {Database} from '../support/sqlite.js';

const day = 86_400_000;

const createDatabase = (desk, sql) => {
  const file = desk.write(path.join(desk.ainbHome, 'notifications.db'), '');
  new Database(file).exec(sql).close();
  return file;
};

const startWithConfig = async (t, config) => {
  const desk = await startDesk(t);
  desk.write(path.join(desk.ainbHome, 'config.toml'), `[notifyd]\n${config}\n`);
  await desk.ainb('daemon', 'start');
  const send = async (...events) => {
    await writeSocket(desk, asLines(...events.map(envelope)));
    await desk.count();
    return desk.sql('SELECT session_id FROM notifications ORDER BY rowid').map(row => row.session_id);
  };
  return {desk, send};
};

test('a database from agents-in-a-box opens with every row and table kept, and its unread ends count', async t => {
  const desk = await startDesk(t);
  const now = Date.now();
  createDatabase(
    desk,
    `CREATE TABLE notifications (id TEXT PRIMARY KEY, ts INTEGER, agent, session_id, cwd, project, raw_event, payload, read, dismissed);
     CREATE TABLE events (seq INTEGER PRIMARY KEY, body); CREATE TABLE current_state (session_id);
     INSERT INTO events VALUES (1, 'kept');
     INSERT INTO notifications VALUES
       ('1', ${now - 3}, 'claude', 'a', '/x', 'x', 'Stop', '{}', 0, 0), ('2', ${now - 2}, 'claude', 'a', '/x', 'x', 'Stop', 'text', 0, 0),
       ('3', ${now - 1}, 'codex', 'b', '/y', 'y', 'Stop', '{}', 1, 0), ('4', ${now}, 'codex', 'c', NULL, NULL, 'Stop', NULL, 0, 1);`,
  );
  const original =
    'SELECT id, ts, agent, session_id, cwd, project, raw_event, payload, read, dismissed FROM notifications';
  const before = desk.sql(original);
  t.deepEqual(
    (await desk.json('list')).map(({id}) => id),
    ['2'],
  );
  t.deepEqual(desk.sql(original), before);
  t.deepEqual(desk.sql('SELECT body FROM events'), [{body: 'kept'}]);
  const copy = new Database(path.join(desk.ainbHome, 'notifications.db.format-0'));
  t.deepEqual(copy.prepare('SELECT * FROM notifications').all(), before);
  copy.close();
  t.regex((await desk.ainb('doctor')).stdout, /To go back to agents-in-a-box:\n +1\. Run `ainb uninstall --all`/);
});

test('a database from a newer release is refused untouched, and events wait', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const file = createDatabase(desk, 'CREATE TABLE future (x); PRAGMA user_version = 999;');
  const bytes = fs.readFileSync(file);
  await scriptAgent(desk).stop();
  const {code, stderr} = await desk.ainb('count');
  t.is(code, 1);
  t.regex(stderr, /newer release.*\nUpdate ainb-tmux.*\nThere is no copy/);
  t.deepEqual(fs.readFileSync(file), bytes);
  t.is(fs.readdirSync(path.join(desk.ainbHome, 'spool')).length, 1);
});

test('the row cap evicts telemetry first, then closed items, and never an open one', async t => {
  const {desk, send} = await startWithConfig(t, 'max_rows = 3');
  const telemetry = id => ({session_id: id, raw_event: 'PreToolUse'});
  await send({session_id: 'open'}, {session_id: 'seen'});
  await desk.ainb('read', 'seen');
  t.deepEqual(await send(telemetry('t1'), telemetry('t2')), ['open', 'seen', 't2']);
  t.deepEqual(await send({session_id: 'x'}, {session_id: 'y'}, {session_id: 'z'}), ['open', 'x', 'y', 'z']);
});

test('rows older than seven days go, unless they are open or retention is off', async t => {
  const old = [
    {session_id: 'open', ts: Date.now() - 9 * day},
    {session_id: 'old', raw_event: 'PreToolUse', ts: Date.now() - 8 * day},
    {session_id: 'recent', raw_event: 'PreToolUse', ts: Date.now() - 6 * day},
  ];
  t.deepEqual(await (await startWithConfig(t, '')).send(...old), ['open', 'recent']);
  t.deepEqual(await (await startWithConfig(t, 'retention_days = 0')).send(...old), ['open', 'old', 'recent']);
});

test('a wrong config is named, and events are still kept', async t => {
  const {desk} = await startWithConfig(t, 'max_rows = "lots"');
  await scriptAgent(desk).stop();
  const {stdout, stderr, code} = await desk.ainb('list');
  t.is(code, 0);
  t.regex(stdout, /All done/);
  t.regex(stderr, /config\.toml line 2: notifyd\.max_rows/);
  t.is(rowCount(desk), 1);
});

test("a database that was restored from sqlite3's dump opens whole", async t => {
  const desk = await startDesk(t);
  await desk.ainb('notify', 'kept');
  await desk.ainb('daemon', 'stop');
  const script = 'sqlite3 notifications.db .dump >dump && rm notifications.db* && sqlite3 notifications.db <dump';
  t.is((await desk.run('sh', ['-c', script], {cwd: desk.ainbHome})).code, 0);
  t.like(await desk.json('list'), [{summary: 'kept'}]);
});
