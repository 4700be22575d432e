// Where the history is kept. Its copies of files are git objects, which a shadow can borrow.
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, makePrivateFolder} from '../system/files';
import {limitTo} from '../system/limit';
import {paths} from '../system/paths';
import {idOf, type Version} from './snapshot';

/** Storing copies with the record that needs them, and deleting the copies that no record needs, take turns. */
export const inStore = limitTo(1);

export function nameFolderFor(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}

/** Null if the file is missing or damaged. */
export async function readJson<T>(file: string): Promise<T | null> {
  try {
    return JSON.parse(await fs.promises.readFile(file, 'utf8'));
  } catch {
    return null;
  }
}

/** A kill leaves the old file or the new one. */
export function writeJson(file: string, value: unknown): void {
  makePrivateFolder(path.dirname(file));
  fs.writeFileSync(`${file}.new`, JSON.stringify(value));
  fs.renameSync(`${file}.new`, file);
}

function objectFile(folder: string, id: string): string {
  return path.join(folder, 'objects', id.slice(0, 2), id.slice(2));
}

export function keptFileOf(id: string): string {
  return objectFile(paths.history, id);
}

export function makeStore(): void {
  makePrivateFolder(path.join(paths.history, 'objects'));
}

/** Keeps the copies that these shadows have made. A version that none of them has is in the user's repository. */
export async function keepCopies(versions: Version[], shadowFolders: string[]): Promise<void> {
  for (const id of new Set(versions.map(idOf).filter(Boolean))) {
    const kept = keptFileOf(id);
    const source = shadowFolders.map(folder => objectFile(folder, id)).find(file => fs.existsSync(file));
    if (!source || fs.existsSync(kept)) continue;
    makePrivateFolder(path.dirname(kept));
    await fs.promises.copyFile(source, `${kept}.new`);
    await fs.promises.rename(`${kept}.new`, kept);
  }
}

/** The bytes on disk of each copy, by its id. */
export async function measureCopies(): Promise<Map<string, number>> {
  const objects = path.join(paths.history, 'objects');
  const sizes = new Map<string, number>();
  for (const prefix of listFolder(objects))
    for (const rest of await fs.promises.readdir(path.join(objects, prefix)))
      sizes.set(prefix + rest, (await fs.promises.stat(keptFileOf(prefix + rest))).blocks * 512);
  return sizes;
}
