// tmux, the daemon and the clock do not always behave.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {runDoctor} from '../support/doctor.js';
import {noAutostart, scriptAgent, states} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {findProgramOnPath, isAlive, listDescendants, signal, untilDead} from '../support/processes.js';
import {openInbox, startScene, untilCounts, untilPublished} from '../support/scenes.js';

const untilOff = tmux => until(async () => (await tmux.option('@ainb_status')).includes('off'));

test('a stopped tmux server is passed over by prefix+a, keeps its sessions, and catches up afterwards', async t => {
  const {desk, tmux, screen, addAgent} = await startScene(t);
  const other = await desk.startTmux();
  await untilPublished(other);
  await scriptAgent(desk, {project: 'far', pane: await other.newPane(), tmux: other}).ask();
  await until(async () => (await desk.json('sessions'))[0]?.pane);
  signal(other.pid, 'SIGSTOP');
  const near = await addAgent('near');
  await near.ask();
  await untilCounts(tmux, {unread: 2, blocked: 2});
  screen.prefix('a');
  await eventually(t, screen.pane, near.pane);

  t.like(await desk.ainb('jump', 'far-7f2a'), {code: 1});
  t.regex((await runDoctor(t, desk))['tmux server'], /^warn: .*server1 does not answer/);
  t.deepEqual(await states(desk), {far: 'blocked', near: 'blocked'});
  signal(other.pid, 'SIGCONT');
  await untilCounts(other, {unread: 2, blocked: 2});
  t.like(await desk.ainb('jump', 'far-7f2a'), {code: 0});
});

test('a daemon that is killed is started again; killed again at once, it says off', async t => {
  const {desk, tmux, addAgent} = await startScene(t);
  await (await addAgent('shop')).ask();
  await untilCounts(tmux, {unread: 1, blocked: 1});
  const first = desk.daemonPid();
  signal(first, 'SIGKILL');
  const second = await until(() => desk.daemonPid() !== first && desk.daemonPid());
  await untilCounts(tmux, {unread: 1, blocked: 1});
  await desk.count();
  signal(second, 'SIGKILL');
  await untilOff(tmux);
  t.is(await tmux.option('@ainb_unread'), '');
});

test('a daemon that is killed is started again even if tmux is slow to answer', async t => {
  const tmuxPath = process.env.AINB_TEST_TMUX ?? findProgramOnPath('tmux');
  const {desk} = await startScene(t, {desk: {tmuxPath}});
  const first = desk.daemonPid();
  desk.wrap('tmux', `sleep 1.2; exec ${tmuxPath} "$@"`);
  signal(first, 'SIGKILL');
  t.true(isAlive(await until(() => desk.daemonPid() !== first && desk.daemonPid())));
});

test('with AINB_AUTOSTART=0 a killed daemon stays off, and a stopped one leaves no keeper', async t => {
  const {desk, tmux} = await startScene(t, {desk: {env: noAutostart}});
  const findKeeper = () =>
    until(() => listDescendants(desk.daemonPid()).find(({command}) => command.includes('keeper'))?.pid);
  const keeper = await findKeeper();
  signal(desk.daemonPid(), 'SIGKILL');
  await untilOff(tmux);
  await untilDead(keeper);
  t.false(isAlive(desk.daemonPid()));

  await desk.ainb('daemon', 'start');
  await untilPublished(tmux);
  const next = await findKeeper();
  await desk.ainb('daemon', 'stop');
  await untilDead(next);
  t.is(fs.readFileSync(path.join(desk.ainbHome, 'notify.log'), 'utf8').match(/ died$/gm).length, 1);
});

test("a snooze in the popup is in the user's time zone, whichever the daemon has", async t => {
  const {desk, tmux, screen, addAgent} = await startScene(t, {desk: {env: {TZ: 'America/Los_Angeles'}}});
  await (await addAgent('shop')).stop();
  await tmux.run('set-environment', '-g', 'TZ', 'Asia/Kolkata');
  await openInbox(screen, 'All done.');
  await screen.pressAlone('S');
  await screen.until('Snooze until');
  await screen.pressAlone('1');
  await screen.type('4:00', 20);
  await screen.pressAlone('Enter');
  const snoozedUntil = () => JSON.parse(desk.sql('SELECT session FROM ainb_sessions')[0].session).item.snoozedUntil;
  t.regex(new Date(await until(snoozedUntil)).toISOString(), /T08:30:00/);
});

test('a second state folder is refused on a tmux server, with the cause, until the plugin is loaded for it', async t => {
  const {desk, tmux, addAgent} = await startScene(t);
  await (await addAgent('shop')).stop();
  const second = {pane: '%0', env: {AINB_HOME: path.join(desk.home, 'ainb é 100%')}};
  desk.onClose(() => desk.ainb('daemon', 'stop', second));
  const cause = /already serves the state folder ~\/\.agents-in-a-box, so it shows nothing of ~\/ainb é 100%/;
  const started = await desk.ainb('daemon', 'start', second);
  t.is(started.code, 1);
  t.regex(started.stderr, cause);
  await scriptAgent(desk, {...second, project: 'api'}).ask();
  const listed = await desk.ainb('list', second);
  t.regex(listed.stdout, /api/);
  t.regex(listed.stderr, cause);
  t.regex((await runDoctor(t, desk, second))['state folder'], cause);
  await desk.ainb('daemon', 'stop', second);
  t.is(await tmux.option('@ainb_counts'), '1 0 0');

  await tmux.run('set-environment', '-g', 'AINB_HOME', second.env.AINB_HOME);
  await tmux.run('source-file', tmux.configFile);
  await untilCounts(tmux, {unread: 1, blocked: 1});
  await desk.ainb('daemon', 'stop');
  t.is(await tmux.option('@ainb_counts'), '1 1 0');
});
