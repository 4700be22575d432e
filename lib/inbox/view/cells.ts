// Text laid out in terminal cells. All text enters the screen through `span`, so none of it can act as a command.
import {visible, visibleBetween} from '../../basics/text';
import {isNarrow, isSimple, widthOf} from './width';

export {widthOf};

/** The part of a request that a span shows; see drawn.ts. Offsets compare only within one `layout`. */
export type Piece = {name: string; from: number; to: number; total: number; layout: number};

export type Source = {language: string; text: string};

/** `style` holds SGR parameters and roles, such as `1;badge;33`. terminal/ink.ts gives each the theme's colour. */
export type Span = {
  text: string;
  style: string;
  piece?: Piece;
  /** Where in some code the text starts; see code.ts. */
  code?: {source: Source; at: number};
  isCursor?: boolean;
  isPadding?: boolean;
};
export type Line = Span[];

export const styles = {
  bold: '1',
  dim: '2',
  italic: '3',
  underline: '4',
  reverse: '7',
  red: '31',
  green: '32',
  yellow: '33',
  blue: '34',
  magenta: '35',
  cyan: '36',
  /** The colour of keys, titles and whatever has the focus. */
  accent: 'accent',
  border: 'border',
  /** A block in the span's colour, with the text on it. */
  badge: 'badge',
  selected: 'selected',
  /** What a search has found. */
  match: 'match',
  /** Backgrounds that only a theme draws. */
  bar: 'bar',
  raised: 'raised',
  addedLine: 'addedLine',
  removedLine: 'removedLine',
  addedWord: 'addedWord',
  removedWord: 'removedWord',
};

export function badge(colour: string): string {
  return `${styles.bold};${styles.badge};${colour}`;
}

/** Adds a style to every span of a line, its padding too. */
export function withStyle(line: Line, style: string): Line {
  return style === ''
    ? line
    : line.map(part => ({...part, style: part.style === '' ? style : `${part.style};${style}`}));
}

export function bold(style: string): string {
  return `${styles.bold};${style}`;
}

const printableAscii = /^[ -~]*$/;
let segmenter: Intl.Segmenter | undefined;

export function span(text: string, style = ''): Span {
  return {text: printableAscii.test(text) ? text : visible(text).replaceAll('\n', ' '), style};
}

/** As `span`, for the parts of one text. */
export function spans(parts: Line): Line {
  return parts.map(({text, style}, index) => ({
    text: visibleBetween(parts[index - 1]?.text ?? '', text, parts[index + 1]?.text ?? '').replaceAll('\n', ' '),
    style,
  }));
}

/** Blanks that end a column. They also take up whatever room the terminal did not need for the text before them. */
export function padding(width: number): Span {
  return {text: ' '.repeat(Math.max(0, width)), style: '', isPadding: true};
}

/** The terminal's own cursor goes here, and with it an input method's candidates. */
export const cursor: Span = {text: '', style: '', isCursor: true};

function* eachGrapheme(text: string): Generator<string> {
  if (isSimple(text)) return yield* text;
  segmenter ??= new Intl.Segmenter();
  let last = '';
  for (const {segment} of segmenter.segment(text)) {
    // tmux puts what follows a zero-width joiner into the same cell, as in a Sinhala conjunct.
    if (last === '' || (last.endsWith('\u200d') && !printableAscii.test(segment))) last += segment;
    else {
      yield last;
      last = segment;
    }
  }
  yield last;
}

export function graphemes(text: string): string[] {
  return [...eachGrapheme(text)];
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, {text}) => sum + widthOf(text), 0);
}

function takeFitting(pieces: Iterable<string>, width: number): string {
  let taken = '';
  let used = 0;
  for (const piece of pieces) {
    used += widthOf(piece);
    if (used > width) break;
    taken += piece;
  }
  return taken;
}

