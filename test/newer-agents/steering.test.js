// What can be done to each of the three from outside its pane.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareKimi} from '../support/agents/kimi.js';
import {preparePi} from '../support/agents/pi.js';
import {prepareQwen} from '../support/agents/qwen.js';
import {startInRepository, succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {untilPublished} from '../support/scenes.js';
import {restartDaemon, steer, untilModelGets} from '../support/steering.js';

const start = async (t, prepare, name) => {
  const scene = await startInRepository(t, prepare, name);
  const run = (...args) => succeed(scene.desk, ...args, {cwd: scene.shop.top});
  const {pane} = JSON.parse(await run('new', '--agent', name, '--name', 'one', '--json', '--', '-first "$(x)"'));
  const agent = await scene.findIn(pane);
  const inbox = steer(scene.desk, {describe: () => agent.text()});
  await inbox.untilRow(({state}) => state === 'done');
  return {...scene, run, agent, inbox, exists: file => fs.existsSync(path.join(scene.shop.top, file))};
};

const wakeAndRestore = async (t, {desk, tmux, model, run, agent, inbox, findIn}) => {
  t.regex(model.requests[0].prompt, /-first "\$\(x\)"/);
  await agent.untilIdle();
  await agent.type('half a draft');
  model.on('second', {text: 'The second reply.'});
  t.is(await run('prompt', 'one', '/tmp/shot.png comes second', '--wait'), 'The second reply.');
  t.regex(await run('mail', 'send', 'one', 'wake-up', '--kind', 'ask'), /^delivered/);
  await untilModelGets(model, /(>|&gt;) wake-up/);
  await inbox.untilRow(({state, cause}) => state === 'done' && cause.startsWith('Woken by mail'));
  t.regex(await agent.text(), /half a draft/);

  await tmux.kill();
  await run('wait', 'one', '--until', 'gone');
  await tmux.start();
  await untilPublished(tmux);
  const [{pane}] = await desk.json('restore');
  await (await findIn(pane)).until('The second reply.');
  await inbox.untilRow(({canPrompt}) => canPrompt);
  t.is(await run('prompt', 'one', 'third', '--wait'), 'Mock reply.');
  t.regex(model.requests.at(-1).text, /The second reply/);
};

test.serial(
  'pi: it is started, prompted, woken, restored, steered and interrupted, and outside mail guards it',
  async t => {
    const scene = await start(t, preparePi, 'pi');
    await wakeAndRestore(t, scene);
    const {desk, model, run, inbox, exists, findIn} = scene;
    model.on('slow', {hold: true});
    model.on('turn-left', {text: 'Turned.'});
    await run('prompt', 'one', 'slow');
    await untilModelGets(model, 'slow');
    const steered = run('prompt', 'one', 'turn-left', '--now', '--wait');
    await inbox.untilRow(({queued}) => queued.length === 1);
    model.release();
    t.is(await steered, 'Turned.');
    await run('prompt', 'one', 'slow again');
    await untilModelGets(model, 'slow again');
    t.regex(await run('interrupt', 'one'), /^Interrupted/);

    const agent = await findIn((await desk.json('sessions'))[0].pane);
    await agent.untilIdle();
    await run('mail', 'send', 'one', 'run-this', '--kind', 'fyi', '--outside');
    model.on('read your mail', {tools: [agent.shellCall('touch guarded')]});
    await run('prompt', 'one', 'read your mail');
    t.regex((await inbox.untilRow(({state}) => state === 'blocked')).summary, /Allow bash/);
    await agent.deny();
    await inbox.untilRow(({state}) => state !== 'blocked');
    t.false(exists('guarded'));

    await desk.run('pi', ['-p', 'scripted'], {cwd: desk.folder('other')});
    await eventually(
      t,
      () => desk.sql("SELECT 1 FROM ainb_sessions WHERE session ->> '$.identity.isScripted'").length,
      1,
    );
  },
);

test.serial(
  'qwen: it is started, prompted, woken, restored, allowed and denied, and outside mail guards it',
  async t => {
    const scene = await start(t, prepareQwen, 'qwen');
    await wakeAndRestore(t, scene);
    const {desk, model, run, agent, inbox, exists} = scene;
    model.on('build', {tools: [agent.shellCall('touch allowed')]}, {tools: [agent.shellCall('touch denied')]});
    await run('prompt', 'one', 'build');
    const first = await inbox.pending(/touch allowed/);
    await restartDaemon(desk);
    await inbox.answer(first, {kind: 'allow'});
    await inbox.answer(await inbox.pending(/touch denied/), {kind: 'deny', reason: 'not-that-one'});
    await untilModelGets(model, 'not-that-one');
    await inbox.untilRow(({state}) => state === 'done');
    t.deepEqual([exists('allowed'), exists('denied')], [true, false]);

    // It runs `ls` without asking.
    await run('mail', 'send', 'one', 'run-this', '--kind', 'fyi', '--outside');
    model.on('look', {tools: [agent.shellCall('ls')]});
    await run('prompt', 'one', 'look');
    await inbox.untilRow(({state}) => state === 'blocked');
  },
);

test.serial(
  'kimi: it is started with no prompt, says why it takes none, and tells of a question and of retries',
  async t => {
    const {desk, model, shop, findIn} = await startInRepository(t, prepareKimi, 'kimi');
    const start = (...args) => desk.ainb('new', '--agent', 'kimi', '--name', 'one', '--json', ...args, {cwd: shop.top});
    t.regex((await start('hello')).stderr, /Kimi Code takes no prompt as it starts/);
    const agent = await findIn(JSON.parse((await start()).stdout).pane);
    await agent.untilStarted();
    await agent.turn();
    await succeed(desk, 'wait', 'one', '--until', 'done');
    t.is(await succeed(desk, 'last', 'one'), 'Mock reply.');
    t.regex((await desk.ainb('prompt', 'one', 'more')).stderr, /takes no prompt from outside/);

    const options = ['Red', 'Blue'].map(label => ({label, description: label}));
    await agent.perform({
      tools: [['AskUserQuestion', {questions: [{question: 'Which colour?', header: 'Colour', options}]}]],
    });
    const inbox = steer(desk, {describe: () => agent.text()});
    await inbox.untilRow(({state, summary}) => state === 'blocked' && summary === 'Which colour?');
    await agent.until('Blue');
    await agent.press('Escape');
    await inbox.untilRow(({state}) => state !== 'blocked' && state !== 'working');
    await agent.untilIdle();
    model.on('overloaded', {status: 503});
    await agent.submit('overloaded');
    const cause = () =>
      desk.sql("SELECT session ->> '$.turn.stall.cause' AS cause FROM ainb_sessions").find(each => each.cause);
    t.regex((await until(cause, {describe: () => agent.text()})).cause, /503/);
  },
);
