// A request as the user must read it before they allow it.
import type {Detail} from '../../protocol/data/snapshot';
import {labelLines, requestName} from '../model/drawn';
import {bold, type Line, markRanges, span, styles, wrap} from './cells';
import {createSource, linesOf, wrapCode} from './code';
import type {Glyphs} from './glyphs';
import {renderMarkdown} from './markdown';

/** A removed line gets its old number, and any other line its new number. */
function numberLines(lines: string[]): (number | null)[] {
  let next: {before: number; after: number} | null = null;
  return lines.map(line => {
    const [, before, after] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    if (before || line.startsWith('Creates ')) next = {before: Number(before ?? 1), after: Number(after ?? 1)};
    else if (!/^[-+ \\]/.test(line)) next = null;
    else if (next && line[0] === '-') return next.before++;
    else if (next && line[0] !== '\\') {
      next.before += Number(line[0] === ' ');
      return next.after++;
    }
    return null;
  });
}

/** An added line has a green sign, and otherwise the colours of its language. */
function editParagraphs(file: string, lines: string[], widthAt: (index: number) => number): Line[][] {
  const isCode = (line: string): boolean => /^[+ ]/.test(line);
  const code = linesOf(
    createSource(
      file,
      lines.map(line => (isCode(line) ? ` ${line.slice(1)}` : '')),
    ),
  );
  return lines.map((line, index) => {
    const width = widthAt(index);
    if (!isCode(line)) return wrap(line, width, {'-': styles.red, '@': styles.cyan}[line[0] ?? '']);
    const signed = (code[index] ?? []).map(part => ({...part, text: line.charAt(0) + part.text.slice(1)}));
    if (line[0] === ' ') return wrapCode(signed, width);
    const [first = [], ...rest] = wrapCode(signed, width, styles.addedLine);
    return [markRanges(first, [[0, 1]], `${bold(styles.green)};${styles.addedWord}`), ...rest];
  });
}

/** The lines after the command say how it would run. */
function commandParagraphs(command: string, lines: string[], width: number): Line[][] {
  const length = command === '' ? 0 : command.split('\n').length;
  const code = length === 0 ? [] : linesOf(createSource('bash', lines.slice(0, length)));
  return [...code.map(line => wrapCode(line, width)), ...lines.slice(length).map(line => wrap(line, width))];
}

export function requestLines(pending: NonNullable<Detail['pending']>, width: number, glyphs: Glyphs): Line[] {
  const {kind, summary, body, isDiff} = pending.request;
  const name = requestName(pending);
  // The summary may end by repeating a command, and then only its label is kept.
  const repeated = [...summary.matchAll(/: /g)]
    .slice(0, 5)
    .find(({index}) => kind === 'permission' && body !== '' && body.startsWith(summary.slice(index + 2)));
  const label = repeated ? summary.slice(0, repeated.index + 1) : summary;
  const isRepeat = kind === 'question' && body.startsWith(summary);
  const heading = isRepeat ? [] : label.split('\n').map(line => wrap(line, width, styles.bold));
  if (kind === 'plan' && body !== '')
    return labelLines(name, [...heading, ...renderMarkdown(body, width, glyphs).map(line => [line])], width);
  const lines = body === '' ? [] : body.split('\n');
  const numbers = isDiff ? numberLines(lines) : [];
  const digits = numbers.reduce((most: number, number) => Math.max(most, `${number ?? ''}`.length), 0);
  const gutterOf = (index: number): number => (typeof numbers[index] === 'number' ? digits + 1 : 0);
  const command = repeated && /bash|shell|command|exec|run/i.test(label) ? summary.slice(repeated.index + 2) : '';
  const paragraphs = isDiff
    ? editParagraphs(summary, lines, index => width - gutterOf(index))
    : commandParagraphs(command, lines, width);
  // The numbers need not be read, so they are added after the labels.
  const margins = paragraphs.flatMap((rows, index) =>
    rows.map((_, row) => (row === 0 && gutterOf(index) ? `${numbers[index]} ` : '').padStart(gutterOf(index))),
  );
  const top = heading.flat().length;
  return labelLines(name, [...heading, ...paragraphs]).map((line, row) => [
    span(margins[row - top] ?? '', styles.dim),
    ...line,
  ]);
}
