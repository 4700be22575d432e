import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {askFor, countDecisions, scriptAgent} from '../support/events.js';
import {succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {signal} from '../support/processes.js';
import {
  joinRelay,
  openBox,
  relayChecks,
  request,
  startRedis,
  startSteadyMachines,
  untilOnline,
} from '../support/relay.js';
import {requestAsInbox} from '../support/socket.js';
import {Database} from '../support/sqlite.js';
import {linkHost, untilMachine} from '../support/ssh.js';
import {killDaemon, steer} from '../support/steering.js';

const allow = {kind: 'allow'};
/** Encrypted, a ping is about 100 bytes, and an answer is over 200. */
const isAnswer = (direction, bytes) => direction === 'out' && bytes > 200;

const startPair = async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  return {near, far, ...(await linkHost(near, far))};
};

const startAsking = async t => {
  const pair = await startPair(t);
  const decision = askFor(pair.far, 'make');
  const inbox = steer(pair.near);
  return {...pair, decision, inbox, shown: await inbox.pending()};
};

const answerNow = ({near}, {id, digest}, decision) =>
  requestAsInbox(near, 'answer', {key: 'shop-7f2a@devbox', waitId: id, digest, decision});

test("a request is still answered after the host's daemon is killed", async t => {
  const {far, decision, inbox, shown} = await startAsking(t);
  await killDaemon(far);
  await until(() => inbox.answer(shown, allow).catch(() => false));
  t.is(await decision, 'allow');
});

test('an answer that is frozen on its way decides nothing when it arrives', async t => {
  const pair = await startAsking(t);
  const {near, far, network, decision, inbox, shown} = pair;
  // The answer waits for a ping to come back. Until then, a packet of its size is several small ones together.
  let hasPong = false;
  network.onPacket = (direction, bytes) => {
    if (hasPong && isAnswer(direction, bytes)) network.freeze();
    hasPong ||= direction === 'back';
  };
  await t.throwsAsync(answerNow(pair, shown, allow), {message: /devbox went offline before it confirmed that/});
  t.like(await near.json('sessions'), [{offline: true}]);
  t.is(await near.count(), 0);
  await t.throwsAsync(answerNow(pair, shown, allow), {message: 'devbox is offline, so nothing was sent.'});
  network.onPacket = () => {};
  network.thaw();
  await untilMachine(near, 'online');
  t.deepEqual([await near.count(), countDecisions(far)], [1, 0]);
  await inbox.answer(shown, {kind: 'deny'});
  t.is(await decision, 'deny');
});

test('an answer to a frozen daemon is not sent, and decides nothing once that runs again', async t => {
  const pair = await startAsking(t);
  signal(pair.far.daemonPid(), 'SIGSTOP');
  await t.throwsAsync(answerNow(pair, pair.shown, allow), {message: 'devbox is offline, so nothing was sent.'});
  signal(pair.far.daemonPid(), 'SIGCONT');
  await untilMachine(pair.near, 'online');
  t.deepEqual([await pair.near.count(), countDecisions(pair.far)], [1, 0]);
});

test('an answer whose confirmation is cut off counts once, and one for a replaced request not at all', async t => {
  const pair = await startAsking(t);
  const {near, far, network, decision, inbox, shown} = pair;
  network.onPacket = direction => direction === 'back' && countDecisions(far) > 0 && network.cut();
  await t.throwsAsync(answerNow(pair, shown, allow), {message: /went offline before it confirmed/});
  network.onPacket = () => {};
  t.is(await decision, 'allow');
  const next = askFor(far, 'rm -r build');
  const replaced = await inbox.pending(/rm -r/);
  await t.throwsAsync(answerNow(pair, shown, allow), {message: /On devbox: That request was already answered/});
  await t.throwsAsync(answerNow(pair, {...replaced, digest: shown.digest}, allow), {message: /has changed/});
  await inbox.answer(replaced, {kind: 'deny'});
  t.deepEqual([await next, countDecisions(far), await near.count()], ['deny', 2, 0]);
});

