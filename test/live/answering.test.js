import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {eventually, until} from '../support/poll.js';
import {listDescendants} from '../support/processes.js';
import {allowRequest, openInbox, pressUntil, startLiveScene, untilCounts} from '../support/scenes.js';
import {killDaemon, restartDaemon, steer} from '../support/steering.js';

const exists = (agent, name) => fs.existsSync(path.join(agent.cwd, name));
const untilModelGets = (model, text) =>
  until(() => model.requests.some(request => JSON.stringify(request.body).includes(text)), {
    describe: () => `the model to get ${text}`,
  });
const waitingHooks = agent => listDescendants(agent.pid()).filter(({command}) => command.includes('ask.sh'));
const decisions = async desk => (await desk.json('history', 'Decision')).map(({summary}) => summary).reverse();

const answerIn = async (screen, shown, key, outcome) => {
  await screen.until(shown);
  await screen.until('n deny');
  await (outcome.startsWith('Allowed') ? allowRequest(screen, outcome) : pressUntil(screen, key, outcome));
};

for (const [name, prepare] of [
  ['claude', prepareClaude],
  ['codex', prepareCodex],
]) {
  test.serial(`${name}: allow, deny with a reason, and reply, all from the popup`, async t => {
    const {desk, tmux, screen, launch, model} = await startLiveScene(t, prepare, `--${name}`);
    const agent = await launch();
    await agent.requestPermission(`touch "it's allowed"`);
    await openInbox(screen);
    await answerIn(screen, "it's allowed", 'y', 'Allowed');
    await until(() => exists(agent, "it's allowed"));
    await agent.untilIdle();

    // This request is made while no daemon runs.
    await agent.perform({hold: true, tools: [agent.shellCall('touch denied')]});
    await desk.ainb('daemon', 'stop');
    model.release();
    await agent.untilDialog();
    await answerIn(screen, 'touch denied', 'n', 'reason (optional)');
    await screen.pressAlone('use-staging', 'Enter');
    await untilModelGets(model, 'use-staging');
    await agent.untilIdle();
    await untilCounts(tmux, {unread: 1});
    t.false(exists(agent, 'denied'));
    t.deepEqual(await decisions(desk), [
      `Allowed Bash: touch "it's allowed"`,
      'Denied Bash: touch denied (use-staging)',
    ]);

    const inbox = steer(desk, {describe: () => agent.text()});
    await agent.requestPermission('touch restarted');
    const request = await inbox.pending(/touch restarted/);
    await restartDaemon(desk);
    await inbox.answer(request, {kind: 'allow'});
    await until(() => exists(agent, 'restarted'));
    await agent.untilIdle();

    await agent.type('half a draft');
    await screen.until('r reply');
    await screen.pressAlone('r', 'now-the-docs', 'Enter');
    await untilModelGets(model, 'now-the-docs');
    await agent.untilIdle();
    t.regex(await agent.text(), /[❯›]\s+half a draft/);
  });
}

test.serial(
  'codex: one command in two other folders is two requests, and each names the folder that it runs in',
  async t => {
    const {desk, screen, launch} = await startLiveScene(t, prepareCodex, '--codex');
    const codex = await launch();
    const call = name => [
      'exec_command',
      {cmd: 'touch here', workdir: desk.folder(`project/${name}`), sandbox_permissions: 'require_escalated'},
    ];
    await codex.perform({tools: [call('one'), call('two')]});
    await openInbox(screen, /1 of 2[\s\S]*Also asked/);
    const [, first] = /^.*▌ Allow Bash in \.\/(one|two):/m.exec(await screen.until(/▌ Allow Bash in/));
    const second = first === 'one' ? 'two' : 'one';
    await pressUntil(screen, 'n', 'reason (optional)');
    await screen.pressAlone('Enter');
    await answerIn(screen, new RegExp(`▌ Allow Bash in \\./${second}:`), 'y', 'Allowed');
    await codex.untilIdle();
    t.deepEqual([exists(codex, `${first}/here`), exists(codex, `${second}/here`)], [false, true]);
  },
);

test.serial('claude: questions and a plan are answered from the popup', async t => {
  const {screen, launch, model} = await startLiveScene(t, prepareClaude, '--claude');
  const claude = await launch({args: ['--permission-mode', 'plan']});
  const ask = (question, multiSelect, ...labels) => ({
    question,
    header: 'Pick',
    multiSelect,
    options: labels.map(label => ({label, description: label})),
  });
  const questions = [
    ask('Which database?', false, 'SQLite', 'Postgres'),
    ask('Which extras?', true, 'Redis', 'Kafka', 'S3'),
    ask('Which name?', false, 'a', 'b'),
  ];
  await claude.perform(
    {tools: [['AskUserQuestion', {questions}]]},
    {tools: [['ExitPlanMode', {}]]},
    {text: 'Building.'},
  );
  await openInbox(screen);
  await answerIn(screen, 'Which database?', 'y', '(1 of 3)');
  await screen.pressAlone('2', 'Enter', '1', '3', 'Enter', '3', 'orders-db', 'Enter');
  await screen.until(/Your answers[\s\S]*Postgres[\s\S]*Redis, S3[\s\S]*orders-db/);
  await screen.pressAlone('Enter');
  await untilModelGets(model, 'orders-db');
  const sent = JSON.stringify(model.requests.at(-1).body.messages.slice(-2));
  t.regex(sent, /database\?\\"=\\"Postgres.*extras\?\\"=\\"Redis, S3/);
  await answerIn(screen, 'Approve the plan', 'y', 'Allowed the plan');
  await claude.until('Building.');
});

