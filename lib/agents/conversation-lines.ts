// Reads a file of JSON lines from its end. It may be hundreds of MB, so it is read in pieces, and other work runs between them.
import fs from 'node:fs';
import {parseEntry, parseLongEntry} from './conversation-json';

export type Line = {
  start: number;
  /** The offset of its line feed, or of the file's end. */
  end: number;
  /** Its first bytes, which tell whether it is worth parsing. */
  head: string;
  /** Returns undefined if the line is not a JSON object, as when it is half written. */
  parse: () => Promise<unknown>;
};

/** Limits on reading count a shorter line as this long, since it takes as much time. */
export const leastLineBytes = 512;

type Range = {from?: number; to?: number; pieceBytes?: number};

const lineFeed = 10;
const headBytes = 512;
/** A longer line is passed over in stretches of this size, none of which parses. */
const longestLine = 32 * 1024 * 1024;
const sliceMs = 2;

/** Returns a function to await in a long loop. It lets other work run every few milliseconds. */
export function createPacer(): () => Promise<void> {
  let due = performance.now() + sliceMs;
  return async () => {
    if (performance.now() < due) return;
    await new Promise(setImmediate);
    due = performance.now() + sliceMs;
  };
}

class LineReader {
  readonly #file: fs.promises.FileHandle;
  readonly #pieceBytes: number;

  constructor(file: fs.promises.FileHandle, pieceBytes: number) {
    this.#file = file;
    this.#pieceBytes = pieceBytes;
  }

  async *backwards(from: number, to: number): AsyncGenerator<Line> {
    const pace = createPacer();
    for (let end = to; end > from; ) {
      const offset = Math.max(0, end - this.#pieceBytes);
      let piece = await this.#read(offset, end);
      if (offset > 0 && !piece.includes(lineFeed)) {
        const line = await this.#findLongLine(offset, end);
        yield line;
        end = line.start - 1;
        continue;
      }
      while (end > from) {
        const feed = piece.lastIndexOf(lineFeed);
        if (feed === -1 && offset > 0) break;
        const bytes = piece.subarray(feed + 1);
        const head = bytes.toString('latin1', 0, headBytes);
        // What follows the last line feed is a line only if it holds something.
        if (bytes.length > 0 || end < to)
          yield {start: offset + feed + 1, end, head, parse: async () => parseEntry(bytes)};
        piece = piece.subarray(0, Math.max(0, feed));
        end = offset + feed;
        await pace();
      }
    }
  }

  async #read(start: number, end: number, into = Buffer.allocUnsafe(end - start)): Promise<Buffer> {
    const {bytesRead} = await this.#file.read(into, 0, end - start, start);
    return into.subarray(0, bytesRead);
  }

  async *#forwards(start: number, end: number): AsyncGenerator<Buffer> {
    for (let offset = start; offset < end; offset += this.#pieceBytes)
      yield await this.#read(offset, Math.min(end, offset + this.#pieceBytes));
  }

  /** The line that ends at `end` is known to begin no later than `latest`. */
  async #findLongLine(latest: number, end: number): Promise<Line> {
    const buffer = Buffer.allocUnsafe(4 * this.#pieceBytes);
    let start = latest;
    for (let feed = -1; feed === -1 && start > 0; ) {
      if (end - start > longestLine) return {start, end, head: '', parse: async () => undefined};
      const offset = Math.max(0, start - buffer.length);
      feed = (await this.#read(offset, start, buffer)).lastIndexOf(lineFeed);
      start = offset + feed + 1;
    }
    const head = (await this.#read(start, Math.min(end, start + headBytes))).toString('latin1');
    return {start, end, head, parse: () => parseLongEntry(this.#forwards(start, end))};
  }
}

/** Yields the lines that end after `from` and begin before `to`, the last one first. */
export async function* readLinesBackwards(
  path: string,
  {from = 0, to = Number.POSITIVE_INFINITY, pieceBytes = 256 * 1024}: Range = {},
): AsyncGenerator<Line> {
  // Opening a named pipe would otherwise wait for a writer.
  const file = await fs.promises.open(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const {size} = await file.stat();
    yield* new LineReader(file, pieceBytes).backwards(from, Math.min(to, size));
  } finally {
    await file.close();
  }
}
