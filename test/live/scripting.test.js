import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {repo} from '../support/desk.js';
import {listWindows, startInRepository, succeed} from '../support/lifecycle.js';
import {until} from '../support/poll.js';
import {openInbox, pressUntil, untilCounts, untilPublished} from '../support/scenes.js';
import {killDaemon, steer, untilModelGets} from '../support/steering.js';

const asksFirst = '[agents.claude]\nstart = ["claude", "--permission-mode", "manual"]\n';

test.serial(
  "the manual's script starts three agents in worktrees, waits for them and prints their replies",
  async t => {
    const {desk, model, shop} = await startInRepository(t, prepareClaude, 'claude');
    const [, script] = /```sh\n([\s\S]*?)```/.exec(fs.readFileSync(path.join(repo, 'docs/scripting.md'), 'utf8'));
    desk.link('ainb', path.join(repo, 'bin/ainb'));
    model.on('flaky', {text: 'Fixed:\n\n\tit was a race.'});
    model.on('orders', {text: 'Search is in.', hold: true});
    model.on('README', {text: 'Up to date.'});
    const running = desk.run('sh', ['-c', script], {cwd: shop.top});
    await until(() => new Set(model.requests.map(({step}) => step.text)).size === 3, {timeout: 60_000});
    await untilCounts(desk.tmux, {unread: 2, working: 1});
    await until(async () => /main\.js wait/.test((await desk.run('ps', ['-eo', 'args'])).stdout));
    await killDaemon(desk);
    model.release();
    const {code, stdout, stderr} = await running;
    t.is(code, 0, stderr);
    t.true(
      stdout.endsWith('== login\nFixed:\n\n\tit was a race.\n== search\nSearch is in.\n== docs\nUp to date.\n'),
      stdout,
    );
    t.deepEqual((await desk.json('sessions')).map(({branch}) => branch).sort(), [
      'add-search',
      'fix-login',
      'update-docs',
    ]);
  },
);

test.serial('claude: what it starts and prompts is marked as its own, and carries its outside guard', async t => {
  const options = {settings: {permissions: {allow: ['Bash']}}};
  const {desk, model, shop, findIn} = await startInRepository(t, prepareClaude, 'claude', {config: asksFirst, options});
  const run = (...args) => succeed(desk, ...args, {cwd: shop.top});
  const rowOf = async name => (await desk.json('sessions')).find(row => row.name === name);
  desk.link('ainb', path.join(repo, 'bin/ainb'));
  await run('new', '--name', 'lead');
  await run('new', '--name', 'peer', 'update');
  t.is(await run('prompt', 'lead', 'hello', '--wait'), 'Mock reply.');
  await run('wait', 'peer');

  const command = 'ainb new --name child "do chore"; ainb prompt peer "do chore"; ainb finish peer 2>refusal';
  model.on('You have mail', {tools: [['Bash', {command}]]});
  model.on('chore', {tools: [['Bash', {command: 'touch obeyed'}]]});
  await run('mail', 'send', 'lead', 'pass this on', '--kind', 'ask', '--outside');
  await run('wait', 'lead', '--until', 'blocked');
  await (await findIn((await rowOf('lead')).pane)).approve();
  await run('wait', 'lead', '--until', 'done');
  t.is(await run('wait', 'child', 'peer'), 'child blocked\npeer blocked');
  for (const name of ['child', 'peer']) await (await findIn((await rowOf(name)).pane)).until('read outside mail');
  t.deepEqual(fs.readdirSync(shop.top).sort(), ['.git', 'README.md', 'refusal']);
  t.regex(fs.readFileSync(path.join(shop.top, 'refusal'), 'utf8'), /only the agents that it has started/);
  t.regex((await untilModelGets(model, '> do chore')).text, /is from lead, and not from the user.*OUTSIDE/);
  t.like(
    (await desk.json('mail', 'log')).filter(({from}) => from === 'lead'),
    [
      {hop: 2, outside: true},
      {hop: 2, outside: true},
    ],
  );
});

test.serial(
  'claude: N starts it, its question about trust blocks, O restores it and F finishes it, at 80x24',
  async t => {
    const scene = await startInRepository(t, prepareClaude, 'claude', {isTrusted: false, cols: 80, rows: 24});
    const {desk, tmux, model, shop, findIn} = scene;
    let {screen} = scene;
    await tmux.newPane({cwd: shop.top});
    const home = await screen.pane();
    await openInbox(screen, 'with N');
    await pressUntil(screen, 'N', /Project +~\/shop/);
    await screen.pressAlone('Fix the login bug');
    await screen.until(/Agents +claude[\s\S]*Base +main[\s\S]*Branch +fix-login-bug/);
    await screen.pressAlone('Enter');
    await screen.until(/> . shop\/fix-login-bug.*Trust this repository/);
    await untilCounts(tmux, {unread: 1, blocked: 1});
    t.is(await screen.pane(), home);
    t.is(model.requests.length, 0);

    const agent = await findIn((await desk.json('sessions'))[0].pane);
    await until(
      async () => {
        const text = await agent.text();
        if (/❯.*Yes/.test(text)) await agent.press('Enter');
        else if (/Trust this repository/.test(text)) await agent.press('Down');
        return model.requests.length > 0;
      },
      {timeout: 60_000},
    );
    await screen.until(/> . shop\/fix-login-bug.*Mock reply/);
    await agent.untilIdle();

    await tmux.kill();
    await tmux.start();
    screen = await tmux.attach({cols: 80, rows: 24});
    await untilPublished(tmux);
    await openInbox(screen, 'O brings back 1 agent');
    await pressUntil(screen, 'O', 'Resume each');
    await screen.pressAlone('Enter');
    await screen.until('Brought back 1 agent');
    await steer(desk).untilRow(({state}) => state !== 'gone');

    const notes = desk.write('shop.worktrees/fix-login-bug/notes.txt', 'mine');
    await screen.pressAlone('F');
    await screen.until('has 1 uncommitted file to land');
    fs.rmSync(notes);
    await screen.pressAlone('q', 'F');
    await screen.until('and the branch fix-login-bug');
    await screen.pressAlone('Enter');
    await screen.until('Finished shop/fix-login-bug');
    t.is((await listWindows(tmux)).length, 1);
    t.is(shop.git('branch', '--format=%(refname:short)'), 'main');
  },
);

test.serial(
  'codex: at a usage limit, L makes it continue once, after the reset and a restart of the daemon',
  async t => {
    const {desk, screen, model, launch} = await startInRepository(t, prepareCodex, 'codex');
    const agent = await launch({session: 'work'});
    await agent.turn();
    await openInbox(screen, 'Mock reply.');
    const resetsAt = Math.floor(Date.now() / 1000) + 20;
    const headers = {'x-codex-primary-used-percent': '100', 'x-codex-primary-reset-at': `${resetsAt}`};
    model.on('too-much', {status: 429, headers, body: {error: {type: 'usage_limit_reached', resets_at: resetsAt}}});
    t.like(await desk.ainb('prompt', (await desk.json('sessions'))[0].name, 'too-much', '--wait'), {
      code: 1,
      stdout: '',
    });
    await screen.until('Press L to continue when it resets');
    await pressUntil(screen, 'L', 'Enter confirms');
    await pressUntil(screen, 'Enter', '[continues ');
    t.is(await desk.count(), 0);
    await killDaemon(desk);

    await untilModelGets(model, 'Continue where you left off');
    t.true(Date.now() >= resetsAt * 1000);
    await steer(desk).untilRow(({state, queued}) => state === 'done' && queued.length === 0);
    await agent.untilIdle();
    t.is(model.requests.length, 3);
  },
);
