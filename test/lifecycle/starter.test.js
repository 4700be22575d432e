import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {scriptAgent} from '../support/events.js';
import {makeRepository} from '../support/git.js';
import {listWindows, startWithProgram} from '../support/lifecycle.js';
import {until} from '../support/poll.js';
import {untilCounts} from '../support/scenes.js';
import {request} from '../support/socket.js';

const readOnceThere = async file => {
  await until(() => fs.existsSync(file));
  return fs.readFileSync(file, 'utf8');
};

test.serial('a start that is refused says why, and leaves no window, branch, folder or row', async t => {
  const {desk, tmux, shop, ainb} = await startWithProgram(t, {
    config: '[agents.robo]\n[agents.gemini]\nstart = ["sh", "-c", "cd api && gemini"]',
  });
  shop.git('branch', 'taken');
  shop.git('branch', 'family');
  makeRepository(desk, 'unborn');
  const inWorktree = ['--worktree', 'fresh'];
  for (const [args, message] of [
    [['--agent', 'robot', ...inWorktree], /no agent called "robot"/],
    [['--agent', 'codex', ...inWorktree], /Your shell does not find codex/],
    [['--cwd', desk.folder('plain'), ...inWorktree], /~\/plain is not in a git repository/],
    [['--cwd', '../unborn', ...inWorktree], /has no commit yet/],
    [['--cwd', 'nowhere'], /There is no folder ~\/shop\/nowhere/],
    [['--worktree', 'taken'], /The branch taken exists already/],
    [['--worktree', 'family/child'], /refs\/heads\/family' exists/],
    [['--worktree=--force'], /"--force" cannot name a branch/],
    [['--worktree', '../up'], /cannot name a branch/],
    [['--name', 'me', ...inWorktree], /"me" is in use/],
    [['--mode', 'bypassPermissions', ...inWorktree], /Claude Code has no mode "bypassPermissions".*\n.*plan, ask/],
    [['--model=--yolo', ...inWorktree], /cannot name a model/],
    [['--agent', 'robo', '--model', 'big', ...inWorktree], /no way to give robo a model/],
    [['--agent', 'gemini', '--model', 'pro', ...inWorktree], /is a shell's script/],
    [['--agent', 'claude,codex', '--model', 'opus', 'go'], /race of one kind of agent/],
    [['--agent', 'claude,codex', '--mode', 'plan', 'go'], /Codex has no mode "plan"/],
    [['/help', ...inWorktree], /slash command/],
  ]) {
    const {code, stdout, stderr} = await ainb('new', ...args);
    t.regex(stderr, message);
    t.true(code > 0 && stdout === '');
  }
  t.is((await listWindows(tmux)).length, 1);
  t.is(shop.git('branch', '--format=%(refname:short)'), 'family\nmain\ntaken');
  t.false(fs.existsSync(path.join(desk.home, 'shop.worktrees')));
  t.deepEqual([await desk.json('sessions'), fs.readdirSync(path.join(desk.ainbHome, 'starts'))], [[], []]);
});

test.serial("it runs after the set-up, with the user's variables, and its prompt and name stay text", async t => {
  const {desk, tmux, screen, shop, ainb} = await startWithProgram(t, {
    program: 'printf "%s|" "$PWD" "$FROM_PROFILE" "$(cat ../ready)" "$@" >~/new; mv ~/new ~/given; exec sleep 600',
    config: `[worktrees]\nfolder = "~/trees #(x)/{repository}-{branch}"\nsetup = 'echo "$AINB_BRANCH" >ready'\n`,
  });
  desk.write('.profile', 'export FROM_PROFILE=yes; cd /');
  desk.write('shop/.git/hooks/post-checkout', '#!/bin/sh\ntouch ~/hooked', {mode: 0o755});
  const home = await screen.pane();
  const prompt = `-p '$(touch ~/hacked)' #(touch ~/hacked) $& ${'é'.repeat(40_000)};`;
  const args = ['--cwd', 'api', "--worktree=a/$(b)'#{c};", '--name=-n #(touch ~/hacked)', '-'];
  t.like(await desk.ainb('new', ...args, {cwd: shop.top, input: `\ufeff${prompt}\r\n`}), {stdout: 'n-touch-hacked\n'});

  const cwd = path.join(desk.home, "trees #(x)/shop-a-$(b)'#{c};/api");
  t.is(await readOnceThere(path.join(desk.home, 'given')), `${cwd}|yes|a/$(b)'#{c};|--| ${prompt}|`);
  t.like(await desk.json('sessions'), [{name: 'n-touch-hacked', title: '-n #(touch ~/hacked)', state: 'working', cwd}]);
  t.is((await listWindows(tmux))[1], 'n-touch-hacked');
  t.is(await screen.pane(), home);
  t.is(fs.statSync(path.join(cwd, 'main.js')).mode, fs.statSync(path.join(shop.top, 'api/main.js')).mode);
  t.false(['hacked', 'hooked'].some(name => fs.existsSync(path.join(desk.home, name))));
  t.regex((await ainb('new', '--name=-n #(touch ~/hacked)')).stderr, /is in use/);
});

test.serial('starts at the same moment get names of their own, and one branch goes to one of them', async t => {
  const {tmux, shop, ainb} = await startWithProgram(t);
  const plain = await Promise.all([1, 2].map(() => ainb('new', 'Please fix the build')));
  t.deepEqual(plain.map(({stdout}) => stdout).sort(), ['fix-build\n', 'fix-build-2\n']);
  const rivals = await Promise.all([1, 2].map(() => ainb('new', 'Add a cart', '--worktree', 'add-cart')));
  t.deepEqual(rivals.map(({stdout}) => stdout).sort(), ['', 'add-cart\n']);
  t.regex(shop.git('worktree', 'list'), /shop.worktrees\/add-cart .*\[add-cart\]/);
  t.is((await listWindows(tmux)).length, 4);
});

test.serial('a suggested branch gets the first number that is free as a branch, a folder and a name', async t => {
  const {desk, shop, ainb} = await startWithProgram(t);
  shop.git('branch', 'add-cart');
  shop.git('branch', 'add-cart-2/old');
  desk.folder('shop.worktrees/add-cart-3');
  await ainb('new', '--name', 'add-cart-4');
  const startTwice = async (...args) =>
    (await Promise.all([1, 2].map(() => desk.json('new', '--cwd', shop.top, ...args))))
      .flat()
      .map(({name, branch}) => (name === branch ? name : `${name} on ${branch}`))
      .sort();
  t.deepEqual(await startTwice('Add a cart', '--worktree'), ['add-cart-5', 'add-cart-6']);
  t.deepEqual(await startTwice('Pay', '--agent', 'claude,claude', '--model', 'opus'), [
    'pay-2-claude',
    'pay-2-claude-2',
    'pay-claude',
    'pay-claude-2',
  ]);

  // An agent's name is shorter than this, and so the same whatever the number.
  const branch = 'long-'.repeat(10).concat('name');
  const start = () => request(desk, 'start', {who: {}, caller: {}, cwd: shop.top, branch, isBranchSuggested: true});
  t.like([await start(), await start()], [{branch}, {branch: `${branch}-2`}]);
});

test.serial('a set-up or an agent that fails is counted, keeps its prompt and window, and can be finished', async t => {
  const {desk, tmux, ainb} = await startWithProgram(t, {
    program: 'exit 4',
    config: '[worktrees]\nsetup = "echo no luck; exit 3"',
  });
  await ainb('new', 'first', '--worktree');
  await ainb('new', 'second');
  await untilCounts(tmux, {unread: 2});
  const rows = (await desk.json('sessions')).sort((a, b) => a.name.localeCompare(b.name));
  t.like(rows, [
    {summary: 'The set-up command exited with status 3; its window shows why', queued: [{text: 'first'}]},
    {summary: 'Claude Code exited with status 4; its window shows why'},
  ]);
  await tmux.untilPane(rows[0].pane, 'no luck');
  t.like(await ainb('wait', 'first', '--until', 'done'), {code: 1});
  t.regex((await ainb('finish', 'first')).stdout, /closed its pane, archived/);
  t.like(await ainb('new', '--name', 'second'), {stdout: 'second\n'});
});

test.serial('the first hook takes over the name, the mail and the guard, and an agent has ten starts', async t => {
  const {desk, shop, ainb} = await startWithProgram(t, {
    program: 'echo "$AINB_START" >~/new; mv ~/new ~/id; exec sleep 600',
  });
  await scriptAgent(desk, {id: 'lead'}).start();
  await ainb('mail', 'send', 'lead', 'untrusted', '--outside');
  await ainb('mail', 'read', '--sid', 'lead');
  const order = {who: {sid: 'lead'}, caller: {}, cwd: shop.top};
  const start = (name, prompt = 'go') => request(desk, 'start', {...order, name, prompt});
  for (const [name, agent] of Object.entries({start: 'claude', 'start-race': 'claude,claude'}))
    await t.throwsAsync(request(desk, name, {...order, agent, prompt: 'go', mode: 'accept-edits'}), {
      message: /An agent may not choose another's mode/,
    });
  await start('child');
  const id = (await readOnceThere(path.join(desk.home, 'id'))).trim();
  const guard = await desk.run(path.join(desk.ainbHome, 'hooks/guard.sh'), [], {
    input: '{}',
    env: {AINB_START: id, CLAUDE_PID: '1'},
  });
  t.regex(guard.stdout, /"ask"/);

  await ainb('mail', 'send', 'child', 'welcome');
  await scriptAgent(desk, {id: 'own', env: {AINB_START: id}}).start();
  t.like(
    (await desk.json('sessions')).filter(({name}) => name === 'child'),
    [{session_id: 'own', unread_mail: 1}, undefined],
  );
  await ainb('mail', 'send', 'me', 'hello', '--sid', 'own');
  t.like(
    (await desk.json('mail', 'log')).find(({from}) => from === 'child'),
    {hop: 3, outside: true},
  );

  await t.throwsAsync(start('long', 'x'.repeat(5000)), {message: /limit is 4,096/});
  await t.throwsAsync(start('child'), {message: /in use/});
  for (let count = 1; count < 10; count++) await start('');
  await t.throwsAsync(start(''), {message: /limit of 10/});
});
