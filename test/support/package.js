import fs from 'node:fs';
import path from 'node:path';
import {allowNpm, lendSqlite, makeOrigin} from './checkout.js';
import {startDesk} from './desk.js';
import {eventually} from './poll.js';
import {payload} from './recordings.js';
import {openInbox} from './scenes.js';

/** Installs the package with npm, from a 'tarball' or from 'git', outside the checkout. */
export const install = async (t, source, isGlobal) => {
  const desk = await startDesk(t);
  const {origin} = await makeOrigin(desk);
  allowNpm(desk);
  const packed = source === 'tarball' && (await desk.run('npm', ['pack', '--silent'], {cwd: origin})).stdout.trim();
  const prefix = desk.folder('prefix');
  const args = [
    'install',
    '--prefix',
    prefix,
    ...(isGlobal ? ['-g'] : []),
    ...(source === 'git' ? ['--allow-git=all'] : []),
    packed ? path.join(origin, packed) : `git+file://${origin}`,
  ];
  const {code, stderr} = await desk.run('npm', args);
  t.is(code, 0, stderr);
  fs.rmSync(origin, {recursive: true});
  const modules = path.join(prefix, isGlobal ? 'lib/node_modules' : 'node_modules');
  lendSqlite(path.join(modules, 'ainb-tmux'));
  return {
    desk,
    root: path.join(modules, 'ainb-tmux'),
    ainb: path.join(prefix, isGlobal ? 'bin/ainb' : 'node_modules/.bin/ainb'),
  };
};

/** From setup to an event, the badge, the inbox and the pane. */
export const doMainJob = async (t, desk, ainb) => {
  const tmux = await desk.startTmux({plugin: false});
  const screen = await tmux.attach();
  desk.folder('.codex');
  const setup = await desk.run(ainb, ['setup'], {pane: '%0'});
  t.is(setup.code, 0, setup.stderr);
  const pane = await tmux.newPane({session: 'work'});
  await desk.run(path.join(desk.ainbHome, 'hooks/notify.sh'), [JSON.stringify(payload('codex', 'Stop'))], {
    pane,
    env: {AINB_AGENT: 'codex'},
  });
  await screen.until('📥 1 [I]');
  await openInbox(screen, 'Mock reply');
  screen.press('Enter');
  await eventually(t, screen.pane, pane);
};
