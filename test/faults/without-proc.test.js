import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {copyPlugin} from '../support/checkout.js';
import {repo} from '../support/desk.js';
import {runDoctor} from '../support/doctor.js';
import {noAutostart, rowCount, states} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {isAlive, signal, untilDead} from '../support/processes.js';
import {payload} from '../support/recordings.js';
import {allowRequest, openInbox, untilPublished} from '../support/scenes.js';
import {startDeskWithoutProc} from '../support/without-proc.js';

const hook = path.join(repo, 'hooks/notify.sh');

/** A shell under an agent's name, in a folder with a space. It runs `script`, and then stays. */
const launch = async (desk, name, project, script = ':') => {
  const program = path.join(desk.folder('My  Tools'), name);
  if (!fs.existsSync(program)) fs.copyFileSync('/bin/dash', program);
  const file = desk.write(`${project}.sh`, `export AINB_AGENT=${name}\n${script}\nread -r _\n`);
  const pane = await desk.tmux.newPane({session: 'work', cwd: desk.folder(project), command: [program, file]});
  return {pane, pid: Number(await desk.tmux.format('#{pane_pid}', pane))};
};

const eventFile = (desk, agent, name, project) =>
  desk.write(`${project}.json`, payload(agent, name, {session_id: project, cwd: desk.folder(project)}));

test.serial('from a first build: the badge, the count, prefix+a, the popup, y, mail and doctor all work', async t => {
  const {desk, refusedCalls} = await startDeskWithoutProc(t);
  t.is((await desk.run('sh', ['-c', 'ls /proc; command -v setsid; echo ${BASH_VERSION:+bash}'])).stdout, 'bash\n');
  const ainb = path.join(copyPlugin(desk), 'bin/ainb');
  desk.ainb = (...args) =>
    desk.run(
      ainb,
      args.filter(arg => typeof arg === 'string'),
      {pane: '%0'},
    );
  const tmux = await desk.startTmux({plugin: false});
  const screen = await tmux.attach();
  desk.folder('.claude');
  t.like(await desk.ainb('setup'), {code: 0, stderr: ''});
  await untilPublished(tmux);
  const hooks = `${desk.ainbHome}/hooks`;
  const script = `export CLAUDE_PID=$$
    sh ${hooks}/listen.sh ${desk.ainbHome} >heard &
    ${hooks}/ask.sh <${eventFile(desk, 'claude', 'PermissionRequest.Bash', 'café')} >decision`;
  const {pane} = await launch(desk, 'claude', 'café', script);
  const read = name => fs.readFileSync(path.join(desk.home, 'café', name), 'utf8');
  await screen.until('📥 1');
  t.is(await desk.count(), 1);
  screen.prefix('a');
  await eventually(t, screen.pane, pane);
  await openInbox(screen, 'y allow');
  await allowRequest(screen);
  await until(() => read('decision').includes('"behavior":"allow"'));
  await desk.ainb('mail', 'send', 'café', 'hello');
  await until(() => read('heard').includes('"event":"mail"'));
  const checks = await runDoctor(t, desk);
  for (const name of ["keys' call", 'count', 'popup', 'waiting hook', 'listener', 'test event'])
    t.regex(checks[name], /^ok/);
  t.deepEqual(refusedCalls(), []);
});

test.serial('twelve agents cost one lsof, and a path with spaces or a folder outside ASCII is read right', async t => {
  const {desk, callsOf} = await startDeskWithoutProc(t);
  await untilPublished(await desk.startTmux());
  const projects = Array.from({length: 12}, (_, index) => `店é${index}`);
  for (const project of projects) await launch(desk, 'codex', project);
  const folders = async () => (await desk.json('sessions')).map(({cwd}) => cwd).sort();
  await eventually(t, folders, projects.map(project => desk.folder(project)).sort());
  const callsForOneLook = async () => {
    const before = callsOf('lsof', desk.daemonPid());
    await folders();
    return callsOf('lsof', desk.daemonPid()) - before;
  };
  // One of the daemon's own looks may fall in the same moment.
  await eventually(t, callsForOneLook, 1);
});

test.serial('an agent that has exited before its event is read is gone, and a plain script is not', async t => {
  const {desk} = await startDeskWithoutProc(t, {env: noAutostart});
  await desk.startTmux({plugin: false});
  const {pid} = await launch(
    desk,
    'codex',
    'shop',
    `${hook} <${eventFile(desk, 'codex', 'PermissionRequest', 'shop')}; exit`,
  );
  await untilDead(pid);
  const input = eventFile(desk, 'codex', 'PermissionRequest', 'script');
  await desk.run('sh', ['-c', `${hook} <${input}; :`], {env: {AINB_AGENT: 'codex'}});
  await eventually(t, () => states(desk), {shop: 'gone', script: 'blocked'});
});

test.serial("the daemon outlives the end of the hook's process group, and keeps the user's PATH", async t => {
  const {desk} = await startDeskWithoutProc(t);
  const input = eventFile(desk, 'codex', 'Stop', 'shop');
  await desk.run('bash', ['-c', `set -m; sh -c '${hook} <${input}; kill -KILL 0' & wait`], {
    env: {AINB_AGENT: 'codex'},
  });
  await eventually(t, () => rowCount(desk), 1);
  t.true(fs.readFileSync(`/proc/${desk.daemonPid()}/environ`, 'utf8').includes(`PATH=${desk.bin}:`));
});

test.serial("after a crash, pid files that name another program's process do not keep the daemon down", async t => {
  const {desk} = await startDeskWithoutProc(t);
  await desk.ainb('daemon', 'start');
  const killed = desk.daemonPid();
  signal(killed, 'SIGKILL');
  await untilDead(killed);
  for (const name of ['notify', 'start', 'watch']) desk.write(`${desk.ainbHome}/${name}.pid`, `${process.pid}\n`);
  await until(async () => {
    await desk.hook('codex', payload('codex', 'Stop'));
    return rowCount(desk) > 0;
  });
  t.true(isAlive(desk.daemonPid()));
});
