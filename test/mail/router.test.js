import test from 'ava';
import {advance, openMail} from '../support/in-process.js';

test.serial("a project's mail goes to one session: one that can be woken, then one that is not busy", async t => {
  const {addAgent, send, read, listen} = openMail(t);
  const [idle, busy] = [addAgent('shop'), addAgent('shop', {id: 'b2b2'})];
  busy.prompt();
  await send(null, 'p/shop', 'First');
  listen(busy);
  await send(null, 'p/shop', 'Second');
  t.deepEqual([await read(idle), await read(busy)], [['First'], ['Second']]);
});

test.serial("a project's mail returns to its sender only as a reminder, and otherwise waits for another", async t => {
  const {addAgent, send, read} = openMail(t);
  const first = addAgent('shop');
  t.like(await send(first, 'p/shop', 'For another'), {detail: 'it waits for the next session to take up p/shop'});
  await send(first, 'p/shop', 'For myself', {kind: 'reminder'});
  t.deepEqual(await read(first), ['For myself']);
  t.deepEqual(await read(addAgent('shop', {id: 'b2b2'})), ['For another']);
});

test.serial("a role's unread mail goes on to its next holder", async t => {
  const {addAgent, send, read, join} = openMail(t);
  const [first, second] = [addAgent('shop'), addAgent('api', {id: 'b2b2'})];
  join(first, 'role', 'reviewer');
  await send(null, 'reviewer', 'Review this');
  first.end();
  await advance(100);
  t.deepEqual(await read(second), []);
  join(second, 'role', 'reviewer');
  t.deepEqual(await read(second), ['Review this']);
});

test.serial("a room's mail is copied to each member but its sender", async t => {
  const {addAgent, send, read, join} = openMail(t);
  const members = ['shop', 'api', 'docs'].map((project, at) => addAgent(project, {id: `id0${at}`}));
  join(members[0], 'room', 'release');
  t.like(await send(members[0], 'r/release', 'Anyone?'), {status: 'unreachable'});
  for (const member of members) join(member, 'room', 'release');
  await send(members[0], 'r/release', 'Freeze');
  t.deepEqual(await Promise.all(members.map(read)), [[], ['Freeze'], ['Freeze']]);
});

test.serial('unread mail bounces when its reader exits, and the bounce quotes no outside text', async t => {
  const {addAgent, send, read} = openMail(t);
  const [shop, api] = [addAgent('shop'), addAgent('api', {id: 'b2b2'})];
  await send(shop, api.name, 'Plain words');
  const {id} = await send(shop, api.name, 'Untrusted words', {isOutside: true});
  api.end();
  const bounce = 'Your mail to s/api-b2b2 was not delivered: that session has gone.';
  t.deepEqual(await read(shop), [`${bounce} It began: Plain words`, `${bounce} Its id is ${id}.`]);
});

test.serial('after /clear, mail waits 3 s for a successor before it bounces', async t => {
  const {addAgent, send, read} = openMail(t);
  const [shop, api] = [addAgent('shop'), addAgent('api', {id: 'b2b2'})];
  await send(shop, api.name, 'Hello');
  api.fire('SessionEnd.clear');
  await advance(2900);
  t.deepEqual(await read(shop), []);
  await advance(100);
  t.regex((await read(shop)).join(), /was not delivered/);
});

test.serial('a reminder to the user becomes an item at its time, and reading it closes that item', async t => {
  const {send, read, rows} = openMail(t);
  await send(null, 'me', 'Check the deploy', {kind: 'reminder', at: Date.now() + 90_000});
  await advance(89_900);
  t.deepEqual(rows(), []);
  await advance(100);
  t.like(rows(), [{item: {summary: 'Check the deploy', closed: null}}]);
  t.deepEqual(await read(null), ['Check the deploy']);
  t.like(rows(), [{item: {closed: 'read'}}]);
});
