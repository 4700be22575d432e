import test from 'ava';
import {findTheme, themeNames} from '../../../dist/config/themes.js';
import {inkOf} from '../../../dist/inbox/terminal/ink.js';
import {badge, styles} from '../../../dist/inbox/view/cells.js';

const roles = [...Object.values(styles), badge(styles.yellow), badge(styles.red), badge(styles.accent)];

const luminance = channels =>
  channels
    .map(channel => channel / 255)
    .map(value => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);

const contrastOf = codes => {
  const [ink, paper] = [38, 48].map(layer =>
    luminance(new RegExp(`;${layer};2;(\\d+);(\\d+);(\\d+)`).exec(codes).slice(1)),
  );
  return Math.max(ink, paper) / Math.min(ink, paper);
};

test('with no colour, a style has only attributes, and what must stand out is reversed', t => {
  for (const style of roles) t.regex(inkOf(null)(style), /^0(;[1-9])*$/);
  for (const style of [styles.selected, styles.match, styles.addedWord, badge(styles.red)])
    t.regex(inkOf(null)(style), /;7/);
});

test("the default names only the terminal's own colours", t => {
  for (const style of roles) t.regex(inkOf('terminal')(style), /^0(;([1-9]|[34][0-7]))*$/);
});

test('in each theme, text can be read on every background', t => {
  const backgrounds = [
    '',
    styles.selected,
    styles.bar,
    styles.addedLine,
    styles.removedLine,
    styles.addedWord,
    styles.removedWord,
  ];
  for (const theme of themeNames.slice(1))
    for (const style of [
      ...backgrounds,
      styles.dim,
      styles.match,
      badge(styles.yellow),
      badge(styles.red),
      badge(styles.accent),
    ])
      t.true(contrastOf(inkOf(theme)(style)) >= 3, `${theme} ${style}: ${contrastOf(inkOf(theme)(style))}`);
});

test("a theme keeps a pane's own exact colours", t => {
  t.is(inkOf('gruvbox')('1;38;5;31;48;2;1;2;3'), '0;1;38;5;31;48;2;1;2;3');
});

test('a theme is found as its makers spell it', t => {
  t.deepEqual(['Tokyo Night', 'tokyonight', 'catppuccin_mocha', 'Gruvbox Dark', 'dark'].map(findTheme), [
    ...['tokyo-night', 'tokyo-night', 'catppuccin', 'gruvbox'],
    undefined,
  ]);
});
