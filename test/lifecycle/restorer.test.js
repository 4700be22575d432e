import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {scriptAgent} from '../support/events.js';
import {makeRepository} from '../support/git.js';
import {listWindows, startRestorable, writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {signal, untilDead} from '../support/processes.js';
import {untilPublished} from '../support/scenes.js';
import {request} from '../support/socket.js';

test.serial('after a reboot it takes the idle panes that are back, and opens windows for the rest, once', async t => {
  const {desk, tmux, addAgent, resumed} = await startRestorable(t);
  for (const project of ['idle', 'busy', 'moved', 'deleted']) await addAgent(project);
  await (await addAgent('ended')).end();
  await tmux.run('kill-pane', '-t', (await addAgent('closed')).pane);
  await desk.ainb('rename', 'moved-id', 'my name');
  await request(desk, 'rows');
  const daemon = desk.daemonPid();
  signal(daemon, 'SIGSTOP');
  await tmux.kill();
  signal(daemon, 'SIGKILL');
  await untilDead(daemon);
  fs.rmSync(desk.folder('deleted'), {recursive: true});

  // As tmux-resurrect does: the same sessions, positions and folders, with new shells.
  await tmux.start();
  await untilPublished(tmux);
  const panes = [];
  for (const project of ['idle', 'busy', 'elsewhere'])
    panes.push(await tmux.newPane({session: 'work', cwd: desk.folder(project)}));
  for (const pane of panes) await tmux.untilPane(pane, /[$#]/);
  await tmux.keys(panes[1], 'sleep 600', 'Enter');
  await eventually(t, () => tmux.format('#{pane_current_command}', panes[1]), 'sleep');

  const planned = await desk.ainb('restore', '--dry-run');
  t.regex(
    planned.stdout,
    /^idle-idle would be resumed in its pane work:0.\nbusy-busy .* a new window.\nmoved-move .*\ndeleted-dele: The folder .* no longer exists.*\n$/,
  );
  t.deepEqual(resumed(), []);
  t.like(await desk.ainb('restore'), {code: 1, stderr: 'ainb: 1 agent could not be brought back.\n'});
  t.regex((await desk.ainb('jump', 'idle-id', '--resume')).stderr, /being resumed already/);
  t.is((await desk.ainb('restore', '--forget')).stdout, 'Forgot 1 agent.\n');
  t.is((await desk.ainb('restore')).stdout, 'There is no agent to bring back.\n');
  await eventually(
    t,
    resumed,
    ['busy', 'idle', 'moved'].map(project => `${project} --resume ${project}-id`),
  );
  t.deepEqual((await listWindows(tmux)).slice(4), ['busy', 'my-name']);
  t.is(await tmux.format('#{pane_current_command}', panes[1]), 'sleep');

  desk.write('idle/quit', '');
  await tmux.keys(panes[0], 'touch shell-is-back', 'Enter');
  await until(() => fs.existsSync(path.join(desk.home, 'idle/shell-is-back')));
});

test.serial('only those that are named are restored or forgotten, and the others stay on offer', async t => {
  const {desk, tmux, addAgent, resumed} = await startRestorable(t);
  for (const project of ['cart', 'docs', 'shed']) await addAgent(project);
  await tmux.kill();
  await tmux.start();
  await untilPublished(tmux);
  const offered = async () => (await desk.json('restore', '--dry-run')).map(({name}) => name);
  t.regex((await desk.ainb('restore', 'cart-cart', 'dosc-docs')).stderr, /Did you mean docs-docs/);
  t.like(await desk.json('restore', 'docs-docs'), [{name: 'docs-docs', problem: null}, undefined]);
  await eventually(t, resumed, ['docs --resume docs-id']);
  t.deepEqual(await offered(), ['cart-cart', 'shed-shed']);
  t.like(await desk.ainb('restore', 'docs-docs'), {
    code: 1,
    stdout: 'docs-docs: It is not among the agents that can be brought back.\n',
  });
  t.is((await desk.ainb('restore', '--forget', 'cart-cart')).stdout, 'Forgot 1 agent.\n');
  t.deepEqual(await offered(), ['shed-shed']);
});

test.serial('it says which were in mid-turn when they went down', async t => {
  const {desk, tmux, addAgent} = await startRestorable(t);
  const [busy, asking] = [await addAgent('busy'), await addAgent('asking'), await addAgent('calm')];
  await busy.prompt();
  await asking.prompt();
  await asking.ask();
  await request(desk, 'rows');
  await tmux.kill();
  await tmux.start();
  await untilPublished(tmux);
  const expected = {'busy-busy': 'working', 'asking-aski': 'blocked', 'calm-calm': ''};
  const ofRows = async () => Object.fromEntries((await request(desk, 'rows')).map(row => [row.name, row.lostWhile]));
  await eventually(t, ofRows, expected);
  // A hook may report the end once more.
  await scriptAgent(desk, {id: busy.id, cwd: busy.cwd}).end();
  t.like(await desk.json('restore', '--dry-run'), [
    {lost_while: 'working'},
    {lost_while: 'blocked'},
    {lost_while: null},
  ]);
  t.regex(
    (await desk.ainb('restore')).stdout,
    /^busy-busy .* in mid-turn, and .*\nasking-aski .* waiting for you.*\ncalm-calm is resumed in the new window \S+\n$/,
  );
});

test.serial("only the killed server's agents are offered, and not one that was resumed by hand", async t => {
  const {desk, tmux, addAgent} = await startRestorable(t);
  const other = await desk.startTmux();
  await scriptAgent(desk, {id: 'safe-id', pane: await other.newPane(), tmux: other}).stop();
  const [lost, back] = [await addAgent('lost'), await addAgent('back')];
  // With two servers, a pass does not wait for the slower one.
  const panesKnown = async () => (await request(desk, 'rows')).filter(({pane}) => pane).length;
  await eventually(t, panesKnown, 3);
  // An agent's last hook runs as its server goes down.
  const env = tmux.paneEnv(lost.pane);
  await tmux.kill();
  await scriptAgent(desk, {id: lost.id, cwd: lost.cwd, env}).end();
  const offered = async () => (await desk.json('restore', '--dry-run')).map(({session_id: id}) => id);
  await eventually(t, offered, ['lost-id', 'back-id']);
  await scriptAgent(desk, {id: back.id, cwd: back.cwd, pane: await other.newPane(), tmux: other}).start();
  t.deepEqual(await offered(), ['lost-id']);
  const fromAgent = await desk.ainb('restore', {env: {CLAUDE_CODE_SESSION_ID: 'safe-id'}});
  t.regex(fromAgent.stderr, /An agent may not/);
  const unguarded = await desk.ainb('jump', 'lost-id', '--resume', '--bypass', {
    env: {CLAUDE_CODE_SESSION_ID: 'safe-id'},
  });
  t.regex(unguarded.stderr, /An agent may not/);
});

test.serial(
  'one whose shell is still starting keeps its name, counts as working, and is offered again if it fails',
  async t => {
    const {desk, tmux, addAgent, resumed} = await startRestorable(t);
    await addAgent('slow');
    await tmux.kill();
    await tmux.start();
    await untilPublished(tmux);
    const offered = async () => (await desk.json('restore', '--dry-run')).map(({name}) => name);
    t.deepEqual(await offered(), ['slow-slow']);
    t.regex((await desk.ainb('new', '--agent', 'claude', '--name', 'slow-slow')).stderr, /is in use/);

    const program = path.join(desk.folder('off the path'), 'claude');
    fs.renameSync(path.join(desk.bin, 'claude'), program);
    desk.write('.profile', 'echo Passphrase:; read -r _');
    const [{pane}] = await desk.json('restore');
    t.deepEqual(await offered(), []);
    t.regex((await desk.ainb('wait', 'slow-id', '--timeout', '0.1')).stderr, /slow-slow is working/);
    t.regex((await desk.ainb('finish', 'slow-id')).stderr, /is being resumed/);
    await tmux.keys(pane, 'Enter');
    await tmux.untilPane(pane, 'your shell does not find claude');
    await eventually(t, offered, ['slow-slow']);

    desk.write('.profile', '');
    writeConfig(desk, `[agents.claude]\nstart = ["${program}", "--model", "opus"]`);
    await desk.ainb('restore');
    await eventually(t, resumed, ['slow --resume slow-id']);
  },
);

test.serial('an agent that has removed its own worktree comes back in the repository', async t => {
  const {desk, tmux, resumed} = await startRestorable(t);
  const shop = makeRepository(desk, 'shop', {'README.md': 'A shop.\n'});
  const cwd = path.join(desk.home, 'trees/fix');
  shop.git('worktree', 'add', '-qb', 'fix', cwd);
  const agent = scriptAgent(desk, {id: 'removed-id', cwd, pane: await tmux.newPane({session: 'work', cwd})});
  await agent.prompt();
  await request(desk, 'rows');
  shop.git('worktree', 'remove', cwd);
  await agent.stop();
  t.like(await desk.json('sessions'), [{repository: 'shop', branch: 'fix'}]);
  await tmux.kill();
  await tmux.start();
  await untilPublished(tmux);
  await until(async () => (await request(desk, 'rows')).some(({isLost}) => isLost));
  t.regex((await desk.ainb('restore')).stdout, /is resumed in .* Its folder is gone, so it works in ~\/shop\.\n$/);
  await eventually(t, resumed, ['shop --resume removed-id']);
});
