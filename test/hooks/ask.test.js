// A waiting hook outlives the daemon. Whether real agents then take its answer is in test/live.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {text} from 'node:stream/consumers';
import test from 'ava';
import {copyPlugin} from '../support/checkout.js';
import {repo, startDesk} from '../support/desk.js';
import {noAutostart, scriptAgent} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {findByHome, isAlive, listDescendants, signal, untilDead} from '../support/processes.js';
import {payload} from '../support/recordings.js';
import {request, requestAsInbox} from '../support/socket.js';
import {killDaemon} from '../support/steering.js';

const silent = {stdout: '', stderr: '', code: 0};
const pipes = desk => fs.readdirSync(path.join(desk.ainbHome, 'replies'));
const requestOf = (name, fields) =>
  payload('claude', 'PermissionRequest.Bash', {session_id: name, tool_input: {command: name}, ...fields});

const startHook = (desk, input, {hooks = path.join(repo, 'hooks'), script = 'ask.sh', env} = {}) => {
  const child = spawn(path.join(hooks, script), {env: {...desk.env, AINB_AGENT: 'claude', ...env}, cwd: desk.home});
  child.stdin.end(JSON.stringify(input));
  const parts = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return {pid: child.pid, ended: parts.then(([stdout, stderr, [code]]) => ({stdout, stderr, code}))};
};

const untilAnswerable = (desk, name) =>
  until(async () => (await request(desk, 'rows').catch(() => [])).find(row => row.sessionId === name && row.canAnswer));

const deny = (desk, {key, wait, sessionId: reason}) =>
  requestAsInbox(desk, 'answer', {key, waitId: wait.id, decision: {kind: 'deny', reason}});

const reasonGivenTo = async ({ended}) => JSON.parse((await ended).stdout).hookSpecificOutput.decision.message;

test('each request gets its own answer after a kill, a stop and an update', async t => {
  const desk = await startDesk(t);
  const plugin = copyPlugin(desk);
  const ainb = (...args) => desk.run(path.join(plugin, 'bin/ainb'), args);
  await ainb('daemon', 'start');
  const update = () => fs.appendFileSync(path.join(plugin, 'hooks/ask.sh'), '# Updated.\n');
  const ends = {killed: () => killDaemon(desk), stopped: () => ainb('daemon', 'stop'), updated: update};
  const waiting = [];
  for (const name of Object.keys(ends)) {
    const hook = startHook(desk, requestOf(name), {hooks: path.join(desk.ainbHome, 'hooks')});
    waiting.push({name, hook, row: await untilAnswerable(desk, name)});
  }
  for (const {name, hook, row} of waiting) {
    const before = desk.daemonPid();
    await ends[name]();
    await ainb('daemon', 'start');
    t.not(desk.daemonPid(), before);
    await deny(desk, row);
    t.is(await reasonGivenTo(hook), name);
  }
  t.deepEqual(pipes(desk), []);
});

test('the very first event can be a request, and is answered by the daemon that it starts', async t => {
  const desk = await startDesk(t);
  const hook = startHook(desk, requestOf('first'));
  await deny(desk, await untilAnswerable(desk, 'first'));
  t.is(await reasonGivenTo(hook), 'first');
  t.is(fs.statSync(path.join(desk.ainbHome, 'replies')).mode & 0o777, 0o700);
});

test('a request that a frozen daemon never read is answered by the next', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await desk.ainb('daemon', 'start');
  signal(desk.daemonPid(), 'SIGSTOP');
  const hook = startHook(desk, requestOf('unread'));
  // The first `sleep` holds the pipe for two seconds, and a second follows only if the hook goes on waiting.
  const sleeps = new Set();
  await until(() => {
    for (const {pid, command} of listDescendants(hook.pid)) if (command.startsWith('sleep')) sleeps.add(pid);
    return sleeps.size > 1;
  });
  await killDaemon(desk);
  await desk.ainb('daemon', 'start');
  await deny(desk, await untilAnswerable(desk, 'unread'));
  t.is(await reasonGivenTo(hook), 'unread');
});

