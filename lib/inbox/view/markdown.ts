// An agent's markdown as lines of cells. The user may approve what this shows, so it hides no word: a link shows its
// address, and HTML, backslashes, a list's numbers and the marks in a path stay as they were written.
import type {MarkedToken, Token, Tokens} from 'marked';
import {isEmphasis} from '../../basics/reply-lines';
import {bold, indent, type Line, lineWidth, padding, span, styles, textOf, widthOf, wrap, wrapStyled} from './cells';
import {createSource, linesOf, wrapCode} from './code';
import type {Glyphs} from './glyphs';
import {parseMarkdown} from './markdown-parser';

/** With less room than this, nesting or a table's column would leave a word or less on each line. */
const narrowest = 8;
/** Each level of emphasis adds two characters to a style. */
const deepestStyle = 12;

function plus(style: string, more: string): string {
  return style === '' ? more : `${style};${more}`;
}

function inline(tokens: Token[], style = ''): Line {
  return (tokens as MarkedToken[]).flatMap((token, index): Line => {
    const asWritten = [{text: token.raw, style}];
    const before = tokens[index - 1]?.raw.slice(-2) ?? '';
    if (style.length > deepestStyle) return asWritten;
    switch (token.type) {
      case 'strong':
      case 'em':
        if (!isEmphasis(before, token.raw, tokens[index + 1]?.raw ?? '')) return asWritten;
        return inline(token.tokens, plus(style, token.type === 'em' ? styles.italic : styles.bold));
      case 'codespan':
        return [{text: token.text, style: plus(style, styles.cyan)}];
      case 'link': {
        // `handlers[name](event)` is no link, and the parser takes backslashes out of an address.
        if (/\w$/.test(before) || token.raw.includes('\\')) return asWritten;
        const label = inline(token.tokens, plus(style, styles.underline));
        const isBare = token.href.endsWith(token.raw) || token.href === token.text;
        return isBare ? label : [...label, {text: ` (${token.href})`, style: plus(style, styles.dim)}];
      }
      case 'text':
        return token.tokens ? inline(token.tokens, style) : [{text: token.text, style}];
      default:
        return asWritten;
    }
  });
}

function list({items, loose}: Tokens.List, width: number, glyphs: Glyphs): Line[] {
  const markOf = (raw: string): string => /^\s*(\d+[.)])/.exec(raw)?.[1] ?? glyphs.bullet;
  const room = items.reduce((most, {raw}) => Math.max(most, markOf(raw).length), 0) + 1;
  return items.flatMap(({raw, tokens, task, checked}) => {
    const mark = markOf(raw).padEnd(room) + (task ? `[${checked ? 'x' : ' '}] ` : '');
    const content = (loose ? tokens.map(withoutCheckbox) : tokens).filter(({type}) => type !== 'checkbox');
    const lines = blocks(content, width - mark.length, glyphs, false);
    return indent(lines.length > 0 ? lines : [[]], span(mark, styles.dim), span(' '.repeat(mark.length)));
  });
}

function withoutCheckbox(token: Token): Token {
  const inner = 'tokens' in token && token.tokens;
  return inner ? {...token, tokens: inner.filter(({type}) => type !== 'checkbox')} : token;
}

/** Takes cells from the widest column until all fit. Returns null if one would get too narrow to read. */
function fitColumns(wanted: number[], room: number): number[] | null {
  for (let most = Math.min(room, Math.max(...wanted)); most >= 1; most--) {
    const widths = wanted.map(width => Math.min(width, most));
    if (widths.reduce((sum, width) => sum + width, 0) <= room) return widths;
    if (most <= narrowest) break;
  }
  return null;
}

function align(line: Line, width: number, side: Tokens.Table['align'][number] | undefined): Line {
  const gap = Math.max(0, width - lineWidth(line));
  const before = side === 'right' ? gap : side === 'center' ? Math.floor(gap / 2) : 0;
  return [span(' '.repeat(before)), ...line, padding(gap - before)];
}

