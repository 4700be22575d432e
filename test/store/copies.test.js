import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {migrations} from '../../dist/store/migrations.js';
import {repo, startDesk} from '../support/desk.js';
import {noAutostart, scriptAgent} from '../support/events.js';
import {addEvents, createOldDatabase} from '../support/old-database.js';
import {until} from '../support/poll.js';
import {Database} from '../support/sqlite.js';

const day = 86_400_000;
const inHome = (desk, name) => path.join(desk.ainbHome, name);
const copiesIn = desk => fs.readdirSync(desk.ainbHome).filter(name => /^notifications\.db\./.test(name));

const read = (desk, name) => {
  const database = new Database(inHome(desk, name), {readonly: true});
  const [format, integrity] = ['user_version', 'integrity_check'].map(each => database.pragma(each, {simple: true}));
  const events = database.prepare('SELECT count(*) FROM notifications').pluck().get();
  database.close();
  return {format, integrity, events};
};

const checksOf = async (desk, name) =>
  JSON.parse((await desk.ainb('doctor', '--json')).stdout).checks.filter(check => check.name === name);

const runStepIn = (desk, advice) => desk.run('sh', ['-c', /Run: (.*)/.exec(advice)[1]]);

test("the copy is private and has the WAL's events, doctor's steps lead back to it, and a second upgrade copies again", async t => {
  const desk = await startDesk(t, {homeName: 'my home', env: noAutostart});
  // While this is open, all that it wrote is in the WAL alone.
  const older = createOldDatabase(desk, 2);
  addEvents(older, 3);
  await desk.ainb('daemon', 'start');
  older.close();
  t.deepEqual(copiesIn(desk), ['notifications.db.format-2']);
  t.is(fs.statSync(inHome(desk, 'notifications.db.format-2')).mode & 0o777, 0o600);
  await desk.ainb('notify', 'after the upgrade');

  const [{status, detail, fix}] = await checksOf(desk, 'database copy');
  t.is(status, 'ok');
  t.regex(detail, /format-2 \(\d+ KB\) is kept until \d{4}-\d\d-\d\d \d\d:\d\d$/);
  t.regex(fix, /Going back loses the events/);
  t.is((await runStepIn(desk, fix)).code, 0);
  t.not((await runStepIn(desk, fix)).code, 0);
  t.deepEqual(read(desk, 'notifications.db'), {format: 2, integrity: 'ok', events: 3});
  t.deepEqual(read(desk, 'notifications.db.format-5'), {format: 5, integrity: 'ok', events: 4});

  addEvents(new Database(inHome(desk, 'notifications.db')), 2).close();
  fs.writeFileSync(inHome(desk, 'notifications.db.format-2'), 'an earlier copy');
  await desk.ainb('daemon', 'start');
  t.deepEqual(read(desk, 'notifications.db.format-2'), {format: 2, integrity: 'ok', events: 5});
});

test('a newer database is refused with the steps to the copy that this release can read', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await desk.ainb('notify', 'before the upgrade');
  await desk.count();
  await desk.ainb('daemon', 'stop');
  t.deepEqual(copiesIn(desk), []);
  for (const format of [migrations.length, 998])
    fs.copyFileSync(inHome(desk, 'notifications.db'), inHome(desk, `notifications.db.format-${format}`));
  const newer = new Database(inHome(desk, 'notifications.db')).exec(
    'DELETE FROM ainb_sessions; PRAGMA user_version = 999',
  );
  const wal = fs.readFileSync(inHome(desk, 'notifications.db-wal'));
  newer.close();
  await scriptAgent(desk).stop('while it was refused');

  const {stderr} = await desk.ainb('list');
  t.regex(stderr, new RegExp(`use ~/.agents-in-a-box/notifications.db.format-${migrations.length},`));
  t.true(stderr.includes((await checksOf(desk, 'database'))[0].fix));
  // A kill leaves the newer release's WAL, which must not be applied to the copy.
  fs.writeFileSync(inHome(desk, 'notifications.db-wal'), wal);
  t.is((await runStepIn(desk, stderr)).code, 0);
  t.deepEqual((await desk.json('list')).map(({summary}) => summary).sort(), [
    'before the upgrade',
    'while it was refused',
  ]);
});

test('a copy expires with the retention, unless that is off or the config is broken', async t => {
  const remaining = async config => {
    const desk = await startDesk(t);
    desk.write(inHome(desk, 'config.toml'), `[notifyd]\n${config}\n`);
    for (const [format, days] of Object.entries({2: 8, 3: 6})) {
      const time = new Date(Date.now() - days * day);
      fs.utimesSync(desk.write(inHome(desk, `notifications.db.format-${format}`), 'copy'), time, time);
    }
    await desk.ainb('count');
    await desk.ainb('daemon', 'stop');
    return (await checksOf(desk, 'database copy')).map(({detail}) => detail.match(/format-\d|is 0|config has/g).join());
  };
  t.deepEqual(await remaining(''), ['format-3']);
  t.deepEqual(await remaining('retention_days = 0'), ['format-3,is 0', 'format-2,is 0']);
  t.deepEqual(await remaining('retention_days = "x"'), ['format-3,config has', 'format-2,config has']);
});

test('a kill during the copy leaves no copy and no migration, and the next start makes both', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  addEvents(createOldDatabase(desk, 4), 40, 1 << 20).close();
  const NODE_OPTIONS = `--require ${JSON.stringify(path.join(repo, 'test/support/killed-copy.cjs'))}`;
  const daemon = spawn(path.join(repo, 'bin/ainb'), ['daemon', 'run'], {env: {...desk.env, NODE_OPTIONS}});
  await until(() => daemon.signalCode);
  t.false(copiesIn(desk).some(name => name.includes('format')));
  t.is(read(desk, 'notifications.db').format, 4);
  await desk.ainb('daemon', 'start');
  t.deepEqual(copiesIn(desk), ['notifications.db.format-4']);
  t.deepEqual(read(desk, 'notifications.db.format-4'), {format: 4, integrity: 'ok', events: 40});
});

test('no migration runs if the copy cannot be made', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  addEvents(createOldDatabase(desk, 3), 1).close();
  fs.mkdirSync(inHome(desk, 'notifications.db.format-3'));
  t.regex((await desk.ainb('daemon', 'start')).stderr, /could not be copied \(EISDIR.*so it was not upgraded/);
  t.deepEqual(read(desk, 'notifications.db'), {format: 3, integrity: 'ok', events: 1});
  t.deepEqual(copiesIn(desk), ['notifications.db.format-3']);
});
