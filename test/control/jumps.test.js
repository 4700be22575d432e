import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {scriptAgent, states} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {findProgramOnPath} from '../support/processes.js';
import {closeInbox, openInbox, startScene, untilClosed, untilCounts, untilPublished} from '../support/scenes.js';

const pressEnterOnFirst = async screen => {
  await openInbox(screen, 'enter jump');
  screen.press('Enter');
};

test('without a reported pane the folder decides, through a symlink, and never by a mere prefix', async t => {
  const {desk, tmux, screen} = await startScene(t);
  await tmux.newPane({session: 'work', cwd: desk.folder('app')});
  const pane = await tmux.newPane({session: 'work', cwd: desk.folder('app-old')});
  desk.folder('app-old/src');
  fs.symlinkSync(desk.folder('app-old'), path.join(desk.root, 'link'));
  await scriptAgent(desk, {cwd: path.join(desk.root, 'link/src')}).stop();
  await pressEnterOnFirst(screen);
  await eventually(t, screen.pane, pane);
});

test('where several panes fit the user picks, and the choice is remembered', async t => {
  const {desk, tmux, screen} = await startScene(t);
  const cwd = desk.folder('shop');
  const panes = [await tmux.newPane({session: 'work', cwd}), await tmux.newPane({session: 'work', cwd})];
  const agent = scriptAgent(desk);
  await agent.stop();
  t.regex((await desk.ainb('jump', agent.id)).stderr, /Several panes fit: %1 \(work:0\), %2 \(work:1\)/);
  await pressEnterOnFirst(screen);
  await screen.until('Several panes fit');
  await screen.pressAlone('2');
  await eventually(t, screen.pane, panes[1]);
  await agent.stop();
  t.like(await desk.json('sessions'), [{pane: panes[1]}]);
});

test('after a restart of tmux an old pane id leads nowhere', async t => {
  const {desk, tmux, addAgent} = await startScene(t);
  const agent = await addAgent('shop');
  await agent.stop();
  t.like(await desk.json('sessions'), [{pane: '%1'}]);
  await tmux.kill();
  await tmux.start();
  t.is(await tmux.newPane({session: 'work', cwd: agent.cwd}), '%1');
  const screen = await tmux.attach();
  await untilPublished(tmux);
  t.like(await desk.json('sessions'), [{state: 'gone', pane: null}]);
  await pressEnterOnFirst(screen);
  await screen.until('Resume it in a new window');
  t.is(await screen.pane(), '%0');
});

for (const [title, session] of [
  ['in another session', 'work'],
  ['in the session that both show', 'main'],
]) {
  test(`of two clients only the one that pressed the key moves, to a pane ${title}`, async t => {
    const {tmux, screen, addAgent} = await startScene(t);
    const other = await tmux.attach();
    const agent = await addAgent('shop', {session});
    await agent.ask();
    await openInbox(screen, 'enter jump');
    other.press('x');
    screen.press('Enter');
    await eventually(t, screen.pane, agent.pane);
    t.is(await other.pane(), '%0');
    await untilClosed(screen);
    screen.prefix('A');
    await eventually(t, screen.pane, '%0');
  });
}

test('a pane is found after a move, behind a zoom, and in the linked window nearest the client', async t => {
  const {desk, tmux, screen, addAgent} = await startScene(t);
  const agent = await addAgent('shop');
  await agent.ask();
  const neighbour = await tmux.newPane({session: 'ops'});
  await tmux.run('join-pane', '-d', '-s', agent.pane, '-t', neighbour);
  await tmux.run('resize-pane', '-Z', '-t', neighbour);
  await tmux.run('link-window', '-d', '-s', neighbour, '-t', 'main:7');
  t.is((await desk.ainb('jump', agent.id, {pane: '%0'})).code, 0);
  t.is(
    await tmux.run('list-clients', '-F', '#{session_name} #{pane_id} #{window_zoomed_flag}'),
    `main ${agent.pane} 0`,
  );
  t.is(await screen.pane(), agent.pane);
});

test('going back restores a zoom that the jump ended, and leaves alone one that it did not', async t => {
  const {desk, tmux, screen, addAgent} = await startScene(t);
  const [beside, elsewhere] = [await addAgent('shop'), await addAgent('api')];
  await Promise.all([beside.ask(), elsewhere.ask()]);
  await tmux.run('join-pane', '-d', '-s', beside.pane, '-t', '%0');
  const view = () => tmux.run('list-clients', '-F', '#{pane_id} #{window_zoomed_flag}');
  const visitAndReturn = async (agents, zoom) => {
    for (const agent of agents) {
      await desk.ainb('jump', agent.id, {pane: '%0'});
      t.is(await view(), `${agent.pane} 0`);
    }
    screen.prefix('A');
    await eventually(t, view, `%0 ${zoom}`);
  };
  await visitAndReturn([beside], 0);
  await tmux.run('resize-pane', '-Z', '-t', '%0');
  await visitAndReturn([beside], 1);
  await visitAndReturn([elsewhere], 1);
  await visitAndReturn([elsewhere, beside], 1);
});

