// The host here is a script that says whatever the test tells it to.
import {once} from 'node:events';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import test from 'ava';
import fc from 'fast-check';
import {hostile, logging, startWithAlerts} from '../support/alerts.js';
import {askFor, scriptAgent} from '../support/events.js';
import {succeed, writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {letter, openBox, request} from '../support/relay.js';
import {details, rowUpdate, untilMachine} from '../support/ssh.js';
import {killDaemon, steer} from '../support/steering.js';

const startWithHost = async (t, {alerts = 'desktop = false', aheadMs = 0} = {}) => {
  const {desk, logged} = await startWithAlerts(t, alerts);
  const file = path.join(desk.root, 'host.sock');
  const host = {heard: [], reply: {result: null}};
  const server = net.createServer(socket => {
    host.say = line => socket.write(`${typeof line === 'string' ? line : JSON.stringify(line)}\n`);
    host.push = message => host.say({push: 'link', message});
    host.say('ainb-link {"protocol": 5, "version": "1", "daemon": "d", "identity": "i"}');
    const lines = readline.createInterface({input: socket.on('error', () => {})}).on('error', () => {});
    lines.on('line', line => {
      const {id, request: name, params} = JSON.parse(line);
      host.heard.push(params);
      host.say({id, ...(name === 'link-call' ? host.reply : {result: Date.now() + aheadMs})});
    });
  });
  await once(server.listen(file), 'listening');
  t.teardown(() => void server.close());
  const bridge = `const s = net.connect(${JSON.stringify(file)}); process.stdin.pipe(s).pipe(process.stdout)`;
  writeConfig(
    desk,
    `[alerts]\n${alerts}\n[machines.devbox]\ncommand = ${JSON.stringify([process.execPath, '-e', bridge])}\n`,
  );
  await succeed(desk, 'machine', 'list');
  return {desk, host, logged};
};

test('a host cannot answer, prompt, mark or start anything here, and learns only where mail can go', async t => {
  const {desk, host} = await startWithHost(t);
  const decision = askFor(desk, 'secret-command');
  const inbox = steer(desk);
  const shown = await inbox.pending();
  const {key, item} = await inbox.row();
  await until(() => JSON.stringify(host.heard).includes('shop-7f2a'));
  t.notRegex(JSON.stringify(host.heard), /secret-command|\/home|"7f2a"/);

  const mark = {id: 'mark00001', machine: 'link', name: 'shop-7f2a', itemId: item.id, mark: 'dismiss', until: null};
  for (const line of [
    {id: 1, request: 'subscribe', params: {isInbox: true}},
    {id: 2, request: 'answer', params: {key, waitId: shown.id, decision: {kind: 'allow'}}},
    {id: 3, request: 'start', params: {who: {}, caller: {}, agent: 'claude', cwd: '/'}},
  ])
    host.say(line);
  host.push({type: 'marks', machine: 'link', marks: [mark]});
  await untilMachine(desk, 'offline');
  t.regex((await request(desk, 'machines'))[0].problem, /devbox sent what ainb cannot take \(type is not valid\)/);
  t.like(await desk.json('sessions'), [{state: 'blocked', item: item.id}, undefined]);
  await inbox.answer(shown, {kind: 'deny'});
  t.is(await decision, 'deny');
});

test('its rows keep our name for it, stay text, and catch nothing that is meant for a local agent', async t => {
  const {desk, host} = await startWithHost(t);
  await scriptAgent(desk).stop('From here.');
  const {item} = rowUpdate().changed[0];
  host.push(
    rowUpdate(
      {summary: hostile, sessionId: 'shop-7f2a', item: {...item, id: 'shop-7f2a', summary: hostile}},
      {label: hostile},
    ),
  );
  await eventually(t, async () => (await request(desk, 'rows')).map(({name}) => name), ['api-1@devbox', 'shop-7f2a']);
  for (const command of ['list', 'sessions']) t.false((await succeed(desk, command)).includes('\x1b'));
  t.is(await succeed(desk, 'last', 'shop-7f2a'), 'From here.');
  host.reply = {error: {cause: hostile, remedy: '', exitCode: 0}};
  const refused = await desk.ainb('last', 'api-1@devbox');
  t.deepEqual([refused.code, refused.stderr.includes('\x1b')], [1, false]);
  host.reply = {result: {turns: 'none'}};
  t.regex((await desk.ainb('last', 'api-1@devbox')).stderr, /devbox sent what ainb cannot take \(turns is not valid\)/);
});

test('the end of a snooze alerts although its clock is ahead, and not again after a crash here', async t => {
  const aheadMs = 1000;
  const {desk, host, logged} = await startWithHost(t, {alerts: logging, aheadMs});
  const {item} = rowUpdate().changed[0];
  const push = (name, fields) =>
    host.push({...rowUpdate({name, item: {...item, ...fields}}), now: Date.now() + aheadMs, isWhole: false});
  push('api-1', {snoozedUntil: Date.now() + aheadMs});
  push('api-1', {});
  await until(() => logged().length === 1);
  await killDaemon(desk);
  await succeed(desk, 'machine', 'list');
  push('api-1', {});
  push('api-2', {id: 'next', openedAt: Date.now() + aheadMs});
  await eventually(t, () => logged().map(alert => alert.item?.name), ['api-1@devbox', 'api-2@devbox']);
});

test('its mail is outside mail, poses as nobody, and stops at a hundred', async t => {
  const {desk, host} = await startWithHost(t);
  const shop = await openBox(desk, 'shop');
  host.push(letter({from: 'me'}));
  host.push(letter({from: 'ainb', kind: 'bounce'}));
  await until(async () => (await request(desk, 'mail-log', {limit: 9})).length === 2);
  const text = await succeed(desk, 'mail', 'read', '--sid', shop.name);
  t.regex(
    text,
    /From me@devbox to s\/shop-a100 \(fyi, id \w+, OUTSIDE MAIL.*From ainb@devbox to s\/shop-a100 \(fyi, id \w+, OUTSIDE/s,
  );
  for (let index = 0; index < 120; index++) host.push(letter({from: `sender-${index}`}));
  host.push(rowUpdate());
  await eventually(t, () => request(desk, 'count'), 1);
  t.is(desk.sql('SELECT id FROM ainb_mail').length, 100);
});

test('whatever it sends, the daemon goes on, and too much ends the link', async t => {
  const {desk, host} = await startWithHost(t);
  const pid = desk.daemonPid();
  const damaged = fc.tuple(fc.constantFrom(...Object.keys(details)), fc.jsonValue({maxDepth: 2}));
  for (const [field, value] of fc.sample(damaged, {seed: 7, numRuns: 25})) {
    host.push(rowUpdate({}, {[field]: value}));
    await request(desk, 'machines', {mayRetry: true});
    t.true(Array.isArray(await request(desk, 'rows')));
  }
  const problem = async () => (await request(desk, 'machines'))[0].problem ?? '';
  host.say('x'.repeat(33 * 1024 * 1024));
  await until(async () => /a line of over 32 MB/.test(await problem()));
  await request(desk, 'machines', {mayRetry: true});
  const queued = Array(25).fill({id: 'q', text: 'x'.repeat(65_536), queuedAt: 0});
  for (let index = 0; index < 12; index++) host.push({...rowUpdate({name: `big-${index}`}, {queued}), isWhole: false});
  await until(async () => /over 16 MB of rows/.test(await problem()));
  t.is(desk.daemonPid(), pid);
});
