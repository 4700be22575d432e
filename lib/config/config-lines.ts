// Finds the line on which a TOML file sets a key. The parser keeps no places, so it is given one statement at a time.
import {parse} from 'smol-toml';

/** Every table and key in a value, as `outer.inner`. */
function namesIn(value: unknown, prefix = ''): string[] {
  if (Array.isArray(value)) return value.flatMap(each => namesIn(each, prefix));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [prefix + key, ...namesIn(inner, `${prefix}${key}.`)]);
}

/** The line on which each table and key of a valid file first appears. */
export function readKeyLines(text: string): Map<string, number> {
  const found = new Map<string, number>();
  const lines = text.split(/\r?\n/);
  let header = '';
  let start = 0;
  for (let end = 1; end <= lines.length; end++) {
    const statement = lines.slice(start, end).join('\n');
    const isHeader = /^\s*\[/.test(statement);
    try {
      const names = namesIn(parse(isHeader ? statement : `${header}\n${statement}`, {integersAsBigInt: 'asNeeded'}));
      for (const name of names) if (!found.has(name)) found.set(name, start + 1);
    } catch {
      // Its value goes on in the next line.
      continue;
    }
    if (isHeader) header = statement;
    start = end;
  }
  return found;
}

/** A key that the file does not set gets the line of the table that lacks it. */
export function lineOf(keyLines: Map<string, number>, name: string): number {
  const dot = name.lastIndexOf('.');
  return keyLines.get(name) ?? (dot === -1 ? 1 : lineOf(keyLines, name.slice(0, dot)));
}
