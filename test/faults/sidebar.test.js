import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {drawers, footer, hide, layoutOf, show, sidebarsIn, untilHidden} from '../sidebar/support.js';
import {mountSmallDisk, size} from '../support/faults.js';
import {eventually, until} from '../support/poll.js';
import {listDescendants, signal, untilDead} from '../support/processes.js';
import {startScene} from '../support/scenes.js';

const rounds = size(4, 60);

const startWithPanes = async t => {
  const scene = await startScene(t);
  await scene.tmux.run('split-window', '-h', '-l', '37', '-t', 'main:');
  await scene.tmux.run('split-window', '-v', '-l', '7', '-t', 'main:');
  await (await scene.addAgent('shop')).ask();
  return {...scene, layout: await layoutOf(scene.tmux)};
};

test(`through ${rounds} kills of the daemon as it shows or hides the sidebar, the user's layout stays exact`, async t => {
  const scene = await startWithPanes(t);
  const {desk, tmux, screen, layout} = scene;
  const [counter, marker] = ['calls', 'kill-at'].map(name => path.join(desk.root, name));
  const realTmux = (await desk.run('sh', ['-c', 'command -v tmux'])).stdout.trim();
  desk.wrap(
    'tmux',
    `${fs.realpathSync(realTmux)} "$@"; status=$?
     [ -e ${marker} ] && echo >>${counter} && read -r step pid <${marker} && [ "$(wc -l <${counter})" -ge "$step" ] && kill -9 "$pid"
     exit $status`,
  );
  for (let round = 0; round < rounds; round++) {
    if (round % 2 === 1) await show(scene);
    const daemon = desk.daemonPid();
    desk.write(counter, '');
    desk.write(marker, `${(Math.floor(round / 2) % 6) + 2} ${daemon}\n`);
    await desk.ainb('sidebar', {pane: '%0'});
    fs.rmSync(marker);
    signal(daemon, 'SIGKILL');
    await untilDead(daemon);
    await desk.ainb('daemon', 'start', {pane: '%0'});
    if ((await tmux.option('@ainb_sidebar')) === '1') {
      await screen.until('NEEDS YOU');
      await eventually(t, async () => (await sidebarsIn(tmux, 'main:')).length, 1);
      await hide(scene);
    }
    await untilHidden(tmux);
    t.is(await layoutOf(tmux), layout, `round ${round}`);
  }
});

test(`showing and hiding it ${rounds * 5} times leaves no process and no pipe`, async t => {
  const scene = await startWithPanes(t);
  const {desk, tmux, layout} = scene;
  for (let round = 0; round < rounds * 5; round++) {
    await show(scene);
    await hide(scene);
    await scene.screen.untilGone(footer);
  }
  t.is(await layoutOf(tmux), layout);
  await until(() => drawers(desk).length === 0);
  await until(() => !listDescendants(tmux.pid).some(({command}) => command.includes('sidebar-pane')));
  await eventually(t, () => fs.readdirSync(path.join(desk.ainbHome, 'replies')), []);
});

test('on a full disk it still shows, lists the agents and hides', async t => {
  const scene = await startWithPanes(t);
  const {desk, tmux, screen, layout} = scene;
  const {fill} = mountSmallDisk(desk, desk.folder('.agents-in-a-box/replies'));
  fill();
  await show(scene);
  await screen.until('NEEDS YOU');
  await hide(scene);
  t.is(await layoutOf(tmux), layout);
});
