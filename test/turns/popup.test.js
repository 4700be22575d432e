import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {addTurnTaker, makeShop} from '../support/history.js';
import {numbered} from '../support/landing.js';
import {startWithProgram} from '../support/lifecycle.js';
import {confirmChoice, openInbox, pressOnce, startScene} from '../support/scenes.js';
import {linkHost} from '../support/ssh.js';

const size = {cols: 80, rows: 24};

const review = async (t, screen, shop) => {
  const read = name => fs.readFileSync(path.join(shop.top, name), 'utf8');
  await openInbox(screen, /2 files/);
  await pressOnce(screen, 'D', '[Uncommitted]');
  await pressOnce(screen, '<', /\[This turn][\s\S]*Prompt: Add a tax\b[\s\S]*Reply: +Did: Add a tax/);
  await pressOnce(screen, '<', /\[Turn 1 of 2][\s\S]*Prompt: Add a total[\s\S]*\+total/);
  await pressOnce(screen, 'z', /Take back turn 1 of shop\/main.*\n.*- Change cart\.js/);
  await pressOnce(screen, 'Escape', '[Turn 1 of 2]');
  await pressOnce(screen, 'z', '- Change cart.js');
  await confirmChoice(screen, /\[Turn 1 of 2][\s\S]*Took back 1 file of turn 1/);
  t.is(read('cart.js'), numbered());
  await pressOnce(screen, 'Tab', /\[Uncommitted].* 1 file/);
  await pressOnce(screen, 'z', '3. Undo the revert of turn 1');
  await pressOnce(screen, '3', '1. Undo it');
  await confirmChoice(screen, /\[Uncommitted].* 2 files[\s\S]*Undid the revert of turn 1/);
  t.is(read('cart.js'), numbered({3: 'total'}));

  await screen.pressAlone('Tab');
  await pressOnce(screen, 'Tab', /\[Unreviewed][\s\S]*> M cart\.js/);
  await pressOnce(screen, 'w', 'Turn 1: Add a total');
  await pressOnce(screen, 'm', 'Marked as viewed: cart.js');
  await screen.untilGone('M cart.js');
  await pressOnce(screen, 'u', 'M cart.js');
  await pressOnce(screen, 'M', /Nothing differs from what you have viewed[\s\S]*Marked as viewed: cart\.js/);
};

const takeTwoTurns = async (desk, shop) => {
  const agent = await addTurnTaker(desk, shop);
  await agent.turn('Add a total', {'cart.js': numbered({3: 'total'})});
  await agent.turn('Add a tax', {'tax.js': 'tax\n'});
};

test('the diff steps through turns, takes one back, undoes that, and marks files as viewed', async t => {
  const {desk, screen} = await startScene(t, size);
  const shop = makeShop(desk);
  await takeTwoTurns(desk, shop);
  await review(t, screen, shop);
});

test("so it does for a host's agent", async t => {
  const [near, {desk}] = [await startScene(t, size), await startScene(t)];
  const shop = makeShop(desk);
  await takeTwoTurns(desk, shop);
  await linkHost(near.desk, desk);
  await review(t, near.screen, shop);
});

test('f forks from an earlier turn', async t => {
  const {desk, screen, shop} = await startWithProgram(t, size);
  await takeTwoTurns(desk, shop);
  await openInbox(screen, /2 files/);
  await pressOnce(screen, 'f', '2. From an earlier turn');
  await pressOnce(screen, '2', '2. Turn 1: Add a total');
  await pressOnce(screen, '2', 'from the end of turn 1?');
  await pressOnce(screen, 'Enter', 'First prompt for the fork');
  await pressOnce(screen, 'another way', /another way/);
  await confirmChoice(screen, 'Started main-fork');
  const files = fs.readdirSync(path.join(desk.home, 'shop.worktrees/main-fork'));
  t.deepEqual([files.includes('cart.js'), files.includes('tax.js')], [true, false]);
});
