import test from 'ava';
import {eventually} from '../support/poll.js';
import {startScene} from '../support/scenes.js';

for (const [config, top, bottom] of [
  ['set -g status on', 0, 43],
  ['set -g status 2', 0, 42],
  ['set -g status 3\nset -g status-position top', 3, 44],
  ['set -g @ainb-popup-height 21', 11, 31],
])
  test(`after ${JSON.stringify(config)} the popup covers rows ${top} to ${bottom}, from side to side`, async t => {
    const {screen} = await startScene(t, {config, cols: 160, rows: 45});
    screen.prefix('I');
    // tmux 3.2 keeps the last column for itself.
    const findEdges = () =>
      [/^[╭┌].{157,}[╮┐]$/, /^[╰└].{157,}[╯┘]$/].map(edge => screen.lines().findIndex(line => edge.test(line)));
    await eventually(t, findEdges, [top, bottom]);
    t.regex(screen.text(), /\[main\].*📥/);
  });
