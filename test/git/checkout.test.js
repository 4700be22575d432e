import test from 'ava';
import {readCheckout} from '../../dist/git/checkout.js';
import {startDesk} from '../support/desk.js';
import {makeRepository} from '../support/git.js';

test('a checkout keeps its branch while a rebase or a bisection has detached its HEAD', async t => {
  const {top, git, commit} = makeRepository(await startDesk(t), 'shop', {a: 'one\n'});
  git('checkout', '-qb', 'fix');
  for (const text of ['two', 'three', 'four']) commit({a: `${text}\n`});
  git('checkout', '-q', 'main');
  commit({a: 'other\n'});
  for (const backend of ['--merge', '--apply']) {
    t.throws(() => git('rebase', backend, 'main', 'fix'));
    t.deepEqual([git('branch', '--show-current'), readCheckout(top).branch], ['', 'fix']);
    git('rebase', '--abort');
  }
  git('bisect', 'start', 'fix', 'fix~3');
  t.deepEqual([git('branch', '--show-current'), readCheckout(top).branch], ['', 'fix']);
  git('bisect', 'reset');
  git('checkout', '-q', '--detach');
  t.is(readCheckout(top).branch, git('rev-parse', '--short=7', 'HEAD'));
});
