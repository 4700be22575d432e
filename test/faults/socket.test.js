import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {requests as declared} from '../../dist/protocol/messages.js';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, noAutostart, rowCount, scriptAgent, writeSocket} from '../support/events.js';
import {size} from '../support/faults.js';
import {eventually, until} from '../support/poll.js';

const startWithSmallHeap = async t => {
  const desk = await startDesk(t, {env: noAutostart});
  void desk.ainb('daemon', 'run', {env: {NODE_OPTIONS: '--max-old-space-size=256'}});
  await until(async () => (await desk.ainb('daemon', 'status')).code === 0);
  return {desk, pid: desk.daemonPid(), log: () => fs.readFileSync(path.join(desk.ainbHome, 'notify.log'), 'utf8')};
};

test('under a 256 MB heap, input past each limit is refused by name, on every way in', async t => {
  const {desk, pid, log} = await startWithSmallHeap(t);
  const inputs = [`{"a":"${'x'.repeat(64 << 20)}"}`, '['.repeat(15 << 20)];
  for (const input of inputs) {
    await desk.hook('claude', input);
    await writeSocket(desk, `${input}\n${asLines(envelope({session_id: `socket${input.length}`}))}`);
    fs.appendFileSync(
      path.join(desk.ainbHome, 'notify.fallback.jsonl'),
      `${input}\n${asLines(envelope({session_id: `file${input.length}`}))}`,
    );
    await desk.count();
  }
  await scriptAgent(desk).stop('y'.repeat(15 << 20));
  t.regex((await desk.ainb('mail', 'send', 'me', '-', {input: 'z'.repeat(20 << 20)})).stderr, /limit is 4,096/);
  t.is(await desk.count(), 5);
  t.deepEqual(
    [log().match(/limit of 16 MiB/g).length, log().match(/limit of 200 levels/g).length, desk.daemonPid()],
    [3, 3, pid],
  );
});

test('clients that are silent, stop in mid-line or never read hold up nobody', async t => {
  const {desk} = await startWithSmallHeap(t);
  for (const opening of Array(30).fill(['', '{"protocol_version":1,', '{"id":1,"request":"subscribe"}\n']).flat()) {
    const socket = net.connect(path.join(desk.ainbHome, 'notify.sock')).on('error', () => {});
    t.teardown(() => socket.destroy());
    await once(socket, 'connect');
    socket.pause().write(opening);
  }
  for (let index = 0; index < 40; index++) await scriptAgent(desk, {id: `s${index}`}).ask('x'.repeat(15_000));
  await eventually(t, () => rowCount(desk), 40);
  t.is((await desk.json('list')).length, 40);
});

test('any bytes, and any request with any parameters, leave the daemon serving and unsurprised', async t => {
  const {desk, pid, log} = await startWithSmallHeap(t);
  await scriptAgent(desk).ask();
  const value = fc.oneof(
    fc.jsonValue({maxDepth: 2}),
    fc.constantFrom('7f2a', 'me', 'read', 'snooze', 'ask', 'join', 'role', '__proto__', 1, 1e300, {}, ['7f2a']),
  );
  const fields = [
    'id',
    'ids',
    'key',
    'mark',
    'until',
    'caller',
    'who',
    'to',
    'body',
    'kind',
    'text',
    'limit',
    'at',
    'name',
    'action',
    'eventId',
    'room',
  ];
  const request = fc.record({
    id: fc.nat(),
    request: fc.constantFrom(...Object.keys(declared), 'constructor', null),
    params: fc.dictionary(fc.constantFrom(...fields), value, {minKeys: 12}),
  });
  const runs = size(500, 10_000);
  const requests = fc.sample(request, {seed: 9, numRuns: runs});
  const replies = (await writeSocket(desk, asLines(...requests))).split('\n').filter(line => line.startsWith('{"id"'));
  t.is(replies.length, runs);
  for (const bytes of fc.sample(fc.uint8Array({maxLength: 200}), {seed: 9, numRuns: runs / 10}))
    await writeSocket(desk, bytes);
  t.like(await desk.json('daemon', 'status'), {pid});
  t.notRegex(log(), /a request failed|uncaught|unhandled/);
});
