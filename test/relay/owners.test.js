import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {scriptAgent} from '../support/events.js';
import {bodies} from '../support/mail.js';
import {eventually} from '../support/poll.js';
import {letter, openBox, relayChecks, request, startMachine, startRedis, untilCheck, update} from '../support/relay.js';

test.serial("the documented ACL keeps an owner out of another's keys", async t => {
  const redis = await startRedis(t);
  const refused = [
    ...['feed', 'mail:laptop', 'to:blue:desk', 'to:green:desk'].map(key => `XADD ainb:red:${key} * ainb1 {}`),
    ...['feed', 'mail:laptop', 'mail:blue', 'to:green:desk', 'to:to:blue'].map(key => `XRANGE ainb:red:${key} - +`),
    'XADD ainb:green:to:red:laptop * ainb1 {}',
    'XREADGROUP GROUP laptop x STREAMS ainb:red:feed >',
    'XREADGROUP GROUP laptop x STREAMS ainb-bell:red:laptop >',
    'XGROUP DESTROY ainb-bell:red:laptop laptop',
    'XDEL ainb:red:to:blue:desk 1-1',
    'KEYS *',
  ];
  for (const command of refused)
    await t.throwsAsync(redis.call('blue', ...command.split(' ')), {message: /^NOPERM/}, command);
  t.deepEqual(await redis.call('blue', 'XRANGE', 'ainb:red:to:blue:desk', '-', '+'), []);
});

test.serial('another owner sees no sessions, and reaches only public addresses, as outside mail', async t => {
  const redis = await startRedis(t);
  const [red, blue] = await Promise.all([
    startMachine(t, redis, 'laptop', {public: ['Reviewer']}),
    startMachine(t, redis, 'laptop', {owner: 'blue', public: ['s/api-a100']}),
  ]);
  const [shop, api] = [await openBox(red, 'shop'), await openBox(blue, 'api')];
  await shop.join('role', 'reviewer');
  await api.send('shop-a100@laptop.red', 'private');
  t.regex((await api.untilShown(1))[0].body, /not delivered: that address is not public/);
  await api.send('reviewer@laptop.red', 'public');
  t.like(await shop.untilShown(1), [{body: 'public', from: 'api-a100@laptop.blue', isOutside: true}]);
  await shop.send('api-a100@laptop.blue', 'thanks');
  t.like((await api.untilShown(2))[1], {from: 'shop-a100@laptop.red', isOutside: true});
  await untilCheck(blue, 'relay outbox', /empty/);
  t.is((await request(blue, 'rows')).length, 1);
  t.true((await redis.call('admin', 'PTTL', 'ainb:blue:to:red:laptop')) > 0);
  t.is((await relayChecks(red))['relay ACL'], undefined);

  const agent = scriptAgent(red, {id: 'cccc', project: 'etl'});
  await agent.start();
  await red.ainb('mail', 'release', 'reviewer', '--sid', 'a100-shop');
  await red.ainb('mail', 'claim', 'reviewer', '--sid', 'cccc');
  const claims = letter({from: 'me', to: 's/reviewer', owner: 'red', machine: 'server', isOutside: false});
  const entry = await redis.add('blue', 'ainb:blue:to:red:laptop', claims);
  for (const owner of ['red', 'blue']) await redis.add('blue', 'ainb-bell:red:laptop', {owner, entry});
  await eventually(t, () => request(red, 'mail-unread', {who: {sid: 'cccc'}}), 1);
  t.regex(
    (await red.ainb('mail', 'read', '--sid', 'cccc')).stdout,
    /From me@server\.blue to s\/reviewer .*OUTSIDE MAIL/,
  );
  t.true(fs.readdirSync(path.join(red.ainbHome, 'flags')).some(name => name.startsWith('guard.')));
  await untilCheck(red, 'relay entries', /claims to be from this owner/);
});

test.serial('malformed entries are set aside, and those after them are taken', async t => {
  const redis = await startRedis(t);
  const laptop = await startMachine(t, redis, 'laptop');
  const shop = await openBox(laptop, 'shop');
  const news = [
    ...['-v', 'a b', 'a.blue', '$(true)'].map(machine => update({machine})),
    ...['--resume', 'a;true', '`true`'].map(name => update({name})),
    update({now: 1e300}),
    {type: 'answer'},
    null,
  ];
  const letters = [{body: 'é'.repeat(2049)}, {id: 'a; true #'}, {from: 'me@laptop'}, {to: 's/a@b'}, {kind: 'order'}];
  for (const each of news) await redis.add('red', 'ainb:red:feed', each);
  for (const each of letters) await redis.add('red', 'ainb:red:mail:laptop', letter(each));
  await redis.call('red', 'XADD', 'ainb:red:mail:laptop', '*', 'ainb1', '{"type":');
  await redis.call('red', 'XADD', 'ainb:red:mail:laptop', '*', 'other', 'field');
  await redis.add('blue', 'ainb-bell:red:laptop', {owner: 'blue', entry: '+'});
  const escaped = update();
  escaped.changed[0].item.summary = '\u001b]0;title\u0007';
  await redis.add('red', 'ainb:red:feed', escaped);
  await redis.add('red', 'ainb:red:mail:laptop', letter());
  t.deepEqual(bodies(await shop.untilShown(1)), ['hello']);
  await untilCheck(laptop, 'relay entries', /^18 malformed/);
  t.like(await laptop.json('list'), [{name: 'api-1@far', summary: '^[]0;title^G'}]);
});
