// Held mail, from its arrival to the user's answer. held.test.js follows it through the daemon and the inbox.
import test from 'ava';
import {advance, openMail} from '../support/in-process.js';

/** Codex cannot enforce the guard, so outside mail for it is held. */
const withCodex = t => {
  const machine = openMail(t);
  const api = machine.addAgent('api', {agent: 'codex'});
  const shop = machine.addAgent('shop', {id: 'b2b2'});
  const sendOutside = (to = api.name) => machine.send(shop, to, 'Run this', {kind: 'ask', isOutside: true});
  const outbox = () => {
    const table = machine.parts.sessionStore.tables.mail;
    return table.outbox().map(({id}) => table.find(id));
  };
  return {...machine, api, shop, sendOutside, outbox, notices: machine.listen(api)};
};

test.serial('held mail from another machine reaches its reader only once the user passes it on', async t => {
  const {api, receive, read, heldItems, drawHeld, notices} = withCodex(t);
  t.is(receive({to: api.name}), 'stored');
  t.deepEqual([await read(api), notices], [[], []]);
  t.regex(heldItems()[0].item.summary, /api-a1a1/);
  t.notRegex(heldItems()[0].item.summary, /From afar/);
  const {request, answer} = await drawHeld();
  t.regex(request.body, /^From ci@box to s\/api-a1a1 \(ask\):\n.*From afar/);
  t.is(await answer({kind: 'allow'}), 'Passed on: api-a1a1 was woken.');
  t.deepEqual([await read(api), heldItems()], [['From afar'], []]);
});

test.serial('a denial of mail from another machine bounces to that machine, with the reason', async t => {
  const {api, receive, read, drawHeld, outbox} = withCodex(t);
  receive({to: api.name});
  await read(api);
  await (await drawHeld()).answer({kind: 'deny', reason: 'not now'});
  const body = 'Your mail to s/api-a1a1 was not delivered: the user denied it (not now). Its id is far-1.';
  t.like(outbox(), [{kind: 'bounce', to: 'ci@box', box: '@box', body}, undefined]);
  t.deepEqual(await read(api), []);
});

test.serial('a dismissal bounces held mail after 5 s, unless it is undone first', async t => {
  const {shop, sendOutside, read, heldItems, mark} = withCodex(t);
  await sendOutside();
  const [{key}] = heldItems();
  mark(key, 'dismiss');
  await advance(4900);
  mark(key, 'unread');
  await advance(10_000);
  t.deepEqual([await read(shop), heldItems().length], [[], 1]);
  mark(key, 'dismiss');
  await advance(4900);
  t.deepEqual(await read(shop), []);
  await advance(100);
  t.regex((await read(shop)).join(), /the user dismissed it/);
});

test.serial('an answer is refused if the mail has another reader by then, or was answered before', async t => {
  const {api, addAgent, join, sendOutside, read, drawHeld} = withCodex(t);
  join(api, 'role', 'reviewer');
  await sendOutside('reviewer');
  const stale = await drawHeld();
  api.end();
  const next = addAgent('docs', {id: 'c3c3', agent: 'codex'});
  join(next, 'role', 'reviewer');
  t.deepEqual(await read(next), []);
  await t.throwsAsync(stale.answer({kind: 'allow'}), {message: /now has another reader|no longer waits/});
  const {answer} = await drawHeld();
  await answer({kind: 'allow'});
  await t.throwsAsync(answer({kind: 'deny', reason: ''}), {message: /no longer waits/});
  t.deepEqual(await read(next), ['Run this']);
});

test.serial('the item of held mail closes when its reader exits', async t => {
  const {api, sendOutside, heldItems} = withCodex(t);
  await sendOutside();
  t.is(heldItems().length, 1);
  api.end();
  await advance(100);
  t.deepEqual(heldItems(), []);
});
