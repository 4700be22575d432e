// Parses the entries of a transcript. One may hold many MB, such as a picture, and parsing it whole would hold up the daemon.

const quote = 0x22;
const backslash = 0x5c;
const letterU = 0x75;
const longestString = 64 * 1024;
const longestEntry = 1024 * 1024;
export const cutMark = '… [the rest is left out]';
const utf8 = new TextDecoder();

/** Returns undefined for anything but a JSON object. */
export function parseEntry(bytes: Uint8Array): unknown {
  const json = utf8.decode(bytes).trim();
  try {
    return json.startsWith('{') ? JSON.parse(json) : undefined;
  } catch {
    // The agent may be in the middle of writing it.
    return undefined;
  }
}

/** Takes JSON in pieces that may end anywhere, and leaves out the end of each long string. */
class StringCutter {
  /** The bytes so far of the string that is open; null outside one. */
  #length: number | null = null;
  #isEscaped = false;
  #hexDigitsLeft = 0;
  #isCutting = false;
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  cut(piece: Buffer): Buffer[] {
    const kept: Buffer[] = [];
    let keptFrom = 0;
    for (let index = 0; index < piece.length; index++) {
      if (this.#isCutting) {
        index = this.#findStringEnd(piece, index);
        keptFrom = index;
      } else if (this.#isCutAt(piece[index] ?? 0)) {
        kept.push(piece.subarray(keptFrom, index), Buffer.from(cutMark));
        this.#isCutting = true;
        index--;
      }
    }
    return [...kept, piece.subarray(keptFrom)];
  }

  /** Follows one byte, unless the string is cut before it. A cut never splits an escape or a character. */
  #isCutAt(byte: number): boolean {
    if (this.#length === null) {
      if (byte === quote) this.#length = 0;
      return false;
    }
    this.#length++;
    if (this.#isEscaped) {
      this.#isEscaped = false;
      this.#hexDigitsLeft = byte === letterU ? 4 : 0;
    } else if (this.#hexDigitsLeft > 0) this.#hexDigitsLeft--;
    else if (byte === quote) this.#length = null;
    else if (this.#length > this.#limit && byte >> 6 !== 0b10) return true;
    else this.#isEscaped = byte === backslash;
    return false;
  }

  /** Returns the index of the closing quote, or the piece's length if the string goes on. */
  #findStringEnd(piece: Buffer, from: number): number {
    const first = this.#isEscaped ? from + 1 : from;
    const isEscaped = (index: number): boolean => {
      let start = index;
      while (start > first && piece[start - 1] === backslash) start--;
      return (index - start) % 2 === 1;
    };
    let index = piece.indexOf(quote, first);
    while (index !== -1 && isEscaped(index)) index = piece.indexOf(quote, index + 1);
    this.#isEscaped = index === -1 && isEscaped(piece.length);
    if (index === -1) return piece.length;
    this.#isCutting = false;
    this.#length = null;
    return index;
  }
}

/** Long strings are cut short. Returns undefined for an entry that is too large even then. */
export async function parseLongEntry(pieces: AsyncIterable<Buffer>, limit = longestString): Promise<unknown> {
  const cutter = new StringCutter(limit);
  const kept: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    const rest = Buffer.concat(cutter.cut(piece));
    kept.push(rest);
    size += rest.length;
    if (size > longestEntry) return undefined;
  }
  return parseEntry(Buffer.concat(kept));
}
