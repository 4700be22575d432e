// Cuts what a terminal sends into whole pieces. terminal-kit would read a paste as keys, and a sequence that it does
// not know, or that comes in two reads, as Escape and letters.

/** A `paste` holds the text between a terminal's markers. Any other piece is one key or one mouse report. */
export type Piece = {kind: 'sequence' | 'paste'; text: string};

export const escapeByte = '\x1b';
export const pasteStart = '\x1b[200~';
const pasteEnd = '\x1b[201~';

/** After Escape: an old mouse report, the Linux console's function keys, CSI, SS3, or a key with Alt. */
const whole = /^(?:\[M.{3}|\[\[.|\[[0-?]*[ -/]*[@-~]|O[\d;]*[@-~]|.)/su;
const unfinished = /^(?:|\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O[\d;]*)$/su;
const longestSequence = 64;

/** The length of the sequence that starts at `start`; 0 if its end has yet to come. */
function measure(text: string, start: number): number {
  if (text[start] !== escapeByte) return String.fromCodePoint(text.codePointAt(start) ?? 0).length;
  const after = text.slice(start + 1, start + 1 + longestSequence);
  if (after.length < longestSequence && unfinished.test(after)) return 0;
  return after.startsWith(escapeByte) ? 1 : 1 + (whole.exec(after)?.[0].length ?? 0);
}

/** `rest` is the start of a piece whose end has yet to come. */
export function cutPieces(text: string): {pieces: Piece[]; rest: string} {
  const pieces: Piece[] = [];
  let start = 0;
  while (start < text.length) {
    if (text.startsWith(pasteStart, start)) {
      const end = text.indexOf(pasteEnd, start);
      if (end === -1) break;
      pieces.push({kind: 'paste', text: text.slice(start + pasteStart.length, end)});
      start = end + pasteEnd.length;
      continue;
    }
    const length = measure(text, start);
    if (length === 0) break;
    pieces.push({kind: 'sequence', text: text.slice(start, start + length)});
    start += length;
  }
  return {pieces, rest: text.slice(start)};
}