function table(token: Tokens.Table, width: number, glyphs: Glyphs): Line[] {
  const header = token.header.map(cell => inline(cell.tokens, styles.bold));
  const rows = token.rows.map(row => row.map(cell => inline(cell.tokens)));
  const wanted = header.map((_, column) =>
    Math.max(1, ...[header, ...rows].map(row => widthOf(span(textOf(row[column] ?? [])).text))),
  );
  const widths = fitColumns(wanted, width - 3 * (header.length - 1));
  // With no room for columns, each row becomes a list of its cells, named by their headings.
  if (!widths)
    return rows.flatMap((row, index) => [
      ...(index > 0 ? [[span('')]] : []),
      ...row.flatMap((cell, column) => wrapStyled([...(header[column] ?? []), span(': '), ...cell], width)),
    ]);
  const bar = span(` ${glyphs.bar} `, styles.dim);
  const draw = (row: Line[]): Line[] => {
    const cells = widths.map((each, column) => wrapStyled(row[column] ?? [], each));
    return Array.from({length: Math.max(...cells.map(lines => lines.length))}, (_, line) =>
      cells.flatMap((lines, column) => [
        ...(column > 0 ? [bar] : []),
        ...align(lines[line] ?? [], widths[column] ?? 0, token.align[column]),
      ]),
    );
  };
  const rule = glyphs.rule.repeat(widths.reduce((sum, each) => sum + each + 3, -3));
  return [...draw(header), [span(rule, styles.dim)], ...rows.flatMap(draw)];
}

function block(token: MarkedToken, width: number, glyphs: Glyphs): Line[] {
  const asWritten = (): Line[] => wrap(token.raw.trimEnd(), width);
  if (width < 2 * narrowest && ['list', 'blockquote'].includes(token.type)) return asWritten();
  switch (token.type) {
    case 'heading':
      return wrapStyled(inline(token.tokens, token.depth < 3 ? bold(styles.underline) : styles.bold), width);
    case 'paragraph':
    case 'text':
      return wrapStyled(inline(token.tokens ?? [token]), width);
    case 'code': {
      const language = token.lang ? wrap(token.lang, width - 2, styles.dim) : [];
      const source = createSource(token.lang?.split(/\s/)[0] ?? '', [token.text]);
      const code = linesOf(source).flatMap(line => wrapCode(line, width - 2, token.lang ? '' : styles.cyan));
      return indent([...language, ...code], span('  '));
    }
    case 'blockquote':
      return indent(blocks(token.tokens, width - 2, glyphs, true), span(`${glyphs.bar} `, styles.dim));
    case 'list':
      return list(token, width, glyphs);
    case 'table':
      return table(token, width, glyphs);
    case 'hr':
      return [[span(glyphs.rule.repeat(Math.min(width, 20)), styles.dim)]];
    default:
      return asWritten();
  }
}

function blocks(tokens: Token[], width: number, glyphs: Glyphs, isSpaced: boolean): Line[] {
  return (tokens as MarkedToken[])
    .filter(({type}) => type !== 'space')
    .flatMap((token, index) => [...(isSpaced && index > 0 ? [[span('')]] : []), ...block(token, width, glyphs)]);
}

/** Markdown lets a parser drop some text, such as a link's title, or the cells of a row that its table has no column for. */
function losesText(source: string, lines: Line[]): boolean {
  const shown = new Map<string, number>();
  for (const letter of lines.map(textOf).join('')) shown.set(letter, (shown.get(letter) ?? 0) + 1);
  return (source.match(/[\p{L}\p{N}]/gu) ?? []).some(letter => {
    const left = shown.get(letter) ?? 0;
    shown.set(letter, left - 1);
    return left <= 0;
  });
}

export function renderMarkdown(text: string, width: number, glyphs: Glyphs): Line[] {
  const tokens = parseMarkdown(text);
  const lines = tokens && blocks(tokens, width, glyphs, true);
  return lines && !losesText(text, lines) ? lines : wrap(text, width);
}
