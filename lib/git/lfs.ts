// Git LFS stores a pointer that has the file's SHA-256. So its files can be judged without running it.
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import {pipeline} from 'node:stream/promises';
import {asInput, splitLines} from './command';
import {type Name, pathOf} from './names';
import type {Shadow} from './shadow';

/** `id` is the file's object in the index. `isAsStored`: the working file has exactly that object's bytes. */
type LfsFile = {name: Name; id: string; isAsStored: boolean};

const longestPointer = 1024;
const mostRemembered = 10_000;

/** By the file's inode, size and time of change. Such files are large, and a row's count is taken often. */
const digests = new Map<string, string>();

async function digestOf(file: Buffer): Promise<string> {
  const {dev, ino, size, ctimeNs} = await fs.promises.stat(file, {bigint: true});
  const key = [dev, ino, size, ctimeNs].join();
  const known = digests.get(key);
  if (known) return known;
  const hash = createHash('sha256');
  await pipeline(fs.createReadStream(file), hash);
  const digest = hash.digest('hex');
  if (digests.size >= mostRemembered) digests.clear();
  // A file that was written just now may be written again within the same tick of the clock.
  if (Date.now() - Number(ctimeNs / 1_000_000n) > 2000) digests.set(key, digest);
  return digest;
}

/** The text of each object that is small enough to be a pointer, by its id. */
async function readSmallObjects(shadow: Shadow, files: LfsFile[]): Promise<Map<string, string>> {
  const ids = files.map(({id}) => id);
  const sizes = await shadow.read(['cat-file', '--batch-check=%(objectname) %(objectsize)'], {input: asInput(ids)});
  const small = splitLines(sizes.bytes.toString())
    .map(line => line.split(' '))
    .filter(([, size]) => Number(size) <= longestPointer);
  const {bytes} = await shadow.read(['cat-file', '--batch='], {input: asInput(small.map(([id = '']) => id))});
  const texts = new Map<string, string>();
  // Each comes between two line feeds.
  let start = 1;
  for (const [id = '', size] of small) {
    texts.set(id, bytes.toString('latin1', start, start + Number(size)));
    start += Number(size) + 2;
  }
  return texts;
}

export async function judgeLfsFiles(shadow: Shadow, files: LfsFile[]): Promise<Map<Name, 'clean' | 'changed'>> {
  const verdicts = new Map<Name, 'clean' | 'changed'>();
  if (files.length === 0) return verdicts;
  const texts = await readSmallObjects(shadow, files);
  for (const {name, id, isAsStored} of files) {
    const text = texts.get(id);
    const digest = /^version https:.*\n(?:.*\n)*?oid sha256:(\w+)\n/.exec(text ?? '')?.[1];
    // The filter passes a pointer, and an empty file, through as they are.
    const isClean = isAsStored
      ? !!digest || text === ''
      : digest === (await digestOf(pathOf(shadow.repository.top, name)).catch(() => ''));
    verdicts.set(name, isClean ? 'clean' : 'changed');
  }
  return verdicts;
}
