// What only a newer git has. .ci/run gives its path in AINB_TEST_GIT.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startFinishing} from '../support/archive.js';
import {startDesk} from '../support/desk.js';
import {makeRepository, startSessionIn} from '../support/git.js';
import {checkAgreement, checkRoundTrip} from '../support/git-properties.js';
import {runsFor} from '../support/random-git.js';

const reftable = {flags: ['--ref-format=reftable']};

test('a reftable repository has its branch on the row, and agrees with git', async t => {
  const desk = await startDesk(t);
  const shop = makeRepository(desk, 'shop', {a: ''}, ...reftable.flags);
  const agent = await startSessionIn(desk, shop.top);
  t.like(await desk.json('sessions'), [{branch: 'main'}]);
  shop.git('checkout', '-qb', 'feature');
  await agent.stop();
  t.like(await desk.json('sessions'), [{branch: 'feature'}]);
  await checkAgreement(desk, reftable, {seed: 1, numRuns: runsFor(2)});
});

test('finishing and restoring changes nothing in a reftable repository', async t => {
  await t.notThrowsAsync(checkRoundTrip(await startFinishing(t), reftable, {seed: 2, numRuns: runsFor(3)}));
});

test('no hook in the config runs as a worktree is made, looked at, finished or restored', async t => {
  const {desk, shop, start, finish, restore} = await startFinishing(t);
  shop.git('config', 'hook.witness.command', 'touch ~/hooked');
  for (const event of ['post-checkout', 'post-index-change', 'reference-transaction'])
    shop.git('config', '--add', 'hook.witness.event', event);
  const hasRun = () => fs.existsSync(path.join(desk.home, 'hooked'));
  await start('work');
  await desk.json('sessions');
  await finish('work');
  await restore('work');
  t.false(hasRun());
  shop.git('checkout', '-qb', 'other');
  t.true(hasRun());
});
