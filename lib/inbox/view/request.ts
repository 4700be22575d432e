// A request as the user must read it before they allow it.
import type {Detail} from '../../protocol/data/snapshot';
import {labelLines, requestName} from '../model/drawn';
import {bold, type Line, span, styles, wrap} from './cells';
import type {Glyphs} from './glyphs';
import {renderMarkdown} from './markdown';

export const diffStyles: Record<string, string> = {'+': styles.green, '-': styles.red, '@': styles.cyan};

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

export function requestLines(pending: NonNullable<Detail['pending']>, width: number, glyphs: Glyphs): Line[] {
  const {kind, summary, body, isDiff} = pending.request;
  const name = requestName(pending);
  // The summary may end by repeating a command, and then only its label is kept.
  const repeated = [...summary.matchAll(/: /g)]
    .slice(0, 5)
    .find(({index}) => kind === 'permission' && body !== '' && body.startsWith(summary.slice(index + 2)));
  const label = repeated ? summary.slice(0, repeated.index + 1) : summary;
  const isRepeat = kind === 'question' && body.startsWith(summary);
  const heading = isRepeat ? [] : label.split('\n').map(line => wrap(line, width, bold(styles.yellow)));
  if (kind === 'plan' && body !== '')
    return labelLines(name, [...heading, ...renderMarkdown(body, width, glyphs).map(line => [line])], width);
  const lines = body === '' ? [] : body.split('\n');
  const numbers = isDiff ? numberLines(lines) : [];
  const digits = numbers.reduce((most: number, number) => Math.max(most, `${number ?? ''}`.length), 0);
  const gutterOf = (index: number): number => (typeof numbers[index] === 'number' ? digits + 1 : 0);
  const paragraphs = lines.map((line, index) =>
    wrap(line, width - gutterOf(index), (isDiff && diffStyles[line[0] ?? '']) || ''),
  );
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
