import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import test from 'ava';
import {readBytes} from '../../dist/system/files.js';
import {repo} from '../support/desk.js';
import {noAutostart, scriptAgent} from '../support/events.js';
import {openCheckout, outline} from '../support/git.js';
import {describeFiles, describeGitFolder, startWithTurns, untilClockMoves} from '../support/history.js';
import {numbered} from '../support/landing.js';
import {succeed} from '../support/lifecycle.js';
import {eventually} from '../support/poll.js';
import {request} from '../support/socket.js';
import {Database} from '../support/sqlite.js';
import {restartDaemon} from '../support/steering.js';

const listCopies = desk => {
  const folder = path.join(desk.ainbHome, 'changes/history/objects');
  const files = fs.readdirSync(folder, {recursive: true}).filter(name => /^\w\w\/\w+$/.test(name));
  // The daemon may be deleting one.
  const copies = files.flatMap(name => readBytes(path.join(folder, name)) ?? []);
  return copies.map(bytes => `${zlib.inflateSync(bytes)}`.split('\0')[1]).sort();
};

test("each turn keeps its prompt, its reply and its own diff, without the user's edits between turns", async t => {
  const {desk, shop, agent} = await startWithTurns(t);
  await agent.turn('Add a total', {'cart.js': numbered({3: 'total'}), 'total.js': 'one\n'});
  shop.write({'total.js': 'one\nmine\n'});
  await agent.turn('What is this?');
  await agent.turn('Commit it', () => shop.commit({'total.js': 'two\nmine\n'}));
  shop.git('commit', '-q', '--amend', '-m', 'other');
  await restartDaemon(desk);
  await agent.begin('Go on');
  shop.write({'README.md': null});
  t.like(await desk.json('turns', agent.name), [
    {number: 1, prompt: 'Add a total', reply: 'Did: Add a total', changes: {files: 2, added: 2, removed: 1}},
    {number: 2, prompt: 'What is this?', changes: {files: 0}},
    {number: 3, reply: 'Did: Commit it', changes: {files: 1, added: 1, removed: 1}},
    {number: 4, ended_at: null, reply: '', changes: {files: 1, added: 0, removed: 1}},
    undefined,
  ]);
  t.regex(await succeed(desk, 'turns', agent.name), /^1 .* 2 files \+2 -1 +Add a total\n2 .* none /m);
  const first = await agent.diff('turn', {turn: 1});
  t.deepEqual(outline(first), ['modified cart.js -line 3 +total', 'added total.js +one']);
  t.deepEqual(first.turn, {number: 1, first: 1, last: 4, prompt: 'Add a total', reply: 'Did: Add a total'});
  const [, , third] = await agent.turns();
  t.deepEqual(outline(await agent.diff('turn', {at: third.promptAt + 5})), ['modified total.js -one +two']);
  t.regex((await agent.diff('turn', {at: 1000})).problem, /are not kept/);
});

test('a history adds nothing to the repository, touches nothing in it, and keeps no secret', async t => {
  const {desk, shop, agent} = await startWithTurns(t);
  const before = describeGitFolder(shop);
  await agent.turn('one', {
    '.env': 'KEY=COPY_secret\n',
    'new.js': 'kept\n',
    'debug.log': 'ignored',
    'same.md': 'A shop.\n',
  });
  await agent.turn('two', {'.env': 'KEY=COPY_other_secret\n'});
  t.deepEqual(outline(await agent.diff('turn')), ['modified .env (No copy is kept)']);
  await Promise.all([
    agent.diff('unreviewed'),
    desk.ainb('diff', agent.name),
    desk.ainb('revert', agent.name, 'new.js'),
  ]);
  t.deepEqual(listCopies(desk), ['A shop.\n', 'kept\n']);
  t.is((await desk.run('grep', ['-r', 'COPY_', path.join(desk.ainbHome, 'changes')])).code, 1);
  t.deepEqual(describeGitFolder(shop), before);
});

test('git applies the patch of each scope, and one that lacks a file says so', async t => {
  const {desk, shop, agent} = await startWithTurns(t);
  await agent.turn('all kinds', () => {
    shop.write({
      'cart.js': null,
      'lib/cart.js': numbered({3: 'moved'}),
      image: Buffer.from([0, 255, 13, 10]),
      'é "q"': 'a\r\nb',
    });
    fs.chmodSync(path.join(shop.top, 'README.md'), 0o755);
    fs.symlinkSync('lib', path.join(shop.top, 'link'));
  });
  for (const scope of ['turn', 'unreviewed', 'uncommitted', 'branch']) {
    shop.git('clone', '-q', '.', `../${scope}`);
    const copy = openCheckout(desk, path.join(desk.home, scope));
    const script = `"${repo}/bin/ainb" diff ${agent.name} --scope ${scope} | git apply --whitespace=nowarn`;
    t.like(await desk.run('sh', ['-c', script], {cwd: copy.top}), {code: 0, stderr: ''});
    t.deepEqual(describeFiles(copy.top), describeFiles(shop.top), scope);
  }
  await agent.turn('a secret', {'.env': 'KEY=1\n', 'new.js': 'new\n'});
  const {code, stdout, stderr} = await desk.ainb('diff', agent.name, '--turn', '2');
  t.deepEqual([code, stdout.includes('+new'), stderr], [1, true, 'ainb: The patch is not whole. It lacks .env.\n']);
});

