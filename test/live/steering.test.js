import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {until} from '../support/poll.js';
import {isAlive, listDescendants, signal, untilDead} from '../support/processes.js';
import {startLiveScene} from '../support/scenes.js';
import {killDaemon, steer, untilModelGets} from '../support/steering.js';

const agents = {
  claude: {prepare: prepareClaude, harmless: ['Bash', {command: 'ls'}]},
  codex: {prepare: prepareCodex, harmless: ['exec_command', {cmd: 'ls'}]},
  opencode: {prepare: prepareOpenCode, harmless: ['glob', {pattern: '*'}]},
  copilot: {prepare: prepareCopilot, args: ['--experimental'], harmless: ['glob', {pattern: '*'}]},
};

const texts = ({queued}) => queued.map(({text}) => text);

const proveQueue = async (t, {desk, model, agent, inbox}) => {
  await agent.perform({hold: true, text: 'First result.'});
  await agent.type('half a draft');
  await inbox.untilRow(({canQueue}) => canQueue);
  for (const text of ['queued-one', 'removed', 'mistyped']) t.regex(await inbox.prompt(text, 'queue'), /^Queued/);
  const [, removed, mistyped] = (await inbox.row()).queued;
  await inbox.edit(removed.id, '');
  await inbox.edit(mistyped.id, 'queued-two\nwith "$(a second)" line');
  await killDaemon(desk);
  model.release();
  await desk.ainb('daemon', 'start');

  const {text} = await untilModelGets(model, 'with "$(a second)" line');
  t.regex(text, /First result\.[\s\S]*queued-one[\s\S]*Mock reply\.[\s\S]*queued-two/);
  t.deepEqual(text.match(/queued-\w+|removed\n|mistyped|half a draft/g), ['queued-one', 'queued-two']);
  t.like(await inbox.untilRow(({state, queued}) => state === 'done' && queued.length === 0), {earlierResults: 2});
};

const proveSteering = async (t, {model, inbox}, harmless) => {
  model.on('long-job', {hold: true, tools: [harmless]}, {text: 'Unsteered.'});
  t.regex(await inbox.prompt('long-job', 'queue'), /^Sent/);
  await untilModelGets(model, 'long-job');
  t.like(await inbox.untilRow(({canSteer}) => canSteer), {earlierResults: 0});
  t.regex(await inbox.prompt('change-course', 'now'), /^Sent/);
  model.release();
  t.notRegex((await untilModelGets(model, 'change-course')).text, /Unsteered/);
  t.deepEqual((await inbox.untilRow(({state}) => state === 'done')).queued, []);
};

const proveInterrupt = async (t, {model, agent, inbox}) => {
  model.on('endless', {hold: true});
  await inbox.prompt('endless', 'queue');
  await untilModelGets(model, 'endless');
  const {turnId} = await inbox.untilRow(({canInterrupt}) => canInterrupt);
  await inbox.prompt('afterwards', 'queue');
  t.regex(await inbox.interrupt(turnId), /^Interrupted/);
  t.like(await inbox.row(), {state: 'idle', queued: [{text: 'afterwards'}]});
  await agent.untilIdle();
  t.regex(await agent.text(), /half a draft/);

  model.on('afterwards', {tools: [agent.shellCall('touch never')]});
  const [waiting] = (await inbox.untilRow(({canPrompt}) => canPrompt)).queued;
  t.regex(await inbox.edit(waiting.id, waiting.text), /^Sent/);
  const blocked = await inbox.untilRow(({state}) => state === 'blocked');
  t.like(blocked, {canInterrupt: true, canQueue: true, canSteer: false});
  t.deepEqual(texts(blocked), []);
  await t.throwsAsync(inbox.interrupt(turnId), {message: /nothing was interrupted/});
  await agent.untilDialog();
  await inbox.interrupt(blocked.turnId);
  await agent.untilIdle();
  t.like(await inbox.row(), {state: 'idle', canInterrupt: false, wait: null});
  t.false(fs.existsSync(path.join(agent.cwd, 'never')));
  t.regex(await agent.text(), /half a draft/);
};

