// Reads the names in a shadow's index. A turn needs that list four times, and starting git costs more than reading it.
import path from 'node:path';
import {readBytes} from '../system/files';
import type {Name} from './names';
import {hashOf} from './repository';
import type {Shadow} from './shadow';

/** The mode and the object of each name. Of a conflict's entries, the last counts. */
export type Index = Map<Name, {mode: string; id: string}>;

const headerBytes = 12;
/** Times, inode, mode, owner and size come before an entry's object. */
const statBytes = 40;
const modeAt = 24;
const hasMoreFlags = 0x40;

/** Null for version 4, and for an index that is split, sparse or damaged. The format is in `man gitformat-index`. */
export function parseIndex(bytes: Buffer, idBytes: number): Index | null {
  const end = bytes.length - idBytes;
  if (end < headerBytes || !/^4449524300000002$|^4449524300000003$/.test(bytes.toString('hex', 0, 8))) return null;
  const index: Index = new Map();
  let at = headerBytes;
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const flagsAt = at + statBytes + idBytes;
    const nameAt = flagsAt + ((bytes[flagsAt] ?? 0) & hasMoreFlags ? 4 : 2);
    const nameEnd = bytes.indexOf(0, nameAt);
    if (nameEnd === -1 || nameEnd >= end) return null;
    const mode = bytes.readUInt32BE(at + modeAt).toString(8);
    index.set(bytes.toString('latin1', nameAt, nameEnd), {mode, id: bytes.toString('hex', at + statBytes, flagsAt)});
    at += (nameEnd - at + 8) & ~7;
  }
  // An extension whose name begins with a capital may be ignored.
  while (at + 8 <= end && /[A-Z]/.test(bytes.toString('latin1', at, at + 1))) at += 8 + bytes.readUInt32BE(at + 4);
  return at === end ? index : null;
}

async function askForIndex(shadow: Shadow): Promise<Index> {
  return new Map(
    (await shadow.list(['ls-files', '-z', '--stage'])).map(line => {
      const tab = line.indexOf('\t');
      return [line.slice(tab + 1), {mode: line.slice(0, 6), id: line.slice(7, tab - 2)}];
    }),
  );
}

export async function readIndex(shadow: Shadow): Promise<Index> {
  const bytes = readBytes(path.join(shadow.folder, 'index'));
  return (bytes && parseIndex(bytes, hashOf(shadow.repository) === 'sha1' ? 20 : 32)) ?? askForIndex(shadow);
}
