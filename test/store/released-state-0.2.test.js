// The state folder that release 0.2 left, and what its own commands printed for it. test/recordings/README.md has how.
import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {processes} from '../../dist/system/processes.js';
import {repo, startDesk} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {succeed} from '../support/lifecycle.js';
import {bodies} from '../support/mail.js';
import {eventually, until} from '../support/poll.js';
import {likeRecorded, restoreState} from '../support/released-state.js';
import {openScreen} from '../support/screen.js';

/** Shows each line that it is given, as its whole screen. */
const echoingAgent = `#!/bin/sh\nwhile IFS= read -r line; do printf '\\033[2J\\033[H%s\\n' "$line"; done\n`;

/** As after an update: the daemon is down, and tmux and three agents still run. */
const restore = async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux({plugin: false});
  const startAgent = async (name, folder) => {
    const program = desk.write(path.join(desk.bin, name), echoingAgent, {mode: 0o755});
    const pane = await tmux.newPane({cwd: desk.folder(folder), command: `exec ${program}`});
    return {pane, pid: Number(await tmux.format('#{pane_pid}', pane))};
  };
  const show = async ({pane}, line) => {
    await tmux.type(pane, line);
    await tmux.keys(pane, 'Enter');
    await tmux.untilPane(pane, line);
  };
  const robo = await startAgent('robo', 'screen');
  const starting = await startAgent('claude', 'starts');
  await show(robo, 'rm -r build. Allow? [y/n]');
  const cleared = spawn('sleep', ['600'], {env: desk.env, cwd: desk.home});
  const startedAt = async pid => (await processes.scan([pid]))[0].started;
  const state = restoreState(desk, '0.2', {
    TMUX: (await desk.run('sh', ['-c', 'command -v tmux'])).stdout.trim(),
    SOCKET: tmux.socket,
    SERVER_PID: tmux.pid,
    SERVER_STARTED: await tmux.format('#{start_time}'),
    SCREEN_PID: robo.pid,
    SCREEN_STARTED: await startedAt(robo.pid),
    START_PID: starting.pid,
    CLEARED_PID: cleared.pid,
    CLEARED_STARTED: await startedAt(cleared.pid),
  });
  for (const [name, text] of Object.entries(state.files)) desk.write(name, text);
  const sessionsIn = async folder => (await desk.json('sessions')).filter(({project}) => project === folder);
  return {desk, robo, starting, cleared, show, sessionsIn, ...state};
};

/** The listener that an agent keeps running, through which it is given prompts. Returns a function that gives its output so far. */
const listenAs = (desk, {pid}) => {
  const env = {...desk.env, AINB_AGENT_PID: `${pid}`};
  let output = '';
  spawn('/bin/sh', [path.join(repo, 'hooks/listen.sh'), desk.ainbHome], {env}).stdout.on('data', chunk => {
    output += chunk;
  });
  return () => output;
};

test('every event is kept, and each command prints the JSON that it printed then', async t => {
  const {desk, cleared, outputs} = await restore(t);
  const events = desk.sql('SELECT * FROM notifications ORDER BY id');
  const {'mail who': contacts, ...ordered} = outputs;
  for (const [command, then] of Object.entries(ordered))
    t.deepEqual(likeRecorded(await desk.json(...command.split(' ')), then), then, command);
  // Contacts come in no fixed order, and one can be woken only once its listener has connected.
  const byName = list => list.toSorted((a, b) => a.name.localeCompare(b.name));
  listenAs(desk, cleared);
  const contactsNow = async () => likeRecorded(byName(await desk.json('mail', 'who')), byName(contacts));
  await eventually(t, contactsNow, byName(contacts));
  t.deepEqual(desk.sql('SELECT * FROM notifications ORDER BY id'), events);
});

test('its spool is read, and its mail goes by name, role and room, also to the successor of a /clear', async t => {
  const {desk, spool, sessionsIn} = await restore(t);
  for (const [name, text] of Object.entries(spool)) desk.write(path.join(desk.ainbHome, 'spool', name), text);
  t.like(await sessionsIn('late'), [{state: 'done', summary: 'Ended while no daemon ran'}]);
  const read = async (...args) => bodies(await desk.json('mail', 'read', ...args));
  t.deepEqual(await read(), ['Ship it?']);
  t.deepEqual(await read('--sid', 'works'), ['To the role', 'To the room']);
  await succeed(desk, 'mail', 'send', 's/planner', 'To its role');
  t.deepEqual(await read('--sid', 'af7e'), ['To the name from before the clear', 'To its role']);
});

test('a queued prompt is sent when the turn ends, and one for later stays queued', async t => {
  const {desk, cleared, sessionsIn} = await restore(t);
  await succeed(desk, 'daemon', 'start');
  const heard = listenAs(desk, cleared);
  const agent = scriptAgent(desk, {id: 'af7e', project: 'cleared', env: {CLAUDE_PID: `${cleared.pid}`}});
  await agent.stop();
  await until(() => heard().includes('Then add tests'));
  await agent.prompt('Then add tests');
  const [{queued}] = await sessionsIn('cleared');
  t.like(queued, [{text: 'Rebase on main'}, undefined]);
});

test('the first hook of a started agent takes over its name and its prompt', async t => {
  const {desk, starting, files, sessionsIn} = await restore(t);
  const startId = path.basename(Object.keys(files).find(name => name.includes('/starts/')));
  const env = {AINB_START: startId, CLAUDE_PID: `${starting.pid}`};
  const agent = scriptAgent(desk, {id: 'f1c5', project: 'starts', pane: starting.pane, env});
  await agent.start();
  await agent.prompt('Fix the login test');
  const sessions = await sessionsIn('starts');
  t.like(sessions, [{name: 'fix-login', session_id: 'f1c5', state: 'working', connected: true}, undefined]);
  t.deepEqual(sessions[0].queued, []);
});

test('an agent that is known by its screen is still followed, under its name', async t => {
  const {robo, show, outputs, sessionsIn} = await restore(t);
  const {name} = outputs.sessions.find(({agent}) => agent === 'robo');
  const states = async () => (await sessionsIn('screen')).map(session => [session.name, session.state]);
  t.deepEqual(await states(), [[name, 'blocked']]);
  await show(robo, 'Thinking (esc to stop)');
  await eventually(t, states, [[name, 'working']]);
});

test("the inbox has the draft and the config's key, and undoes the marks from before the update", async t => {
  const {desk, sessionsIn} = await restore(t);
  const screen = openScreen(desk, path.join(repo, 'bin/ainb'), ['inbox']);
  await screen.until(/cleared .*draft[\s\S]*z dismiss/);
  const isListed = async project => (await desk.json('list')).some(item => item.project === project);
  for (const project of ['dismissed', 'snoozed']) {
    t.false(await isListed(project));
    await screen.pressAlone('u');
    await until(() => isListed(project));
  }
  await screen.pressAlone('u');
  await eventually(t, async () => (await sessionsIn('muted'))[0].muted, false);
});

test("uninstall undoes its install, and leaves the user's settings", async t => {
  const {desk, files} = await restore(t);
  await succeed(desk, 'uninstall', '--all');
  const folder = path.join(desk.home, '.claude');
  t.deepEqual(fs.readdirSync(folder), ['settings.json']);
  t.is(fs.readFileSync(path.join(folder, 'settings.json'), 'utf8'), files['.claude/settings.json']);
});
