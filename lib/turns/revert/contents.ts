// Reads and writes single working files. A link is never followed, whether it is the file or a folder above it.
import fs from 'node:fs';
import {foldersOf, type Name, pathOf} from '../../git/names';
import {isBehindLink} from '../changes';
import {statOf} from '../snapshot';

/** A link's bytes are its target. Null stands for no file, and also for a folder. */
export type Content = {isLink: boolean; mode: number; bytes: Buffer} | null;

/** A file, and what it is to become. */
export type Rewrite = {name: Name; was: Content; becomes: Content};

/** A file is written under this name first, so that a kill leaves none half written. */
const unfinishedName = '.ainb-unfinished';

export function readContent(root: string, name: Name): Content {
  const stats = isBehindLink(root, name) ? undefined : statOf(root, name);
  const file = pathOf(root, name);
  if (stats?.isSymbolicLink()) return {isLink: true, mode: 0, bytes: fs.readlinkSync(file, 'buffer')};
  return stats?.isFile() ? {isLink: false, mode: stats.mode & 0o7777, bytes: fs.readFileSync(file)} : null;
}

export function isExecutable({mode}: {mode: number}): boolean {
  return (mode & 0o100) !== 0;
}

/** As git sees it: of the mode, only the right to execute counts. */
export function isSame(a: Content, b: Content): boolean {
  if (!a || !b) return a === b;
  return a.isLink === b.isLink && isExecutable(a) === isExecutable(b) && a.bytes.equals(b.bytes);
}

function unfinishedFileOf(root: string, name: Name): Buffer {
  return pathOf(root, `${foldersOf(name).at(-1)}${unfinishedName}`);
}

export function removeUnfinished(root: string, name: Name): void {
  if (!isBehindLink(root, name) && statOf(root, foldersOf(name).at(-1) ?? '')?.isDirectory())
    fs.rmSync(unfinishedFileOf(root, name), {force: true});
}

/** All that a folder holds, at any depth, but folders and what a killed revert has left. */
export function listInside(root: string, folder: Name): Name[] {
  return fs.readdirSync(pathOf(root, folder), 'latin1').flatMap(each => {
    if (each === unfinishedName) return [];
    const name = `${folder}/${each}`;
    return statOf(root, name)?.isDirectory() ? listInside(root, name) : name;
  });
}

/** Fails unless `listInside` finds nothing. */
function removeFolders(root: string, folder: Name): void {
  fs.rmSync(pathOf(root, `${folder}/${unfinishedName}`), {force: true});
  for (const each of fs.readdirSync(pathOf(root, folder), 'latin1')) removeFolders(root, `${folder}/${each}`);
  fs.rmdirSync(pathOf(root, folder));
}

function removeFile(root: string, name: Name): void {
  fs.unlinkSync(pathOf(root, name));
}

/** New folders get the permissions of `root`. */
export function writeContent(root: string, name: Name, {isLink, mode, bytes}: NonNullable<Content>): void {
  if (isBehindLink(root, name)) throw new Error('a folder above a file has become a link');
  for (const folder of foldersOf(name).filter(each => !statOf(root, each))) {
    fs.mkdirSync(pathOf(root, folder));
    fs.chmodSync(pathOf(root, folder), fs.statSync(root).mode);
  }
  if (statOf(root, name)?.isDirectory()) removeFolders(root, name);
  const unfinished = unfinishedFileOf(root, name);
  fs.rmSync(unfinished, {force: true});
  try {
    if (isLink) fs.symlinkSync(bytes, unfinished);
    else {
      fs.writeFileSync(unfinished, bytes, {flag: 'wx', mode: 0o600, flush: true});
      fs.chmodSync(unfinished, mode);
    }
    fs.renameSync(unfinished, pathOf(root, name));
  } finally {
    fs.rmSync(unfinished, {force: true});
  }
}

/**
 * Deletes first, since a file may take a folder's place. A file that has changed since it was read stops the rest.
 * Folders that this leaves empty go too, except `keptFolder` and those above it.
 */
export function rewriteFiles(root: string, rewrites: Rewrite[], keptFolder: Name): void {
  const deleted = rewrites.filter(({becomes}) => !becomes);
  for (const {name, was, becomes} of [...deleted, ...rewrites.filter(({becomes}) => becomes)]) {
    if (!isSame(readContent(root, name), was)) throw new Error('a file changed meanwhile');
    if (becomes) writeContent(root, name, becomes);
    else if (was) removeFile(root, name);
  }
  for (const folder of deleted.flatMap(({name}) => foldersOf(name).reverse())) {
    const isFolder =
      !keptFolder.startsWith(folder) && !isBehindLink(root, folder) && statOf(root, folder)?.isDirectory();
    if (isFolder && fs.readdirSync(pathOf(root, folder)).length === 0) fs.rmdirSync(pathOf(root, folder));
  }
}
