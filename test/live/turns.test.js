// Every way in which a turn starts or ends with no prompt from a person, and whether the state follows.
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {relayChecks} from '../support/relay.js';
import {closeInbox, openInbox, startLiveScene, untilCounts} from '../support/scenes.js';
import {untilModelGets} from '../support/steering.js';
import {digging, followTurns, stopHook} from '../support/turns.js';

const hookGroup = command => [{hooks: [{type: 'command', command}]}];
const withFile = (prepare, file, content) => async (t, desk, options) => {
  const cli = await prepare(t, desk, options);
  desk.write(file, content);
  return cli;
};
const teams = {CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1'};
const teammate = ['Agent', {description: 'Dig it', prompt: 'dig', name: 'digger', subagent_type: 'general-purpose'}];

test.serial('claude: a Stop hook, a shell command, a side question, a rewind, a subagent and a teammate', async t => {
  const settings = {permissions: {allow: ['Bash']}, teammateMode: 'in-process', hooks: {Stop: hookGroup(stopHook())}};
  const scene = await followTurns(t, await startLiveScene(t, prepareClaude, '--claude', {settings, env: teams}));
  const {desk, screen, model, agent, inbox, untilState} = scene;
  const {name} = await inbox.untilRow(({canPrompt}) => canPrompt);
  t.is(await scene.sendBack(() => succeed(desk, 'prompt', name, 'checked-task', '--wait')), 'Last.');

  model.on('given-up', {text: 'Early.'}, {hold: true});
  desk.write('send-back', '');
  await agent.submit('given-up');
  await scene.untilHeld('given-up');
  await inbox.untilRow(({since}) => Date.now() - since > 2000);
  await agent.interrupt();
  await untilState('idle');
  await agent.turn('kept');
  await untilState('done');

  model.on('aside', {hold: true}, {text: 'Beside.'});
  await agent.type('/btw aside');
  await agent.until('/btw aside');
  await agent.press('Enter');
  await scene.untilHeld('aside');
  t.like(await inbox.row(), {state: 'done', summary: 'Mock reply.'});
  model.release();
  await agent.until('Beside.');
  await agent.press('Escape');

  await agent.turn('wrong');
  await agent.submit('/rewind');
  await agent.until('(current)');
  await scene.choose('Up', /❯ wrong\n.*\n+.*\(current\)/);
  await scene.choose('Enter', 'Restore conversation');
  await agent.press('Enter');
  await agent.turn('right');
  await scene.expectPrompts('kept', 'right');

  model.on('dig', {tools: [agent.shellCall(digging)]}, {text: 'Dug.'});
  const subagent = ['Agent', {description: 'Dig deep', prompt: 'dig', subagent_type: 'general-purpose'}];
  await agent.perform({tools: [teammate, subagent]}, {text: 'Sent.'});
  await openInbox(screen, `Teammate "digger": Bash: ${digging}`);
  await screen.until(`Subagent "Dig deep": Bash: ${digging}`);
  await closeInbox(screen);
  desk.write('dug', '');
  await scene.expectHelpers([['teammate', 'digger', '']]);
  await untilState('done');

  await agent.untilIdle();
  await agent.type('!');
  await agent.type('until [ -e ~/ran ]; do sleep 0.2; done');
  await agent.until('~/ran');
  await agent.press('Enter');
  await scene.expectWork();
  desk.write('ran', '');
  await untilState('done');
});

test.serial(
  'claude: a lead is done beside a teammate in a pane, keeps its name, and is attached elsewhere',
  async t => {
    const settings = {permissions: {allow: ['Bash']}, teammateMode: 'tmux'};
    const scene = await followTurns(t, await startLiveScene(t, prepareClaude, '--claude', {settings, env: teams}));
    const {desk, tmux, model, agent, inbox} = scene;
    const {name} = await inbox.untilRow(({canPrompt}) => canPrompt);
    const readLead = async () => (await desk.json('sessions')).find(({pane}) => pane === agent.pane);
    const expectLead = (state, doing) =>
      eventually(t, async () => readLead().then(lead => [lead.state, lead.helpers]), [
        state,
        [{kind: 'teammate', name: 'digger', doing}],
      ]);
    await succeed(desk, 'rename', name, 'the-lead');
    model.on('dig', {tools: [agent.shellCall(digging)]}, {text: 'Dug.'});
    model.on('idle_notification', {hold: true}, {text: 'All dug.'});
    await agent.perform({tools: [teammate]}, {text: 'Sent.'});
    await expectLead('done', `Bash: ${digging}`);
    t.regex((await desk.ainb('finish', name)).stderr, /A teammate of the-lead is still working/);
    desk.write('dug', '');
    await expectLead('working', null);
    t.regex((await readLead()).summary, /^Started by the teammate digger/);
    model.release();
    await expectLead('done', null);
    await untilCounts(tmux, {unread: 2});
    t.is((await relayChecks(desk))['claude: session file'].status, 'ok');

    await agent.submit('/clear');
    await until(async () => (await readLead()).name !== name);
    await eventually(t, async () => (await readLead()).title, 'the-lead');
    await expectLead('idle', null);

    const {stdout} = await desk.run('claude', ['--bg', '--disable-slash-commands', 'hello'], {cwd: agent.cwd});
    const [job] = /[\da-f]{8}/.exec(stdout);
    const pane = await tmux.newPane({session: 'work', cwd: agent.cwd, command: `claude attach ${job}`});
    const readJob = async () => (await desk.json('sessions')).find(each => each.session_id.startsWith(job));
    await eventually(t, async () => readJob().then(row => [row?.state, row?.pane]), ['done', pane]);
    const stored = "SELECT session ->> '$.launch.flags' AS flags FROM ainb_sessions WHERE key LIKE ?";
    t.regex(desk.sql(stored, `%"${job}%`)[0].flags, /--disable-slash-commands/);
  },
);

for (const sharedDaemon of [true, false])
  test.serial(
    `codex, shared daemon ${sharedDaemon}: a Stop hook, a goal, a review, a rewind, a side question`,
    async t => {
      const prepare = withFile(prepareCodex, '.codex/hooks.json', {hooks: {Stop: hookGroup(stopHook())}});
      const scene = await followTurns(t, await startLiveScene(t, prepare, '--codex', {sharedDaemon}));
      const {desk, model, agent, inbox, untilState} = scene;
      await scene.sendBack();

      await agent.turn('wrong');
      const {key, name} = await untilState('done', /Mock reply/);
      // Until Codex has drawn the turn's end, Escape means an interrupt.
      await agent.until(/Mock reply\.\s+Worked for/);
      await scene.choose('Escape', 'esc again');
      await scene.choose('Escape', 'Browsing transcript');
      await agent.press('Enter');
      await until(() => desk.sql("SELECT 1 FROM notifications WHERE raw_event = 'SessionEnd'").length);
      await scene.expectPrompts('checked-task');
      t.like(await inbox.row(), {key, state: 'done'});
      await agent.turn('right');
      await scene.expectPrompts('checked-task', 'right');

      model.on('everything', {text: 'Reviewed.'});
      await agent.submit('/review everything');
      await untilState('done', /Reviewed\./);

      model.on('dig', {hold: true}, {text: 'Dug.'});
      await agent.perform({tools: [['spawn_agent', {message: 'dig'}, 'multi_agent_v1']]}, {text: 'Sent.'});
      await scene.untilHeld('dig');
      // A report that came before this reply would be answered in its place.
      await agent.until('Sent.');
      await scene.expectHelpers([['subagent', 'default', 'Thinking']]);
      await scene.expectWork();
      model.release();
      await untilState('done', /Sent\./);

      model.on('reach', {hold: true}, {text: 'Closer.'});
      model.on('goal', {hold: true}, {text: 'Closer.'});
      await agent.submit('/goal reach it');
      await scene.pursueGoal('goal');
      if (sharedDaemon) await succeed(desk, 'interrupt', name);
      else await agent.interrupt();
      await untilState('idle');

      await agent.submit('/rename my-name');
      await inbox.untilRow(({facts}) => facts.title === 'my-name' && facts.isTitleChosen);
      await agent.submit('/new');
      await agent.untilGone('Closer.');
      await agent.turn('anew');
      const next = await inbox.untilRow(row => row.key !== key && row.state === 'done');
      t.like(next.facts, {title: 'my-name', isTitleChosen: true});

      await agent.submit('/side aside');
      const describe = ({name: own, state, helpers}) => [own === next.name, state, ...helpers.map(({kind}) => kind)];
      await eventually(t, async () => (await desk.json('sessions')).map(describe), [
        [true, 'done', 'side conversation'],
        [false, 'done'],
      ]);
    },
  );

test.serial('gemini: a hook that sends it back lifts no guard; a subagent, and a rewind', async t => {
  const hooks = {AfterAgent: hookGroup(stopHook({decision: 'deny', reason: 'try-again'}))};
  const started = await startLiveScene(t, prepareGemini, '--gemini', {settings: {hooks}});
  const scene = await followTurns(t, started, {args: ['--yolo']});
  const {desk, model, agent, untilState} = scene;
  await scene.inbox.untilRow(({isConnected}) => isConnected);
  await scene.raiseGuard();
  await scene.sendBack();
  t.true(scene.isGuarded());

  model.on('dig', {tools: [agent.shellCall(digging)]}, {tools: [['complete_task', {result: {response: 'Dug.'}}]]});
  await agent.perform({tools: [['invoke_agent', {agent_name: 'generalist', prompt: 'dig'}]]}, {text: 'Sent.'});
  await scene.expectHelpers([['subagent', 'generalist', `Bash: ${digging}`]]);
  t.false(scene.isGuarded());
  desk.write('dug', '');
  await untilState('done', /Sent\./);

  await agent.turn('kept');
  await agent.turn('wrong');
  await agent.submit('/rewind');
  await agent.until('Stay at current position');
  await scene.choose('Up', '● wrong');
  await scene.choose('Enter', 'Rewind conversation');
  await agent.press('Enter');
  await scene.expectPrompts('kept');
});

test.serial(
  'copilot: a Stop hook, a schedule and autopilot lift no guard; a subagent; a limit is replayed',
  async t => {
    const hooks = {version: 1, hooks: {agentStop: [{type: 'command', bash: stopHook(), timeoutSec: 120}]}};
    const started = await startLiveScene(t, withFile(prepareCopilot, '.copilot/hooks/mine.json', hooks), '--copilot');
    const args = ['--experimental', '--allow-all', '--secret-env-vars=MY_SECRET'];
    const scene = await followTurns(t, started, {args});
    const {desk, screen, model, agent, inbox, untilState} = scene;
    model.on('dig', {tools: [agent.shellCall(digging)]}, {text: 'Dug.'});
    model.on('digger', {text: 'All dug.'});
    const task = {
      name: 'digger',
      description: 'Dig it',
      prompt: 'dig',
      agent_type: 'general-purpose',
      mode: 'background',
    };
    await agent.perform({tools: [['task', task]]}, {text: 'Sent.'});
    await scene.expectHelpers([['subagent', 'general-purpose', `Bash: ${digging}`]]);
    desk.write('dug', '');
    t.not((await untilState('done')).summary, 'Sent.');

    await scene.raiseGuard();
    await scene.sendBack();
    model.on('aside', {text: 'Beside.'});
    await agent.type('/ask aside');
    await agent.until('/ask aside');
    await agent.press('End', 'Enter');
    await agent.until(/Beside\.|Mock title/);
    t.like(await inbox.row(), {state: 'done', summary: 'Last.'});
    await agent.press('Escape');
    model.on('tick', {hold: true}, {text: 'Ticked.'});
    await agent.submit('/after 10s tick');
    await untilState('working', /^Started on a schedule: tick/);
    await scene.untilHeld('tick');
    model.release();
    await untilState('done', /Ticked\./);
    t.true(scene.isGuarded());

    await scene.raiseGuard();
    model.on('task_complete', {hold: true}, {text: 'Closer.'});
    await agent.submit('/autopilot reach it');
    await scene.pursueGoal('task_complete');
    t.true(scene.isGuarded());

    const {name} = await inbox.row();
    await scene.tmux.run('kill-pane', '-t', agent.pane);
    await untilState('gone');
    await scene.tmux.run('set-environment', '-g', 'MY_SECRET', 'a-secret');
    await succeed(desk, 'jump', name, '--resume', '--client', screen.client);
    const resumed = await scene.findIn(await screen.pane());
    await resumed.until('Ticked.');
    await resumed.untilIdle();
    await resumed.perform({tools: [resumed.shellCall('echo "[$MY_SECRET]"')]}, {hold: true});
    await untilModelGets(model, /^\[\]$/m);
    t.false(model.requests.some(({text}) => text.includes('a-secret')));
  },
);

test.serial('opencode: a subagent, a shell command, a slash command and an undone turn', async t => {
  const started = await startLiveScene(t, prepareOpenCode, '--opencode', {settings: {permission: {bash: 'allow'}}});
  const scene = await followTurns(t, started);
  const {desk, model, agent, inbox, untilState} = scene;
  model.on('dig', {tools: [agent.shellCall(digging)]}, {text: 'Dug.'});
  await agent.perform(
    {tools: [['task', {description: 'Dig', prompt: 'dig', subagent_type: 'general'}]]},
    {text: 'Sent.'},
  );
  await scene.expectHelpers([['subagent', 'general', `Bash: ${digging}`]]);
  desk.write('dug', '');
  await untilState('done', /Sent\./);
  await scene.expectHelpers([]);

  await agent.turn('kept');
  await agent.turn('wrong');
  await agent.submit('/undo');
  await agent.until('reverted');
  await agent.turn('right');
  await scene.expectPrompts('kept', 'right');

  await agent.submit('/review all');
  t.is((await inbox.untilRow(({state, prompt}) => state === 'done' && prompt === '/review')).cause, '');

  await agent.untilIdle();
  await scene.choose('!', 'Shell');
  await agent.type('until [ -e ~/ran ]; do sleep 0.2; done');
  await agent.until('~/ran');
  await agent.press('Enter');
  await scene.expectWork();
  desk.write('ran', '');
  await untilState('done', /^Finished$/);
});
