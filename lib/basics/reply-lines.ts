// Reads a reply's markdown just far enough to quote it on one line.

export type ReplyLine = {kind: 'blank' | 'prose' | 'heading' | 'item' | 'table' | 'code'; text: string};

const fenceLine = /^\s*(`{3,}(?!.*`)|~{3,})/;
/** A rule, or the line below a table's head. */
const ruleLine = /^(?=.*[-*_=]{3})[-*_=|:\s]+$/;
const itemMark = /^(?:[-*+•]|\d{1,3}[.)]|[a-zA-Z]\))\s+(?:\[[ xX]\]\s+)?/;

function readLine(line: string, previous: ReplyLine | undefined): ReplyLine {
  const text = line.replace(/^[\s>]+(?<=\s)|^>$/, '').trim();
  if (text === '' || ruleLine.test(text)) return {kind: 'blank', text: ''};
  if (/^#{1,6}\s/.test(text)) return {kind: 'heading', text: text.replace(/^#+\s+/, '')};
  if (text.startsWith('|')) return {kind: 'table', text: text.replace(/^\||\|$/g, '').trim()};
  const isItem = itemMark.test(text) || (previous?.kind === 'item' && /^\s/.test(line));
  return {kind: isItem ? 'item' : 'prose', text: text.replace(itemMark, '')};
}

/** Each line loses the marks at its start. The lines of a paragraph become one. */
export function readReplyLines(reply: string): ReplyLine[] {
  const lines: ReplyLine[] = [];
  let fence = '';
  for (const line of reply.split(/\r?\n/)) {
    const mark = fenceLine.exec(line)?.[1];
    if (mark?.startsWith(fence)) fence = fence === '' ? mark : '';
    else lines.push(fence === '' ? readLine(line, lines.at(-1)) : {kind: 'code', text: line.trim()});
  }
  const joined: ReplyLine[] = [];
  for (const line of lines) {
    const last = joined.at(-1);
    if (line.kind === 'prose' && last?.kind === 'prose') last.text += `\n${line.text}`;
    else joined.push(line);
  }
  return joined.filter(({text}) => text !== '');
}

/**
 * Markdown also finds emphasis in `pkg/__init__.py` and in a glob, and a path that lost those marks would name another
 * file. `before` and `after` are the text on each side of `marked`, of which two characters are enough.
 */
export function isEmphasis(before: string, marked: string, after: string): boolean {
  const isInWord = /[\w/\\*=$~]$|\w[.-]$|(^|\s)\.$/.test(before) || /^([\w/\\*]|\.[\w*{[])/.test(after);
  const isQuotedPattern = /["']$/.test(before) && /^["']/.test(after) && /^\*[^\s*]+\*$/.test(marked);
  const isPattern = /^__\w+__$|^\*\*\/(\*|.*\/\*\*$)|^\*[./_-]|[/\\-]\*$/s.test(marked);
  return !isInWord && !isQuotedPattern && !isPattern;
}

/** Stands for a piece of code, or an escaped mark, while the other marks are taken out. */
const placeholder = '\ufffc';
const literal = /(`+)(.+?)\1(?!`)|\\[\\`*_[\]]|\ufffc/g;

function unwrap(marked: string, _mark: string, inner: string, at: number, text: string): string {
  const end = at + marked.length;
  return isEmphasis(text.slice(Math.max(0, at - 2), at), marked, text.slice(end, end + 2)) ? inner : marked;
}

/** A mark that is part of a word, as in `snake_case` or `*.ts`, stays. So does a backslash. */
export function removeMarks(text: string): string {
  const literals: string[] = [];
  return text
    .replace(literal, (whole: string, _ticks?: string, code?: string) => {
      literals.push(code ?? whole);
      return placeholder;
    })
    .replace(/!?\[([^[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)/g, '$1')
    .replace(/<(https?:[^\s<>]+)>/g, '$1')
    .replace(/(?<![\w/])(\*\*|~~)(?=[^\s/])(.+?)(?<=\S)\1/g, '$2')
    .replace(/(?<![\w*/])(__|[*_])(?=[^\s.*_])(.+?)(?<=[^\s/])\1(?![\w*]|\.\w)/g, unwrap)
    .replaceAll(placeholder, () => literals.shift() ?? '');
}
