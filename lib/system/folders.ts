// Work on whole folders. One may hold a million files, so the system's own programs do the walking.
import {execFile} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {isWithin} from '../core/panes';
import {realFolder, unlessMissing} from './files';

/** These programs exit 1 if they cannot enter some folder, and still deal with the rest. */
function run(program: string, args: string[]): Promise<{output: string; isWhole: boolean}> {
  const options = {env: {PATH: `${process.env.PATH}:/usr/bin:/bin`, LC_ALL: 'C'}};
  return new Promise(resolve => {
    execFile(program, args, options, (error, output) => resolve({output, isWhole: !error}));
  });
}

/** Go, for one, leaves folders that not even their owner may write in. */
export async function removeTree(folder: string): Promise<void> {
  if (!fs.existsSync(folder) || (await run('rm', ['-rf', folder])).isWhole) return;
  await run('chmod', ['-R', 'u+rwx', folder]);
  await fs.promises.rm(folder, {recursive: true, force: true});
}

/** The bytes that the folders take on disk. */
export async function measureTrees(folders: string[]): Promise<number> {
  const {output} = await run('du', ['-sk', ...folders]);
  return [...output.matchAll(/^(\d+)\t/gm)].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
}

/** True as well if some of the folder cannot be read. */
export async function mayHoldCheckout(folder: string): Promise<boolean> {
  const {output, isWhole} = await run('find', [folder, '-name', '.git', '-print', '-prune']);
  return output !== '' || !isWhole;
}

/** The folders above `file` that do not exist, the innermost first. */
export function missingFolders(file: string): string[] {
  const folder = path.dirname(file);
  return fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

export function findOutermostMissing(file: string): string {
  return missingFolders(file).at(-1) ?? file;
}

/** Makes the folders above `file`, with the permissions of `model`. The daemon's own umask would close them to others. */
export function makeParents(file: string, model: string): void {
  for (const folder of missingFolders(file).reverse()) {
    fs.mkdirSync(folder);
    fs.chmodSync(folder, fs.statSync(model).mode);
  }
}

export function removeIfEmpty(folder: string): void {
  const isFolder = unlessMissing(() => fs.lstatSync(folder))?.isDirectory();
  if (isFolder && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

/** Removes the empty folders above `file`, up to and with `outermost`. */
export function removeEmptyParents(file: string, outermost: string): void {
  const last = path.join(realFolder(path.dirname(outermost)), path.basename(outermost));
  for (let folder = realFolder(path.dirname(file)); isWithin(folder, last); folder = path.dirname(folder))
    removeIfEmpty(folder);
}