/** The longest start of `text` that fits in `width` cells. */
export function takeWidth(text: string, width: number): string {
  const start = text.slice(0, Math.max(0, width) * 16);
  if (isNarrow(start)) return start.slice(0, Math.max(0, width));
  return takeFitting(eachGrapheme(start.replace(/[\ud800-\udbff]$/, '')), width);
}

/** As `takeWidth`, but splits a grapheme that is wider than the line. */
function takeLine(text: string, width: number): string {
  return takeWidth(text, width) || takeFitting(text, width) || ([...text.slice(0, 2)][0] ?? '');
}

/** Cuts or pads a line to exactly `width` cells. */
export function fitTo(line: Line, width: number, ellipsis = ''): Line {
  const isCut = lineWidth(line) > width;
  const mark = isCut ? takeWidth(ellipsis, width) : '';
  let room = width - mark.length;
  const fitted: Line = [];
  for (const part of line) {
    const {text, style} = part;
    const taken = isCut ? takeWidth(text, room) : text;
    room -= widthOf(taken);
    fitted.push(taken === text ? part : {text: taken + mark, style});
    if (taken !== text) break;
  }
  return [...fitted, padding(room)];
}

/** Breaks at spaces where it can, and loses no character. */
export function wrap(text: string, width: number, style = ''): Line[] {
  return visible(text)
    .split('\n')
    .flatMap(paragraph => {
      const lines: Line[] = [];
      let rest = paragraph;
      do {
        let taken = takeLine(rest, width);
        const space = taken.lastIndexOf(' ');
        if (taken.length < rest.length && space > width / 2) taken = taken.slice(0, space + 1);
        lines.push([{text: taken, style}]);
        rest = rest.slice(taken.length);
      } while (rest !== '');
      return lines;
    });
}

export function textOf(line: Line): string {
  return line.map(({text}) => text).join('');
}

/** The part of a line between two places in its text. */
export function sliceLine(line: Line, from: number, to = Number.POSITIVE_INFINITY): Line {
  let end = 0;
  return line.flatMap(({text, style, code}) => {
    const start = end;
    end += text.length;
    if (start >= to || end <= from) return [];
    const skipped = Math.max(0, from - start);
    return {text: text.slice(skipped, to - start), style, ...(code && {code: {...code, at: code.at + skipped}})};
  });
}

/** Adds a style between each pair of places in a line's text. The pairs are in order. */
export function markRanges(line: Line, ranges: [from: number, to: number][], style: string): Line {
  if (ranges.length === 0) return line;
  const marked = ranges.flatMap(([from, to], index) => [
    ...sliceLine(line, ranges[index - 1]?.[1] ?? 0, from),
    ...withStyle(sliceLine(line, from, to), style),
  ]);
  return [...marked, ...sliceLine(line, ranges.at(-1)?.[1] ?? 0)];
}

/** As `wrap`, for text in several styles. */
export function wrapStyled(parts: Line, width: number): Line[] {
  const paragraphs: Line[] = [[]];
  for (const {text, style} of parts)
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) paragraphs.push([]);
      paragraphs.at(-1)?.push({text: piece, style});
    }
  return paragraphs.map(spans).flatMap(paragraph => {
    let end = 0;
    return wrap(textOf(paragraph), width).map(line => {
      const start = end;
      end += textOf(line).length;
      return end === start ? line : sliceLine(paragraph, start, end);
    });
  });
}

/** Puts `first` before the first line, and `rest` before each of the others. */
export function indent(lines: Line[], first: Span, rest = first): Line[] {
  return lines.map((line, row) => [row === 0 ? first : rest, ...line]);
}

export function padTo(lines: Line[], height: number): Line[] {
  return Array.from({length: Math.max(0, height)}, (_, index) => lines[index] ?? []);
}

/** A key and what it does, as a footer shows them. */
export function keyHint(key: string, label: string): Line {
  return [span(` ${key}`, bold(styles.accent)), span(` ${label} `, styles.dim)];
}
