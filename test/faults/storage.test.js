import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {noAutostart, rowCount, scriptAgent} from '../support/events.js';
import {mount} from '../support/faults.js';
import {addEvents, createOldDatabase} from '../support/old-database.js';
import {eventually, until} from '../support/poll.js';

const silent = {stdout: '', stderr: '', code: 0};
const fault = async desk => (await desk.json('daemon', 'status')).problems.join();

test('on a full disk the hook exits 0, and what was accepted is stored once there is room', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  mount(desk, desk.folder('.agents-in-a-box'), '-t', 'tmpfs', '-o', 'size=4m', 'tmpfs');
  await desk.ainb('daemon', 'start');
  const [filler, slack] = ['filler', 'slack'].map(name => path.join(desk.ainbHome, name));
  fs.writeFileSync(slack, Buffer.alloc(4096));
  t.throws(() => fs.writeFileSync(filler, Buffer.alloc(5 << 20)), {code: 'ENOSPC'});
  fs.rmSync(slack);
  t.like(await scriptAgent(desk, {id: 'accepted'}).stop(), silent);
  await until(async () => /cannot be stored.*full/.test(await fault(desk)));
  t.like(await scriptAgent(desk, {id: 'refused'}).stop('x'.repeat(1 << 20)), silent);
  fs.rmSync(filler);
  await eventually(t, () => desk.sql('SELECT session_id FROM notifications'), [{session_id: 'accepted'}]);
  await eventually(t, () => fault(desk), '');
});

for (const [step, spareBytes] of [
  ['copy', -500_000],
  ['migration', 45_000],
]) {
  test(`with no room for the ${step}, an upgrade says so, and loses nothing`, async t => {
    const desk = await startDesk(t, {env: noAutostart});
    mount(desk, desk.folder('.agents-in-a-box'), '-t', 'tmpfs', '-o', 'size=4m', 'tmpfs');
    await desk.ainb('install', '--claude');
    addEvents(createOldDatabase(desk, 1), 1, 1_000_000).close();
    await scriptAgent(desk).stop();
    const [file, filler] = ['notifications.db', 'filler'].map(name => path.join(desk.ainbHome, name));
    const bytes = fs.readFileSync(file);
    const {bavail, bsize} = fs.statfsSync(file);
    fs.writeFileSync(filler, Buffer.alloc(bavail * bsize - bytes.length - spareBytes));
    t.regex((await desk.ainb('daemon', 'start')).stderr, /disk is too full to copy.*\nThe copy takes 1\.0 MB/);
    t.true(fs.readFileSync(file).equals(bytes));
    t.false(fs.readdirSync(desk.ainbHome).some(name => name.startsWith('notifications.db.')));
    fs.rmSync(filler);
    t.is(await desk.count(), 1);
    t.is(rowCount(desk), 2);
  });
}

test('in a read-only folder the hook exits 0, and what was accepted is stored exactly once', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const spool = path.join(desk.ainbHome, 'spool');
  await scriptAgent(desk, {id: 'accepted'}).stop();
  const unmount = mount(desk, spool, '--bind', '-o', 'ro', spool);
  t.like(await scriptAgent(desk, {id: 'refused'}).stop(), silent);
  t.is(await desk.count(), 1);
  unmount();
  await eventually(t, () => fs.readdirSync(spool), []);
  t.is(rowCount(desk), 1);
});

test('while sqlite3 holds a lock, hooks go on, the daemon answers, and nothing is lost', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const sqlite = spawn('sqlite3', [path.join(desk.ainbHome, 'notifications.db')], {env: desk.env});
  sqlite.stdin.write('.timeout 5000\nBEGIN EXCLUSIVE; SELECT 1;\n');
  await once(sqlite.stdout, 'data');
  for (let index = 0; index < 10; index++) t.like(await scriptAgent(desk, {id: `s${index}`}).stop(), silent);
  await until(async () => /locked/.test(await fault(desk)));
  sqlite.stdin.end();
  await eventually(t, () => rowCount(desk), 10);
  t.is(await desk.count(), 10);
});

for (const [part, start] of [
  ['header', 0],
  ['tables', 4096],
]) {
  test(`a database with corrupt ${part} is set aside whole, and the user is told`, async t => {
    const desk = await startDesk(t, {env: noAutostart});
    await scriptAgent(desk).stop();
    await desk.count();
    await desk.ainb('daemon', 'stop');
    const file = path.join(desk.ainbHome, 'notifications.db');
    const spoiled = fs.readFileSync(file).fill(0xab, start, start + 8192);
    fs.writeFileSync(file, spoiled);
    await scriptAgent(desk, {id: 'after'}).stop('Kept');
    await desk.ainb('daemon', 'start');
    const summaries = () =>
      fs.readdirSync(desk.ainbHome).some(name => name.includes('corrupt'))
        ? desk.sql('SELECT summary FROM notifications ORDER BY summary')
        : [];
    await eventually(t, () => summaries().map(({summary}) => summary.slice(0, 24)), [
      'Kept',
      'The database was corrupt',
    ]);
    const kept = fs.readdirSync(desk.ainbHome).find(name => /corrupt-\d+$/.test(name));
    t.deepEqual(
      fs.readFileSync(path.join(desk.ainbHome, kept)).subarray(start, start + 8192),
      spoiled.subarray(start, start + 8192),
    );
  });
}

test('a corrupt page that only a command reads is set aside too', async t => {
  const desk = await startDesk(t);
  await desk.ainb('notify', 'lost');
  const [{rootpage}] = desk.sql("SELECT rootpage FROM sqlite_schema WHERE name = 'notifications'");
  await desk.ainb('daemon', 'stop');
  const file = path.join(desk.ainbHome, 'notifications.db');
  fs.writeFileSync(file, fs.readFileSync(file).fill(0xab, (rootpage - 1) * 4096, rootpage * 4096));
  t.regex((await desk.ainb('history')).stderr, /corrupt\. It is being set aside/);
  await eventually(t, async () => /The database was corrupt/.test((await desk.ainb('list')).stdout), true);
});