test('a turn goes with its prompt, and so do its copies, but not those that a later turn needs', async t => {
  const {desk, shop, agent} = await startWithTurns(t);
  await agent.turn('one', {a: 'first\n', b: 'stays\n'});
  await agent.turn('two', {a: 'second\n'});
  await agent.turn('three', {a: 'third\n'});
  await desk.ainb('daemon', 'stop');
  const database = new Database(path.join(desk.ainbHome, 'notifications.db'));
  database.exec("UPDATE notifications SET ts = 1 WHERE summary IN ('one', 'two')");
  database.close();
  await desk.ainb('notify', 'an event that makes old ones go');
  t.like(await agent.turns(), [{number: 3}, undefined]);
  t.like(await desk.ainb('revert', agent.name, '--turn', '2'), {code: 1, stdout: ''});
  t.regex((await desk.ainb('diff', agent.name, '--turn', '2')).stderr, /^ainb: Turn 2 has expired\./);
  await restartDaemon(desk);
  await eventually(t, () => listCopies(desk), ['second\n', 'stays\n', 'third\n']);
  shop.write({a: 'mine\n'});
  await agent.turn('four');
  t.deepEqual(outline(await agent.diff('turn', {turn: 3})), ['modified a -second +third']);
  t.like(await agent.turns(), [{number: 3}, {number: 4}]);
});

test('over the cap, the oldest turns go first', async t => {
  const {desk, agent} = await startWithTurns(t);
  for (const word of ['one', 'two', 'three']) await agent.turn(word, {a: `${word}\n`});
  const expire = `require('${repo}/dist/turns/expiry.js').expireTurns(() => true, 20 * 1024)`;
  t.like(await desk.run('node', ['-e', expire]), {code: 0});
  t.like(await agent.turns(), [{number: 2}, {number: 3}]);
  t.deepEqual(outline(await agent.diff('turn', {turn: 2})), ['modified a -one +two']);
});

test('a turn that a Stop hook sends back stays one turn', async t => {
  const {shop, agent} = await startWithTurns(t);
  await agent.turn('one', {a: 'a\n'});
  await agent.fire('PreToolUse.Bash');
  await agent.turns();
  shop.write({b: 'b\n'});
  await agent.stop();
  t.like(await agent.turns(), [{number: 1, changes: {files: 2}}, undefined]);
});

test('turns that passed while the daemon was off are listed, and none is credited with what is not known', async t => {
  const {desk, shop, agent} = await startWithTurns(t, {env: noAutostart});
  await agent.begin('one');
  await desk.ainb('daemon', 'stop');
  for (const prompt of ['two', 'three']) {
    await agent.stop();
    await agent.prompt(prompt);
    await untilClockMoves(desk);
    shop.write({[prompt]: 'new\n'});
  }
  await agent.stop();
  await desk.ainb('daemon', 'start');
  t.like(await agent.turns(), [{prompt: 'one'}, {prompt: 'two', changes: null}, {prompt: 'three'}]);
  for (const turn of ['1', '2', '3'])
    t.regex((await desk.ainb('revert', agent.name, '--turn', turn)).stderr, /cannot be taken back/, turn);
});

test('bad input gets a clear error', async t => {
  const {desk, agent} = await startWithTurns(t);
  const refusalOf = async (...args) => (await desk.ainb(...args)).stderr.split('\n')[0];
  t.is(
    await refusalOf('diff', agent.name, '--scope', 'turn'),
    'ainb: No turn of this agent is kept. The next one will be.',
  );
  await agent.turn('one');
  t.is(await refusalOf('diff', agent.name, '--turn', '7'), 'ainb: There is no turn 7: the latest is 1.');
  t.is(await refusalOf('diff', agent.name, '--turn', '0'), 'ainb: --turn takes a whole number, 1 or more.');
  t.is(await refusalOf('diff', agent.name, '--scope', 'all'), 'ainb: There is no scope "all".');
  t.is(await refusalOf('revert', agent.name), 'ainb: No turn that is kept has changed a file.');
  await scriptAgent(desk, {id: 'plain', project: 'plain'}).prompt();
  const {name} = (await request(desk, 'rows')).find(({project}) => project === 'plain');
  for (const verb of ['turns', 'diff', 'revert', 'fork'])
    t.is(await refusalOf(verb, name), 'ainb: ~/plain is not in a git repository.');
});
