import test from 'ava';
import {eventually, until} from '../support/poll.js';
import {signal} from '../support/processes.js';
import {startScene} from '../support/scenes.js';
import {linkHost} from '../support/ssh.js';
import {drawers, focus, footer, hide, layoutOf, show, sidebarsIn} from './support.js';

const rowOf = (screen, text) => screen.lines().findIndex(line => line.includes(text));

test('at 80x24 it lists agents by group, follows them, leaves the focus alone, and hides without a trace', async t => {
  const scene = await startScene(t, {cols: 80, rows: 24, settings: '[inbox]\nwarm = false\n'});
  const {desk, tmux, screen, addAgent} = scene;
  const before = await layoutOf(tmux);
  await show(scene);
  await screen.until('No agents yet');
  t.is(await screen.pane(), '%0');
  const [shop, api, docs, web] = [
    await addAgent('shop'),
    await addAgent('api'),
    await addAgent('docs'),
    await addAgent('web'),
  ];
  await shop.ask('npm run migrate');
  await api.fail();
  await docs.stop('Wrote the guide');
  await web.prompt('Fix the header');
  await screen.until(
    /NEEDS YOU 1.*! shop +now.*npm run.*FAILED 1.*✗ api.*DONE 1.*✓ docs.*Wrote the guide.*WORKING 1.*● web/s,
  );
  t.is(screen.cell(56, 0).getBgColor(), 3);
  await web.stop();
  await screen.until('DONE 2');
  await hide(scene);
  t.is(await layoutOf(tmux), before);
  await eventually(t, () => drawers(desk), []);
});

test('a click jumps, the sidebar is there too and marks that agent, and back leads to the pane that was left', async t => {
  const scene = await startScene(t, {config: 'set -g mouse on'});
  const {desk, tmux, screen, addAgent} = scene;
  const shop = await addAgent('shop');
  await shop.ask();
  await show(scene);
  await screen.until('! shop');
  screen.click(100, rowOf(screen, '! shop'));
  await eventually(t, screen.pane, shop.pane);
  await screen.until('▌! shop');
  t.is((await sidebarsIn(tmux)).length, 2);
  t.is(drawers(desk).length, 1);
  t.like((await desk.json('sessions'))[0], {pane: shop.pane});
  screen.prefix('A');
  await eventually(t, screen.pane, '%0');
});

test.serial('Enter jumps to the selected agent, and its repeats do not reach that pane', async t => {
  const scene = await startScene(t);
  const {tmux, screen, addAgent} = scene;
  const [shop, api] = [await addAgent('shop'), await addAgent('api', {command: 'cat -n'})];
  await shop.ask();
  await api.stop();
  await show(scene);
  await screen.until('✓ api');
  await focus(scene);
  await screen.pressAlone('j');
  await until(() => screen.cell(100, rowOf(screen, '✓ api')).isInverse());
  await screen.hold('Enter', 1500);
  await eventually(t, screen.pane, api.pane);
  screen.press('end');
  t.is(await tmux.untilPane(api.pane, 'end'), 'end');
});

test('typed and pasted text does nothing, even with its Enter, and Esc gives the focus back', async t => {
  const scene = await startScene(t);
  const {tmux, screen, addAgent} = scene;
  const shop = await addAgent('shop');
  await shop.ask();
  const sidebar = await show(scene);
  await screen.until('! shop');
  await focus(scene);
  await screen.type('jq y', 80);
  await screen.until('Not typed');
  await screen.pressAlone('Enter');
  await screen.until('Enter again jumps');
  await tmux.paste(sidebar, 'yes\n\n');
  await screen.until('Not typed');
  screen.press('C-c', 'C-z', 'C-d');
  t.is(await screen.pane(), sidebar);
  await screen.pressAlone('Escape');
  await eventually(t, screen.pane, '%0');
  await screen.untilGone('Not typed');
  t.regex(screen.text(), /NEEDS YOU 1/);
  t.notRegex(await tmux.capture('%0'), /[jy]/);
});

