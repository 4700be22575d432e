import test from 'ava';
import {startDesk} from '../support/desk.js';
import {mountSmallDisk, noRoom, size} from '../support/faults.js';
import {describeFiles} from '../support/history.js';
import {numbered, openShop} from '../support/landing.js';

const stride = size(24, 2);

/** It takes 32 pages in a checkout, and one in git's objects. */
const large = word => `${word.padEnd(15)}\n`.repeat(8192);

for (const [disk, isStateApart] of [
  ["the checkouts' disk", true],
  ['the only disk', false],
])
  test(`a merge that runs out of room on ${disk} says so, and leaves both checkouts as they were`, async t => {
    const desk = await startDesk(t);
    const {fill, free} = mountSmallDisk(desk, desk.home);
    if (isStateApart) mountSmallDisk(desk, desk.folder('.agents-in-a-box'));
    else desk.env.TMPDIR = desk.folder('tmp');
    const {shop, addAgent, mainTip} = openShop(desk);
    shop.commit({'prices.txt': 'old\n', 'unused.js': 'unused\n'});
    const agent = await addAgent('fix');
    agent.write({
      'cart.js': numbered({3: 'agent'}),
      'data/new.txt': large('new'),
      'prices.txt': large('prices'),
      'unused.js': null,
    });
    shop.commit({'cart.js': numbered({20: 'user'})});
    shop.write({'README.md': 'Mine.\n'});
    const describe = () => [
      mainTip(),
      shop.git('status', '--porcelain'),
      ...[shop.top, agent.top].map(top => describeFiles(top)),
    ];
    const before = describe();

    const refusals = [];
    for (let pages = 0; ; pages += stride) {
      fill(pages);
      const {code, stderr} = await desk.ainb('merge', agent.name, '--keep');
      free();
      if (code === 0) break;
      refusals.push(stderr);
      t.regex(stderr, noRoom);
      t.deepEqual(describe(), before, stderr);
      t.true(pages < 200, stderr);
    }
    t.regex(refusals.join(''), /git would not move main.* The disk is full\. Nothing was merged/);
    t.deepEqual(describeFiles(shop.top), {
      ...before[3],
      'cart.js': `644 ${numbered({3: 'agent', 20: 'user'})}`,
      'README.md': '644 Mine.\n',
    });
    t.deepEqual([shop.git('status', '--porcelain'), agent.git('status', '--porcelain')], ['M README.md', '']);
    t.is(shop.git('fsck', '--no-dangling'), '');
  });
