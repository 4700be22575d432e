type LineHandlers = {
  onLine: (line: Buffer) => void;
  /** Called once for a line that passes the limit, with its start; the rest of it is skipped. */
  onTooLong: (start: Buffer) => void;
};

/** Splits bytes at line feeds. Unlike `readline`, it never holds more than `limit` bytes. */
export function splitLines(limit: number, {onLine, onTooLong}: LineHandlers) {
  let parts: Buffer[] = [];
  let size = 0;

  function add(part: Buffer): void {
    if (size > limit) return;
    size += part.length;
    parts.push(part);
    if (size <= limit) return;
    onTooLong(Buffer.concat(parts, Math.min(size, 4096)));
    parts = [];
  }

  function end(): void {
    const line = size > 0 && size <= limit ? Buffer.concat(parts) : undefined;
    parts = [];
    size = 0;
    if (line) onLine(line);
  }

  function push(chunk: Buffer): void {
    let start = 0;
    for (let feed = chunk.indexOf(10); feed !== -1; feed = chunk.indexOf(10, start)) {
      add(chunk.subarray(start, feed));
      end();
      start = feed + 1;
    }
    if (start < chunk.length) add(chunk.subarray(start));
  }

  return {push, end};
}
