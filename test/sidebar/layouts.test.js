// Plays random layouts in a real tmux. Set AINB_SEED for others.
import test from 'ava';
import {eventually, until} from '../support/poll.js';
import {startScene} from '../support/scenes.js';
import {hide, layoutOf, show, sidebarsIn} from './support.js';

const seed = Number(process.env.AINB_SEED ?? 1);
const rounds = 10;

const createRandom = state => {
  const below = limit => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  return {below, pick: choices => choices[below(choices.length)]};
};

const presets = ['tiled', 'even-horizontal', 'even-vertical', 'main-vertical'];

const start = async (t, side, offset) => {
  const scene = await startScene(t, {config: `set -g @ainb-sidebar-side ${side}`, cols: 160, rows: 48});
  const {tmux, screen} = scene;
  const {below, pick} = createRandom(seed * 1000 + offset);
  const ownPanes = async () => {
    const sidebars = await sidebarsIn(tmux);
    return (await tmux.run('list-panes', '-t', 'main:', '-F', '#{pane_id}'))
      .split('\n')
      .filter(id => !sidebars.includes(id));
  };
  const change = async () => {
    const panes = await ownPanes();
    const [pane, other] = [pick(panes), pick(panes)];
    const split = [
      'split-window',
      pick(['-h', '-v', '-hb', '-vb', '-hf', '-vf']),
      '-l',
      `${20 + below(50)}%`,
      '-t',
      pane,
    ];
    const command = pick([
      split,
      split,
      ['resize-pane', pick(['-L', '-R', '-U', '-D']), '-t', pane, 1 + below(9)],
      ['join-pane', pick(['-h', '-vb', '-hb']), '-s', other, '-t', pane],
      pick([
        ['select-layout', '-t', pane, pick(presets)],
        ['rotate-window', '-t', pane],
      ]),
      panes.length > 2 ? ['kill-pane', '-t', pane] : split,
    ]);
    await tmux.run(...command).catch(error => t.regex(error.message, /no space|too small|must be different|identical/));
  };
  /** The daemon has seen the window as it is now. */
  const settle = () =>
    until(async () => {
      const [layout, , last] = (await tmux.format('#{window_layout} #{@ainb_sidebar_memory}', 'main:')).split(' ');
      return layout === last;
    });
  const resize = async (cols, rows) => {
    screen.resize(cols, rows);
    await eventually(t, () => tmux.format('#{window_width} #{window_height}', 'main:'), `${cols} ${rows - 1}`);
    await settle();
  };
  const renew = async () => {
    await tmux.run('kill-pane', '-a', '-t', 'main:');
    for (let count = 2 + below(7); count > 0; count--) await change();
  };
  return {scene, tmux, below, ownPanes, change, settle, resize, renew};
};

for (const [index, side] of ['left', 'right'].entries()) {
  test(`on the ${side}, hiding gives back the exact layout and focus, even after the terminal was resized`, async t => {
    const {scene, tmux, below, resize, renew} = await start(t, side, 1 + index);
    const read = () => tmux.format('#{pane_id} #{window_layout}', 'main:');
    for (let round = 0; round < rounds; round++) {
      await renew();
      const before = await read();
      await show(scene);
      if (below(2))
        for (const size of [
          [50 + below(150), 30 + below(30)],
          [160, 48],
        ])
          await resize(...size);
      await hide(scene);
      t.is(await read(), before, `seed ${seed}, round ${round}`);
    }
  });

  test(`on the ${side}, it stays at the edge through the user's changes, and hiding keeps their proportions`, async t => {
    const {scene, tmux, ownPanes, change, settle, renew} = await start(t, side, 3 + index);
    const measure = async panes => {
      const format = '#{pane_id} #{pane_left} #{pane_width} #{pane_top} #{pane_height}';
      const lines = (await tmux.run('list-panes', '-t', 'main:', '-F', format))
        .split('\n')
        .map(line => line.split(' '));
      return panes.map(pane =>
        lines
          .find(([id]) => id === pane)
          .slice(1)
          .map(Number),
      );
    };
    for (let round = 0; round < rounds; round++) {
      await renew();
      const sidebar = await show(scene);
      for (let count = 0; count < 3; count++) await change().then(settle);
      const where = `seed ${seed}, round ${round}: ${await layoutOf(tmux)}`;
      const panes = await ownPanes();
      const [[left, width, , height], ...shown] = await measure([sidebar, ...panes]);
      t.deepEqual([side === 'left' ? left : 160 - left - width, height], [0, 47], where);
      await hide(scene);
      const ratio = 160 / (159 - width);
      for (const [at, [, columns, ...vertical]] of (await measure(panes)).entries()) {
        t.deepEqual(vertical, shown[at].slice(2), where);
        t.true(Math.abs(columns - shown[at][1] * ratio) <= panes.length, where);
      }
    }
  });
}
