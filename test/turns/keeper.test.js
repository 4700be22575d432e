import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {noAutostart} from '../support/events.js';
import {makeRepository, outline, startSessionIn} from '../support/git.js';
import {eventually, until} from '../support/poll.js';

test("a turn's start outlives the daemon and a prompt that steers, and goes with its session", async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {a: 'a\n'});
  const [agent, other] = [await startSessionIn(desk, shop.top), await startSessionIn(desk, shop.top, 'other')];
  shop.write({draft: 'mine\n'});
  await agent.beginTurn();
  shop.write({draft: 'mine\nits\n'});
  await other.beginTurn();
  await agent.prompt('and also');
  await agent.settle();
  await desk.ainb('daemon', 'stop');
  const left = desk.write(path.join(desk.ainbHome, 'changes/turns/of-no-session/index'), '');
  await desk.ainb('daemon', 'start');
  shop.write({a: 'b\n'});
  t.deepEqual(outline(await agent.diff('turn')), ['modified a -a +b', 'modified draft +its']);
  t.deepEqual(outline(await other.diff('turn')), ['modified a -a +b']);
  t.deepEqual(outline(await agent.beginTurn()), []);

  const kept = name => fs.readdirSync(path.join(desk.ainbHome, 'changes', name)).length;
  await other.fire('SessionEnd.other', {reason: 'clear'});
  await eventually(t, () => [kept('turns'), kept('scratch'), fs.existsSync(left)], [1, 0, false]);
});

test('what an agent wrote before the daemon heard of its prompt is still part of the turn', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const shop = makeRepository(desk, 'shop', {a: 'a\n'});
  const agent = await startSessionIn(desk, shop.top);
  await desk.ainb('daemon', 'stop');
  shop.write({draft: 'mine\n'});
  await agent.prompt();
  const promptAt = Date.now();
  // The clock of files is coarser than ours.
  await until(() => fs.statSync(desk.write('clock', 'tick')).ctimeMs > promptAt + 1);
  shop.write({a: 'b\n', new: 'new\n'});
  await desk.ainb('daemon', 'start');
  await agent.settle();
  const [edited, added, ...others] = outline(await agent.diff('turn'));
  t.deepEqual([edited, others], ['modified a -a +b (May include work from before the turn)', []]);
  t.regex(added, /^added new \+new/);
});

test('over the cap on all starts, those of turns that have ended go, and the turns stay', async t => {
  const desk = await startDesk(t);
  const {top} = makeRepository(desk, 'shop');
  desk.write(path.join(top, 'draft'), 'x'.repeat(100_000));
  const script = `(async () => {
    const keeper = new (require('${repo}/dist/turns/keeper.js').TurnKeeper)(() => {}, 350_000);
    for (const id of ['running', 'old', 'newer', 'newest']) {
      keeper.begin(id, {top: '${top}', folder: '${top}', promptId: id, promptAt: Date.now()});
      if (id !== 'running') keeper.end(id, {endAt: Date.now(), replyId: ''});
      await keeper.enqueue(id, async () => {});
    }
  })()`;
  t.like(await desk.run('node', ['-e', script]), {code: 0, stderr: ''});
  const list = name => fs.readdirSync(path.join(desk.ainbHome, 'changes', name));
  t.deepEqual(list('turns'), ['newer', 'newest', 'running']);
  t.deepEqual(list('history/turns'), ['newer', 'newest', 'old']);
});