test.serial('codex: a question is answered from the popup, and a plan blocks until its dialog closes', async t => {
  const {desk, tmux, screen, launch, model} = await startLiveScene(t, prepareCodex, '--codex');
  const codex = await launch();
  // Codex drops or delays keys while it starts, and this key toggles. So it is pressed once, after a whole turn.
  await codex.turn();
  await codex.press('BTab');
  await codex.until('Plan mode');
  const options = ['Red', 'Blue'].map(label => ({label, description: label}));
  await codex.perform(
    {tools: [['request_user_input', {questions: [{id: 'q', header: 'Pick', question: 'Which colour?', options}]}]]},
    {text: 'Painted.'},
  );
  await openInbox(screen);
  await answerIn(screen, 'Which colour?', 'y', 'Type your own');
  await screen.pressAlone('2', 'Enter');
  await codex.until('Painted.');
  t.regex(model.requests.at(-1).body.input.findLast(({type}) => type === 'function_call_output').output, /Blue/);

  await codex.untilIdle();
  await codex.perform({text: '<proposed_plan>\n# Migrate\n1. Copy the rows\n</proposed_plan>'});
  await screen.until(/Approve plan: Migrate[\s\S]*must be answered in the pane/);
  t.like(await desk.json('list'), [{kind: 'blocked'}]);
  await codex.interrupt();
  await untilCounts(tmux, {});
});

test.serial('claude: the pane answers first, a dead daemon decides nothing, and no hook is left waiting', async t => {
  const {desk, screen, launch} = await startLiveScene(t, prepareClaude, '--claude');
  const claude = await launch();
  await claude.requestPermission('touch first; until [ -e go ]; do sleep 0.2; done');
  await openInbox(screen);
  await answerIn(screen, 'touch first', 'n', 'reason (optional)');
  await claude.approve();
  await until(() => exists(claude, 'first'));
  await screen.pressAlone('Enter');
  await screen.until('nothing was sent');
  await eventually(t, () => waitingHooks(claude), []);
  desk.write('project/go', '');
  await claude.untilIdle();
  t.deepEqual(await decisions(desk), []);

  await claude.requestPermission('touch second');
  await screen.until(/touch second[\s\S]*y allow/);
  t.is(waitingHooks(claude).length, 1);
  await killDaemon(desk);
  await claude.untilDialog();
  t.false(exists(claude, 'second'));
  await claude.approve();
  await until(() => exists(claude, 'second'));
  await eventually(t, () => waitingHooks(claude), []);
});

test.serial("claude: a subagent's dialog shows in a pane on show, and `-p` is not stalled", async t => {
  const {desk, launch, model} = await startLiveScene(t, prepareClaude, '--claude');
  const claude = await launch({session: 'main'});
  await desk.tmux.run('select-window', '-t', claude.pane);
  model.on('errand', {tools: [['Bash', {command: 'touch sub'}]]});
  await claude.perform({tools: [['Agent', {description: 'sub', prompt: 'errand', subagent_type: 'general-purpose'}]]});
  await claude.untilDialog();
  t.like(await desk.json('list'), [{kind: 'blocked', summary: 'Subagent general-purpose: Allow Bash: touch sub'}]);
  const printed = await desk.run('claude', ['--permission-mode', 'manual', '-p', 'errand'], {
    cwd: claude.cwd,
    input: '',
  });
  t.regex(printed.stdout, /Mock reply/);
});

test.serial('codex: a patch, input for a running command, and an MCP call are each answered', async t => {
  const {desk, screen, launch, model} = await startLiveScene(t, prepareCodex, '--codex');
  const server = `[mcp_servers.other]\ncommand = "sh"\nargs = ["${desk.ainbHome}/hooks/mcp.sh"]\ndefault_tools_approval_mode = "prompt"\n`;
  fs.appendFileSync(path.join(desk.home, '.codex/config.toml'), `\n${server}`);
  desk.write('project/sub/old.txt', 'a day of work\n');
  const codex = await launch();
  await openInbox(screen);

  await codex.perform({
    tools: [
      [
        'exec_command',
        {cmd: "cd sub && apply_patch <<'END'\n*** Begin Patch\n*** Delete File: old.txt\n*** End Patch\nEND\n"},
      ],
    ],
  });
  await answerIn(screen, '-a day of work', 'y', 'Allowed edit in ./sub: old.txt');
  await codex.untilIdle();
  t.false(exists(codex, 'sub/old.txt'));

  const shell = {cmd: 'sh', tty: true, yield_time_ms: 500, sandbox_permissions: 'require_escalated'};
  await codex.perform({tools: [['exec_command', shell]]});
  await answerIn(screen, 'Allow Bash: sh', 'y', 'Allowed Bash: sh');
  await codex.untilIdle();
  const id = Number(/session ID (\d+)/.exec(JSON.stringify(model.requests.at(-1).body))[1]);
  await codex.perform({tools: [['write_stdin', {session_id: id, chars: 'touch typed\n'}]]});
  await answerIn(screen, 'touch typed', 'y', 'Allowed write_stdin');
  await until(() => exists(codex, 'typed'));
  await codex.untilIdle();

  await codex.perform({tools: [['send', {to: 'me', text: 'through-mcp'}, 'mcp__other']]});
  await answerIn(screen, 'through-mcp', 'y', 'Allowed mcp__other__send');
  await eventually(t, async () => (await desk.json('mail', 'log')).map(({body}) => body), ['through-mcp']);
});
