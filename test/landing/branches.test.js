import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {wrapGit} from '../support/git.js';
import {numbered, startShop, writeHook} from '../support/landing.js';
import {eventually, until} from '../support/poll.js';
import {request} from '../support/socket.js';

const standingOf = agent => async () => (await agent.landing()).standing;
const level = {base: 'main', ahead: 0, behind: 0, isMerged: false, conflicts: []};
const collisionsOf = agent => async () =>
  (await agent.landing()).collisions?.map(({title, files}) => [title, ...files]);

/** An edit that the agent reports, so that the daemon does not have to come across it. */
const edit = async (agent, files) => {
  await agent.prompt();
  agent.write(files);
  await agent.stop();
};

/** Returns a function that counts the runs of git, from now on, that have a word among their arguments. */
const logGit = desk => {
  const log = desk.write('git.log', '');
  wrapGit(desk, `"$git" "$@"; code=$?; echo "$*" >>${log}; exit $code`);
  return word =>
    fs
      .readFileSync(log, 'utf8')
      .split('\n')
      .filter(line => line.includes(word)).length;
};

test('a row says how far its branch is ahead and behind, and whether it would conflict', async t => {
  const {desk, shop, addAgent} = await startShop(t);
  const agent = await addAgent('fix');
  await eventually(t, standingOf(agent), level);
  agent.commit({'cart.js': numbered({3: 'agent'})});
  await eventually(t, standingOf(agent), {...level, ahead: 1});
  shop.commit({'cart.js': numbered({20: 'user'})});
  await eventually(t, standingOf(agent), {...level, ahead: 1, behind: 1});
  await edit(agent, {'cart.js': numbered({3: 'agent', 20: 'not committed'})});
  await eventually(t, standingOf(agent), {...level, ahead: 1, behind: 1, conflicts: ['cart.js']});
  t.like(await desk.json('sessions'), [
    {
      git: {base: 'main', ahead: 1, behind: 1, merged: false, conflicts_with_base: true, conflicts_with: []},
      pr: null,
      check: null,
    },
  ]);
});

for (const [way, land] of Object.entries({
  'moved forward': shop => shop.git('merge', '--ff-only', 'fix'),
  merged: shop => shop.git('merge', '--no-ff', '-m', 'merge', 'fix'),
  picked: shop => [shop.commit({'other.js': ''}), shop.git('cherry-pick', 'main..fix')],
  squashed: shop => [shop.git('merge', '--squash', 'fix'), shop.commit()],
}))
  test(`a branch whose base was ${way} is merged, and conflicts with no later edit of its lines`, async t => {
    const {shop, addAgent} = await startShop(t);
    const [agent, other] = [await addAgent('fix'), await addAgent('other')];
    agent.commit({'cart.js': numbered({3: 'first'})});
    agent.commit({'cart.js': numbered({3: 'second'})});
    land(shop);
    shop.commit({'cart.js': numbered({3: 'later'})});
    other.git('merge', '--ff-only', 'main');
    await edit(other, {'cart.js': numbered({3: 'later still'})});
    await until(async () => (await agent.landing()).standing?.isMerged);
    t.like(await agent.landing(), {standing: {conflicts: []}});
    await eventually(t, standingOf(other), level);
    await eventually(t, collisionsOf(other), []);
  });

test('the base is what the branch was cut from, also for an agent in the main checkout', async t => {
  const {shop, addAgent, startIn} = await startShop(t);
  shop.git('switch', '-qc', 'feature');
  shop.commit({'feature.js': ''});
  const stacked = await addAgent('stacked', {from: ['feature']});
  stacked.commit({'stacked.js': ''});
  await eventually(t, standingOf(stacked), {...level, base: 'feature', ahead: 1});
  const inPlace = await startIn(shop, 'in-place');
  await eventually(t, standingOf(inPlace), {...level, ahead: 1});
  shop.git('switch', '-q', 'main');
  await eventually(t, standingOf(inPlace), null);
});

