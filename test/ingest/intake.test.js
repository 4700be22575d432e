import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, noAutostart, rowCount, scriptAgent, states, writeSocket} from '../support/events.js';
import {eventually} from '../support/poll.js';

const reasons = desk => {
  const folder = path.join(desk.ainbHome, 'set-aside');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter(name => name.endsWith('.reason')) : [];
  return names.sort().map(name => fs.readFileSync(path.join(folder, name), 'utf8').replace(/ \(.*|\n/gs, ''));
};

test('envelopes on the socket are stored, from any agent, with or without a final line break', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const first = envelope({raw_event: 'Notification:idle_prompt', payload: {message: "it's; DROP TABLE"}});
  await writeSocket(desk, `${asLines(first)}not json\n\r\n${JSON.stringify(envelope({agent: 'aider'}))}`);
  t.is(await desk.count(), 2);
  const {protocol_version, payload, ...columns} = first;
  t.like(desk.sql('SELECT * FROM notifications ORDER BY rowid')[0], {...columns, payload: JSON.stringify(payload)});
  t.deepEqual(reasons(desk), ['socket: not valid JSON']);
});

test('the fallback file is ingested once and cleared, whether it came before the daemon or after', async t => {
  const desk = await startDesk(t);
  const file = path.join(desk.ainbHome, 'notify.fallback.jsonl');
  const [a, b, c] = ['a', 'b', 'c'].map(id => JSON.stringify(envelope({session_id: id})));
  desk.write(file, `\ufeff${a}\r\n\r\n{"torn\r\n${b}`);
  t.is(await desk.count(), 2);
  fs.appendFileSync(file, `${c}\n`);
  await eventually(t, () => fs.readdirSync(desk.ainbHome).filter(name => name.includes('fallback')), []);
  await desk.ainb('daemon', 'stop');
  t.is(await desk.count(), 3);
  t.is(rowCount(desk), 3);
  t.deepEqual(reasons(desk), ['notify.fallback.jsonl: not valid JSON']);
});

test('bad events are set aside with their reasons, and their neighbours are kept', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await scriptAgent(desk, {id: 'before'}).stop();
  const bad = [
    '',
    '{"a":',
    '[1]',
    Buffer.from('{"a":"\xff"}', 'latin1'),
    `{"a":"${'x'.repeat(17 << 20)}"}`,
    '['.repeat(201),
  ];
  for (const input of bad) await desk.hook('claude', input);
  await scriptAgent(desk, {id: 'after'}).stop();
  t.is(await desk.count(), 2);
  t.deepEqual(reasons(desk), [
    'empty',
    'not valid JSON',
    'not a JSON object',
    'not UTF-8 text',
    'larger than the limit of 16 MiB',
    'nested deeper than the limit of 200 levels',
  ]);
});

test('a file that was committed but not yet unlinked is not stored again', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await scriptAgent(desk).stop();
  const spool = path.join(desk.ainbHome, 'spool');
  const file = path.join(spool, fs.readdirSync(spool)[0]);
  fs.linkSync(file, path.join(desk.home, 'kept'));
  await desk.count();
  await desk.ainb('daemon', 'stop');
  fs.linkSync(path.join(desk.home, 'kept'), file);
  await desk.count();
  t.deepEqual([rowCount(desk), fs.readdirSync(spool)], [1, []]);
});

test('a large payload is cut, and its row says so', async t => {
  const desk = await startDesk(t);
  await scriptAgent(desk).stop('x'.repeat(1 << 20));
  t.like((await desk.json('history'))[0], {raw_event: 'Stop', truncated: true});
  t.regex(desk.sql('SELECT payload FROM notifications')[0].payload, /characters cut/);
});

test('an envelope that is replayed late does not undo a newer one', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  await writeSocket(desk, asLines(envelope({raw_event: 'UserPromptSubmit'}), envelope({ts: Date.now() - 5000})));
  t.deepEqual([await desk.count(), rowCount(desk)], [0, 2]);
});

