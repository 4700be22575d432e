import test from 'ava';
import {advance, openMail} from '../support/in-process.js';

const ask = {kind: 'ask'};

const withListener = (t, toml) => {
  const machine = openMail(t, toml);
  const api = machine.addAgent('api');
  const notices = machine.listen(api);
  return {...machine, api, notices, wakes: () => notices.filter(({wake}) => wake).length};
};

test.serial('an ask wakes its reader, an fyi is only announced, and no notice has the text', async t => {
  const {api, send, notices} = withListener(t);
  t.like(await send(null, api.name, 'For later'), {status: 'queued'});
  t.like(await send(null, api.name, 'Answer me', ask), {status: 'delivered', detail: 'api-a1a1 was woken'});
  await advance(1000);
  t.deepEqual(notices, [
    {event: 'mail', from: 'me', kind: 'fyi', wake: false, addr_kind: 's'},
    {event: 'mail', from: 'me', kind: 'ask', wake: true, addr_kind: 's'},
  ]);
});

test.serial('a busy agent is woken when its turn ends, once for all of its mail', async t => {
  const {api, send, wakes} = withListener(t, '[mail]\nwake_interval_secs = 1');
  api.prompt();
  t.like(await send(null, api.name, 'One', ask), {detail: 'api-a1a1 is busy, and is woken when its turn ends'});
  await send(null, api.name, 'Two', ask);
  await advance(5000);
  t.is(wakes(), 0);
  api.stop();
  await advance(5000);
  t.is(wakes(), 1);
});

test.serial('a second wake waits for wake_interval_secs', async t => {
  const {api, send, wakes} = withListener(t, '[mail]\nwake_interval_secs = 20');
  await send(null, api.name, 'One', ask);
  t.regex((await send(null, api.name, 'Two', ask)).detail, /is woken again in 20s/);
  await advance(19_900);
  t.is(wakes(), 1);
  await advance(100);
  t.is(wakes(), 2);
});

test.serial('a short reply wakes only an agent that asked', async t => {
  const {api, addAgent, send, wakes} = withListener(t);
  const shop = addAgent('shop', {id: 'b2b2'});
  await send(shop, api.name, 'Thanks', {kind: 'reply'});
  t.is(wakes(), 0);
  const {id} = await send(api, shop.name, 'Is it merged?', ask);
  await send(shop, api.name, 'Yes', {kind: 'reply', replyTo: id});
  t.is(wakes(), 1);
});

test.serial('a wake that fails is tried again after 5 s, and does not start the interval', async t => {
  const {api, send, listeners, wakes} = withListener(t);
  await advance(100);
  const {broadcast} = listeners;
  listeners.broadcast = async () => false;
  t.regex((await send(null, api.name, 'Hello', ask)).detail, /could not be woken yet/);
  listeners.broadcast = broadcast;
  await advance(4900);
  t.is(wakes(), 0);
  await advance(100);
  t.is(wakes(), 1);
});

test.serial('mail that is being handed over goes to no second reader, and is unread again if that fails', async t => {
  const {api, send, read, mail} = withListener(t);
  await send(null, api.name, 'Hello');
  const handover = await mail.read(api.session(), 10_000);
  t.deepEqual(await read(api), []);
  handover.settle(false);
  t.deepEqual(await read(api), ['Hello']);
  t.deepEqual(await read(api), []);
});

test.serial('a reader with little room gets the oldest mail, however long, and is told how many are left', async t => {
  const {api, send, mail} = withListener(t);
  for (const body of ['One', 'Two', 'Three']) await send(null, api.name, body);
  t.like(await mail.read(api.session(), 1), {mails: [{body: 'One'}, undefined], left: 2});
});
