import test from 'ava';
import {prepareCodex} from '../support/agents/codex.js';
import {runDoctor} from '../support/doctor.js';
import {states} from '../support/events.js';
import {eventually} from '../support/poll.js';
import {signal} from '../support/processes.js';
import {openInbox, startLiveScene, untilCounts} from '../support/scenes.js';

const start = (t, options) => startLiveScene(t, prepareCodex, '--codex', options);
const panesByProject = async desk =>
  Object.fromEntries((await desk.json('sessions')).map(({project, pane}) => [project, pane]));

for (const sharedDaemon of [true, false]) {
  test.serial(
    `${sharedDaemon ? 'with' : 'without'} the shared daemon: 📥 1 and jump, then No, a slow approval, an API error and kill -9`,
    async t => {
      const {desk, tmux, screen, launch} = await start(t, {sharedDaemon});
      const codex = await launch();
      t.like(await desk.json('sessions'), [{agent: 'codex', pane: codex.pane, connected: false}]);
      t.regex((await runDoctor(t, desk))['codex: trusted'], /^ok/);
      await codex.requestPermission('touch a.txt');
      await screen.until('📥 1');
      await openInbox(screen, 'Allow Bash: touch a.txt');
      screen.press('Enter');
      await eventually(t, screen.pane, codex.pane);
      await codex.deny();
      await untilCounts(tmux, {});

      await codex.requestPermission('until [ -e go ]; do sleep 0.2; done');
      await untilCounts(tmux, {unread: 1, blocked: 1});
      await codex.approve();
      await untilCounts(tmux, {working: 1});
      t.deepEqual(desk.sql("SELECT 1 FROM notifications WHERE raw_event = 'PostToolUse'"), []);
      desk.write('project/go', '');
      await untilCounts(tmux, {unread: 1});

      await codex.failTurn();
      await eventually(
        t,
        async () => (await desk.json('list')).map(({kind, summary}) => [kind, /mock/i.test(summary)]),
        [['failed', true]],
      );

      await codex.slowTurn();
      await untilCounts(tmux, {working: 1});
      signal(codex.pid(), 'SIGKILL');
      await untilCounts(tmux, {});
      t.deepEqual(await states(desk), {project: 'gone'});
    },
  );
}

test.serial('under the shared daemon each session jumps to its own pane, or asks', async t => {
  const {desk, screen, launch} = await start(t);
  const [api, web] = [await launch({cwd: desk.folder('api')}), await launch({cwd: desk.folder('web')})];
  await api.turn();
  await web.turn();
  await eventually(t, () => panesByProject(desk), {api: api.pane, web: web.pane});
  for (const {name, pane} of await desk.json('sessions')) {
    await desk.ainb('jump', name);
    t.is(await screen.pane(), pane);
  }

  const [{name: old}] = (await desk.json('sessions')).filter(({project}) => project === 'api');
  await api.submit('/new');
  await api.untilIdle();
  await api.turn();
  await eventually(
    t,
    async () =>
      (await desk.json('sessions'))
        .filter(({project}) => project === 'api')
        .map(each => [each.name === old, each.pane]),
    [[false, api.pane]],
  );

  const known = (await desk.json('sessions')).map(({name}) => name);
  const twin = await launch({cwd: desk.folder('web')});
  await twin.turn();
  const {name, pane} = (await desk.json('sessions')).find(each => !known.includes(each.name));
  t.is(pane, null);
  t.regex((await desk.ainb('jump', name)).stderr, /Several panes fit/);
  await desk.ainb('jump', name, '--pane', twin.pane);
  await twin.turn();
  t.like(
    (await desk.json('sessions')).find(each => each.name === name),
    {pane: twin.pane},
  );
});

test.serial('with the thread id in the title, two sessions in one folder need no asking', async t => {
  const {desk, launch} = await start(t, {config: '[tui]\nterminal_title = ["activity", "thread-id", "project-name"]'});
  const [first, second] = [await launch(), await launch()];
  await second.turn();
  await first.requestPermission();
  const panesByState = async () =>
    Object.fromEntries((await desk.json('sessions')).map(({state, pane}) => [state, pane]));
  await eventually(t, panesByState, {blocked: first.pane, done: second.pane});
});

test.serial('an error in `codex exec`, which fires no hook for it, outlives the exit', async t => {
  const {desk, launch, model} = await start(t, {sharedDaemon: false});
  await (await launch()).quit();
  model.on('doomed', {status: 400});
  await desk.run('codex', ['exec', '--skip-git-repo-check', 'doomed'], {cwd: desk.folder('project'), input: ''});
  t.like(await desk.json('list'), [{kind: 'failed', state: 'gone'}]);
});

test.serial('a session that is resumed is back in its new pane before its next prompt', async t => {
  const {desk, launch} = await start(t);
  const codex = await launch();
  await codex.turn();
  await codex.quit();
  await eventually(t, () => states(desk), {project: 'gone'});
  const [{session_id: id}] = await desk.json('sessions');
  const {pane} = await launch({args: ['resume', id]});
  const sessions = async () => (await desk.json('sessions')).map(each => [each.session_id, each.state, each.pane]);
  await eventually(t, sessions, [[id, 'idle', pane]]);
  await desk.hook('codex', {hook_event_name: 'SessionEnd', session_id: id});
  await eventually(t, sessions, [[id, 'idle', pane]]);
});
