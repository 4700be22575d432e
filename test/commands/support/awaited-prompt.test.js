import {spawn} from 'node:child_process';
import {once} from 'node:events';
import net from 'node:net';
import path from 'node:path';
import test from 'ava';
import {repo} from '../../support/desk.js';
import {scriptAgent} from '../../support/events.js';
import {startListeningSession} from '../../support/listening.js';
import {eventually, until} from '../../support/poll.js';
import {startScene} from '../../support/scenes.js';
import {request} from '../../support/socket.js';
import {queuedOn, startWaiting, untilQueued} from '../../support/waiting.js';

const name = 'shop-7f2a';
const withdrawn = /^ainb: The prompt was withdrawn, so \S+ will not get it\.\n$/m;

test('a signal withdraws a queued prompt, and no other', async t => {
  const {desk, told, nextTurn} = await startListeningSession(t);
  await desk.ainb('prompt', name, 'stays');
  for (const [signals, flags] of [
    [['SIGINT'], []],
    [['SIGTERM', 'SIGTERM'], ['--json']],
    [['SIGINT'], ['--at', '+1h']],
  ]) {
    const stop = startWaiting(desk, [name, 'mine', ...flags]);
    await untilQueued(desk, 'mine');
    const {stderr, ...end} = await stop(...signals);
    t.regex(stderr, withdrawn);
    t.deepEqual([end, await queuedOn(desk)], [{signal: signals[0], stdout: ''}, ['stays']]);
  }
  await nextTurn();
  t.deepEqual(told, ['stays']);
});

test('a prompt that has gone, reported or not, is said to have, and its turn goes on', async t => {
  const {desk, agent, inbox, told} = await startListeningSession(t);
  for (const [index, isReported] of [true, false].entries()) {
    await agent.stop();
    const stop = startWaiting(desk, [name, 'mine']);
    await until(() => told[index]);
    if (isReported) {
      await agent.prompt('mine');
      await eventually(t, () => queuedOn(desk), []);
    }
    const {signal, stderr} = await stop('SIGINT');
    t.is(signal, 'SIGINT');
    t.regex(stderr, /has already gone to shop-7f2a, and its turn goes on/);
    if (!isReported) await agent.prompt('mine');
    t.like(await inbox.untilRow(({queued}) => queued.length === 0), {state: 'working', prompt: 'mine'});
  }
});

/** Stands between the daemon and a command that is given `env`. `untilHeld` gives a function that lets the request go on. */
const holdRequest = async (t, desk, requestName) => {
  const home = desk.folder('gate');
  const gate = {release: null};
  const server = net.createServer(near => {
    const far = net.connect(path.join(desk.ainbHome, 'notify.sock'));
    far.on('error', () => {}).pipe(near.on('error', () => {}).on('close', () => far.destroy()));
    near.on('data', bytes => {
      if (gate.release || !bytes.includes(`"${requestName}"`)) far.write(bytes);
      else gate.release = () => far.write(bytes);
    });
  });
  await once(server.listen(path.join(home, 'notify.sock')), 'listening');
  t.teardown(() => server.close());
  return {env: {AINB_HOME: home}, untilHeld: () => until(() => gate.release)};
};

test('a signal that comes while the prompt is being queued withdraws it', async t => {
  const {desk} = await startListeningSession(t);
  const {env, untilHeld} = await holdRequest(t, desk, 'prompt');
  const stop = startWaiting(desk, [name, 'mine'], env);
  const release = await untilHeld();
  const ended = stop('SIGINT');
  release();
  t.regex((await ended).stderr, withdrawn);
  t.deepEqual(await queuedOn(desk), []);
});

test('a signal that comes before that sends nothing', async t => {
  const {desk} = await startListeningSession(t);
  const {env, untilHeld} = await holdRequest(t, desk, 'mail-whoami');
  const stop = startWaiting(desk, [name, 'mine'], env);
  await untilHeld();
  t.like(await stop('SIGTERM'), {signal: 'SIGTERM', stderr: 'ainb: The prompt was not sent.\n'});
  t.deepEqual(await queuedOn(desk), []);
});

test("Ctrl-C in a pane withdraws a program's prompt, though it ends that program too", async t => {
  const {desk, tmux} = await startScene(t);
  await startListeningSession(t, desk);
  const args = JSON.stringify([path.join(repo, 'bin/ainb'), ['prompt', name, 'mine', '--wait'], {stdio: 'inherit'}]);
  desk.write('caller.cjs', `require('node:child_process').spawn(...${args});`);
  const pane = await tmux.newPane({cwd: desk.home});
  await tmux.type(pane, 'node caller.cjs');
  await tmux.keys(pane, 'Enter');
  await untilQueued(desk, 'mine');
  t.regex((await desk.json('sessions')).find(row => row.name === name).queued[0].from, /^caller|^node/);
  await tmux.keys(pane, 'C-c');
  await tmux.untilPane(pane, /The prompt was withdrawn/);
  t.deepEqual(await queuedOn(desk), []);
});

test('only its author withdraws a prompt, even after both sessions were cleared', async t => {
  const {desk, agent, env} = await startListeningSession(t);
  const runner = spawn('sleep', ['600'], {env: desk.env});
  t.teardown(() => runner.kill());
  const ofLead = {project: 'api', env: {CLAUDE_PID: `${runner.pid}`}};
  const lead = scriptAgent(desk, {id: 'lead', ...ofLead});
  await lead.start();
  await scriptAgent(desk, {id: 'peer', project: 'web'}).start();
  const send = who => request(desk, 'prompt', {who, id: name, text: who.sid ?? 'user'});
  const withdraw = (who, {promptId}) => request(desk, 'withdraw-prompt', {who, promptId});
  const [users, leads] = [await send({}), await send({sid: 'lead'})];
  for (const [who, sent] of [
    [{sid: 'lead'}, users],
    [{sid: 'peer'}, leads],
    [{}, leads],
  ])
    await t.throwsAsync(withdraw(who, sent), {message: /Only its author/});

  for (const [former, options] of [
    [agent, {id: 'cafe', env}],
    [lead, {id: 'beef', ...ofLead}],
  ]) {
    await former.fire('SessionEnd.other', {reason: 'clear'});
    await scriptAgent(desk, options).fire('SessionStart.startup', {source: 'clear'});
  }
  await until(async () => (await desk.json('sessions')).find(row => row.name === 'shop-cafe')?.queued.length === 2);
  t.is(await withdraw({sid: 'beef'}, leads), 'withdrawn');
  t.deepEqual([await withdraw({}, users), await withdraw({}, users)], ['withdrawn', 'missing']);
  t.deepEqual(await queuedOn(desk), []);
});
