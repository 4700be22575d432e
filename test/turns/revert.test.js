import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {noAutostart} from '../support/events.js';
import {
  addTurnTaker,
  describeFiles,
  describeGitFolder,
  makeShop,
  startWithTurns,
  untilClockMoves,
} from '../support/history.js';
import {numbered} from '../support/landing.js';
import {succeed} from '../support/lifecycle.js';
import {request} from '../support/socket.js';

/** Asserts that the revert is refused, and that it changes nothing. */
const expectRefusal = async (t, {desk, shop, agent}, args, pattern) => {
  const before = describeFiles(shop.top);
  const {code, stderr} = await desk.ainb('revert', agent.name, ...args);
  t.is(code, 1);
  t.regex(stderr, pattern);
  t.deepEqual(describeFiles(shop.top), before);
};

test('uncommitted work that a turn overwrote comes back, later edits stay, and that can be undone', async t => {
  const {desk, shop, read, agent} = await startWithTurns(t);
  shop.write({'cart.js': numbered({3: 'good work'}), 'draft.md': 'mine\n'});
  await agent.turn('Tidy up', () => {
    shop.git('checkout', '-q', 'cart.js');
    shop.commit({'draft.md': null, 'new/deep/file.js': 'new\n'});
  });
  await agent.turn('Explain');
  shop.write({'cart.js': numbered({20: 'later'}), 'debug.log': 'ignored'});
  const [files, gitFolder] = [describeFiles(shop.top), describeGitFolder(shop)];
  t.is(
    await succeed(desk, 'revert', agent.name, '--dry-run'),
    'Take back turn 1 of shop/main ("Tidy up"):\n- Change cart.js\n- Bring back draft.md\n- Delete new/deep/file.js',
  );
  t.deepEqual(describeFiles(shop.top), files);

  t.regex(await succeed(desk, 'revert', agent.name), /^Took back 3 files of turn 1/);
  t.deepEqual([read('cart.js'), read('draft.md')], [numbered({3: 'good work', 20: 'later'}), 'mine\n']);
  t.false(fs.existsSync(path.join(shop.top, 'new')));
  t.regex((await desk.ainb('revert', agent.name)).stderr, /nothing of turn 1 left/);
  await succeed(desk, 'revert', agent.name, '--undo');
  t.deepEqual([describeFiles(shop.top), describeGitFolder(shop)], [files, gitFolder]);
  t.regex((await desk.ainb('revert', agent.name, '--undo')).stderr, /There is no revert to undo/);
});

test('the agent is told at its next prompt, and is not woken', async t => {
  const {desk, agent} = await startWithTurns(t);
  await agent.turn('Add it', {'new.js': ''});
  await succeed(desk, 'revert', agent.name);
  t.like(await desk.json('sessions'), [{state: 'done'}]);
  const input = JSON.stringify({
    hook_event_name: 'UserPromptSubmit',
    session_id: agent.id,
    cwd: agent.cwd,
    prompt: 'Next',
  });
  const {stdout} = await desk.run(path.join(repo, 'hooks/prompt.sh'), [], {input, env: {AINB_AGENT: 'claude'}});
  t.regex(
    JSON.parse(stdout).hookSpecificOutput.additionalContext,
    /reverted the changes of your turn 1 \("Add it"\).*"new\.js"/,
  );
});

test('the news of any number of reverts waits for an agent that has ended, and adds nothing to the count', async t => {
  const {desk, agent} = await startWithTurns(t);
  const names = Array.from({length: 11}, (_, index) => `file${index}`);
  await agent.turn('Add them', Object.fromEntries(names.map(name => [name, name])));
  await agent.end();
  const count = await succeed(desk, 'count');
  for (const name of names) {
    const order = {key: agent.key, paths: [name]};
    const {digest} = await request(desk, 'plan-revert', order);
    t.is(await request(desk, 'revert', {...order, digest, who: {}}), `Took back 1 file of turn 1: ${name}.`);
  }
  t.is(await succeed(desk, 'count'), count);
  await agent.start();
  const mail = await succeed(desk, 'mail', 'read', {env: {CLAUDE_CODE_SESSION_ID: agent.id}});
  t.is(mail.match(/^From ainb .*\n> The user has reverted/gm).length, names.length);
  t.notRegex(mail, /^Reply:/m);
});

