// A git that cannot merge in memory. .ci/run gives its path in AINB_TEST_GIT.
import test from 'ava';
import {startGitHub} from '../support/github.js';
import {numbered, startShop} from '../support/landing.js';
import {succeed} from '../support/lifecycle.js';
import {until} from '../support/poll.js';

test('an older git counts commits and opens a pull request, and says that it cannot merge', async t => {
  const {desk, shop, addAgent, mainTip} = await startShop(t);
  await startGitHub(desk, shop);
  const agent = await addAgent('fix');
  agent.commit({'cart.js': numbered({3: 'agent'})});
  agent.write({'new.js': ''});
  shop.commit({'cart.js': numbered({3: 'user'})});
  await until(async () => (await agent.landing()).standing?.behind === 1);
  t.like(await desk.json('sessions'), [{git: {ahead: 1, behind: 1, conflicts_with_base: null, conflicts_with: null}}]);
  t.regex((await agent.landing()).problem, /need git 2.38 or later, and this is 2.34/);
  const old = mainTip();
  t.regex((await desk.ainb('merge', agent.name)).stderr, /need git 2.38 or later, and this is 2.34\. Update git/);
  t.deepEqual([mainTip(), agent.git('status', '--porcelain')], [old, '?? new.js']);
  t.regex(await succeed(desk, 'pr', agent.name), /Opened pull request #1/);
});
