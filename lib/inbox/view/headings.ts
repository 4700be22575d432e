// The headings of the list, and the tally above it. What needs the user is a block of colour, and the rest is text.
import type {Row} from '../../core/rows';
import {projectOf, type Status, shownRows, statuses, statusOf} from '../model/selection';
import type {State} from '../model/state';
import {badge, bold, type Line, lineWidth, span, styles} from './cells';
import {spread} from './frame';
import {glyphsOf} from './glyphs';

const headingStyles: Record<string, string> = {
  'needs you': badge(styles.yellow),
  failed: badge(styles.red),
  done: bold(styles.green),
  pinned: bold(styles.magenta),
  working: bold(styles.cyan),
};

export function headingStyle(heading: string): string {
  return headingStyles[heading] ?? bold(styles.dim);
}

function countOf(status: Status, count: number): string {
  return `${count} ${status === 'needs you' && count > 1 ? 'need you' : status}`;
}

/** The most urgent first, for as long as they fit in `room`. */
export function tally(state: State, rows: Row[], room: number): Line {
  const all = rows.map(statusOf);
  const dot = span(` ${glyphsOf(state).dot} `, styles.dim);
  const counts = statuses.flatMap(status => {
    const count = all.filter(each => each === status).length;
    const colour = {'needs you': '', failed: styles.red, done: styles.green, working: styles.cyan}[status as string];
    const style = colour === undefined ? styles.dim : colour || styles.bold;
    return count > 0 && status !== 'gone' ? [[dot, span(countOf(status, count), style)]] : [];
  });
  while (counts.length > 0 && lineWidth(counts.flat()) > room) counts.pop();
  return counts.flat().slice(1);
}

export function headingLine(state: State, heading: string): Line {
  const {rule} = glyphsOf(state);
  if (heading === '') return [];
  if (!state.isByProject) {
    const style = headingStyle(heading);
    return spread(state, [span(' '), span(` ${heading.toUpperCase()} `, style), span(' ')], [span(' ')], rule);
  }
  const rows = shownRows(state).filter(row => projectOf(row) === heading);
  const counts = [span(' '), ...tally(state, rows, state.size.columns / 2), span(' ')];
  return spread(state, [span(`  ${heading} `, bold(styles.accent))], counts, rule);
}
