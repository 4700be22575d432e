import test from 'ava';
import {shouldAlert} from '../../dist/alerts/rules.js';
import {logging, startWithAlerts} from '../support/alerts.js';
import {startDaemonWithClock} from '../support/clock.js';
import {runDoctor} from '../support/doctor.js';
import {asLines, envelope, noAutostart, rowCount, scriptAgent, writeSocket} from '../support/events.js';
import {row} from '../support/inbox.js';
import {writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {payload} from '../support/recordings.js';

const pane = {socket: '/s', serverPid: 1, id: '%1'};
const passes = facts =>
  shouldAlert({row: row('a', 'done'), itemId: 'a-item', pane, clients: [], debounceMs: 60_000, ...facts}, 100_000);

test('the rule: not within the debounce, not muted, not replaced, not while the user works in the pane', t => {
  const client = fields => ({clients: [{pane, isFocused: true, activeAt: 90_000, ...fields}]});
  const silent = [{alertedAt: 40_001}, {row: row('a', 'done', {isMuted: true})}, {itemId: 'older'}, client()];
  const loud = [
    {},
    {alertedAt: 40_000},
    client({isFocused: false}),
    client({activeAt: 0}),
    client({pane: {...pane, id: '%2'}}),
  ];
  t.deepEqual([silent.some(passes), loud.every(passes)], [false, true]);
});

test('an item alerts once; telemetry, a repeat, a wait answered at once and the pane in use do not', async t => {
  const {desk, logged, attach} = await startWithAlerts(t, logging);
  await attach();
  const shop = scriptAgent(desk);
  await shop.stop('first');
  await until(() => logged().length === 1);
  await shop.prompt();
  await shop.stop('within the debounce');
  await scriptAgent(desk, {id: 'here', pane: '%0'}).stop();
  const reviewed = (raw_event, recording) =>
    envelope({session_id: 'reviewed', raw_event, payload: payload('claude', recording, {session_id: 'reviewed'})});
  const [asked, answered] = [
    reviewed('PermissionRequest', 'PermissionRequest.Bash'),
    reviewed('PostToolBatch', 'PostToolBatch'),
  ];
  await writeSocket(desk, asLines(asked, answered));
  await scriptAgent(desk, {id: 'last', project: 'api'}).ask('make');
  await until(() => logged().length >= 2);
  t.is(logged().length, 2);
  t.like(logged(), [
    {kind: 'done', title: 'shop finished (claude)', body: 'first', count: 1, item: {name: 'shop-7f2a'}},
    {kind: 'blocked', body: 'Allow Bash: make'},
  ]);
});

test('the turn that starts background work alerts a minute later, unless another end comes first', async t => {
  const {desk, logged} = await startWithAlerts(t, logging);
  await desk.ainb('daemon', 'start');
  const background_tasks = [{id: 'b1', type: 'shell', status: 'running', description: 'npm run dev'}];
  const startedAt = Date.now();
  const end = (project, message, ts) =>
    envelope({project, session_id: project, ts, payload: {last_assistant_message: message, background_tasks}});
  const prompt = envelope({
    session_id: 'tests',
    raw_event: 'UserPromptSubmit',
    payload: {prompt: '<task-notification>'},
  });
  await writeSocket(desk, asLines(end('tests', 'Testing.', startedAt - 1), end('server', 'It is up.', startedAt)));
  await until(async () => (await desk.count()) === 2);
  await writeSocket(desk, asLines(prompt, end('tests', 'All pass.', Date.now())));
  await until(() => logged().length > 0);
  // A held alert outlives the daemon that held it.
  await desk.ainb('daemon', 'stop');
  const clock = await startDaemonWithClock(desk);
  clock.advanceTo(startedAt + 57_000);
  await until(() => logged().some(({body}) => body === 'It is up.'));
  t.true(clock.now() >= startedAt + 59_900);
  t.deepEqual(
    logged()
      .map(({body}) => body)
      .sort(),
    ['All pass.', 'It is up.'],
  );
});

test('a backlog gives one summary', async t => {
  const {desk, logged} = await startWithAlerts(t, logging, {env: noAutostart});
  for (const project of ['a', 'b']) await scriptAgent(desk, {id: project, project}).stop();
  await scriptAgent(desk, {project: 'c'}).ask();
  await desk.ainb('daemon', 'start');
  await eventually(t, logged, [
    {kind: 'summary', title: '3 new items, 1 waiting for you', body: 'c, a, b', count: 3, item: null},
  ]);
});

test('a channel that hangs holds up no event, and doctor shows it, as it does one that fails', async t => {
  const hanging = await startWithAlerts(t, "desktop = false\ncommand = 'cat >>~/alerts; tail -f /dev/null'");
  await scriptAgent(hanging.desk).stop();
  await until(() => hanging.logged().length === 1);
  await scriptAgent(hanging.desk, {id: 'second'}).stop();
  await eventually(t, () => rowCount(hanging.desk), 2);
  const failing = await startWithAlerts(t, "desktop = false\ncommand = 'echo no route >&2; exit 3'");
  await scriptAgent(failing.desk).stop();
  const verdict = async ({desk}) => (await runDoctor(t, desk, {}))['alerts: command'] ?? '';
  await until(async () => /^fail: .*status 3/.test(await verdict(failing)));
  await until(async () => /^warn: it is slow|^fail: .*took over/.test(await verdict(hanging)));
});

test('`alerts test` tries each channel that is on, and says what happened', async t => {
  const {desk, logged, attach} = await startWithAlerts(t, `${logging}\ntmux = true`);
  const detached = await desk.ainb('alerts', 'test');
  t.regex(detached.stdout, /^warn {2}alerts: tmux: not sent: no tmux client.*\n.*\nok {4}alerts: command: sent\n$/);
  t.like(logged(), [{kind: 'note', title: 'A test of ainb'}]);
  const {screen} = await attach();
  const sent = {detail: 'sent', isSent: undefined};
  t.like(await desk.json('alerts', 'test'), {ok: true, checks: [sent, sent]});
  await screen.until('A test of ainb');
  writeConfig(desk, "[alerts]\ndesktop = false\ncommand = 'echo no route >&2; exit 3'");
  const failed = await desk.ainb('alerts', 'test');
  t.regex(`${failed.code} ${failed.stdout}`, /^1 FAIL {2}alerts: command: not sent: it exited with status 3/);
  writeConfig(desk, '[alerts]\ndesktop = false');
  const none = await desk.ainb('alerts', 'test');
  t.regex(`${none.code} ${none.stderr}`, /^1 ainb: No alert was sent/);
  t.is(await desk.count(), 0);
});
