import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {noAutostart, rowCount, scriptAgent} from '../support/events.js';
import {patient, size} from '../support/faults.js';
import {eventually, until} from '../support/poll.js';
import {findByHome, isAlive, readProc, signal, untilDead} from '../support/processes.js';

const daemonsOf = desk => findByHome(desk.root).filter(pid => readProc(pid, 'comm') === 'ainb-daemon\n');

const [kills, events, writers] = [size(10, 100), size(1000, 10_000), 20];

test.serial(
  `${kills} kill -9s under ${writers} writers and ${events} events: none lost, none twice, each session in order`,
  async t => {
    const desk = await startDesk(t, {env: noAutostart});
    desk.write(path.join(desk.ainbHome, 'config.toml'), '[notifyd]\nmax_rows = 0\ntelemetry_megabytes = 0\n');
    const each = events / writers;
    let [written, killed] = [0, 0];
    const write = async session => {
      for (let n = 0; n < each; n++) {
        // The writers keep pace with the kills, so that every kill falls among events.
        await until(() => written < ((killed + 2) * events) / (kills + 1), patient);
        const padding = 'x'.repeat(n % 50 === 7 ? 1_000_000 : (n * 977) % 20_000);
        await desk.hook('claude', {hook_event_name: 'PostToolUse', session_id: `s${session}`, n, padding});
        written++;
      }
    };
    const writing = Promise.all(Array.from({length: writers}, (_, session) => write(session)));
    while (killed < kills) {
      await desk.ainb('daemon', 'start');
      await until(() => written >= ((killed + 1) * events) / (kills + 1), patient);
      const pid = desk.daemonPid();
      signal(pid, 'SIGKILL');
      await untilDead(pid);
      killed++;
    }
    await writing;
    await desk.count();
    const rows = desk.sql("SELECT session_id, payload ->> 'n' AS n FROM notifications ORDER BY rowid");
    for (let session = 0; session < writers; session++) {
      t.deepEqual(
        rows.filter(row => row.session_id === `s${session}`).map(({n}) => n),
        [...Array(each).keys()],
      );
    }
    t.false(fs.existsSync(path.join(desk.ainbHome, 'set-aside')));
  },
);

test.serial('50 starts at once, by command and by hook, give one daemon', async t => {
  const desk = await startDesk(t);
  const starts = Array.from({length: 50}, (_, index) =>
    index % 2 ? desk.ainb('daemon', 'start') : scriptAgent(desk, {id: `s${index}`}).stop(),
  );
  t.deepEqual(
    (await Promise.all(starts)).filter(({code}) => code !== 0),
    [],
  );
  await eventually(t, () => daemonsOf(desk), [desk.daemonPid()]);
  await eventually(t, () => rowCount(desk), 25);
});

const startRunning = async t => {
  const desk = await startDesk(t);
  await desk.ainb('install', '--claude');
  await desk.ainb('daemon', 'start');
  return {desk, pid: desk.daemonPid(), agent: scriptAgent(desk)};
};

test('a hook sees through a pid that another program has reused', async t => {
  const {desk, pid, agent} = await startRunning(t);
  signal(pid, 'SIGKILL');
  await untilDead(pid);
  desk.write(path.join(desk.ainbHome, 'notify.pid'), `${process.pid}\n`);
  await agent.stop();
  await eventually(t, () => rowCount(desk), 1);
});

test('hooks replace a frozen daemon', async t => {
  const {desk, pid, agent} = await startRunning(t);
  signal(pid, 'SIGSTOP');
  let fired = 0;
  await until(async () => {
    await agent.stop();
    fired++;
    return !isAlive(pid);
  }, patient);
  await eventually(t, () => rowCount(desk), fired);
});

test('a deleted spool is watched again', async t => {
  const {desk, pid, agent} = await startRunning(t);
  fs.rmSync(path.join(desk.ainbHome, 'spool'), {recursive: true});
  await agent.stop();
  await eventually(t, () => rowCount(desk), 1);
  t.is(desk.daemonPid(), pid);
});

test('a deleted home folder comes back, with the scripts that running agents call', async t => {
  const {desk, pid} = await startRunning(t);
  fs.rmSync(desk.ainbHome, {recursive: true, maxRetries: 3});
  await until(() => desk.daemonPid() && !isAlive(pid));
  await desk.run(path.join(desk.ainbHome, 'hooks/notify.sh'), ['{"hook_event_name":"Stop"}']);
  await eventually(t, () => rowCount(desk), 1);
  t.deepEqual(daemonsOf(desk), [desk.daemonPid()]);
});

for (const [cause, spoil] of [
  ['the database cannot be opened', desk => desk.folder('.agents-in-a-box/notifications.db')],
  [
    'the plugin was deleted',
    desk =>
      desk.write(
        '.agents-in-a-box/bin/ainb',
        fs.readFileSync(path.join(desk.ainbHome, 'bin/ainb'), 'utf8').replaceAll(repo, '/gone'),
      ),
  ],
]) {
  test(`where ${cause}, the attempts to start and the spool stay within bounds`, async t => {
    const desk = await startDesk(t, {env: {AINB_SPOOL_LIMIT: '10'}});
    await desk.ainb('install', '--claude');
    spoil(desk);
    const fire = env => desk.run(path.join(desk.ainbHome, 'hooks/notify.sh'), ['{"hook_event_name":"Stop"}'], {env});
    const spooled = () => fs.readdirSync(path.join(desk.ainbHome, 'spool')).length;
    for (let count = 0; count < 30; count++) await fire(noAutostart);
    await fire();
    await eventually(t, spooled, 10);
    for (let count = 0; count < 30; count++) await fire();
    const log = fs.readFileSync(path.join(desk.ainbHome, 'notify.log'), 'utf8');
    t.deepEqual(log.match(/dropped the \d+ oldest/g), ['dropped the 21 oldest']);
    t.is(spooled(), 40);
  });
}
