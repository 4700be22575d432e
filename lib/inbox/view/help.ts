// The help page's groups, in as many columns as fit.
import type {HelpSection} from '../model/mode';
import {bold, fitTo, indent, type Line, span, styles, widthOf, wrap} from './cells';

const narrowestColumn = 38;
/** From this width on, a column also has each action's name for [inbox.keys]. */
const namedColumn = 56;
const helpWidth = 31;

function sectionLines({title, lines}: HelpSection, width: number): Line[] {
  const keyWidth = Math.min(14, Math.max(6, ...lines.map(({keys}) => widthOf(span(keys).text)))) + 1;
  const described = lines.flatMap(({keys, help, name}) => {
    const isNamed = width >= namedColumn && help.length <= helpWidth;
    const text = isNamed ? [[span(help.padEnd(helpWidth)), span(name, styles.dim)]] : wrap(help, width - keyWidth - 1);
    const margin = span(' '.repeat(keyWidth));
    const [first = [], ...rest] = text;
    return [[...fitTo([span(keys, bold(styles.accent))], keyWidth), ...first], ...indent(rest, margin)];
  });
  return [[span(title, bold(styles.underline))], ...described, []];
}

/** Fills columns of `height` lines in turn, and splits no section. */
function fillColumns(sections: Line[][], height: number): Line[][] {
  const columns: Line[][] = [];
  for (const section of sections) {
    const last = columns.at(-1);
    if (last && last.length + section.length <= height) last.push(...section);
    else columns.push([...section]);
  }
  return columns;
}

export function helpLines(sections: HelpSection[], width: number): Line[] {
  const count = Math.max(1, Math.min(3, Math.floor(width / narrowestColumn)));
  const columnWidth = Math.floor(width / count);
  const drawn = sections.map(section => sectionLines(section, columnWidth));
  let height = Math.max(...drawn.map(lines => lines.length));
  while (fillColumns(drawn, height).length > count) height++;
  const columns = fillColumns(drawn, height);
  return Array.from({length: height}, (_, row) => columns.flatMap(lines => fitTo(lines[row] ?? [], columnWidth)));
}
