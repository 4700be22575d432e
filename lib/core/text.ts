// Controls, line and paragraph separators, and the format characters that reorder or hide text.
// The zero-width joiner stays: emoji need it.
const unsafe = /(?![\n\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

function spell(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (character === '\t') return '    ';
  if (code < 0x20) return `^${String.fromCharCode(code + 64)}`;
  return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** Spells out whatever a terminal would obey. Line feeds stay. */
export function visible(text: string): string {
  return text.replace(unsafe, spell);
}

/** As `visible`, but it keeps tabs, and takes CRLF for a line feed. */
export function pasteable(text: string): string {
  return text.replaceAll('\r\n', '\n').split('\t').map(visible).join('\t');
}

export function oneLine(text: string): string {
  return visible(text.replace(/\s*[\n\t]\s*/g, ' ').trim());
}

/** The start of a text, as one safe line. */
export function excerpt(text: string, length = 300): string {
  const start = text.trimStart();
  if (start.length <= length) return oneLine(start);
  return `${oneLine(start.slice(0, length).replace(/[\ud800-\udbff]$/, ''))}…`;
}

export function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}

export function formatBytes(bytes: number): string {
  const units = ['KB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), units.length);
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 1 && amount < 10 ? 1 : 0)} ${units[power - 1]}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

const mostNamed = 5;

/** The first few names, and how many more there are. */
export function listSome(names: string[]): string {
  const shown = names.slice(0, mostNamed).map(name => excerpt(name, 80));
  return `${shown.join(', ')}${names.length > mostNamed ? `, and ${names.length - mostNamed} more` : ''}`;
}

export function quoteForShell(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({length: b.length + 1}, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((row[j] ?? 0) + (a[i] === b[j] ? 0 : 1), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** The names that `word` may be a slip for, nearest first. */
export function nearMatches(word: string, names: string[]): string[] {
  const typed = word.toLowerCase().slice(0, 100);
  return names
    .map(name => ({name, distance: name.toLowerCase().includes(typed) ? 0 : editDistance(typed, name.toLowerCase())}))
    .filter(({distance}) => distance <= Math.max(2, typed.length / 3))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, 5)
    .map(({name}) => name);
}

/** What an editor does not show, and a parser's own message does not name. Empty if there is nothing of the kind. */
export function hiddenCause(line: string): string {
  if (/\r(?!\n|$)/.test(line)) return '; its lines end in CR alone, so save it with LF or CRLF';
  return line.includes('\u00a0') ? '; it holds a no-break space, so type its spaces again' : '';
}