test('list, sessions, history, read, dismiss and snooze agree with the table', async t => {
  const desk = await startDesk(t);
  const [shop, api] = [scriptAgent(desk), scriptAgent(desk, {id: '91c0', project: 'api'})];
  await shop.prompt();
  await shop.stop('100% done');
  await api.ask('npm run migrate');
  const [blocked, done] = await desk.json('list');
  t.like(blocked, {kind: 'blocked', name: 'api-91c0', summary: 'Allow Bash: npm run migrate'});
  t.like((await desk.json('sessions'))[1], {
    agent: 'claude',
    session_id: '7f2a',
    name: 'shop-7f2a',
    project: 'shop',
    cwd: shop.cwd,
    state: 'done',
    summary: '100% done',
    pane: null,
  });
  t.deepEqual(
    (await desk.json('history', '%')).map(({id}) => id),
    [done.id],
  );
  t.is((await desk.json('history', '--all')).length, 3);
  await desk.ainb('snooze', done.id, '1h');
  t.is(await desk.count(), 1);
  t.is((await states(desk)).shop, 'done');
  await desk.ainb('snooze', done.id, '1s');
  await eventually(t, async () => (await desk.json('daemon', 'status')).unread, 2);
  t.regex((await desk.ainb('read', '--all')).stdout, /api-91c0 still waits/);
  t.is(await desk.count(), 1);
  await desk.ainb('dismiss', 'api-91c0');
  t.is(await desk.count(), 0);
  t.deepEqual(desk.sql('SELECT read, dismissed FROM notifications WHERE NOT telemetry ORDER BY rowid'), [
    {read: 1, dismissed: 0},
    {read: 1, dismissed: 1},
  ]);
});

test('after downtime, the spool and the fallback file are merged in the order of their events', async t => {
  const desk = await startDesk(t);
  const fallback = path.join(desk.folder('.agents-in-a-box'), 'notify.fallback.jsonl');
  const start = (Math.floor(Date.now() / 1000) - 60) * 1000;
  for (const [index, event] of ['UserPromptSubmit', 'Stop', 'UserPromptSubmit', 'PermissionRequest'].entries()) {
    const ts = start + index * 1000;
    if (index % 2 === 1) {
      fs.appendFileSync(fallback, asLines(envelope({raw_event: event, ts})));
    } else {
      await desk.hook('claude', {hook_event_name: event, session_id: '7f2a'}, {env: noAutostart});
      const files = fs.readdirSync(`${desk.ainbHome}/spool`).map(name => `${desk.ainbHome}/spool/${name}`);
      fs.utimesSync(
        files.find(file => fs.statSync(file).mtimeMs > start + 30_000),
        new Date(ts),
        new Date(ts),
      );
    }
  }
  t.like(await desk.json('list'), [{kind: 'blocked'}]);
  const times = desk.sql('SELECT ts FROM notifications ORDER BY rowid').map(({ts}) => Math.round((ts - start) / 1000));
  t.deepEqual(times, [0, 1, 2, 3]);
});

test("a folder in the fallback file's place is set aside, and holds up no event", async t => {
  const desk = await startDesk(t);
  desk.folder('.agents-in-a-box/notify.fallback.jsonl');
  await desk.hook('claude', {hook_event_name: 'Stop'});
  t.is(await desk.count(), 1);
  t.regex((await desk.ainb('doctor')).stdout, /notify\.fallback\.jsonl was a folder/);
});

test('a time that is ahead, in seconds, in microseconds or missing hides no later event', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const now = Date.now();
  const pairs = [
    [now + 45_000, null],
    [now, Math.floor(now / 1000)],
    [now, now * 1000],
    [now, now + 86_400_000],
  ];
  const lines = pairs.flatMap(([first, second], index) => [
    envelope({session_id: `s${index}`, raw_event: 'UserPromptSubmit', ts: first}),
    envelope({session_id: `s${index}`, ts: second}),
  ]);
  await writeSocket(desk, asLines(...lines));
  t.deepEqual(
    (await desk.json('list')).map(({ts}) => ts >= now - 1000 && ts <= Date.now()),
    [true, true, true, true],
  );
});
