// Merges one file three ways.
import fs from 'node:fs/promises';
import path from 'node:path';
import type {Shadow} from '../git/shadow';
import {idOf, type Version} from './snapshot';

export async function readBlob(shadow: Shadow, version: Version): Promise<Buffer> {
  const {bytes, isCut} = await shadow.read(['cat-file', 'blob', idOf(version)]);
  if (isCut) throw new Error('the file is too large');
  return bytes;
}

/** Null where the two sides' edits overlap. Those of a binary file always do. */
export async function mergeBytes(shadow: Shadow, base: Buffer, ours: Buffer, theirs: Buffer): Promise<Buffer | null> {
  if (ours.equals(base) || ours.equals(theirs)) return theirs;
  if (theirs.equals(base)) return ours;
  const sides = [ours, base, theirs].map((bytes, index) => ({bytes, file: path.join(shadow.folder, `side${index}`)}));
  if (sides.some(({bytes}) => bytes.includes(0))) return null;
  await Promise.all(sides.map(({bytes, file}) => fs.writeFile(file, bytes)));
  const merge = (favoured: string) => shadow.read(['merge-file', '--stdout', favoured, ...sides.map(({file}) => file)]);
  // Which side is favoured matters only in a conflict.
  const [first, second] = await Promise.all([merge('--ours'), merge('--theirs')]);
  return !first.isCut && first.bytes.equals(second.bytes) ? first.bytes : null;
}

/** The result is an object in the shadow; null if there is none. */
export async function mergeVersions(
  shadow: Shadow,
  base: Version,
  ours: Version,
  theirs: Version,
): Promise<Version | null> {
  if (![base, ours, theirs].every(version => version.startsWith('100'))) return null;
  try {
    const read = (version: Version): Promise<Buffer> => readBlob(shadow, version);
    const merged = await mergeBytes(shadow, await read(base), await read(ours), await read(theirs));
    const mode = (base.slice(0, 6) === ours.slice(0, 6) ? theirs : ours).slice(0, 6);
    return merged && `${mode} ${await shadow.store(['hash-object', '-w', '--stdin'], merged)}`;
  } catch {
    // git may have pruned the old base.
    return null;
  }
}
