import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo} from '../support/desk.js';
import {wrapGit} from '../support/git.js';
import {describeWork, numbered, startShop, startWithWork} from '../support/landing.js';
import {succeed} from '../support/lifecycle.js';
import {until} from '../support/poll.js';
import {openScreen} from '../support/screen.js';

const read = ({top}, name) => fs.readFileSync(path.join(top, name), 'utf8');
const history = ({git}, range = 'main') => git('log', '--topo-order', '--format=%s', range).split('\n');

for (const [flags, expected] of [
  [[], ["Merge branch 'fix' into main", 'Fix the cart total', 'Step two', 'Step one', 'change', 'change']],
  [
    ['--squash', '--message=--amend $(id)'],
    ['--amend $(id)', 'change', 'change'],
  ],
  [['--rebase'], ['Fix the cart total', 'Step two', 'Step one', 'change', 'change']],
])
  test(`merge ${flags[0] ?? 'by default'} commits what is left, lands it, and leaves the user's own work alone`, async t => {
    const {desk, shop, agent} = await startWithWork(t);
    shop.git('config', 'merge.autoStash', 'true');
    shop.write({'staged.js': 'mine\n'});
    shop.git('add', 'staged.js');
    shop.write({'.gitignore': '*.log\nmine\n', 'untracked.js': 'mine\n'});
    const [before, old] = [describeWork(shop), shop.git('rev-parse', 'main')];
    const {code, stdout, stderr} = await desk.ainb('merge', agent.name, '--keep', ...flags);
    t.is(code, 0, stderr);
    t.regex(stderr, /^To merge shop\/fix:\n- Commit 2 files as ".*": README.md, new file.js\n/);
    t.deepEqual(history(shop), expected);
    t.is(read(shop, 'cart.js'), numbered({3: 'two', 20: 'user'}));
    t.is(read(shop, 'new file.js'), 'new\n');
    t.false(fs.existsSync(path.join(shop.top, 'debug.log')));
    t.deepEqual(describeWork(shop), before);
    if (flags[0] === '--rebase') t.is(shop.git('log', '-1', '--format=%an, %cn', 'main~'), 'Agent, Dev');
    t.regex((await desk.ainb('merge', agent.name)).stderr, /fix is merged already\.\n`ainb finish/);
    t.is((await desk.run('sh', ['-c', /`(git .*)` takes the merge back/.exec(stdout)[1]])).code, 0);
    t.is(shop.git('rev-parse', 'main'), old);
    t.is(read(shop, 'untracked.js'), 'mine\n');
  });

test("the project's way is the default, a flag overrides it, and a base that is not checked out moves too", async t => {
  const {desk, shop, addAgent, configure} = await startShop(t);
  const agents = [await addAgent('a'), await addAgent('b', {prompt: 'add coupons. Be quick.'}), await addAgent('c')];
  for (const agent of agents) agent.write({[agent.id]: ''});
  shop.git('switch', '-qc', 'mine');
  await succeed(desk, 'merge', agents[0].name, '--keep');
  await configure('merge = "squash"');
  await succeed(desk, 'merge', agents[1].name, '--keep');
  await succeed(desk, 'merge', agents[2].name, '--keep', '--no-ff', '-m', 'Mine');
  t.deepEqual(history(shop), ["Merge branch 'c' into main", 'Mine', 'Add coupons', 'Fix the cart total', 'change']);
  t.deepEqual(history(shop, 'mine'), ['change']);
  t.is(shop.git('status', '--porcelain'), '');
  t.is((await desk.ainb('merge', 'a', '--squash', '--no-ff')).code, 2);
});

test('a branch that was cut from a newer upstream is squashed on top of that, and not together with it', async t => {
  const {desk, shop, addAgent} = await startShop(t);
  shop.git('remote', 'add', 'origin', '/nowhere');
  shop.write({'theirs.js': ''});
  shop.git('add', '-A');
  shop.git('commit', '-qm', 'Theirs');
  shop.git('update-ref', 'refs/remotes/origin/main', 'main');
  shop.git('reset', '-q', '--hard', 'main~');
  const agent = await addAgent('fix', {from: ['origin/main']});
  agent.write({'fix.js': ''});
  await succeed(desk, 'merge', agent.name, '--keep', '--squash');
  t.deepEqual(history(shop), ['Fix the cart total', 'Theirs', 'change']);
  t.true((await agent.landing()).standing.isMerged);
});

test('when merge returns, the row says merged, however slow git is', async t => {
  const {desk, agent} = await startWithWork(t);
  wrapGit(desk, 'case $* in *merge-base*) sleep 0.5 ;; esac; exec "$git" "$@"');
  await succeed(desk, 'merge', agent.name, '--keep');
  t.like(await desk.json('sessions'), [{git: {merged: true}}]);
});

for (const way of ['--squash', '--rebase'])
  test(`work that goes on after ${way} --keep does not conflict with its own earlier work`, async t => {
    const {desk, shop, agent} = await startWithWork(t);
    await succeed(desk, 'merge', agent.name, way, '--keep');
    agent.commit({'cart.js': numbered({3: 'three'})});
    await until(async () => (await agent.landing()).standing.ahead === 1);
    t.like((await agent.landing()).standing, {isMerged: false, conflicts: []});
    const old = shop.git('rev-parse', 'main');
    await succeed(desk, 'merge', agent.name, way, '--keep');
    t.is(read(shop, 'cart.js'), numbered({3: 'three', 20: 'user'}));
    t.deepEqual(history(shop, `${old}..main`), ['change']);
  });

test('a worktree that was cut from another branch lands there, through its merge driver', async t => {
  const {desk, shop, addAgent, mainTip} = await startShop(t);
  const old = mainTip();
  shop.git('switch', '-qc', 'develop');
  shop.commit({'.gitattributes': 'README.md merge=ours\n'});
  shop.git('config', 'merge.ours.driver', 'true');
  const [, agent] = [await addAgent('sibling'), await addAgent('fix')];
  agent.write({'README.md': 'Theirs.\n', 'docs/new.md': 'new\n'});
  shop.commit({'README.md': 'Ours.\n'});
  const {stderr} = await desk.ainb('merge', agent.name, '--keep');
  t.regex(stderr, /- Leave main as it is: develop is the base, in ~\/shop\n/);
  t.deepEqual([mainTip(), read(shop, 'README.md'), read(shop, 'docs/new.md')], [old, 'Ours.\n', 'new\n']);
});

test('of two merges that were checked against one commit of the base, only the first lands', async t => {
  const {desk, shop, addAgent, configure} = await startShop(t);
  const [a, b] = [await addAgent('a'), await addAgent('b')];
  for (const agent of [a, b]) agent.write({[agent.id]: ''});
  const inner = `${path.join(repo, 'bin/ainb')} merge ${b.name} --keep`;
  await configure(`check = "[ -e b ] || ${inner}"`);
  t.regex(
    (await desk.ainb('merge', a.name, '--keep')).stderr,
    /main has moved since the merge was shown\. Nothing was merged/,
  );
  t.deepEqual(
    [a, b].map(({id}) => fs.existsSync(path.join(shop.top, id))),
    [false, true],
  );
});

test("uncommitted files in the user's own checkout are never committed", async t => {
  const {desk, shop, startIn} = await startShop(t);
  const agent = await startIn(shop, 'in-place');
  t.regex((await desk.ainb('merge', agent.name)).stderr, /works on main, which has no other branch as its base/);
  shop.git('switch', '-qc', 'feature');
  shop.commit({'feature.js': ''});
  shop.write({'README.md': 'Mine.\n'});
  t.regex((await desk.ainb('merge', agent.name)).stderr, /may be your own, so ainb does not commit them: README.md\./);
  shop.git('restore', 'README.md');
  shop.git('worktree', 'add', '-q', '.claude/worktrees/inner');
  await succeed(desk, 'merge', agent.name, '--keep');
  t.is(shop.git('rev-parse', 'main'), shop.git('rev-parse', 'feature'));
});

test('in a terminal it asks first, and a signing key asks for its passphrase there', async t => {
  const {desk, shop, agent, mainTip} = await startWithWork(t);
  const key = path.join(desk.home, 'key');
  await desk.run('ssh-keygen', ['-qt', 'ed25519', '-N', 'sesame', '-a', '1', '-f', key]);
  agent.commit();
  for (const setting of [
    ['gpg.format', 'ssh'],
    ['user.signingkey', key],
    ['commit.gpgsign', 'true'],
  ])
    shop.git('config', ...setting);
  const old = mainTip();
  const run = async answer => {
    const screen = openScreen(desk, path.join(repo, 'bin/ainb'), ['merge', agent.name, '--squash', '--keep']);
    await screen.until('Go ahead? [y/N]');
    screen.press(answer, 'Enter');
    return screen;
  };
  t.is(await (await run('n')).exited, 1);
  t.is(mainTip(), old);
  const screen = await run('y');
  await screen.until('Enter passphrase');
  screen.press('sesame', 'Enter');
  t.is(await screen.exited, 0);
  t.regex(shop.git('cat-file', 'commit', 'main'), /BEGIN SSH SIGNATURE/);
});

test('an agent cannot merge, push, check or run a command through ainb', async t => {
  const {desk, agent, configure, mainTip} = await startWithWork(t);
  await configure('check = "touch ~/ran"');
  const old = mainTip();
  const order = Buffer.from(JSON.stringify({key: agent.key, job: {kind: 'command', run: 'touch ~/ran'}})).toString(
    'base64url',
  );
  for (const words of [
    ['merge', agent.name],
    ['pr', agent.name],
    ['pr', agent.name, '--follow'],
    ['check', agent.name],
    ['job', order],
  ]) {
    const {code, stderr} = await desk.ainb(...words, {env: {CLAUDE_CODE_SESSION_ID: agent.id}});
    t.is(code, 1);
    t.regex(stderr, /An agent may not merge, push, check or run commands/);
  }
  t.is(mainTip(), old);
  t.false(fs.existsSync(path.join(desk.home, 'ran')));
});
