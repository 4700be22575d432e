// Controls, line and paragraph separators, and the format characters that reorder or hide text.
// The zero-width joiner stays, since emoji and Sinhala need it. So do the Arabic and Syriac signs that span a number or a word.
const unsafe = /(?!\u200d|[\n\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
/** The zero-width space, the non-joiner and the Mongolian vowel separator. */
const separators = '\u200b\u200c\u180e';
/** The scripts that are written with those: Hebrew, Arabic, and those of South and Southeast Asia and Mongolia. */
const needsSeparators =
  /[\u0590-\u061b]|[\u061d-\u109f]|[\u1780-\u180d]|[\u180f-\u18af]|[\ufb1d-\ufdff]|[\ufe70-\ufefc]/;
/** The flags of England, Scotland and Wales. In any other order, their tag characters could carry a hidden text. */
const taggedFlag =
  /\u{1f3f4}\u{e0067}\u{e0062}(?:\u{e0065}\u{e006e}\u{e0067}|\u{e0073}\u{e0063}\u{e0074}|\u{e0077}\u{e006c}\u{e0073})\u{e007f}/u;
/** The most code units that such a flag extends on either side of one of its tag characters. */
const reach = 12;

/** Whether a format character belongs to the script around it. Elsewhere it could only disguise a text. */
function isWriting(character: string, at: number, text: string): boolean {
  if (separators.includes(character)) return needsSeparators.test(text.charAt(at - 1) + text.charAt(at + 1));
  return character.length === 2 && taggedFlag.test(text.slice(Math.max(0, at - reach), at + reach));
}

function spell(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (character === '\t') return '    ';
  if (code < 0x20) return `^${String.fromCharCode(code + 64)}`;
  return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** Replaces each character that a terminal would obey with a visible escape. Line feeds stay. */
export function visible(text: string): string {
  return visibleBetween('', text, '');
}

/** A part of a text, as `visible` gives it within the whole. */
export function visibleBetween(before: string, part: string, after: string): string {
  const start = before.slice(-reach);
  const around = start + part + after.slice(0, reach);
  return part.replace(unsafe, (character: string, at: number) =>
    isWriting(character, start.length + at, around) ? character : spell(character),
  );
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

/** The source of a regular expression that matches `text` as it is. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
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

/** The names of which `word` may be a misspelling, nearest first. */
export function nearMatches(word: string, names: string[]): string[] {
  const typed = word.toLowerCase().slice(0, 100);
  return names
    .map(name => ({name, distance: name.toLowerCase().includes(typed) ? 0 : editDistance(typed, name.toLowerCase())}))
    .filter(({distance}) => distance <= Math.max(2, typed.length / 3))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, 5)
    .map(({name}) => name);
}

/** Names an invisible character that may have caused a parse error. Empty if there is none. */
export function hiddenCause(line: string): string {
  if (/\r(?!\n|$)/.test(line)) return '; its lines end in CR alone, so save it with LF or CRLF';
  return line.includes('\u00a0') ? '; it holds a no-break space, so type its spaces again' : '';
}
