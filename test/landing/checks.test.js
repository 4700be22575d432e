import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {numbered, startShop, startShopScene} from '../support/landing.js';
import {useShell} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {isAlive} from '../support/processes.js';
import {requestAsInbox} from '../support/socket.js';
import {restartDaemon} from '../support/steering.js';

const resultOf = agent => async () => {
  const {check} = await agent.landing();
  return check && [check.hasPassed ? 'passed' : 'failed', check.isStale ? 'stale' : 'fresh'].join(' ');
};

test('a result is tied to the files: it outlasts a commit and a restart, and goes stale at an edit', async t => {
  const {desk, addAgent, configure} = await startShop(t);
  const agent = await addAgent('fix');
  const unset = await desk.ainb('check', agent.name);
  t.regex(unset.stderr, /This project has no check\.\n.*\[projects\."~\/shop"\]/);
  await configure('check = "echo out; echo err >&2; date >run.log; grep -q total cart.js || exit 3"');
  t.like(await desk.ainb('check', agent.name), {code: 3, stdout: 'out\n'});
  t.is(await resultOf(agent)(), 'failed fresh');
  agent.write({'cart.js': numbered({1: 'total'})});
  await eventually(t, resultOf(agent), 'failed stale');
  t.is((await desk.ainb('check', agent.name)).code, 0);
  agent.commit();
  await restartDaemon(desk);
  await eventually(t, resultOf(agent), 'passed fresh');
  for (const [changed, restored] of [
    [{'new.js': ''}, {'new.js': null}],
    [{'README.md': null}, {'README.md': 'A shop.\n'}],
    [{'.env': 'TOKEN=1234\n'}, {'.env': null}],
  ]) {
    agent.write(changed);
    await eventually(t, resultOf(agent), 'passed stale');
    agent.write(restored);
    await eventually(t, resultOf(agent), 'passed fresh');
  }
  await configure('check = "true"');
  const [{check}] = await desk.json('sessions');
  t.deepEqual(check, {passed: true, at: check.at, stale: true});
});

test('a file that changes while the check runs makes its result stale at once', async t => {
  const {desk, addAgent, configure} = await startShop(t);
  const agent = await addAgent('fix');
  await configure('check = "echo more >>cart.js"');
  t.is((await desk.ainb('check', agent.name)).code, 0);
  t.is(await resultOf(agent)(), 'passed stale');
});

test('the inbox stops a check with all that it has started, and a second one does not begin meanwhile', async t => {
  const {desk, addAgent, configure} = await startShopScene(t);
  const agent = await addAgent('fix');
  await configure('check = "sleep 600 & echo $! >~/pid.new; mv ~/pid.new ~/pid; wait"');
  await requestAsInbox(desk, 'check', {key: agent.key});
  const file = path.join(desk.home, 'pid');
  const pid = await until(() => fs.existsSync(file) && Number(fs.readFileSync(file, 'utf8')));
  t.true((await agent.landing()).isChecking);
  t.regex((await desk.ainb('check', agent.name)).stderr, /already running/);
  await requestAsInbox(desk, 'stop-check', {key: agent.key});
  await until(async () => !isAlive(pid) && !(await agent.landing()).isChecking);
  t.is(await resultOf(agent)(), null);
});

for (const [shell, file, hook] of [
  ['bash', '.bash_profile', 'eval "$(direnv hook bash)"'],
  ['zsh', '.zshrc', 'eval "$(direnv hook zsh)"'],
  ['fish', '.config/fish/config.fish', 'direnv hook fish | source'],
])
  test(`${shell}: the inbox's check has the user's variables, and direnv's for that folder`, async t => {
    const {desk, tmux, addAgent, configure} = await startShopScene(t);
    const agent = await addAgent('fix');
    desk.write(file, `echo Welcome\nexport FROM_RC=rc\n${hook}\n`);
    await useShell(desk, tmux, shell);
    await tmux.run('set-environment', '-g', 'FROM_TMUX', 'two\nlines');
    agent.write({'.envrc': 'export FROM_DIRENV=direnv\n'});
    await desk.run('direnv', ['allow'], {cwd: agent.top});
    await configure(`check = 'printf "%s" "$FROM_RC $FROM_TMUX $FROM_DIRENV" >seen.log'`);
    await requestAsInbox(desk, 'check', {key: agent.key});
    await eventually(t, resultOf(agent), 'passed fresh');
    const seen = path.join(agent.top, 'seen.log');
    t.is(fs.readFileSync(seen, 'utf8'), 'rc two\nlines direnv');
    t.is(fs.statSync(seen).mode & 0o777, fs.statSync(agent.top).mode & 0o666);
  });

test("the check runs although the user's start-up file execs another shell", async t => {
  const {desk, tmux, addAgent, configure} = await startShopScene(t);
  const agent = await addAgent('fix');
  desk.write('.bash_profile', 'exec fish\n');
  desk.write('.config/fish/config.fish', 'export FROM_FISH=1\n');
  await useShell(desk, tmux, 'bash');
  await configure(`check = 'test -n "$FROM_FISH"'`);
  await requestAsInbox(desk, 'check', {key: agent.key});
  await eventually(t, resultOf(agent), 'passed fresh');
});
