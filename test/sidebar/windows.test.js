import fs from 'node:fs';
import test from 'ava';
import {scriptAgent} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {signal} from '../support/processes.js';
import {startScene} from '../support/scenes.js';
import {drawers, footer, hide, layoutOf, show, sidebarsIn, untilHidden} from './support.js';

const split = (tmux, ...flags) => tmux.run('split-window', '-P', '-F', '#{pane_id}', '-t', '%0', ...flags);

test("it keeps no window alive, gets no focus from a closed or rotated pane, and the user's hooks still run", async t => {
  const scene = await startScene(t, {config: `set-hook -g window-layout-changed 'set -g @mine ran'`});
  const {tmux, screen} = scene;
  await tmux.run('new-window', '-t', 'main:');
  const first = await screen.pane();
  const sidebar = await show(scene);
  t.is(await tmux.option('@mine'), 'ran');
  const second = await tmux.run('split-window', '-P', '-F', '#{pane_id}', '-t', first);
  await until(async () => (await tmux.format('#{@ainb_sidebar_memory}', first)).includes('['));
  await tmux.run('select-pane', '-t', sidebar, ';', 'select-pane', '-t', second, ';', 'kill-pane', '-t', second);
  await eventually(t, screen.pane, first);
  await until(async () => !(await tmux.format('#{@ainb_sidebar_memory}', first)).includes('['));
  await tmux.run('rotate-window', '-t', first);
  await eventually(t, () => tmux.format('#{pane_id} #{pane_left}', 'main:'), `${first} 0`);
  // Not even the daemon is needed.
  signal(scene.desk.daemonPid(), 'SIGSTOP');
  await tmux.keys(first, 'exit', 'Enter');
  await eventually(t, () => tmux.run('list-windows', '-a', '-F', '#{window_id}'), '@0');
  signal(scene.desk.daemonPid(), 'SIGCONT');
  await screen.until(footer);
});

test('a zoom is kept, whether the sidebar is shown or hidden during it', async t => {
  const scene = await startScene(t);
  const {tmux, screen} = scene;
  const pane = await split(tmux, '-h', '-l', '37');
  const before = await layoutOf(tmux);
  await tmux.run('resize-pane', '-Z', '-t', pane);
  screen.prefix('b');
  await screen.until('no longer zoomed');
  await tmux.run('resize-pane', '-Z', '-t', pane);
  await screen.until(footer);
  await tmux.run('resize-pane', '-Z', '-t', pane);
  await screen.untilGone(footer);
  await hide(scene);
  t.is(await tmux.format('#{window_zoomed_flag} #{pane_id} #{window_layout}', 'main:'), `1 ${pane} ${before}`);
});

test('it leaves a window that is too narrow, comes back with the room, and the old layout is still exact', async t => {
  const scene = await startScene(t);
  const {tmux, screen} = scene;
  await split(tmux, '-h', '-l', '37');
  await split(tmux, '-v', '-l', '7');
  const before = await layoutOf(tmux);
  await show(scene);
  screen.resize(50, 20);
  await eventually(t, () => sidebarsIn(tmux), []);
  screen.resize(120, 36);
  await screen.until(footer);
  await hide(scene);
  t.is(await layoutOf(tmux), before);
  screen.resize(55, 20);
  await until(async () => (await tmux.format('#{window_width}', 'main:')) === '55');
  screen.prefix('b');
  await screen.until('too narrow');
});

test('to close its pane hides it everywhere, and quick presses leave it shown or hidden by their number', async t => {
  const scene = await startScene(t);
  const {tmux, screen} = scene;
  await split(tmux, '-h', '-l', '37');
  const before = await layoutOf(tmux);
  const sidebar = await show(scene);
  screen.prefix('c');
  await until(async () => (await sidebarsIn(tmux)).length === 2);
  await tmux.run('kill-pane', '-t', sidebar);
  await untilHidden(tmux);
  t.is(await layoutOf(tmux, '%0'), before);
  await tmux.run('select-window', '-t', '%0');
  const toggle = () => scene.desk.ainb('sidebar', {pane: '%0'});
  await Promise.all([toggle(), toggle(), toggle()]);
  t.is((await sidebarsIn(tmux)).length, 1);
  await Promise.all([toggle(), toggle(), toggle()]);
  t.is(await layoutOf(tmux), before);
});

test("its pane is never offered as an agent's", async t => {
  const scene = await startScene(t);
  const {desk, tmux} = scene;
  const sidebar = await show(scene);
  t.is(await tmux.format('#{pane_current_path}', sidebar), desk.home);
  await scriptAgent(desk, {cwd: desk.home}).ask();
  await scene.screen.until('NEEDS YOU');
  const [{name}] = await desk.json('sessions');
  t.regex((await desk.ainb('jump', name, '--pane', sidebar, {pane: '%0'})).stderr, /is not one that fits/);
  t.like(await desk.ainb('jump', name, {pane: '%0'}), {code: 0});
});

test('rows go when their process or the daemon is killed or frozen, and come back; uninstalling hides it', async t => {
  const scene = await startScene(t);
  const {desk, tmux, screen, addAgent} = scene;
  await split(tmux, '-h', '-l', '37');
  const before = await layoutOf(tmux);
  const shop = await addAgent('shop');
  await shop.ask();
  await show(scene);
  for (const findPid of [() => drawers(desk)[0], () => desk.daemonPid()]) {
    await screen.until('NEEDS YOU');
    const from = screen.raw().length;
    signal(findPid(), 'SIGKILL');
    await until(() => /Waiting for ainb.*NEEDS YOU/s.test(screen.raw().slice(from)));
  }
  signal(drawers(desk)[0], 'SIGSTOP');
  await shop.stop();
  await screen.until('DONE 1');
  t.like(await desk.ainb('uninstall', '--all'), {code: 0});
  t.is(await layoutOf(tmux), before);
});

// As tmux-resurrect saves panes and windows, and runs its hook.
const save = `
tmux list-panes -a -F 'pane	#S	#I	#{window_active}	:#F	#P	#T	:#{pane_current_path}	#{pane_active}	sh	:' >"$1"
tmux list-windows -a -F 'window	#S	#I	:#W	#{window_active}	:#F	#{window_layout}	:' >>"$1"
eval "$(tmux show-option -gqv @resurrect-hook-post-save-layout) $1"`;

for (const side of ['left', 'right'])
  test(`tmux-resurrect saves what it would without a sidebar on the ${side}, and the user's hook gets that`, async t => {
    const hook = 'cp "$1" copy; true';
    const scene = await startScene(t, {
      config: `set -g @ainb-sidebar-side ${side}\nset -g automatic-rename off\nset -g @resurrect-hook-post-save-layout '${hook}'`,
    });
    const {desk, tmux} = scene;
    await split(tmux, '-h', '-l', '37');
    const readSaved = async () => {
      t.like(await desk.run('sh', ['-c', save, 'save', 'saved'], {pane: '%0'}), {code: 0, stderr: ''});
      return ['saved', 'copy'].map(name => fs.readFileSync(`${desk.home}/${name}`, 'utf8'));
    };
    const plain = await readSaved();
    await tmux.run('select-pane', '-t', await show(scene));
    t.deepEqual(await readSaved(), plain);
    await hide(scene);
    t.is(await tmux.option('@resurrect-hook-post-save-layout'), hook);
  });
