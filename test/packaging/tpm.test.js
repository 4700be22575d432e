import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {allowNpm, lendSqlite, makeOrigin} from '../support/checkout.js';
import {startDesk} from '../support/desk.js';
import {rowCount} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {payload} from '../support/recordings.js';
import {closeInbox, openInbox} from '../support/scenes.js';

const patient = {timeout: 280_000};

/** TPM with our line in the config, and the plugin's address mapped to a local repository. */
const startWithTpm = async t => {
  const desk = await startDesk(t);
  const {origin, commit} = await makeOrigin(desk);
  allowNpm(desk);
  // TPM clones what is committed, so that is how the clone gets a SQLite that is already compiled.
  lendSqlite(origin);
  await desk.run('git', ['add', '-f', 'dist.builds'], {cwd: origin});
  await commit();
  desk.write('.gitconfig', `[url "${origin}"]\n\tinsteadOf = https://git::@github.com/ainb/ainb-tmux\n`);
  // The message log also holds every command, and polling would soon fill it.
  const config =
    "set -s message-limit 1000000\nset -g @plugin 'ainb/ainb-tmux'\nrun /usr/share/tmux-plugin-manager/tpm\n";
  desk.write('.tmux.conf', config);
  return {desk, origin, commit, config, plugin: path.join(desk.home, '.tmux/plugins/ainb-tmux')};
};

test.serial('TPM installs from a bare clone, keeps its install key, and an update loses nothing', async t => {
  const {desk, origin, commit, config, plugin} = await startWithTpm(t);
  const tmux = await desk.startTmux({config, plugin: false});
  const screen = await tmux.attach();
  screen.prefix('I');
  await screen.until("TPM's install has moved to prefix+P", patient);
  await until(async () => (await tmux.option('@ainb_status')).includes('installing dependencies'));
  await screen.until('📥 [I]', patient);
  await until(() => tmux.option('@ainb_counts'), patient);
  t.regex(await tmux.run('list-keys', '-T', 'prefix', 'M-i'), /install_plugins/);
  t.false(fs.existsSync(path.join(plugin, 'node_modules')));
  await tmux.run('copy-mode', '-q', '-t', '%0');
  await openInbox(screen, 'No agents yet');
  await closeInbox(screen);

  await desk.run(path.join(plugin, 'bin/ainb'), ['install', '--codex', '--claude']);
  const hooksFile = path.join(desk.home, '.codex/hooks.json');
  const trusted = fs.readFileSync(hooksFile, 'utf8');
  const {command} = JSON.parse(trusted).hooks.Stop[0].hooks[0];
  const oldDaemon = desk.daemonPid();
  fs.appendFileSync(path.join(origin, 'hooks/notify.sh'), '# updated\n');
  fs.appendFileSync(path.join(origin, 'lib/agents/claude/inside/main.ts'), 'export const wasUpdated = true;\n');
  await commit();
  let fired = 0;
  const update = desk.run(
    'sh',
    ['-c', '/usr/share/tmux-plugin-manager/bin/update_plugins all && tmux source-file ~/.tmux.conf'],
    {pane: '%0'},
  );
  await until(async () => {
    await desk.run('sh', ['-c', command], {
      input: JSON.stringify(payload('codex', 'Stop', {session_id: `s${++fired}`})),
    });
    return ![undefined, oldDaemon].includes(desk.daemonPid());
  }, patient);
  await update;
  await eventually(t, () => rowCount(desk), fired);
  await screen.until(`📥 ${fired} [I]`);
  t.regex(fs.readFileSync(path.join(desk.ainbHome, 'hooks/notify.sh'), 'utf8'), /# updated/);
  t.regex(fs.readFileSync(path.join(desk.home, '.claude/skills/ainb-hooks/hooks/register.ts'), 'utf8'), /wasUpdated/);
  t.is(fs.readFileSync(hooksFile, 'utf8'), trusted);
  t.is((await tmux.run('show-messages')).match(/message: .*has moved/g).length, 1);
});

test.serial(
  'a failed install shows in the status line, and two servers that then start at once install once',
  async t => {
    const {desk, origin, config, plugin} = await startWithTpm(t);
    await desk.run('git', ['clone', '-q', origin, plugin]);
    // The plugin runs the npm that is beside its Node.
    const node = path.join(desk.bin, 'node');
    fs.copyFileSync(process.execPath, node);
    const realNpm = path.join(path.dirname(process.execPath), 'npm');
    desk.write(
      path.join(desk.bin, 'npm'),
      `#!/bin/sh\n[ -e ~/online ] || exit 1\necho "$1" >>~/npm-calls\nexec ${realNpm} "$@"\n`,
      {mode: 0o755},
    );
    const first = await desk.startTmux({config, plugin: false});
    await (await first.attach()).until('📥 installing dependencies failed');
    desk.write('online', '');
    const servers = await Promise.all([1, 2].map(() => desk.startTmux({config, plugin: false})));
    for (const server of servers) await until(() => server.option('@ainb_counts'), patient);
    t.is(fs.readFileSync(path.join(desk.home, 'npm-calls'), 'utf8'), 'ci\n');
  },
);
