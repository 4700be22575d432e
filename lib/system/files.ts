import fs from 'node:fs';
import path from 'node:path';
import {codeOf, Problem} from '../basics/errors';

const utf8 = new TextDecoder('utf-8', {fatal: true});

/** Drops a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Error('not UTF-8 text');
  }
}

/** Returns undefined where the file, or a folder above it, does not exist. */
export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ESRCH'].includes(codeOf(error))) return undefined;
    throw error;
  }
}

export function readBytes(file: string): Buffer | undefined {
  try {
    return unlessMissing(() => fs.readFileSync(file));
  } catch (error) {
    // Node's message for this one names no file.
    throw codeOf(error) === 'EISDIR' ? new Problem(`${file} is a folder, and not a file.`, 'Move it away.') : error;
  }
}

/** The names in a folder; none if it is missing. */
export function listFolder(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder)) ?? [];
}

/** The paths of the folders in a folder; none if it is missing. */
export function listSubfolders(folder: string): string[] {
  const entries = unlessMissing(() => fs.readdirSync(folder, {withFileTypes: true})) ?? [];
  return entries.filter(entry => entry.isDirectory()).map(({name}) => path.join(folder, name));
}

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, {recursive: true, mode: 0o700});
}

/** A folder that is missing or closed to us keeps the name that it was given. */
export function realFolder(folder: string): string {
  try {
    return path.isAbsolute(folder) ? fs.realpathSync.native(folder) : folder;
  } catch {
    return folder;
  }
}

export function findProgram(name: string, searchPath: string = process.env.PATH ?? ''): string | undefined {
  return searchPath
    .split(path.delimiter)
    .filter(folder => path.isAbsolute(folder))
    .map(folder => path.join(folder, name))
    .find(file => fs.existsSync(file) && fs.statSync(file).isFile());
}
