import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {noAutostart, rowCount, scriptAgent} from '../support/events.js';
import {eventually} from '../support/poll.js';
import {payload} from '../support/recordings.js';

const hook = path.join(repo, 'hooks/notify.sh');
const silent = {stdout: '', stderr: '', code: 0};
const stop = JSON.stringify(payload('claude', 'Stop'), null, 1);

for (const shell of [
  ['dash'],
  ['bash'],
  ['bash', '--posix'],
  ...(process.platform === 'linux' ? [['busybox', 'sh']] : []),
]) {
  test(`under ${shell.join(' ')} the hook spools stdin or an argument, silently`, async t => {
    const desk = await startDesk(t, {env: {...noAutostart, AINB_AGENT: 'claude'}});
    const [program, ...flags] = shell;
    t.like(await desk.run(program, [...flags, hook], {input: stop}), silent);
    t.like(
      await desk.run(program, [...flags, hook, JSON.stringify(payload('codex', 'notify'))], {
        env: {AINB_AGENT: 'codex'},
      }),
      silent,
    );
    t.is(desk.daemonPid(), undefined);
    t.is(await desk.count(), 2);
    const [first, second] = desk.sql('SELECT * FROM notifications ORDER BY rowid');
    t.like(first, {agent: 'claude', raw_event: 'Stop', project: 'project', payload: stop, read: 0, dismissed: 0});
    t.like(second, {agent: 'codex', raw_event: 'agent-turn-complete', project: 'proj'});
  });
}

test('the hook starts a daemon that keeps neither its secrets nor its folder, even with a broken PATH', async t => {
  const desk = await startDesk(t);
  t.like(
    await desk.hook('claude', stop, {env: {SECRET_KEY: 'hunter2', PATH: '/nowhere'}, cwd: desk.folder('shop')}),
    silent,
  );
  await eventually(t, () => rowCount(desk), 1);
  const {stdout} = await desk.run('ps', ['eww', '-p', `${desk.daemonPid()}`]);
  t.regex(stdout, /AINB_HOME=/);
  t.notRegex(stdout, /hunter2|shop/);
});

test('the spool holds no variable that was not named, and only its owner can read it', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  await desk.hook('claude', stop, {env: {SECRET_KEY: 'hunter2'}});
  const spool = path.join(desk.ainbHome, 'spool');
  const file = path.join(spool, fs.readdirSync(spool)[0]);
  t.false(fs.readFileSync(file).includes('hunter2'));
  t.deepEqual(
    [desk.ainbHome, file].map(each => fs.statSync(each).mode & 0o777),
    [0o700, 0o600],
  );
});

test('a hook that cannot write still drains its input and exits 0', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const pipeline = limit => ['-c', `${limit}; { head -c 3000000 /dev/zero; echo "writer $?" >&2; } | "$0"`, hook];
  const drained = {stdout: '', stderr: 'writer 0\n', code: 0};
  t.like(await desk.run('sh', pipeline(':'), {env: {AINB_HOME: path.join(desk.write('file', ''), 'below')}}), drained);
  t.like(await desk.run('sh', pipeline('ulimit -f 1')), drained);
});

test('events fired while the daemon is down are replayed in order, with their own times', async t => {
  const desk = await startDesk(t, {env: noAutostart});
  const agent = scriptAgent(desk);
  await agent.prompt();
  await agent.ask();
  await agent.fire('Notification.permission_prompt');
  const firedBy = Date.now();
  t.is(await desk.count(), 1);
  const rows = desk.sql('SELECT raw_event, ts FROM notifications ORDER BY rowid');
  t.deepEqual(
    rows.map(row => row.raw_event),
    ['UserPromptSubmit', 'PermissionRequest', 'Notification:permission_prompt'],
  );
  t.true(rows.every(({ts}) => ts <= firedBy));
  t.deepEqual(fs.readdirSync(path.join(desk.ainbHome, 'spool')), []);
});