const proveCommandStops = async (t, {model, agent, inbox}) => {
  model.on('runaway', {tools: [agent.shellCall('sh runaway.sh')]});
  // An agent treats a command differently in its first moments, so this one has run for a second when it gives its pid.
  const script = 'while sleep 1; do echo $$ >pid.new; mv pid.new pid; done';
  fs.writeFileSync(path.join(agent.cwd, 'runaway.sh'), script);
  await agent.press('C-u');
  await agent.untilGone('half a draft');
  await inbox.prompt('runaway', 'queue');
  await agent.approve();
  await until(() => fs.existsSync(path.join(agent.cwd, 'pid')));
  const pid = Number(fs.readFileSync(path.join(agent.cwd, 'pid'), 'utf8'));
  const earlier = model.requests.length;
  await inbox.interrupt((await inbox.untilRow(({canInterrupt}) => canInterrupt)).turnId);
  await untilDead(pid);
  await agent.untilIdle();
  t.like(await inbox.row(), {state: 'idle'});
  t.is(model.requests.length, earlier);
};

for (const [name, {prepare, args, harmless}] of Object.entries(agents)) {
  test.serial(
    `${name}: prompts are queued across a killed daemon, a turn is steered, and three are interrupted`,
    async t => {
      const scene = await startLiveScene(t, prepare, `--${name}`);
      const agent = await scene.launch({args});
      const parts = {...scene, agent, inbox: steer(scene.desk, {describe: () => agent.text()})};
      await proveQueue(t, parts);
      await proveSteering(t, parts, harmless);
      await proveInterrupt(t, parts);
      await proveCommandStops(t, parts);
    },
  );
}

test.serial('claude: a prompt runs once if the daemon dies as it sends, whether or not the line arrives', async t => {
  const {desk, launch, model} = await startLiveScene(t, prepareClaude, '--claude');
  const claude = await launch();
  const inbox = steer(desk, {describe: () => claude.text()});
  await claude.submit('/clear');
  for (const [word, fate] of Object.entries({arrives: 'SIGCONT', vanishes: 'SIGKILL'})) {
    await claude.untilIdle();
    await claude.slowTurn();
    await inbox.untilRow(({canInterrupt}) => canInterrupt);
    await inbox.prompt(`line-${word}`, 'queue');
    const listener = listDescendants(claude.pid()).find(({command}) => command.includes('listen.sh'));
    signal(listener.pid, 'SIGSTOP');
    model.release();
    await inbox.untilRow(({queued}) => queued[0]?.sentAt);
    await killDaemon(desk);
    signal(listener.pid, fate);
    await desk.ainb('daemon', 'start');
    await inbox.untilRow(({state, queued}) => state === 'done' && queued.length === 0);
  }
  await claude.untilIdle();
  t.deepEqual((await claude.turn()).text.match(/line-(arrives|vanishes)/g), ['line-arrives', 'line-vanishes']);
});

test.serial('codex: without its shared daemon a prompt can be queued, and nothing else is offered', async t => {
  const {desk, launch, model} = await startLiveScene(t, prepareCodex, '--codex', {sharedDaemon: false});
  const codex = await launch();
  const inbox = steer(desk, {describe: () => codex.text()});
  await codex.slowTurn();
  const row = await inbox.untilRow(({canQueue}) => canQueue);
  t.like(row, {canSteer: false, canInterrupt: false});
  await t.throwsAsync(inbox.interrupt(row.turnId), {message: /cannot be interrupted/});
  await inbox.prompt('--then-this', 'queue');
  model.release();
  await untilModelGets(model, '--then-this');
  await inbox.untilRow(({state, queued}) => state === 'done' && queued.length === 0);
});

test.serial('codex: an interrupt spares a command that is in the background', async t => {
  const {desk, launch} = await startLiveScene(t, prepareCodex, '--codex');
  const codex = await launch();
  const inbox = steer(desk, {describe: () => codex.text()});
  const serve = (name, yieldMs) => {
    const [tool, input] = codex.shellCall(`sh serve.sh ${name}`);
    return {tools: [[tool, {...input, yield_time_ms: yieldMs}]]};
  };
  const untilPid = name =>
    until(() => fs.existsSync(path.join(codex.cwd, name)) && Number(fs.readFileSync(path.join(codex.cwd, name))));
  desk.write('project/serve.sh', 'while sleep 1; do echo $$ >"$1.new"; mv "$1.new" "$1"; done');
  await codex.perform(serve('server', 300), serve('awaited', 30_000));
  for (const name of [/server/, /awaited/]) await inbox.answer(await inbox.pending(name), {kind: 'allow'});
  const [server, awaited] = [await untilPid('server'), await untilPid('awaited')];
  await inbox.interrupt((await inbox.untilRow(({canInterrupt}) => canInterrupt)).turnId);
  await untilDead(awaited);
  t.true(isAlive(server));
});