test('two agents collide only where a real merge of their files would conflict', async t => {
  const {desk, shop, addAgent, startIn} = await startShop(t);
  const [a, b] = [await addAgent('a'), await addAgent('b')];
  a.commit({'cart.js': numbered({3: 'a'})});
  await edit(b, {'cart.js': numbered({20: 'b'}), 'ignored.log': 'b'});
  await edit(a, {'ignored.log': 'a'});
  await eventually(t, collisionsOf(a), []);
  await edit(b, {'cart.js': numbered({3: 'b'}), 'new $(file).js': 'b\n'});
  await edit(a, {'new $(file).js': 'a\n'});
  await eventually(t, collisionsOf(a), [['shop/b', 'cart.js', 'new $(file).js']]);
  await eventually(t, collisionsOf(b), [['shop/a', 'cart.js', 'new $(file).js']]);
  t.deepEqual((await desk.json('sessions')).find(({name}) => name === a.name).git.conflicts_with, [b.name]);
  await edit(b, {'cart.js': numbered({3: 'a'}), 'new $(file).js': null});
  await eventually(t, collisionsOf(a), []);
  const inPlace = await startIn(shop, 'in-place');
  await edit(inPlace, {'cart.js': null});
  await eventually(t, async () => (await collisionsOf(inPlace)())?.sort(), [
    ['shop/a', 'cart.js'],
    ['shop/b', 'cart.js'],
  ]);
});

test("a conflict with the base's newer commits is not blamed on the agent that has them", async t => {
  const {shop, addAgent} = await startShop(t);
  const old = await addAgent('old');
  old.commit({'README.md': 'Old.\n', 'cart.js': numbered({3: 'old'})});
  shop.commit({'README.md': 'New.\n'});
  const fresh = await addAgent('fresh');
  await edit(fresh, {'cart.js': numbered({3: 'fresh'})});
  await eventually(t, collisionsOf(fresh), [['shop/old', 'cart.js']]);
  t.deepEqual((await standingOf(old)()).conflicts, ['README.md']);
});

test('agents on different bases do not collide over what only those bases disagree on', async t => {
  const {shop, addAgent} = await startShop(t);
  shop.git('switch', '-qc', 'release');
  shop.commit({'cart.js': numbered({10: 'release'})});
  const a = await addAgent('a');
  shop.git('switch', '-q', 'main');
  shop.commit({'cart.js': numbered({10: 'main'})});
  const b = await addAgent('b');
  await edit(a, {'cart.js': numbered({10: 'release', 3: 'a'}), 'new.js': 'a\n'});
  await edit(b, {'cart.js': numbered({10: 'main', 25: 'b'}), 'new.js': 'b\n'});
  await eventually(t, collisionsOf(a), [['shop/b', 'new.js']]);
  t.deepEqual(await standingOf(a)(), {...level, base: 'release'});
});

test('a branch in the middle of a rebase is not merged, and one cut from a remote counts what was merged here', async t => {
  const {shop, addAgent} = await startShop(t);
  shop.git('remote', 'add', 'origin', '/nowhere');
  shop.git('update-ref', 'refs/remotes/origin/main', 'main');
  const agent = await addAgent('fix', {from: ['origin/main']});
  agent.commit({'cart.js': numbered({3: 'agent'})});
  await eventually(t, standingOf(agent), {...level, base: 'origin/main', ahead: 1});
  shop.commit({'cart.js': numbered({3: 'user'})});
  await eventually(t, standingOf(agent), {...level, ahead: 1, behind: 1, conflicts: ['cart.js']});
  t.throws(() => agent.git('rebase', 'main'));
  await until(async () => (await agent.landing()).problem === 'A rebase is not finished.');
  t.is(await standingOf(agent)(), null);
  agent.git('rebase', '--abort');
  await eventually(t, standingOf(agent), {...level, ahead: 1, behind: 1, conflicts: ['cart.js']});
});

