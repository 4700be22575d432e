import path from 'node:path';
import test from 'ava';
import {openCheckout, outline} from '../support/git.js';
import {addTurnTaker, startWithTurns} from '../support/history.js';
import {numbered} from '../support/landing.js';
import {request, requestAsInbox} from '../support/socket.js';
import {restartDaemon} from '../support/steering.js';

const review = (desk, {key, diff}) => ({
  unviewed: async () => outline(await diff('unreviewed')),
  mark: async files => requestAsInbox(desk, 'mark-viewed', {key, files: files ?? (await diff('unreviewed')).files}),
});

test('only what is new since a mark is shown, across turns, commits and a rebase onto a base that changed the file', async t => {
  const {desk, shop} = await startWithTurns(t);
  shop.git('worktree', 'add', '-q', '-b', 'fix', '../fix');
  const work = openCheckout(desk, path.join(desk.home, 'fix'));
  const agent = await addTurnTaker(desk, work, {id: 'fix'});
  const {unviewed, mark} = review(desk, agent);
  await agent.turn('one', {'cart.js': numbered({3: 'one'}), 'new.js': 'new\n'});
  t.deepEqual(await unviewed(), ['modified cart.js -line 3 +one', 'added new.js +new']);
  await mark();
  await agent.turn('two', () => work.commit({'cart.js': numbered({3: 'one', 10: 'two'})}));
  t.deepEqual(await unviewed(), ['modified cart.js -line 10 +two']);
  shop.commit({'cart.js': numbered({25: 'theirs'}), 'theirs.js': ''});
  await agent.turn('rebase', () => work.git('rebase', '-q', 'main'));
  await restartDaemon(desk);
  t.deepEqual(await unviewed(), ['modified cart.js -line 10 +two']);

  const explain = line => request(desk, 'explain-lines', {key: agent.key, path: 'cart.js', lines: [line]});
  t.deepEqual(await Promise.all(['+two', '-line 3', '+nobody'].map(explain)), [
    'Turn 2: two',
    'Turn 1: one',
    'No turn of this agent that is kept made that change.',
  ]);
  await mark();
  await agent.turn('take it out', {'new.js': null});
  t.deepEqual(await unviewed(), ['deleted new.js -new']);
});

test('on the default branch, a commit hides nothing that has not been viewed', async t => {
  const {desk, shop, agent} = await startWithTurns(t);
  await agent.turn('one', () => shop.commit({'new.js': 'new\n'}));
  t.deepEqual(await review(desk, agent).unviewed(), ['added new.js +new']);
});

test('a mark covers only what was shown, can be taken back, and is made by the inbox alone', async t => {
  const {desk, shop, agent} = await startWithTurns(t);
  const {unviewed, mark} = review(desk, agent);
  await agent.turn('one', {a: 'a\n', b: 'b\n', '.env': 'KEY=1\n'});
  const {files} = await agent.diff('unreviewed');
  shop.write({b: 'b\nslipped in\n'});
  t.is(await mark(files), 'Not marked, as it has changed since it was shown: b.');
  t.deepEqual(await unviewed(), ['added b +b +slipped in']);
  shop.write({'.env': 'KEY=22\n'});
  t.deepEqual(await unviewed(), ['added .env (No copy is kept)', 'added b +b +slipped in']);
  await requestAsInbox(desk, 'unmark-viewed', {key: agent.key});
  t.is((await unviewed()).length, 3);
  await t.throwsAsync(request(desk, 'mark-viewed', {key: agent.key, files}), {message: /Only the inbox/});
});
