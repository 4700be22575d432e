import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {runDoctor} from '../support/doctor.js';
import {eventually} from '../support/poll.js';
import {startLiveScene, untilCounts} from '../support/scenes.js';

const start = t => startLiveScene(t, prepareClaude, '--claude');
const pluginFile = (desk, name) => path.join(desk.home, '.claude/skills/ainb-hooks/hooks', name);
const listEvents = desk =>
  desk
    .sql(
      "SELECT raw_event FROM notifications WHERE raw_event LIKE '%Tool%' OR raw_event IN ('UserPromptSubmit', 'Stop') ORDER BY rowid",
    )
    .map(row => row.raw_event);
const call = ['PreToolUse', 'PostToolUse', 'PostToolBatch'];

test.serial('a turn of ten tool calls runs twelve hooks, and every event is stored in its order', async t => {
  const {desk, tmux, launch} = await start(t);
  const log = path.join(desk.home, 'hooks.log');
  const plugin = JSON.parse(fs.readFileSync(pluginFile(desk, 'hooks.json')));
  for (const [event, groups] of Object.entries(plugin.hooks))
    for (const hook of groups.flatMap(({hooks}) => hooks)) hook.command = `echo ${event} >>${log}; ${hook.command}`;
  desk.write(pluginFile(desk, 'hooks.json'), plugin);
  const claude = await launch();
  const reads = Array.from({length: 10}, (_, index) => [
    'Read',
    {file_path: desk.write(`project/${index}.txt`, 'é\n')},
  ]);
  await claude.perform(...reads.map(read => ({tools: [read]})));
  await untilCounts(tmux, {unread: 1});
  t.deepEqual(listEvents(desk), ['UserPromptSubmit', ...reads.flatMap(() => call), 'Stop']);
  const hooks = fs.readFileSync(log, 'utf8').split('\n');
  t.deepEqual(hooks, ['SessionStart', 'UserPromptSubmit', ...reads.map(() => 'PreToolUse'), 'Stop', '']);
  t.deepEqual(
    (await desk.json('sessions')).map(({pane}) => pane),
    [claude.pane],
  );
  t.is((await runDoctor(t, desk))['claude: module'], undefined);
});

test.serial('a run with -p stores the end of its tool call before it exits', async t => {
  const {desk, model, env} = await start(t);
  model.on('look', {tools: [['Read', {file_path: desk.write('project/a.txt', 'a\n')}]]});
  t.is((await desk.run('claude', ['-p', 'look'], {env, cwd: desk.folder('project')})).code, 0);
  await eventually(t, () => listEvents(desk), ['UserPromptSubmit', ...call, 'Stop']);
  t.is(desk.sql('SELECT DISTINCT session_id FROM notifications').length, 1);
});

test.serial('if Claude Code does not load the module, the count is still true, and doctor says so', async t => {
  const {desk, tmux, launch} = await start(t);
  desk.write(pluginFile(desk, 'register.ts'), 'export function register() {}\n');
  const claude = await launch();
  await claude.perform({tools: [claude.shellCall('touch a.txt')]}, {hold: true});
  await untilCounts(tmux, {unread: 1, blocked: 1});
  await claude.approve();
  await untilCounts(tmux, {working: 1});
  await eventually(t, () => claude.model.requests.some(({step}) => step.hold), true);
  claude.model.release();
  await untilCounts(tmux, {unread: 1});
  t.regex((await runDoctor(t, desk))['claude: module'], /^warn: not heard from in project-/);
});
