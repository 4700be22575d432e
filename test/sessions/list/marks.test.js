import test from 'ava';
import {startDesk} from '../../support/desk.js';
import {scriptAgent} from '../../support/events.js';
import {openMailbox} from '../../support/mail.js';
import {request, requestAsInbox} from '../../support/socket.js';

const markFirst = async (desk, mark) => {
  const [{item}] = await request(desk, 'rows');
  await request(desk, 'mark', {mark, ids: [item.id], undoLabel: 'Marked it'});
};

const startWithResult = async t => {
  const desk = await startDesk(t);
  const agent = scriptAgent(desk);
  await agent.stop();
  await desk.count();
  return {desk, agent};
};

test('undo outlives the inbox and the daemon, and works once', async t => {
  const {desk} = await startWithResult(t);
  await markFirst(desk, 'dismiss');
  await desk.ainb('daemon', 'stop');
  t.is(await desk.count(), 0);
  t.like(await requestAsInbox(desk, 'undo'), {label: 'Marked it'});
  t.is(await desk.count(), 1);
  await t.throwsAsync(requestAsInbox(desk, 'undo'), {message: /nothing to undo/});
});

test('undoing the dismissal of a snoozed item snoozes it again', async t => {
  const {desk} = await startWithResult(t);
  await desk.ainb('snooze', 'shop-7f2a', '1h');
  const [{item}] = await request(desk, 'rows');
  await markFirst(desk, 'dismiss');
  await requestAsInbox(desk, 'undo');
  t.truthy(item.snoozedUntil);
  t.like(await request(desk, 'rows'), [{item}]);
});

test('undo leaves alone an item that came later', async t => {
  const {desk, agent} = await startWithResult(t);
  await markFirst(desk, 'dismiss');
  await agent.stop('Newer');
  await desk.ainb('read', '--all');
  await t.throwsAsync(requestAsInbox(desk, 'undo'), {message: /a newer item has taken its place/});
  t.is(await desk.count(), 0);
});

test("the user's mail is unread again when its item comes back", async t => {
  const desk = await startDesk(t);
  await (await openMailbox(desk, 'shop')).send('me', 'may I?');
  const unread = async () => [await desk.count(), Number((await desk.ainb('mail', 'unread')).stdout)];
  await markFirst(desk, 'dismiss');
  t.deepEqual(await unread(), [0, 0]);
  await requestAsInbox(desk, 'undo');
  t.deepEqual(await unread(), [1, 1]);
});

test('what is taken back leaves the history as it was, and spares what another inbox did since', async t => {
  const {desk} = await startWithResult(t);
  await scriptAgent(desk, {id: 'b', project: 'blog'}).stop();
  await desk.count();
  const [first, second] = (await request(desk, 'rows')).map(({item}) => item.id);
  await request(desk, 'mark', {mark: 'dismiss', ids: [first], undoLabel: 'Slip', actId: 'slip'});
  await request(desk, 'mark', {mark: 'dismiss', ids: [second], undoLabel: 'Meant'});
  await requestAsInbox(desk, 'undo', {actId: 'typed'});
  for (const actId of ['typed', 'slip']) await requestAsInbox(desk, 'take-back', {actId});
  t.like(await desk.json('list'), [{id: first}, undefined]);
  t.like(await requestAsInbox(desk, 'undo'), {label: 'Meant'});
  await t.throwsAsync(requestAsInbox(desk, 'undo'), {message: /nothing to undo/});
});
