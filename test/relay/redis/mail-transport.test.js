import test from 'ava';
import {bodies, openMailbox} from '../../support/mail.js';
import {eventually, until} from '../../support/poll.js';
import {signal, untilDead} from '../../support/processes.js';
import {letter, openBox, request, startMachine, startMachines, startRedis, untilCheck} from '../../support/relay.js';

const stored = desk => desk.sql('SELECT count(*) AS n FROM ainb_mail')[0].n;

test.serial(
  'mail reaches sessions, roles, projects, rooms and the user, and replies and bounces come back',
  async t => {
    const redis = await startRedis(t);
    const [laptop, server, third] = await startMachines(t, redis, 'laptop', 'server', 'third');
    const [shop, api, web] = [await openBox(laptop, 'shop'), await openBox(server, 'api'), await openBox(third, 'web')];
    await api.join('role', 'reviewer');
    for (const box of [shop, api, web]) await box.join('room', 'release');
    await until(async () => (await request(laptop, 'mail-who')).filter(({rooms}) => rooms.length > 0).length === 3);

    const {id} = await shop.send('api-a100@server', 'by name', {kind: 'ask'});
    for (const to of ['reviewer', 'p/api', 'r/release']) await shop.send(to, `to ${to}`);
    const mails = await api.untilShown(4);
    t.deepEqual(bodies(mails), ['by name', 'to reviewer', 'to p/api', 'to r/release']);
    t.like(mails[0], {id, from: 'shop-a100@laptop', isOutside: false});
    t.deepEqual(bodies(await web.untilShown(1)), ['to r/release']);

    await api.send(mails[0].from, 'yes', {kind: 'reply', replyTo: id});
    t.like(await shop.untilShown(1), [{thread: id, hop: 2, from: 'api-a100@server'}]);
    await shop.send('nobody@server', 'lost');
    t.regex((await shop.untilShown(2))[1].body, /s\/nobody@server was not delivered: nobody has that address/);
    await t.throwsAsync(shop.send('api-a100@nowhere', 'x'), {message: /Nobody has the address/});
    await shop.send('me@third', 'look');
    await eventually(t, async () => (await request(server, 'rows')).flatMap(({item}) => item?.summary ?? []), ['look']);
  },
);

test.serial(
  'while Redis is away listeners say so and local mail goes on; all catches up, even if Redis lost its data',
  async t => {
    const redis = await startRedis(t);
    const [laptop, server] = await startMachines(t, redis, 'laptop', 'server');
    const [shop, api] = [await openBox(laptop, 'shop'), await openMailbox(server, 'api')];
    const early = api.listen();
    const events = ({lines}) => lines.map(({event}) => event);
    await eventually(t, () => events(early), ['ready']);
    await redis.kill();
    await eventually(t, () => events(early), ['ready', 'down']);
    const late = api.listen();
    await eventually(t, () => events(late), ['ready', 'down']);
    await laptop.ainb('daemon', 'stop');
    await laptop.ainb('daemon', 'start');
    t.like(await shop.send('api-a100@server', 'kept', {kind: 'ask'}), {detail: 'it waits until server can be reached'});
    t.like(await shop.send('me', 'local'), {status: 'delivered'});
    await untilCheck(laptop, 'relay outbox', /^1 mail for server/);
    await untilCheck(laptop, 'relay', /cannot be reached/);
    redis.loseData();
    await redis.start();
    for (const listener of [early, late]) await eventually(t, () => events(listener), ['ready', 'down', 'up', 'mail']);
    t.like(early.lines.at(-1), {from: 'shop-a100@laptop', wake: true});
    t.deepEqual(bodies(await api.read()), ['kept']);
    await eventually(t, () => request(server, 'count'), 1);
    await untilCheck(laptop, 'relay outbox', /empty/);
  },
);

test.serial('1,000 mails arrive once each, though Redis, the receiver and a sender are killed on the way', async t => {
  const redis = await startRedis(t);
  const [one, two, receiver] = await startMachines(t, redis, 'one', 'two', 'receiver');
  const open = (desk, count) => Promise.all(Array.from({length: count}, (_, index) => openBox(desk, `box${index}`)));
  const [senders, readers] = [[...(await open(one, 5)), ...(await open(two, 5))], await open(receiver, 10)];
  const sent = [];
  const sendHundred = () =>
    Promise.all(
      senders.map(async sender => {
        for (const {name} of readers) await sender.send(`${name}@receiver`, `mail ${sent.push(0)}`);
      }),
    );
  const kill = async desk => {
    const pid = desk.daemonPid();
    signal(pid, 'SIGKILL');
    await untilDead(pid);
  };
  const whileArriving = async fault => {
    const before = stored(receiver);
    await Promise.all([sendHundred(), until(() => stored(receiver) > before).then(fault)]);
  };

  await sendHundred();
  await whileArriving(redis.kill);
  await sendHundred();
  await redis.start();
  await whileArriving(() => kill(receiver));
  await sendHundred();
  await receiver.ainb('daemon', 'start');
  await whileArriving(() => signal(receiver.daemonPid(), 'SIGSTOP'));
  await sendHundred();
  // Redis has acknowledged mail that nobody has read, and now loses it.
  await redis.kill();
  redis.loseData();
  await kill(one);
  await redis.start();
  signal(receiver.daemonPid(), 'SIGCONT');
  await one.ainb('daemon', 'start');
  await whileArriving(() => kill(receiver));
  await receiver.ainb('daemon', 'start');
  await sendHundred();
  await sendHundred();

  for (const desk of [one, two]) await untilCheck(desk, 'relay outbox', /empty/);
  const shown = (await Promise.all(readers.map(reader => reader.untilShown(100)))).flatMap(bodies);
  t.deepEqual(shown.sort(), Array.from({length: 1000}, (_, index) => `mail ${index + 1}`).sort());
  await eventually(t, () => redis.call('admin', 'XLEN', 'ainb:red:mail:receiver'), 0);
});

test.serial('incoming mail is stored once, and held to the hop and rate limits', async t => {
  const redis = await startRedis(t);
  const laptop = await startMachine(t, redis, 'laptop');
  const shop = await openBox(laptop, 'shop');
  const twice = letter({body: 'twice'});
  const flood = Array.from({length: 12}, () => letter({from: 'loud', body: 'flood'}));
  for (const each of [twice, twice, letter({hop: 21}), ...flood, letter({body: 'last'})])
    await redis.add('red', 'ainb:red:mail:laptop', each);
  t.deepEqual(bodies(await shop.untilShown(12)), ['twice', ...Array(10).fill('flood'), 'last']);
  const verdicts = async () =>
    (await redis.call('admin', 'XRANGE', 'ainb:red:mail:far', '-', '+'))
      .flatMap(([, [, json]]) => JSON.parse(json).receipts)
      .map(({verdict}) => verdict);
  await eventually(t, verdicts, ['stored', 'stored', 'hops', ...Array(11).fill('stored')]);
});