test('a merge driver that is set up after a collision was found takes its file out of it', async t => {
  const {shop, addAgent} = await startShop(t);
  shop.commit({'.gitattributes': 'README.md merge=mine\n'});
  const [a, b] = [await addAgent('a'), await addAgent('b')];
  await edit(a, {'cart.js': numbered({3: 'a'}), 'README.md': 'a\n'});
  await edit(b, {'cart.js': numbered({3: 'b'}), 'README.md': 'b\n'});
  await eventually(t, collisionsOf(a), [['shop/b', 'README.md', 'cart.js']]);
  shop.git('config', 'merge.mine.driver', 'true');
  await eventually(t, collisionsOf(a), [['shop/b', 'cart.js']]);
});

const listFiles = folder => fs.readdirSync(folder, {recursive: true}).sort();

test('finding a collision runs nothing that the repository names, adds nothing to it, and keeps no secret', async t => {
  const {desk, shop, addAgent} = await startShop(t);
  const ran = path.join(desk.home, 'ran');
  shop.commit({'.gitattributes': 'README.md merge=mine\n'});
  const [a, b] = [await addAgent('a'), await addAgent('b')];
  for (const hook of ['post-index-change', 'reference-transaction']) writeHook(shop, hook, `touch ${ran}`);
  for (const key of ['merge.mine.driver', 'core.fsmonitor']) shop.git('config', key, `touch ${ran}`);
  const before = listFiles(path.join(shop.top, '.git'));
  const secret = 'DB_PASSWORD=hunter2-of-a\n';
  const secretId = shop.git('-c', 'core.fsmonitor=', 'hash-object', desk.write('secret', secret));
  await edit(a, {'cart.js': numbered({3: 'a'}), 'README.md': 'a\n', '.env': secret});
  await edit(b, {'cart.js': numbered({3: 'b'}), 'README.md': 'b\n'});
  await eventually(t, collisionsOf(a), [['shop/b', 'cart.js']]);
  t.false(fs.existsSync(ran));
  t.deepEqual(listFiles(path.join(shop.top, '.git')), before);
  const folder = path.join(desk.ainbHome, 'changes/work');
  const kept = async () => (await desk.run('find', [folder, '-type', 'f'])).stdout.split('\n').filter(Boolean);
  t.true((await kept()).some(name => /objects\/\w\w\/\w+$/.test(name)));
  t.false((await kept()).some(name => name.endsWith(secretId.slice(2))));
  for (const {top} of [a, b]) fs.rmSync(top, {recursive: true});
  await eventually(t, () => request(desk, 'rows').then(kept), []);
});

test("a collision is found at the turn's end with nobody looking, and no git runs for an event that changes no file", async t => {
  const {desk, addAgent} = await startShop(t);
  const [a, b] = [await addAgent('a'), await addAgent('b')];
  const count = logGit(desk);
  await edit(a, {'cart.js': numbered({3: 'a'})});
  await edit(b, {'cart.js': numbered({3: 'b'})});
  await until(() => count('merge-tree') > 0);
  await eventually(t, collisionsOf(a), [['shop/b', 'cart.js']]);
  // A survey and the history of turns both run git in the background. Each request waits for one of them.
  const countAtRest = async () => {
    for (const {key} of [a, b]) for (const name of ['job-ended', 'turns']) await request(desk, name, {who: {}, key});
    return ['merge-tree', 'write-tree', 'merge-base'].map(count);
  };
  const before = await countAtRest();
  await edit(a, {});
  t.deepEqual(await countAtRest(), before);
});

test('a collision is found after a turn that began and ended between two looks of the daemon', async t => {
  const {desk, addAgent} = await startShop(t);
  const [a, b] = [await addAgent('a'), await addAgent('b')];
  await edit(b, {'cart.js': numbered({3: 'b'})});
  await request(desk, 'job-ended', {who: {}, key: b.key});
  const count = logGit(desk);
  process.kill(desk.daemonPid(), 'SIGSTOP');
  await edit(a, {'cart.js': numbered({3: 'a'})}).finally(() => process.kill(desk.daemonPid(), 'SIGCONT'));
  await until(() => count('merge-tree') > 0);
  await eventually(t, collisionsOf(a), [['shop/b', 'cart.js']]);
});
