import fs from 'node:fs';
import path from 'node:path';
import {listFolder, makePrivateFolder, unlessMissing} from '../system/files';
import {log} from '../system/log';
import {paths} from '../system/paths';

const mostKept = 500;
const reasonSuffix = '.reason';
let serial = 0;

/** The names of the events that were set aside, oldest first. */
export function listSetAside(): string[] {
  const names = listFolder(paths.setAside);
  return names.filter(name => !name.endsWith(reasonSuffix)).sort();
}

export function reasonFor(name: string): string {
  return unlessMissing(() => fs.readFileSync(path.join(paths.setAside, name + reasonSuffix), 'utf8').trim()) ?? '';
}

/** Keeps bad input, a file or some bytes, beside the reason that it was refused. */
export function setAside(input: {file: string} | {bytes: Uint8Array}, reason: string): void {
  makePrivateFolder(paths.setAside);
  const name = `${Date.now()}-${String(++serial).padStart(6, '0')}`;
  const kept = path.join(paths.setAside, name);
  if ('file' in input) fs.renameSync(input.file, kept);
  else fs.writeFileSync(kept, input.bytes);
  log(`set aside ${name}: ${reason}`);
  fs.writeFileSync(kept + reasonSuffix, `${reason}\n`);
  for (const old of listSetAside().slice(0, -mostKept)) {
    for (const suffix of ['', reasonSuffix])
      fs.rmSync(path.join(paths.setAside, old + suffix), {force: true, recursive: true});
  }
}
