import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {hostile, spelled, startWithAlerts} from '../support/alerts.js';
import {scriptAgent} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {untilPublished} from '../support/scenes.js';
import {openScreen} from '../support/screen.js';

const untilBytes = (screen, bytes) =>
  until(() => screen.raw().includes(bytes), {describe: () => JSON.stringify(screen.raw().slice(-600))});
const firstLine = async (desk, program, args) =>
  `${(await once(spawn(program, args, {env: desk.env, stdio: ['ignore', 'pipe', 'ignore']}).stdout, 'data'))[0]}`.trim();

test("OSC 9, a tmux message and the bell reach each client's terminal, as text", async t => {
  const {desk, attach} = await startWithAlerts(t, 'desktop = false\nterminal = true\ntmux = true\nbell = true');
  const {tmux, screen} = await attach();
  const other = await tmux.attach();
  await scriptAgent(desk, {cwd: '/shop'}).stop(hostile);
  for (const client of [screen, other]) {
    await untilBytes(client, `\x1b]9;ainb: shop finished (claude): ${spelled}\x07`);
    await until(() => client.raw().split('\x07').length > 2);
    await client.until(`shop finished (claude): ${spelled}`);
  }
  t.false(fs.existsSync(path.join(desk.home, 'pwned')));
});

for (const passthrough of ['on', 'off']) {
  test(`through an outer tmux with passthrough ${passthrough}, the terminal gets ${passthrough === 'on' ? 'OSC 777' : 'the bell'}`, async t => {
    const {desk} = await startWithAlerts(t, 'desktop = false\nterminal = "osc777"');
    const inner = await desk.startTmux();
    const config = `set -gq allow-passthrough ${passthrough}\nset -g default-terminal screen`;
    const outer = await desk.startTmux({plugin: false, config});
    await outer.newPane({session: 'ssh', command: `TMUX= exec tmux -u -S ${inner.socket} attach`});
    const screen = openScreen(desk, 'tmux', ['-u', '-S', outer.socket, 'attach', '-t', 'ssh']);
    await until(() => inner.option('@ainb_counts'));
    await screen.until('📥');
    const before = screen.raw().length;
    await scriptAgent(desk, {cwd: '/shop'}).stop('a;b');
    if (passthrough === 'on') await untilBytes(screen, '\x1b]777;notify;shop finished (claude);a,b\x07');
    t.true(await until(() => screen.raw().slice(before).includes('\x07')));
  });
}

for (const [program, expected] of [
  ['terminal-notifier', ['-title', 'shop finished (claude)', '-message', `\\${spelled}`, '-execute']],
  ['osascript', ['--', 'shop finished (claude)', spelled]],
]) {
  test(`a stand-in for ${program} gets the text as plain arguments`, async t => {
    const {desk} = await startWithAlerts(t, '');
    desk.write(path.join(desk.bin, program), `#!/bin/sh\nprintf '%s\\n' "$@" >~/args.new && mv ~/args.new ~/args`, {
      mode: 0o755,
    });
    await scriptAgent(desk).stop(hostile);
    const file = path.join(desk.home, 'args');
    await until(() => fs.existsSync(file));
    t.true(fs.readFileSync(file, 'utf8').includes(expected.join('\n')));
  });
}

test("on macOS, a click raises the client's terminal, and doctor says what each notifier needs", async t => {
  const {desk} = await startWithAlerts(t, '');
  const addNotifier = name =>
    desk.write(path.join(desk.bin, name), `#!/bin/sh\necho "$@" >~/args.new && mv ~/args.new ~/args`, {mode: 0o755});
  const tmux = await desk.startTmux();
  await untilPublished(tmux);
  await tmux.attach({env: {__CFBundleIdentifier: 'com.googlecode.iterm2'}});
  const advice = async () => /alerts: desktop.*\n.*/.exec((await desk.ainb('doctor', {pane: '%0'})).stdout)[0];
  addNotifier('osascript');
  t.regex(await advice(), /silent until it is allowed.*\n.*brew install terminal-notifier.*Script Editor/);
  addNotifier('terminal-notifier');
  t.regex(await advice(), /allow terminal-notifier in System Settings/);
  await scriptAgent(desk).stop();
  const file = path.join(desk.home, 'args');
  await until(() => fs.existsSync(file));
  t.regex(fs.readFileSync(file, 'utf8'), / jump -- shop-7f2a -activate com\.googlecode\.iterm2\n$/);
});

// macOS has no D-Bus session to test against.
for (const notifier of process.platform === 'linux' ? ['dunst'] : []) {
  test(`${notifier} shows a desktop alert on a private D-Bus session, and a click jumps to the pane`, async t => {
    const {desk, attach} = await startWithAlerts(t, '');
    desk.env.DISPLAY = `:${await firstLine(desk, 'Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-nolisten', 'unix'])}`;
    const bus = ['--session', '--nofork', '--print-address', `--address=unix:path=${desk.root}/bus`];
    desk.env.DBUS_SESSION_BUS_ADDRESS = await firstLine(desk, 'dbus-daemon', bus);
    spawn(notifier, [], {env: desk.env, stdio: 'ignore'});
    const control = async (...args) => (await desk.run('dunstctl', args)).stdout.trim();
    await until(async () => (await control('count', 'displayed')) === '0');
    const {tmux, screen} = await attach();
    const pane = await tmux.newPane({session: 'work'});
    await scriptAgent(desk, {pane}).stop(hostile);
    await eventually(t, () => control('count', 'displayed'), '1');
    await control('action');
    await eventually(t, screen.pane, pane);
    await control('close-all');
    const [shown] = await until(async () => JSON.parse(await control('history')).data.find(list => list.length > 0));
    t.deepEqual(
      [shown.summary.data, shown.body.data],
      ['shop finished (claude)', spelled.replace('<b>&', '&lt;b&gt;&amp;')],
    );
  });
}
