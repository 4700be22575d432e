// Every way in which a turn starts or ends with no prompt from a person, and whether the state follows.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareKimi} from '../support/agents/kimi.js';
import {preparePi} from '../support/agents/pi.js';
import {prepareQwen} from '../support/agents/qwen.js';
import {succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {listDescendants, signal} from '../support/processes.js';
import {startLiveScene} from '../support/scenes.js';
import {restartDaemon, untilModelGets} from '../support/steering.js';
import {digging, followTurns, stopHook} from '../support/turns.js';

const withFiles = (prepare, write) => async (t, desk, options) => {
  const cli = await prepare(t, desk, options);
  write(desk);
  return cli;
};

test.serial(
  'qwen: mail wakes it with no input file; a Stop hook lifts no guard; a subagent, a goal, a rewind',
  async t => {
    const settings = {
      permissions: {allow: ['agent', 'run_shell_command']},
      hooks: {Stop: [{hooks: [{type: 'command', command: stopHook()}]}]},
    };
    const scene = await followTurns(t, await startLiveScene(t, prepareQwen, '--qwen', {settings}));
    const {desk, model, agent, inbox, untilState} = scene;
    const {name} = await inbox.untilRow(({isConnected}) => isConnected);
    await restartDaemon(desk);
    model.on('a-question-for-you', {hold: true}, {text: 'Answered.'});
    await succeed(desk, 'mail', 'send', name, 'a-question-for-you', '--kind', 'ask');
    await untilModelGets(model, /From me .*\n> a-question-for-you/);
    await scene.expectWork();
    t.like(await inbox.row(), {cause: 'Woken by mail', unreadMail: 0});
    model.release();
    t.is((await untilState('done', /Answered\./)).facts.contextPercent, 0);

    await scene.raiseGuard();
    await scene.sendBack();
    t.true(scene.isGuarded());

    model.on('dig', {tools: [agent.shellCall(digging)]}, {text: 'Dug.'});
    model.on('task-notification', {hold: true}, {text: 'All dug.'});
    const subagent = {description: 'Dig it', prompt: 'dig', subagent_type: 'general-purpose'};
    await agent.perform({tools: [['agent', subagent]]}, {text: 'Sent.'});
    await untilState('done', /Sent\./);
    await scene.expectHelpers([['subagent', 'Dig it', `Bash: ${digging}`]]);
    t.regex((await desk.ainb('finish', name)).stderr, /A subagent of .* is still working/);
    desk.write('dug', '');
    await scene.untilHeld('task-notification');
    await scene.expectWork();
    model.release();
    await untilState('done', /All dug\./);
    await scene.expectHelpers([]);

    await agent.submit('/btw aside');
    await agent.until(/\/btw aside[\s\S]*Mock (title|reply)/);
    await untilState('done', /All dug\./);
    await agent.press('Escape');
    await agent.untilGone(/\/btw aside[\s\S]*Mock (title|reply)/);

    await agent.turn('kept');
    await agent.turn('wrong');
    await scene.choose('Escape', 'Esc again');
    await scene.choose('Escape', 'Enter to select');
    await scene.choose('Enter', 'Restore conversation only');
    await agent.press('Enter');
    await scene.expectPrompts('kept');

    model.on('Goal', {hold: true}, {text: 'Closer.'});
    await agent.submit('/goal reach it');
    await scene.pursueGoal('Goal');
    await agent.interrupt();
    await untilState('idle');
    await agent.submit('/rename my-name');
    await inbox.untilRow(({facts}) => facts.title === 'my-name' && facts.isTitleChosen);

    await desk.run('qwen', ['a prompt with no flag'], {cwd: desk.folder('other')});
    const scripted = "SELECT 1 FROM ainb_sessions WHERE session ->> '$.identity.isScripted'";
    await eventually(t, () => desk.sql(scripted).length, 1);
  },
);

test.serial(
  "kimi: a subagent's failure and a side question are not its own; a Stop hook, a goal, an undo, a plan",
  async t => {
    const verdict = {hookSpecificOutput: {permissionDecision: 'deny', permissionDecisionReason: 'try-again'}};
    const hook = `[[hooks]]\nevent = "Stop"\ntimeout = 120\ncommand = ${JSON.stringify(stopHook(verdict))}\n`;
    const prepare = withFiles(prepareKimi, desk => desk.write('.kimi-code/config.toml', hook));
    const scene = await followTurns(t, await startLiveScene(t, prepare, '--kimi'), {args: ['--auto']});
    const {desk, model, agent, inbox, untilState} = scene;
    const untilStored = (event, count) =>
      eventually(t, () => desk.sql('SELECT 1 FROM notifications WHERE raw_event = ?', event).length, count);
    await scene.sendBack();

    model.on('aside', {text: 'Beside.'});
    await agent.submit('/btw aside');
    await untilStored('Stop', 2);
    t.like(await inbox.row(), {state: 'done', summary: 'Last.'});
    await agent.press('Escape');
    await agent.untilGone('Beside.');

    model.on('dig', {tools: [agent.shellCall(digging)]}, {status: 400});
    model.on(
      'delegate',
      {tools: [['Agent', {description: 'Dig it', prompt: 'dig'}]]},
      {hold: true},
      {text: 'It failed.'},
    );
    await agent.submit('delegate');
    await scene.expectHelpers([['subagent', 'Dig it', `Bash: ${digging}`]]);
    desk.write('dug', '');
    await untilStored('StopFailure', 1);
    await scene.untilHeld('delegate');
    await scene.expectWork();
    model.release();
    await untilState('done', /It failed\./);

    model.on('delve', {hold: true}, {tools: [agent.shellCall('true')]}, {hold: true}, {text: 'Delved.'});
    model.on('notification', {text: 'All delved.'});
    await agent.perform(
      {tools: [['Agent', {description: 'Delve', prompt: 'delve', run_in_background: true}]]},
      {text: 'Sent.'},
    );
    await untilState('done', /Sent\./);
    await scene.untilHeld('delve');
    model.release();
    await eventually(t, () => model.requests.filter(({prompt}) => prompt === 'delve').length, 2);
    t.like(await inbox.row(), {state: 'done', summary: 'Sent.'});
    model.release();
    await untilState('done', /All delved\./);

    await agent.turn('kept');
    await agent.turn('wrong');
    await agent.submit('/undo 1');
    await scene.expectPrompts('kept');

    model.on('goal', {hold: true}, {text: 'Closer.'});
    await agent.submit('/goal reach the goal');
    await scene.pursueGoal('goal');
    await agent.interrupt();
    await untilState('idle');
  },
);

test.serial('kimi: a plan is shown', async t => {
  const scene = await followTurns(t, await startLiveScene(t, prepareKimi, '--kimi'), {args: ['--plan']});
  const [file] = /\/\S+\/plans\/\S+?\.md/.exec((await scene.agent.turn()).text);
  const write = ['Write', {path: file, content: '# Dig a hole\n1. Find a spade'}];
  await scene.agent.perform({tools: [write]}, {tools: [['ExitPlanMode', {}]]});
  const {name, wait} = await scene.untilState('blocked', /^Approve plan: Dig a hole$/);
  t.regex(wait.text, /Find a spade/);

  await scene.tmux.run('kill-pane', '-t', scene.agent.pane);
  await scene.untilState('gone');
  t.regex((await scene.desk.ainb('jump', name)).stderr, /Kimi Code hides its flags, so none is replayed/);
  await succeed(scene.desk, 'jump', name, '--resume', '--client', scene.screen.client);
  await (await scene.findIn(await scene.screen.pane())).until(/^ .*\bplan\b.*mock/m);
});

const everyMinute = {cron: '* * * * *', prompt: 'tick', recurring: false};

for (const [name, prepare, options, args, call] of [
  [
    'qwen',
    prepareQwen,
    {settings: {permissions: {allow: ['cron_create']}}},
    [],
    ['tool_call', {name: 'cron_create', arguments: everyMinute}],
  ],
  ['kimi', prepareKimi, {}, ['--auto'], ['CronCreate', everyMinute]],
])
  test(`${name}: a schedule starts a turn`, async t => {
    const scene = await followTurns(t, await startLiveScene(t, prepare, `--${name}`, options), {args});
    scene.model.on('tick', {hold: true}, {text: 'Ticked.'});
    await scene.agent.perform({tools: [call]}, {text: 'Set.'});
    await until(() => scene.model.requests.some(({step}) => step.hold), {timeout: 150_000});
    await scene.untilState('working', /^Started on a schedule/);
    scene.model.release();
    await scene.untilState('done', /Ticked\./);
    t.is((await scene.inbox.row()).cause, 'Started on a schedule');
  });

test('qwen: mail that its settings hold is not said to have woken it; its token is private, and goes with it', async t => {
  const settings = {agents: {crossSessionInbound: 'hold'}};
  const {desk, agent, inbox} = await followTurns(t, await startLiveScene(t, prepareQwen, '--qwen', {settings}));
  const {name} = await inbox.untilRow(({isConnected}) => isConnected);
  t.notRegex(await succeed(desk, 'mail', 'send', name, 'a-question', '--kind', 'ask'), /was woken/);
  t.like(await inbox.row(), {state: 'idle', unreadMail: 1});

  const folder = path.join(desk.ainbHome, 'qwen-tokens');
  const file = path.join(folder, fs.readdirSync(folder)[0]);
  t.is(fs.statSync(file).mode & 0o777, 0o600);
  const token = fs.readFileSync(file, 'utf8');
  const findCopies = async () => (await desk.run('grep', ['-rlF', '-D', 'skip', '-e', token, desk.ainbHome])).stdout;
  await eventually(t, findCopies, `${file}\n`);
  await agent.quit();
  await eventually(t, () => desk.json('sessions').then(findCopies), '');
});

test('qwen: mail that it takes only after a stall is read, and does not come again with the next prompt', async t => {
  const {desk, model, agent, inbox, untilState} = await followTurns(t, await startLiveScene(t, prepareQwen, '--qwen'));
  const {name} = await inbox.untilRow(({isConnected}) => isConnected);
  model.on('a-late-question', {text: 'Answered.'});
  // Qwen runs in a child of the process that was started.
  const processes = listDescendants(agent.pid());
  for (const {pid} of processes) signal(pid, 'SIGSTOP');
  try {
    t.notRegex(await succeed(desk, 'mail', 'send', name, 'a-late-question', '--kind', 'ask'), /was woken/);
    t.like(await inbox.row(), {unreadMail: 1});
  } finally {
    for (const {pid} of processes) signal(pid, 'SIGCONT');
  }
  t.like(await untilState('done', /Answered\./), {unreadMail: 0});
});

const piExtension = `export default pi => {
  pi.registerCommand('inject', {handler: async () => pi.sendUserMessage('injected')});
  pi.on('agent_before_settle', async event => {
    const fs = await import('node:fs');
    if (!fs.existsSync(process.env.HOME + '/send-back')) return;
    fs.renameSync(process.env.HOME + '/send-back', process.env.HOME + '/checking');
    while (!fs.existsSync(process.env.HOME + '/checked')) await new Promise(done => setTimeout(done, 100));
    const entry = {type: 'custom_message', customType: 'check', content: 'try-again', display: true};
    return {entries: [...event.entries, entry], continue: true};
  });
};`;

test.serial("pi: an extension's prompts lift no guard; its cost, its name, its tree and its flags", async t => {
  const prepare = withFiles(preparePi, desk => {
    desk.write('.pi/agent/extensions/mine.js', piExtension);
    const models = JSON.parse(fs.readFileSync(`${desk.home}/.pi/agent/models.json`, 'utf8'));
    models.providers.m.models[0].cost = {input: 1000, output: 2000, cacheRead: 0, cacheWrite: 0};
    desk.write('.pi/agent/models.json', models);
  });
  const started = await startLiveScene(t, prepare, '--pi', {settings: {compaction: {keepRecentTokens: 1}}});
  const scene = await followTurns(t, started, {
    args: ['-xt', 'bash', '--model', 'm/mock', '--api-key', 'a-secret-key'],
  });
  const {desk, screen, model, agent, inbox, untilState} = scene;
  const {name} = await inbox.untilRow(({canPrompt}) => canPrompt);
  await scene.raiseGuard();
  t.is(await scene.sendBack(() => succeed(desk, 'prompt', name, 'checked-task', '--wait')), 'Last.');
  await inbox.untilRow(({facts}) => facts.costUsd === 0.04);
  await agent.submit('/inject');
  await inbox.untilRow(({state, cause}) => state === 'done' && cause === 'Started by an extension: injected');
  t.true(scene.isGuarded());

  await agent.turn('wrong');
  t.false(scene.isGuarded());
  await agent.submit('/tree');
  await agent.until('Session Tree');
  await scene.choose('Up', /› .*wrong/);
  await scene.choose('Enter', 'No summary');
  await agent.press('Enter');
  await agent.turn('right');
  await scene.expectPrompts('injected', 'right');
  await agent.submit('/name my-name');
  await inbox.untilRow(({facts}) => facts.title === 'my-name' && facts.isTitleChosen);
  await agent.submit('/compact');
  await eventually(t, () => desk.sql("SELECT 1 FROM notifications WHERE raw_event LIKE 'Compaction%'").length, 2);
  await untilState('done');

  await agent.quit();
  await untilState('gone');
  t.false(
    JSON.stringify([desk.sql('SELECT * FROM notifications'), desk.sql('SELECT * FROM ainb_sessions')]).includes(
      'a-secret',
    ),
  );
  const resume = (...flags) => desk.ainb('jump', name, '--resume', '--client', screen.client, ...flags);
  t.regex((await resume()).stderr, /ran with --api-key, which cannot be replayed/);
  t.like(await resume('--drop-flags'), {code: 0, stderr: ''});
  const resumed = await scene.findIn(await screen.pane());
  await resumed.until('my-name');
  await resumed.turn();
  const tools = model.requests.at(-1).body.tools.map(tool => tool.function.name);
  t.deepEqual([tools.includes('read'), tools.includes('bash')], [true, false]);
});