test('where a later edit overlaps, nothing changes and the files are named; the other files can go alone', async t => {
  const scene = await startWithTurns(t);
  const {desk, shop, read, agent} = scene;
  await agent.turn('one', {
    'cart.js': numbered({3: 'one'}),
    'README.md': null,
    'docs/README.md': 'A shop.\n',
    'new.js': 'new\n',
  });
  await agent.turn('two', {'cart.js': numbered({3: 'two'})});
  shop.write({'new.js': 'new\nmine\n'});
  await expectRefusal(
    t,
    scene,
    ['--turn', '1'],
    /because of 2 files[\s\S]*- cart\.js: it has been changed[\s\S]*- new\.js/,
  );
  await succeed(desk, 'revert', agent.name, 'README.md', {cwd: path.join(shop.top, 'docs')});
  t.deepEqual([read('README.md'), fs.existsSync(path.join(shop.top, 'docs'))], ['A shop.\n', false]);
  await succeed(desk, 'revert', agent.name, 'cart.js');
  await succeed(desk, 'revert', agent.name, 'cart.js', '--turn', '1');
  t.is(read('cart.js'), numbered());
  await expectRefusal(t, scene, ['../elsewhere'], /~\/elsewhere is outside the agent's checkout/);
  await expectRefusal(t, scene, ['other.js', '--turn', '1'], /Turn 1 did not change other\.js/);
});

test('it is refused while any agent in the checkout is in a turn, to an agent, and for files that changed since the plan', async t => {
  const scene = await startWithTurns(t);
  const {desk, shop, agent} = scene;
  await agent.turn('one', {'cart.js': numbered({3: 'one'})});
  const other = await addTurnTaker(desk, shop, {id: 'other', cwd: desk.folder('shop/sub')});
  await other.begin('busy');
  await expectRefusal(t, scene, [], /is in the middle of a turn in that checkout/);
  await other.stop();
  const {digest} = await request(desk, 'plan-revert', {id: agent.name});
  await t.throwsAsync(request(desk, 'revert', {id: agent.name, digest, who: {sid: other.id}}), {
    message: /An agent may not revert/,
  });
  shop.write({'cart.js': numbered({3: 'one', 20: 'meanwhile'})});
  await t.throwsAsync(request(desk, 'revert', {id: agent.name, digest, who: {}}), {
    message: /have changed since that was shown/,
  });

  await other.begin('at the same time');
  await agent.turn('two', {mine: '', theirs: ''});
  await other.stop();
  await expectRefusal(t, scene, [], /Another agent worked in the checkout at the same time/);
  t.regex(await succeed(desk, 'revert', agent.name, 'mine'), /^Took back 1 file of turn 2/);
});

test('secrets, ignored files, filtered files and what lies behind a link are never rewritten', async t => {
  const scene = await startWithTurns(t);
  const {desk, shop, agent} = scene;
  shop.write({'data.log': 'precious'});
  await agent.turn('un-ignore', {'.gitignore': ''});
  await expectRefusal(t, scene, [], /data\.log: may have been there, and ignored/);
  await agent.turn('add', {'.env': 'KEY=1\n', 'cache.tmp': 'a\n', 'key.txt': 'plain\n', 'lib/a.js': 'a\n'});
  shop.write({
    '.gitignore': '*.tmp\n',
    'key.txt': '-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEA0Z3VS5JJcds3xfnygWyF8PbnGy0AHB7MhgHcTz6sE2I2yPB\n',
  });
  await expectRefusal(
    t,
    scene,
    [],
    /\.env: no copy is kept\n.*cache\.tmp: git ignores it\n.*key\.txt: no copy of it may be kept/,
  );
  await agent.turn('delete', {'lib/a.js': null});
  shop.write({lib: null});
  fs.symlinkSync(desk.folder('outside'), path.join(shop.top, 'lib'));
  await expectRefusal(t, scene, [], /lib\/a\.js: something else is in its place/);
  shop.git('config', 'filter.upper.clean', 'tr a-z A-Z');
  await agent.turn('filter', () => shop.commit({'.gitattributes': '*.up filter=upper\n', 'a.up': 'plain\n'}));
  await expectRefusal(t, scene, ['a.up'], /a\.up: /);
});

test('it is refused for what a late snapshot cannot vouch for', async t => {
  const scene = await startWithTurns(t, {env: noAutostart});
  const {desk, shop, agent} = scene;
  const whileOff = async (fire, work) => {
    await desk.ainb('daemon', 'stop');
    await fire();
    await untilClockMoves(desk);
    work();
    await desk.ainb('daemon', 'start');
    await agent.turns();
  };
  shop.write({'cart.js': numbered({20: 'mine'})});
  await whileOff(agent.prompt, () => shop.write({'cart.js': numbered({3: 'its', 20: 'mine'})}));
  await agent.stop();
  await expectRefusal(t, scene, [], /cart\.js: may include work from before the turn/);

  await agent.begin('two');
  shop.write({'README.md': 'Its.\n'});
  await whileOff(agent.stop, () => shop.write({'README.md': 'Its.\nMine.\n'}));
  await expectRefusal(t, scene, [], /README\.md: may include work from after the turn/);

  await whileOff(agent.prompt, () => shop.commit({'new.js': 'half\n'}));
  shop.write({'new.js': 'whole\n'});
  await agent.stop();
  await expectRefusal(t, scene, ['new.js'], /noted late, so what it had committed/);
});

for (const [step, command, listed] of [
  ['status', 'rm README.md', /README\.md: may include work from before the turn/],
  ['update-index', 'echo its >>cart.js', /cart\.js: changed before it could be copied/],
  ['update-index', 'rm draft.md', /draft\.md: changed before it could be copied/],
])
  test(`what "${command}" does just before the snapshot's git ${step} is not missing from the turn`, async t => {
    const desk = await startDesk(t);
    const [shop, trap] = [makeShop(desk), path.join(desk.home, 'trap')];
    const git = (await desk.run('sh', ['-c', 'command -v git'])).stdout.trim();
    const afterTick = 'touch ../before && while touch ../after && [ ! ../after -nt ../before ]; do :; done';
    const springs = `case "$GIT_DIR $*" in */changes/turns/*' ${step} '*) rm '${trap}' && ${afterTick} && ${command} ;; esac`;
    desk.write(
      path.join(desk.bin, 'git'),
      `#!/bin/sh\n(cd '${shop.top}'; ${springs}) 2>/dev/null\nexec '${git}' "$@"\n`,
      {mode: 0o755},
    );
    const agent = await addTurnTaker(desk, shop);
    shop.write({'cart.js': numbered({20: 'mine'}), 'draft.md': 'mine\n'});
    desk.write(trap, '');
    await agent.turn('Be quick', {'new.js': 'new\n'});
    await expectRefusal(t, {desk, shop, agent}, [command.match(/\w+\.\w+$/)[0]], listed);
  });

for (const [setting, attributes] of [
  ['true', ''],
  ['false', '* text=auto\n'],
  ['false', ''],
])
  test(`a file keeps its CRLF and its permissions, with autocrlf=${setting} and attributes "${attributes.trim()}"`, async t => {
    const {desk, shop, read, agent} = await startWithTurns(t);
    const crlf = changes => numbered(changes).replaceAll('\n', '\r\n');
    shop.git('config', 'core.autocrlf', setting);
    shop.commit({'.gitattributes': attributes, 'win.txt': crlf()});
    fs.chmodSync(path.join(shop.top, 'win.txt'), 0o664);
    await agent.turn('edit', {'win.txt': crlf({3: 'its'})});
    shop.write({'win.txt': crlf({3: 'its', 20: 'mine'})});
    await succeed(desk, 'revert', agent.name);
    t.deepEqual(
      [read('win.txt'), fs.statSync(path.join(shop.top, 'win.txt')).mode & 0o777],
      [crlf({20: 'mine'}), 0o664],
    );
  });
