import {type Line, lineWidth, textOf} from '../view/cells';
import {isSimple} from '../view/width';
import type {Ink} from './ink';

const saveCursor = '\x1b7';
const restoreCursor = '\x1b8';
/** tmux 3.3 puts whatever is written after a zero-width joiner into the cell before it, and drops it if that is full. */
const looseJoiner = /\u200d(?=[ -~]|$)/g;
/** A blank for it to take instead. Any other terminal writes over that blank. */
const closedJoiner = `\u200d${saveCursor} ${restoreCursor}`;

function toColumn(column: number): string {
  return `\x1b[${column + 1}G`;
}

/** Splits a line before each padding. */
function runsOf(line: Line): Line[] {
  const runs: Line[] = [[]];
  for (const part of line) {
    if (part.isPadding) runs.push([]);
    runs.at(-1)?.push(part);
  }
  return runs;
}

/**
 * Each run of text is written unbroken, so that tmux joins its characters as it does in a pane. A run may take fewer cells
 * than it was given. So blanks go first, to leave nothing of the last frame, and the column is set anew at the padding.
 */
function paint(line: Line, ink: Ink, savesCursor: boolean): string {
  let column = 0;
  let output = '';
  let lastStyle: string | undefined;
  let isSaved = false;
  const write = (text: string, style: string): void => {
    if (text === '') return;
    if (style !== lastStyle) output += `\x1b[${ink(style)}m`;
    lastStyle = style;
    output += text;
  };
  const runs = runsOf(line);
  for (const [index, run] of runs.entries()) {
    const width = lineWidth(run);
    const isExact = isSimple(textOf(run));
    if (!isExact) write(' '.repeat(width) + toColumn(column), runs[index + 1]?.[0]?.style ?? '');
    for (const {text, style, isCursor} of run) {
      if (isCursor && savesCursor) {
        output += saveCursor;
        isSaved = true;
      }
      // A terminal saves only one place.
      write(isExact || isSaved ? text : text.replace(looseJoiner, closedJoiner), style);
    }
    column += width;
    if (!isExact) output += toColumn(column);
  }
  return `${output}\x1b[0m`;
}

export function encodeLine(line: Line, ink: Ink): string {
  return paint(line, ink, false);
}

/** Returns the bytes that turn the screen from one frame into the next: only changed lines, and never a clear. */
export function diffFrames(before: string[], after: string[]): string {
  return after.map((line, row) => (line === before[row] ? '' : `\x1b[${row + 1};1H${line}`)).join('');
}

/** Returns the bytes that show the terminal's cursor where a frame has it, or that hide it. */
export function placeCursor(lines: Line[], ink: Ink): string {
  const row = lines.findIndex(line => line.some(({isCursor}) => isCursor));
  const line = lines[row];
  if (!line) return '\x1b[?25l';
  const before = line.slice(
    0,
    line.findIndex(({isCursor}) => isCursor),
  );
  if (isSimple(textOf(before))) return `\x1b[${row + 1};${lineWidth(before) + 1}H\x1b[?25h`;
  // Only the terminal knows where this text ends, so the line is painted again to find out.
  return `\x1b[${row + 1};1H${paint(line, ink, true)}${restoreCursor}\x1b[0m\x1b[?25h`;
}
