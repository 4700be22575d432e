import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {copyPlugin} from '../support/checkout.js';
import {repo, startDesk} from '../support/desk.js';
import {rowCount, scriptAgent} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {payload} from '../support/recordings.js';
import {closeInbox, openInbox, startScene, untilPublished} from '../support/scenes.js';
import {quote} from '../support/tmux.js';

const loadPlugin = `run-shell "${quote(path.join(repo, 'ainb.tmux'))}"`;
// These do to status-right what Dracula and continuum do: clear it and append; read it and put a job in front.
const theme =
  'tmux set -g status-right-length 100; tmux set -g status-right ""; tmux set -ga status-right " cpu"; tmux set -ga status-right " clock"';
const autosave = 'tmux set -g status-right "#(touch ~/saved)$(tmux show -gv status-right)"';

for (const order of [
  ['ainb', 'theme', 'autosave'],
  ['theme', 'autosave', 'ainb'],
]) {
  test(`loaded as ${order.join(', ')}, all three work, also after the config is sourced again`, async t => {
    const desk = await startDesk(t);
    const lines = {
      ainb: loadPlugin,
      theme: `run-shell 'sh ${desk.write('theme.sh', theme)}'`,
      autosave: `run-shell 'sh ${desk.write('save.sh', autosave)}'`,
    };
    const tmux = await desk.startTmux({plugin: false, config: order.map(name => lines[name]).join('\n')});
    const screen = await tmux.attach();
    await screen.until(/📥 \[I\] +cpu clock$/m);
    await until(() => fs.existsSync(path.join(desk.home, 'saved')));
    await tmux.run('source-file', tmux.configFile);
    await scriptAgent(desk, {cwd: '/shop'}).stop();
    await screen.until(/📥 1 \[I\] +cpu clock$/m);
    t.is((await tmux.option('status-right')).match(/#\{@ainb_status\}|saved/g).length, 2);
  });
}

test("the Catppuccin module takes the badge's place, in the theme's colours", async t => {
  const config =
    "set -g status-right '#{E:@catppuccin_status_ainb}'\nset -g @thm_yellow colour11\nset -g @thm_crust colour0\nset -g @thm_green colour2\nset -g @thm_overlay_1 colour8\nset -g @thm_fg colour7\nset -g @thm_surface_0 colour0";
  const {screen, addAgent} = await startScene(t, {config});
  await (await addAgent('shop')).ask();
  await screen.until(/^[^📥]*📥 +1$/u);
  t.is(screen.cell(screen.statusLine().indexOf('📥'), screen.terminal.rows - 1).getBgColor(), 11);
});

test('a very long home with spaces and quotes, and a plugin folder like it, do the whole job', async t => {
  const awkward = `it's a "home" $x #{a} ${'long-'.repeat(30)}`;
  const desk = await startDesk(t, {homeName: awkward});
  const plugin = copyPlugin(desk, 'my plugin');
  const tmux = await desk.startTmux({plugin: false});
  const screen = await tmux.attach();
  desk.folder('.codex');
  const {stdout} = await desk.run(path.join(plugin, 'bin/ainb'), ['setup'], {pane: '%0'});
  const next = await desk.startTmux({plugin: false, config: /run-shell .*/.exec(stdout)[0]});
  await untilPublished(next);
  const pane = await tmux.newPane({session: 'work'});
  const {command} = JSON.parse(fs.readFileSync(path.join(desk.home, '.codex/hooks.json'))).hooks.Stop[0].hooks[0];
  await desk.run('sh', ['-c', command], {pane, input: JSON.stringify(payload('codex', 'Stop'))});
  await screen.until('📥 1');
  await openInbox(screen, 'Mock reply');
  await closeInbox(screen, 'Enter');
  await eventually(t, screen.pane, pane);
  screen.prefix('A');
  await eventually(t, screen.pane, '%0');
});

test('a tmux that is too old gets a plain message', async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux({plugin: false});
  const real = (await desk.run('sh', ['-c', 'command -v tmux'])).stdout.trim();
  const shim = desk.write('old/tmux', `#!/bin/sh\n[ "$3" = '#{version}' ] && echo 3.1c && exit\nexec ${real} "$@"`, {
    mode: 0o755,
  });
  await desk.run(path.join(repo, 'ainb.tmux'), [], {pane: '%0', env: {PATH: `${path.dirname(shim)}:${desk.env.PATH}`}});
  t.regex(await tmux.option('@ainb_status'), /tmux 3\.2 or later is needed, and this is 3\.1c/);
  t.is(rowCount(desk), 0);
});

test('setup links ainb into a folder on the PATH, or says how; uninstall takes the link away', async t => {
  const desk = await startDesk(t);
  t.regex((await desk.ainb('setup')).stdout, /export PATH=.*\/bin:"\$PATH"/);
  desk.env.PATH += `:${desk.home}/.local/bin`;
  await desk.ainb('setup');
  t.is((await desk.run('ainb', ['count'])).stdout, '0\n');
  await desk.ainb('uninstall', '--all');
  t.deepEqual(fs.readdirSync(path.join(desk.home, '.local/bin')), []);
});

for (const shell of process.platform === 'linux' ? ['bash', 'busybox'] : ['bash']) {
  test(`with ${shell} as sh, the plugin, the launcher, the keys and the waiting hook all work`, async t => {
    const desk = await startDesk(t);
    desk.link('sh', (await desk.run('sh', ['-c', `command -v ${shell}`])).stdout.trim());
    const tmux = await desk.startTmux({plugin: false});
    const screen = await tmux.attach();
    await desk.run('sh', [path.join(repo, 'ainb.tmux')], {pane: '%0'});
    await untilPublished(tmux);
    const pane = await tmux.newPane({session: 'work'});
    const input = JSON.stringify(payload('claude', 'PermissionRequest.Bash'));
    const waiting = desk.run('sh', [path.join(repo, 'hooks/ask.sh')], {pane, input, env: {AINB_AGENT: 'claude'}});
    await screen.until('📥 1');
    t.is((await desk.run('sh', [path.join(repo, 'bin/ainb'), 'count'])).stdout, '1\n');
    screen.prefix('a');
    await eventually(t, screen.pane, pane);
    await openInbox(screen, 'y allow');
    await desk.run('sh', [path.join(repo, 'hooks/prompt.sh')], {
      input: JSON.stringify(payload('claude', 'UserPromptSubmit', {session_id: JSON.parse(input).session_id})),
      env: {AINB_AGENT: 'claude'},
    });
    t.like(await waiting, {stdout: '', stderr: '', code: 0});
  });
}
