// How many cells tmux gives a text. It adds up code points, as the C library's wcwidth measures them. Where its versions
// differ, the largest counts: a text may take fewer cells than this says, but never more, so none of it is cut off.

// Latin, Greek and Cyrillic letters and the symbols that we draw with; measuring them the general way would cost most of a frame.
const narrow =
  /^[ -~\u00a0-\u00ac\u00ae-\u024f\u0391-\u03a1\u03a3-\u03ce\u0400-\u045f\u2010-\u2027\u2190-\u2193\u2500-\u257f✓✗○●•▲▌]*$/;
// Chinese characters, kana and Hangul syllables, which take two cells and join no other.
const wide = /[\u3001-\u3002\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff5e]/g;

// Marks that take no room, format characters, and the vowels and finals of a Hangul syllable that is spelled in parts.
const joining = /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff\ud7b0-\ud7ff]/u;
// The soft hyphen and the signs that span a number have a cell.
const spacingFormat = /[\u00ad\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2]/;
// So has a mark that the C library is too old to know. Most new ones are beyond the first plane.
const newMark = /\u0897|\u0ece|[\u1acf-\u1aff]|[\u{10000}-\u{dffff}]/u;
// Wide for tmux, though not in the East Asian table: emoji that take a skin tone, and numbers on black squares.
const alsoWide = /[\p{Emoji_Modifier_Base}\u3248-\u324f]/u;
const flagHalf = /\p{Regional_Indicator}/u;
/** It makes the character before it an emoji, for which a newer tmux widens the cell. */
const emojiSelector = '\ufe0f';
const firstWide = 0x1100;

let table: typeof import('get-east-asian-width') | undefined;

function widthAlone(character: string): number {
  if (joining.test(character)) return Number(spacingFormat.test(character) || newMark.test(character));
  const code = character.codePointAt(0) ?? 0;
  if (code < firstWide) return 1;
  // The first frame seldom needs it.
  table ??= require('get-east-asian-width') as typeof import('get-east-asian-width');
  return alsoWide.test(character) ? 2 : table.eastAsianWidth(code);
}

function addUp(text: string): number {
  let sum = 0;
  let lastCell = 0;
  let isFlagOpen = false;
  for (const character of text) {
    const isFlagHalf = flagHalf.test(character);
    if (isFlagHalf) {
      // A flag takes two cells, and in some versions so does its first half alone.
      sum += isFlagOpen ? 0 : 2;
      lastCell = 2;
    } else if (character === emojiSelector) {
      sum += lastCell === 2 ? 0 : 1;
      lastCell = 2;
    } else {
      const width = widthAlone(character);
      sum += width;
      lastCell = width || lastCell;
    }
    isFlagOpen = isFlagHalf && !isFlagOpen;
  }
  return sum;
}

export function widthOf(text: string): number {
  if (narrow.test(text)) return text.length;
  const spaced = text.replace(wide, '  ');
  return narrow.test(spaced) ? spaced.length : addUp(text);
}

/** Each character takes one cell. */
export function isNarrow(text: string): boolean {
  return narrow.test(text);
}

/** Each character stands alone, and every terminal gives it the same width. */
export function isSimple(text: string): boolean {
  return narrow.test(text) || narrow.test(text.replace(wide, ''));
}