test('mail arrives once in each direction, through cuts, a freeze and killed daemons', async t => {
  const {near, far, network} = await startPair(t);
  const [shop, api] = [await openBox(near, 'shop'), await openBox(far, 'api')];
  const seenBy = (desk, project) =>
    until(async () => (await request(desk, 'mail-who')).find(({name}) => name.startsWith(project)));
  const [{name: apiName}, {name: shopName}] = [await seenBy(near, 'api'), await seenBy(far, 'shop')];
  const cutAt = way => () => {
    network.onPacket = (direction, bytes) => direction === way && bytes > 200 && network.cut();
  };
  const faults = [
    cutAt('out'),
    cutAt('back'),
    () => network.freeze(),
    () => {
      network.onPacket = (direction, bytes) => direction === 'out' && bytes > 200 && signal(far.daemonPid(), 'SIGKILL');
    },
  ];
  for (const [index, fault] of faults.entries()) {
    await api.send(shopName, `before ${index}`);
    fault();
    await shop.send(apiName, `out ${index}`);
    if (index === 2) await api.send(shopName, 'frozen').then(() => killDaemon(near));
    else await untilMachine(near, 'offline');
    network.onPacket = () => {};
    if (index === 2) network.thaw();
    await succeed(near, 'machine', 'list');
    await untilMachine(near, 'online');
  }
  const waiting = desk => desk.sql("SELECT id FROM ainb_mail WHERE state = 'outbox'").length;
  await eventually(t, () => [waiting(near), waiting(far)], [0, 0]);
  const summarize = mails => mails.map(({body, isOutside}) => `${body}${isOutside ? '!' : ''}`).sort();
  t.deepEqual(summarize(await api.shown()), ['out 0', 'out 1', 'out 2', 'out 3']);
  t.deepEqual(summarize(await shop.shown()), ['before 0!', 'before 1!', 'before 2!', 'before 3!', 'frozen!']);
});

test("mail for this machine's former name still arrives", async t => {
  const {near, far, network} = await startPair(t);
  const api = await openBox(far, 'api');
  await openBox(near, 'shop');
  const visitors = async () => (await request(far, 'mail-who')).filter(({name}) => name.includes('@'));
  const {machine} = await until(async () => (await visitors())[0]);
  network.isDown = true;
  network.cut();
  await untilMachine(near, 'offline');
  await api.send(`me@${machine}`, 'while you slept');
  fs.appendFileSync(`${near.ainbHome}/config.toml`, '[relay]\nmachine = "office"\n');
  await request(near, 'machines');
  network.isDown = false;
  await eventually(t, () => far.sql('SELECT state FROM ainb_mail'), [{state: 'sent'}]);
  t.is(await request(near, 'count'), 1);
  await eventually(t, async () => (await visitors()).map(({name}) => name), ['shop-a100@office']);
});

test('a mark waits for an offline host, its rows outlast a restart, and removing it bounces its mail', async t => {
  const {near, far, network} = await startPair(t);
  await scriptAgent(far).stop();
  await eventually(t, () => request(near, 'count'), 1);
  const goDown = async () => {
    network.isDown = true;
    network.cut();
    await untilMachine(near, 'offline');
  };
  await goDown();
  await succeed(near, 'dismiss', 'shop-7f2a@devbox');
  await succeed(near, 'daemon', 'stop');
  t.like(await near.json('sessions'), [{name: 'shop-7f2a@devbox', offline: true, item: null}]);
  network.isDown = false;
  await eventually(t, () => request(far, 'count'), 0);
  await goDown();
  t.regex(await succeed(near, 'mail', 'send', 'shop-7f2a@devbox', 'hello'), /waits until devbox can be reached/);
  await succeed(near, 'machine', 'remove', 'devbox');
  t.regex((await near.json('mail', 'read'))[0].body, /not delivered: devbox was removed/);
});

