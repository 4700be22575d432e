// Work on whole folders. One may hold a million files, so the system's own programs do the walking.
import {execFile} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {isWithin} from '../core/panes';
import {realFolder} from './files';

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

export function findOutermostMissing(folder: string): string {
  return fs.existsSync(path.dirname(folder)) ? folder : findOutermostMissing(path.dirname(folder));
}

/** Makes the folders above `file`, with the permissions of `model`. The daemon's own umask would close them to others. */
export function makeParents(file: string, model: string): void {
  const parent = path.dirname(file);
  if (fs.existsSync(parent)) return;
  makeParents(parent, model);
  fs.mkdirSync(parent);
  fs.chmodSync(parent, fs.statSync(model).mode);
}

/** Removes the empty folders above `file`, up to and with `outermost`. */
export function removeEmptyParents(file: string, outermost: string): void {
  const last = path.join(realFolder(path.dirname(outermost)), path.basename(outermost));
  for (let folder = realFolder(path.dirname(file)); isWithin(folder, last); folder = path.dirname(folder))
    if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}