test('what ended while no daemon ran is not answered, and leaves nothing behind', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await desk.ainb('daemon', 'start');
  const names = ['approved', 'refused', 'killed'];
  const [approved, refused, killed] = names.map(name => startHook(desk, requestOf(name)));
  const rows = await Promise.all(names.map(name => untilAnswerable(desk, name)));
  await desk.ainb('daemon', 'stop');
  await scriptAgent(desk, {id: 'approved'}).stop();
  signal(refused.pid, 'SIGTERM');
  signal(killed.pid, 'SIGKILL');
  t.deepEqual(await refused.ended, silent);
  await killed.ended;
  t.is(pipes(desk).length, 2);
  await desk.ainb('daemon', 'start');
  t.deepEqual(await approved.ended, silent);
  t.deepEqual(pipes(desk), []);
  await Promise.all(rows.map(row => t.throwsAsync(deny(desk, row), {message: /already answered|in the pane/})));
});

test('with no daemon coming back, a hook that hides its dialog ends, and any other stays until an uninstall', async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux({plugin: false});
  await desk.ainb('install', '--claude');
  const [first, second] = [await tmux.newPane(), await tmux.newPane()];
  // A hook that hides its dialog is held only in a pane that the daemon has seen.
  await desk.ainb('daemon', 'start', {pane: first});
  const hooks = path.join(desk.ainbHome, 'hooks');
  const shown = startHook(desk, requestOf('shown'), {hooks});
  const hidden = [
    startHook(desk, requestOf('subagent', {agent_id: 'sub1'}), {hooks, env: tmux.paneEnv(first)}),
    startHook(desk, payload('qwen', 'PermissionRequest', {session_id: 'qwen'}), {
      hooks,
      env: {...tmux.paneEnv(second), AINB_AGENT: 'qwen'},
    }),
  ];
  for (const name of ['shown', 'subagent', 'qwen']) await untilAnswerable(desk, name);
  await desk.ainb('daemon', 'stop');
  t.is(pipes(desk).length, 3);
  t.deepEqual(await Promise.all(hidden.map(({ended}) => ended)), [silent, silent]);
  t.true(isAlive(shown.pid));
  await desk.ainb('uninstall', '--all');
  t.deepEqual(await shown.ended, silent);
  t.deepEqual(pipes(desk), []);
  await tmux.kill();
  await eventually(t, () => findByHome(desk.root), []);
});

test('a hook whose agent is killed while no daemon runs ends', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const args = ['-c', '"$0" <"$1"; :', path.join(repo, 'hooks/ask.sh'), desk.write('request', requestOf('orphan'))];
  const agent = spawn('/bin/sh', args, {env: {...desk.env, AINB_AGENT: 'claude'}});
  await untilAnswerable(desk, 'orphan');
  await desk.ainb('daemon', 'stop');
  const [hook] = listDescendants(agent.pid);
  t.regex(hook.command, /ask\.sh/);
  agent.kill('SIGKILL');
  await untilDead(hook.pid);
  t.deepEqual(pipes(desk), []);
});

test('a daemon that cannot start holds up one request briefly, and no later one', async t => {
  const desk = await startDesk(t);
  desk.folder('.agents-in-a-box/notifications.db');
  t.deepEqual(await startHook(desk, requestOf('first')).ended, silent);
  // The failed start rests for 30 seconds, so the hook has not waited for the end of that.
  t.regex(fs.readFileSync(path.join(desk.ainbHome, 'start.pid'), 'utf8'), /failed/);
  fs.rmdirSync(path.join(desk.ainbHome, 'replies'));
  t.deepEqual(await startHook(desk, requestOf('second')).ended, silent);
  t.false(fs.existsSync(path.join(desk.ainbHome, 'replies')));
});

test("a prompt's hook does not wait for a later daemon", async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await desk.ainb('daemon', 'start');
  await desk.ainb('count');
  signal(desk.daemonPid(), 'SIGSTOP');
  desk.write(path.join(desk.ainbHome, 'flags/mail'), '');
  const hook = startHook(desk, payload('claude', 'UserPromptSubmit'), {script: 'prompt.sh'});
  // Agents give this hook five seconds. One `sleep` holds the pipe for two, and more would follow if it went on waiting.
  const sleeps = new Set();
  await until(() => {
    for (const {pid, command} of listDescendants(hook.pid)) if (command.startsWith('sleep')) sleeps.add(pid);
    return !isAlive(hook.pid);
  });
  t.deepEqual(await hook.ended, silent);
  t.true(sleeps.size <= 1);
  t.deepEqual(pipes(desk), []);
});
