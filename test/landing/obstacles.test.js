// What stops a merge, before it begins or on its way.
import test from 'ava';
import {makeRepository} from '../support/git.js';
import {describeWork, numbered, startShop, startWithWork, writeHook} from '../support/landing.js';

const refusals = {
  'a conflict in an uncommitted file': [
    ({agent}) => agent.write({'cart.js': numbered({20: 'agent'})}),
    /It conflicts with main in cart.js\.\nNothing was changed/,
  ],
  "the user's edit of the same file": [
    ({shop}) => shop.write({'README.md': 'Mine.\n'}),
    /overwrite your uncommitted work in ~\/shop: README.md/,
  ],
  "the user's ignored file of the same name": [
    ({shop, agent}) => [shop.write({'debug.log': 'mine'}), agent.git('add', '-f', 'debug.log')],
    /overwrite your uncommitted work in ~\/shop: debug.log/,
  ],
  'a new file that holds a secret': [({agent}) => agent.write({'.env': 'A=1\n'}), /may hold a secret: .env/],
  "a new file outside a sparse checkout's cone": [
    ({agent}) => [agent.git('sparse-checkout', 'set', 'src'), agent.write({'docs/new.md': ''})],
    /git add failed: .*outside of your sparse-checkout/,
  ],
  'a turn that is running': [({agent}) => agent.prompt(), /is in the middle of a turn/],
  'a detached HEAD': [({agent}) => agent.git('switch', '-q', '--detach'), /is on no branch/],
  'a rebase of the base': [
    ({shop}) => shop.git('-c', 'sequence.editor=echo break >', 'rebase', '-qi', 'HEAD'),
    /A rebase is not finished in ~\/shop/,
  ],
  'a pre-commit hook': [
    ({shop, agent}) => [
      agent.git('add', 'README.md'),
      agent.write({'README.md': 'Again.\n'}),
      writeHook(shop, 'pre-commit', 'echo No tabs; exit 1'),
    ],
    /No tabs\nainb: The commit on fix failed.* Nothing was merged into main/,
  ],
};

for (const [cause, [arrange, message]] of Object.entries(refusals))
  test(`${cause} stops a merge before anything has changed`, async t => {
    const scene = await startWithWork(t);
    const {desk, shop, agent} = scene;
    await arrange(scene);
    const state = () => [shop.git('for-each-ref'), describeWork(shop), describeWork(agent)];
    const before = state();
    const {code, stderr} = await desk.ainb('merge', agent.name);
    t.is(code, 1);
    t.regex(stderr, message);
    t.deepEqual(state(), before);
  });

const failures = {
  'a failing check': [({configure}) => configure('check = "exit 7"'), /The check failed, with exit status 7/],
  'a commit during the check': [
    ({configure}) => configure('check = "git commit -q --allow-empty -m unchecked"'),
    /fix has changed since it was checked/,
  ],
  'an edit during the check': [
    ({configure}) => configure('check = "echo more >>cart.js"'),
    /fix has changed since it was checked/,
  ],
  'a pre-merge-commit hook': [
    ({shop}) => writeHook(shop, 'pre-merge-commit', 'exit 1'),
    /pre-merge-commit hook refused the merge/,
  ],
  'a commit-msg hook': [
    ({shop}) => writeHook(shop, 'commit-msg', '! grep -q Merge "$1"'),
    /commit-msg hook refused the merge/,
  ],
  'a key that cannot sign': [
    ({shop, agent}) => [
      agent.commit(),
      shop.git('config', 'commit.gpgsign', 'true'),
      shop.git('config', 'gpg.program', 'false'),
    ],
    /git could not sign the commit/,
  ],
  "husky's hook, which only the main checkout has": [
    ({desk, shop}) => {
      shop.git('config', 'core.hooksPath', '.husky/_');
      desk.write('shop/.husky/_/pre-merge-commit', '#!/bin/sh\nexit 1\n', {mode: 0o755});
    },
    /pre-merge-commit hook refused the merge/,
  ],
  'a filter that fails halfway through the files': [
    ({shop, agent}) => {
      agent.write({'a/added.js': '', 'm.bin': 'data', '.gitattributes': '*.bin filter=fetch\n', 'README.md': null});
      for (const [key, value] of Object.entries({clean: 'cat', smudge: 'false', required: 'true'}))
        shop.git('config', `filter.fetch.${key}`, value);
    },
    /git would not move main in ~\/shop, as it says above. Nothing was merged into main.\n$/,
  ],
  'a lock on the base': [
    ({shop}) => shop.write({'.git/refs/heads/main.lock': ''}),
    /git would not move main in ~\/shop/,
  ],
};

for (const [cause, [arrange, message]] of Object.entries(failures))
  test(`after ${cause}, the base is as it was and the agent has its work`, async t => {
    const scene = await startWithWork(t);
    const {desk, shop, agent, mainTip} = scene;
    await arrange(scene);
    shop.write({'.gitignore': '*.log\nmine\n'});
    const before = [mainTip(), describeWork(shop)];
    const {code, stderr} = await desk.ainb('merge', agent.name);
    t.is(code, 1);
    t.regex(stderr, message);
    t.regex(stderr, /Nothing was merged into main/);
    t.deepEqual([mainTip(), describeWork(shop)], before);
    t.is(agent.git('show', 'fix:new file.js'), 'new');
  });

test('a submodule that was left behind, or whose commit nobody else has, stops a merge', async t => {
  const {desk, shop, addAgent} = await startShop(t);
  const library = makeRepository(desk, 'library', {a: ''});
  library.commit({b: ''});
  shop.git('submodule', '-q', 'add', library.top, 'sub');
  shop.commit();
  const agent = await addAgent('fix');
  agent.git('submodule', '-q', 'update', '--init');
  agent.git('-C', 'sub', 'checkout', '-q', 'HEAD~');
  t.regex((await desk.ainb('merge', agent.name)).stderr, /not at the commit that the branch records: sub/);
  agent.git('-C', 'sub', 'commit', '-q', '--allow-empty', '-m', 'Only here');
  agent.git('add', 'sub');
  t.regex((await desk.ainb('merge', agent.name)).stderr, /at a commit that is not pushed: sub/);
  agent.git('-C', 'sub', 'push', '-q', 'origin', 'HEAD:refs/heads/mine');
  t.is((await desk.ainb('merge', agent.name, '--keep')).code, 0);
});