test('a client crosses to another tmux server, where the same pane id means another pane', async t => {
  const {desk, tmux, screen} = await startScene(t);
  const second = await desk.startTmux();
  await tmux.newPane();
  const pane = await second.newPane({session: 'far'});
  await scriptAgent(desk, {pane, tmux: second}).stop();
  await untilCounts(second, {unread: 1});
  await pressEnterOnFirst(screen);
  await eventually(t, () => second.run('list-clients', '-F', '#{session_name} #{pane_id}'), `far ${pane}`);
});

test('prefix+a goes to the longest blocked, then failed, then done; prefix+A goes back', async t => {
  const {screen, addAgent} = await startScene(t);
  screen.prefix('a');
  await screen.until('No agent needs you.');
  const [done, failed, first, second] = [
    await addAgent('a'),
    await addAgent('b'),
    await addAgent('c'),
    await addAgent('d'),
  ];
  await done.stop();
  await failed.fail();
  await first.ask();
  await second.ask();
  for (const {pane} of [first, second, failed, done, first]) {
    screen.prefix('a');
    await eventually(t, screen.pane, pane);
  }
  await screen.until('📥 2');
  screen.prefix('A');
  await eventually(t, screen.pane, '%0');
});

test('prefix+a that comes before tmux has confirmed the last move keeps the way back', async t => {
  const tmuxPath = process.env.AINB_TEST_TMUX ?? findProgramOnPath('tmux');
  const {desk, screen, addAgent} = await startScene(t, {desk: {tmuxPath}});
  const agents = [await addAgent('a'), await addAgent('b')];
  for (const agent of agents) await agent.ask();
  const hold = 'case "$*" in *switch-client*) until [ -e ~/confirm ]; do sleep 0.1; done ;; esac';
  desk.wrap('tmux', `${tmuxPath} "$@"; code=$?; ${hold}; exit $code`);
  for (const {pane} of agents) {
    screen.prefix('a');
    await eventually(t, screen.pane, pane);
  }
  desk.write('confirm', '');
  screen.prefix('A');
  await eventually(t, screen.pane, '%0');
});

for (const focus of ['on', 'off']) {
  test(`with focus-events ${focus}, entering a pane closes its end but not a wait`, async t => {
    const {tmux, screen, addAgent} = await startScene(t, {config: `set -g focus-events ${focus}`});
    const [done, blocked] = [await addAgent('a', {session: 'main'}), await addAgent('b', {session: 'main'})];
    await done.stop();
    await blocked.ask();
    await eventually(t, () => tmux.format('#{@ainb_state}', done.pane), 'done');
    screen.prefix('2');
    await eventually(t, screen.pane, blocked.pane);
    screen.prefix('1');
    await untilCounts(tmux, {unread: 1, blocked: 1});
  });

  test(`with focus-events ${focus}, an end in the visible pane counts until a key is pressed there`, async t => {
    const {desk, tmux, screen} = await startScene(t, {config: `set -g focus-events ${focus}`});
    await scriptAgent(desk, {pane: '%0'}).stop();
    const stoppedAt = Date.now();
    await until(() => Date.now() > stoppedAt + 1000);
    await openInbox(screen, 'All done.');
    await closeInbox(screen);
    t.is((await desk.json('list')).length, 1);
    await until(async () => {
      screen.press('x');
      return (await tmux.option('@ainb_unread')) === '0';
    });
  });
}

test('a snoozed end closes when its pane is entered, and does not return', async t => {
  const {desk, screen, addAgent} = await startScene(t);
  const agent = await addAgent('shop', {session: 'main'});
  await agent.stop();
  await desk.ainb('snooze', agent.id);
  await desk.json('sessions');
  screen.prefix('1');
  await eventually(t, () => desk.sql('SELECT read FROM notifications'), [{read: 1}]);
});

test("a plain script's session keeps its state until its pane closes", async t => {
  const {desk, tmux, addAgent} = await startScene(t);
  const agent = await addAgent('shop');
  await agent.ask();
  await scriptAgent(desk, {id: 'x', project: 'api', env: {TMUX: '/nowhere,1,0', TMUX_PANE: '%9'}}).prompt();
  t.deepEqual(await states(desk), {shop: 'blocked', api: 'working'});
  await tmux.run('kill-pane', '-t', agent.pane);
  await untilCounts(tmux, {working: 1});
  t.deepEqual(await states(desk), {shop: 'gone', api: 'working'});
});

test('a row carries its repository, branch and worktree', async t => {
  const {desk} = await startScene(t);
  const script =
    'git init -qb main api && cd api && git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty && git worktree add -qb fix/auth ../api-fix';
  await desk.run('sh', ['-c', script]);
  await scriptAgent(desk, {cwd: desk.folder('api-fix/src')}).stop();
  t.like(await desk.json('sessions'), [{repository: 'api', branch: 'fix/auth', worktree: 'api-fix'}]);
});

test('with nothing working, blocked or unread, tmux is not polled', async t => {
  const {desk, tmux, addAgent} = await startScene(t, {config: "set-hook -g after-list-panes 'set -ga @passes x'"});
  await (await addAgent('shop')).start();
  t.deepEqual(await states(desk), {shop: 'idle'});
  let last = {passes: '', at: Date.now()};
  await until(async () => {
    const passes = await tmux.option('@passes');
    if (passes !== last.passes) last = {passes, at: Date.now()};
    return Date.now() - last.at > 6000;
  });
  t.not(last.passes, '');
});