test("an agent's text cannot act on the terminal or on tmux", async t => {
  const scene = await startScene(t);
  const sidebar = await show(scene);
  await (await scene.addAgent('shop')).ask('#{pid}\x1b]2;x\x07\x1b[2J');
  t.regex(await scene.screen.until('#{pid}'), /NEEDS YOU 1.*prefix\+I/s);
  t.is(await scene.tmux.format('#{pane_title}', sidebar), 'ainb');
});

test('the key, side, width, ASCII and NO_COLOR are as set, and a reload applies a change', async t => {
  const config = `set -g @ainb-sidebar-key B\nset -g @ainb-sidebar-side left\nset -g @ainb-sidebar-width 40\nset -g @ainb-ascii on\nset-environment -g NO_COLOR 1`;
  const {desk, tmux, screen, addAgent} = await startScene(t, {config});
  await (await addAgent('shop')).stop();
  const before = await layoutOf(tmux);
  screen.prefix('B');
  await screen.until('+ shop');
  t.true(screen.cell(1, 0).isFgDefault());
  const [sidebar] = await sidebarsIn(tmux);
  const place = () => tmux.format('#{pane_left} #{pane_width}', sidebar);
  t.is(await place(), '0 40');
  await tmux.run('set', '-g', '@ainb-sidebar-side', 'right', ';', 'set', '-g', '@ainb-sidebar-width', '30');
  await desk.run(`${await tmux.option('@ainb_root')}/ainb.tmux`, [], {pane: '%0'});
  await eventually(t, place, '90 30');
  t.like(await desk.ainb('sidebar', {pane: '%0'}), {code: 0, stdout: ''});
  t.is(await layoutOf(tmux), before);
});

test('a key that is taken is left alone, and outside tmux the command says why it cannot work', async t => {
  const {desk, tmux} = await startScene(t, {config: 'bind b display mine'});
  t.regex(await tmux.run('list-keys', '-T', 'prefix', 'b'), /display-message mine/);
  t.regex((await desk.ainb('sidebar')).stderr, /inside tmux/);
});

test('two clients each have it, a new window gets it, and a window that nobody has shown is left alone', async t => {
  const scene = await startScene(t);
  const {tmux, screen} = scene;
  await tmux.newPane({session: 'work'});
  const unseen = await tmux.newPane({session: 'work'});
  await show(scene);
  await (await tmux.attach({session: 'work'})).until(footer);
  screen.prefix('c');
  await until(async () => (await sidebarsIn(tmux)).length === 3);
  await screen.until(footer);
  t.deepEqual(await sidebarsIn(tmux, unseen), []);
  await hide(scene);
});

test("a linked host's agent is listed, and a click connects to it", async t => {
  const [near, far] = [await startScene(t, {config: 'set -g mouse on'}), await startScene(t)];
  await linkHost(near.desk, far.desk);
  await show(near);
  await (await far.addAgent('shop', {command: 'echo this-is-shop; exec sh'})).ask();
  await near.screen.until('! shop@devbox');
  near.screen.click(100, rowOf(near.screen, '! shop@devbox'));
  t.regex(await near.screen.until('this-is-shop'), /@devbox/);
});

test('keys that were typed while nothing drew the sidebar are dropped', async t => {
  const scene = await startScene(t);
  const {desk, screen, addAgent} = scene;
  await (await addAgent('shop')).ask();
  const sidebar = await show(scene);
  await focus(scene);
  const [drawer] = drawers(desk);
  signal(desk.daemonPid(), 'SIGSTOP');
  signal(drawer, 'SIGKILL');
  await screen.until('Waiting for ainb');
  await scene.tmux.keys(sidebar, 'x');
  signal(desk.daemonPid(), 'SIGCONT');
  await screen.until('NEEDS YOU');
  await screen.pressAlone('Enter');
  await eventually(t, screen.pane, '%1');
});
