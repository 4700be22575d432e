import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {checkNode} from '../../dist/doctor/machine.js';
import {startDesk} from '../support/desk.js';
import {runDoctor} from '../support/doctor.js';
import {noAutostart, rowCount, scriptAgent} from '../support/events.js';
import {until} from '../support/poll.js';
import {startScene} from '../support/scenes.js';
import {Database} from '../support/sqlite.js';

const startHealthy = async t => {
  const scene = await startScene(t, {config: 'set-hook -g after-set-option \'set -gaF @seen "#{@ainb_unread}"\''});
  scene.inHome = name => path.join(scene.desk.ainbHome, name);
  scene.desk.write(scene.inHome('config.toml'), '[alerts]\ndesktop = false\n');
  await scene.desk.ainb('install', '--claude');
  return scene;
};

test('a healthy set-up passes, and the test event reaches the badge and leaves no trace', async t => {
  const {desk, tmux} = await startHealthy(t);
  await scriptAgent(desk).start();
  const checks = await runDoctor(t, desk);
  t.deepEqual(
    Object.entries(checks).filter(([, result]) => !result.startsWith('ok')),
    [],
  );
  t.regex(checks['test event'], /and the badge/);
  t.regex(await tmux.option('@seen'), /^0*1+0+$/);
  t.deepEqual([rowCount(desk), desk.sql('SELECT key FROM ainb_sessions').length], [1, 1]);
});

const breakages = [
  ['key', /^fail: .*does something else/, ({tmux}) => tmux.run('bind-key', 'I', 'clock-mode')],
  ['badge', /^fail: the status line is off/, ({tmux}) => tmux.run('set', '-g', 'status', 'off')],
  ['badge', /^fail: .*does not show it/, ({tmux}) => tmux.run('set', '-t', 'main', 'status-right', 'mine')],
  ['badge', /^fail: .*cut off/, ({tmux}) => tmux.run('set', '-t', 'main', 'status-right-length', '3')],
  [
    'badge',
    /^fail: .*cut off on a client of 40 columns/,
    async ({tmux}) => {
      await tmux.run('set', '-t', 'main', 'status-right', `#{@ainb_status} ${'x'.repeat(30)}`);
      await tmux.attach({cols: 40});
    },
  ],
  ['tmux', /^fail: .*no server/, ({tmux}) => tmux.run('rename-session', 'x').then(() => fs.rmSync(tmux.socket))],
  ['daemon', /^fail: it is not running/, ({desk}) => desk.ainb('daemon', 'stop')],
  ['config', /^fail: .*line 2/, ({desk, inHome}) => desk.write(inHome('config.toml'), '[alerts]\nbell = "yes"')],
  ['agents', /^fail: .*install\.json/, ({desk, inHome}) => desk.write(inHome('install.json'), '{')],
  [
    'claude: installed',
    /^fail: .*hooks\.json/,
    ({desk}) => desk.write('.claude/skills/ainb-hooks/hooks/hooks.json', '{}'),
  ],
  [
    'claude: enabled',
    /^fail: .*disableAllHooks/,
    ({desk}) => desk.write('.claude/settings.json', {disableAllHooks: true}),
  ],
  ['claude: last heard from', /^warn: never/, () => {}],
  [
    'claude: session file',
    /^warn: .*no file/,
    ({desk}) =>
      scriptAgent(desk, {env: {CLAUDE_PID: `${process.pid}`}}).fire('UserPromptSubmit', {transcript_path: ''}),
  ],
  ['codex: installed', /^warn: .*not connected/, ({desk}) => desk.folder('.codex')],
  ['codex: trusted', /^fail: 12 of our 12/, ({desk}) => desk.ainb('install', '--codex')],
  [
    'codex: enabled',
    /^fail/,
    ({desk}) => desk.write('.codex/config.toml', '[features]\nhooks = false\n') && desk.ainb('install', '--codex'),
  ],
  ['set-aside events', /^warn: 1; .*not valid JSON/, ({desk}) => desk.hook('claude', '{')],
  ['test event', /^fail: .*not stored/, ({desk, inHome}) => desk.write(inHome('hooks/notify.sh'), '#!/bin/sh\n')],
  ['alerts: desktop', /^warn/, ({desk, inHome}) => desk.write(inHome('config.toml'), '')],
];

for (const [name, expected, spoil] of breakages.filter(
  ([each]) => process.platform === 'linux' || each !== 'alerts: desktop',
)) {
  test.serial(`${name} is reported as ${expected.source}`, async t => {
    const scene = await startHealthy(t);
    await spoil(scene);
    t.regex((await runDoctor(t, scene.desk))[name], expected);
  });
}

test('an old tmux, a broken native module and a corrupt database are each reported', async t => {
  const desk = await startDesk(t);
  const oldTmux = desk.write('old/tmux', '#!/bin/sh\n[ "$2" = -V ] && echo tmux 3.1c', {mode: 0o755});
  desk.env.PATH = `${path.dirname(oldTmux)}:${desk.env.PATH}`;
  desk.write(path.join(desk.ainbHome, 'notifications.db'), 'rubbish'.repeat(999));
  const checks = await runDoctor(t, desk, {});
  t.regex(checks.tmux, /^fail: version 3\.1c is too old/);
  t.regex(checks.database, /^fail: .*not a database/);
  t.regex((await runDoctor(t, desk, {env: {NODE_OPTIONS: '--no-addons'}}))['native module'], /^fail/);
});

test('a Node that is too old is reported', t => {
  t.deepEqual(
    ['20.18.3', '20.19.0', '22.11.0', '24.0.0'].map(version => checkNode(version).status),
    ['fail', 'ok', 'fail', 'ok'],
  );
});

test('a locked database is reported, and its events are stored afterwards', async t => {
  const {desk, tmux, inHome} = await startHealthy(t);
  const rival = new Database(inHome('notifications.db')).exec('BEGIN EXCLUSIVE');
  await scriptAgent(desk, {env: noAutostart}).stop();
  await until(async () => (await tmux.option('@ainb_status')).includes('cannot store'));
  t.regex((await runDoctor(t, desk)).daemon, /^fail: it cannot store events: database is locked/);
  rival.close();
  await until(async () => (await tmux.option('@ainb_counts')) === '1 0 0');
});

test('--live prints the rows that land, or fails if none does', async t => {
  const {desk} = await startHealthy(t);
  t.regex(
    (await desk.ainb('doctor', '--live', '--timeout', '0.3', {pane: '%0'})).stdout,
    /FAIL {2}live: no event landed/,
  );
  let result;
  void desk.ainb('doctor', '--live', {pane: '%0'}).then(value => {
    result = value;
  });
  await until(() =>
    scriptAgent(desk)
      .stop('Heard you')
      .then(() => result),
  );
  t.regex(result.stdout, /claude +shop +Stop +Heard you[\s\S]*ok +live/);
});