for (const redisName of ['devbox', 'server']) {
  test(`a host that is also on Redis, as ${redisName}, is listed once, and by Redis while its link is down`, async t => {
    const redis = await startRedis(t);
    const [near, far] = [await startDesk(t), await startDesk(t)];
    await Promise.all([joinRelay(near, redis, 'laptop'), joinRelay(far, redis, redisName)]);
    await Promise.all([untilOnline(near, redisName), untilOnline(far, 'laptop')]);
    const decision = askFor(far, 'make');
    const shop = await openBox(near, 'api');
    const {network} = await linkHost(near, far);
    const listed = async () => {
      const rows = (await request(near, 'rows')).filter(({isRemote}) => isRemote);
      return [await request(near, 'count'), ...rows.map(({name, canAnswer}) => [name, canAnswer])];
    };
    await eventually(t, listed, [1, ['shop-7f2a@devbox', true]]);
    await eventually(t, async () => (await request(far, 'mail-who')).map(({name}) => name), [
      'shop-7f2a',
      'api-a100@laptop',
    ]);
    await shop.send('shop-7f2a', 'hello');
    await eventually(t, async () => (await request(far, 'mail-log', {limit: 9})).map(({from}) => from), [
      'api-a100@laptop',
    ]);
    network.isDown = true;
    network.cut();
    await eventually(t, listed, [1, [`shop-7f2a@${redisName}`, false]]);
    t.regex((await near.ainb('wait', 'shop-7f2a@devbox', '--timeout', '0')).stderr, /Timed out/);
    network.isDown = false;
    await steer(near).untilRow(({canAnswer}) => canAnswer);
    await steer(near).answer(await steer(near).pending(), allow);
    t.is(await decision, 'allow');
  });
}

test('a host cannot take the name of another machine on Redis', async t => {
  const redis = await startRedis(t);
  const [near, other] = await startSteadyMachines(t, redis, 'laptop', 'devbox');
  await scriptAgent(other).ask();
  await t.throwsAsync(linkHost(near, await startDesk(t)), {message: /Another machine is called devbox on Redis/});
  await eventually(t, () => request(near, 'count'), 1);
});

test('two hosts with copies of one state folder are both listed, and a stopped daemon stays stopped', async t => {
  const [near, one, two] = [await startDesk(t), await startDesk(t), await startDesk(t)];
  await scriptAgent(one).stop();
  await until(async () => (await one.count()) === 1);
  await succeed(one, 'daemon', 'stop');
  fs.cpSync(`${one.ainbHome}/notifications.db`, `${two.ainbHome}/notifications.db`);
  await succeed(one, 'daemon', 'start');
  await linkHost(near, one, 'one');
  await linkHost(near, two, 'two');
  t.is(await near.count(), 2);
  await succeed(two, 'daemon', 'stop');
  t.like(await near.json('machine', 'list'), [{state: 'online'}, {state: 'offline'}]);
  t.regex(await succeed(near, 'machine', 'list'), /Its daemon was stopped/);
  t.is(two.daemonPid(), undefined);
  await succeed(two, 'daemon', 'start');
  await untilMachine(near, 'online', 'two');
});

test('a host that cannot store events says so here, until it can again', async t => {
  const {near, far} = await startPair(t);
  const database = new Database(path.join(far.ainbHome, 'notifications.db'));
  t.teardown(() => database.close());
  database.exec('BEGIN EXCLUSIVE');
  await scriptAgent(far).stop();
  const problem = async () => (await near.json('machine', 'list'))[0].problem;
  t.regex(await until(problem), /^devbox cannot store events \(.*locked/);
  t.like((await relayChecks(near))['machine devbox'], {status: 'fail'});
  database.exec('COMMIT');
  await eventually(t, problem, null);
  await eventually(t, () => near.count(), 1);
});
