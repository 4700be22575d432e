import path from 'node:path';
import test from 'ava';
import {scriptAgent} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {
  configureRelay,
  letter,
  openBox,
  request,
  startMachine,
  startRedis,
  untilCheck,
  untilOnline,
  update,
} from '../support/relay.js';
import {Database} from '../support/sqlite.js';

const feed = 'ainb:red:feed';
const eightDays = 8 * 86_400_000;

test.serial('a stream that has grown is trimmed to about 1,000 entries', async t => {
  const redis = await startRedis(t);
  await redis.call('admin', 'EVAL', "for i = 1, 3000 do redis.call('XADD', KEYS[1], '*', 'ainb1', '') end", '1', feed);
  await startMachine(t, redis, 'laptop');
  const length = await redis.call('admin', 'XLEN', feed);
  t.true(length >= 1000 && length <= 1200, `${length}`);
});

test.serial('after 7 days, mail that nobody confirmed bounces, and a silent machine is forgotten', async t => {
  const redis = await startRedis(t);
  // With so slow a heartbeat the letter is not posted again, so the stop cannot come in the middle of that.
  const laptop = await startMachine(t, redis, 'laptop', {heartbeat_secs: 60});
  await redis.add('red', feed, update());
  await untilOnline(laptop, 'far');
  const shop = await openBox(laptop, 'shop');
  t.like(await shop.send('api-1@far', 'anyone there?'), {status: 'queued'});
  const letters = () => redis.call('admin', 'XLEN', 'ainb:red:mail:far');
  await until(() => laptop.sql("SELECT mail ->> 'entry' AS entry FROM ainb_mail")[0].entry);
  await laptop.ainb('daemon', 'stop');
  t.not(await letters(), 0);

  const then = Date.now() - eightDays;
  const database = new Database(path.join(laptop.ainbHome, 'notifications.db'));
  database.exec(`UPDATE ainb_mail SET ts = ${then}, mail = json_set(mail, '$.ts', ${then}, '$.due', ${then});
    UPDATE ainb_values SET value = json_set(value, '$[0].heardAt', ${then}) WHERE name LIKE 'relay machines%'`);
  database.close();
  configureRelay(laptop, redis, 'laptop');
  await laptop.ainb('daemon', 'start');
  const [bounce] = await shop.untilShown(1);
  t.regex(bounce.body, /far has not confirmed it in 7 days.*anyone there/);
  t.is(await letters(), 0, 'a machine that returns must not get mail that has bounced');
  await untilCheck(laptop, 'relay machines', /no other machine/);
});

test.serial('another owner gets 100 mails in, whatever names it sends them under', async t => {
  const redis = await startRedis(t);
  const laptop = await startMachine(t, redis, 'laptop', {public: ['s/shop-a100']});
  const shop = await openBox(laptop, 'shop');
  for (let index = 0; index < 103; index++) {
    const entry = await redis.add('blue', 'ainb:blue:to:red:laptop', letter({from: `sender-${index}`}));
    await redis.add('blue', 'ainb-bell:red:laptop', {owner: 'blue', entry});
  }
  await eventually(t, () => redis.call('admin', 'XLEN', 'ainb-bell:red:laptop'), 0);
  t.is((await shop.shown()).length, 100);
});

test.serial("doctor's test note stays on its machine", async t => {
  const redis = await startRedis(t);
  const laptop = await startMachine(t, redis, 'laptop');
  t.regex((await laptop.ainb('doctor')).stdout, /^ok +test event/m);
  await scriptAgent(laptop).stop('Shared');
  await request(laptop, 'count');
  const shared = await until(async () => {
    const entries = JSON.stringify(await redis.call('admin', 'XRANGE', feed, '-', '+'));
    return entries.includes('Shared') && entries;
  });
  t.notRegex(shared, /doctor/);
});
