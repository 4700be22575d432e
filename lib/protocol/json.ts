import {messageOf} from '../basics/errors';
import {hiddenCause} from '../basics/text';
import {decodeText} from '../system/files';

export const maxEventBytes = 16 * 1024 * 1024;
export const tooLarge = 'larger than the limit of 16 MiB';
const maxDepth = 200;
const maxPayloadBytes = 256 * 1024;

/** The index of the quote that closes the string at `start`: the next with an even number of backslashes before it. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

function checkDepth(text: string): void {
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > maxDepth)
      throw new Error(`nested deeper than the limit of ${maxDepth} levels`);
  }
}

export function isBlank(line: Buffer): boolean {
  return line.length < 4096 && line.toString().trim() === '';
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Parses outside input within the limits. The error's message is the reason to give the user. */
export function parseObject(bytes: Uint8Array): {text: string; value: Record<string, unknown>} {
  if (bytes.length > maxEventBytes) throw new Error(tooLarge);
  const text = decodeText(bytes).trim();
  if (text === '') throw new Error('empty');
  checkDepth(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`not valid JSON (${messageOf(error)})${hiddenCause(text)}`);
  }
  if (!isRecord(value)) throw new Error('not a JSON object');
  return {text, value};
}

function cut(value: unknown, length: number, depth: number): unknown {
  if (typeof value === 'string') {
    return value.length > length ? `${value.slice(0, length)}… [${value.length - length} characters cut]` : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth === 0) return '[cut]';
  if (Array.isArray(value)) return value.slice(0, length).map(element => cut(element, length, depth - 1));
  const entries = Object.entries(value).slice(0, length);
  return Object.fromEntries(entries.map(([key, member]) => [key.slice(0, length), cut(member, length, depth - 1)]));
}

/** The payload as it is stored: verbatim if it fits, else still JSON, with long strings and lists cut. */
export function fitPayload(text: string, value: unknown): {payload: string; isCut: boolean} {
  const fits = (json: string): boolean => Buffer.byteLength(json) <= maxPayloadBytes;
  if (fits(text)) return {payload: text, isCut: false};
  for (const length of [65_536, 8192, 1024, 128]) {
    const payload = JSON.stringify(cut(value, length, maxDepth));
    if (fits(payload)) return {payload, isCut: true};
  }
  return {payload: JSON.stringify(cut(value, 100, 1)), isCut: true};
}
