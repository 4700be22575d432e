import {openItem} from '../../core/items';
import type {Row} from '../../core/rows';
import type {State} from '../model/state';
import {badge, bold, type Span, span, styles} from './cells';

const unicode = {
  done: '✓',
  failed: '✗',
  working: '●',
  idle: '○',
  gone: '–',
  rule: '─',
  bar: '│',
  dot: '·',
  more: '…',
  down: '↓',
  up: '↑',
  bullet: '•',
  warning: '▲',
  stripe: '▌',
  topJoint: '┬',
  bottomJoint: '┴',
};
const ascii: typeof unicode = {
  done: '+',
  failed: 'x',
  working: '*',
  idle: 'o',
  gone: '-',
  rule: '-',
  bar: '|',
  dot: '-',
  more: '~',
  down: 'v',
  up: '^',
  bullet: '-',
  warning: '!!',
  stripe: '|',
  topJoint: '+',
  bottomJoint: '+',
};

export type Glyphs = typeof unicode;

export function glyphsOf({settings}: State): Glyphs {
  return settings.isAscii ? ascii : unicode;
}

/** Each state has a shape as well as a colour. One that needs no attention is dim. */
export function markOf(row: Row, glyphs: Glyphs): Span {
  const item = openItem(row);
  const style = (colour: string): string => (item ? bold(colour) : styles.dim);
  if (row.item?.snoozedUntil) return span('z', styles.dim);
  const kind = item?.kind ?? row.state;
  switch (kind) {
    case 'blocked':
      return span(row.wait?.kind === 'question' ? '?' : '!', item ? badge(styles.yellow) : styles.dim);
    case 'failed':
      return span(glyphs.failed, item ? badge(styles.red) : styles.dim);
    case 'done':
      return span(glyphs.done, style(styles.green));
    case 'note':
      return span('i', style(styles.cyan));
    case 'mail':
      return span('@', style(styles.cyan));
    case 'working':
      return span(glyphs.working, styles.cyan);
    case 'idle':
    case 'gone':
      return span(glyphs[kind], styles.dim);
  }
}
