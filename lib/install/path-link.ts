import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {quoteForShell} from '../basics/text';
import {build} from '../system/build';
import {findProgram, makePrivateFolder} from '../system/files';
import {paths, shorten} from '../system/paths';

const program = path.join(build.root, 'bin/ainb');
const links = ['.local/bin/ainb', 'bin/ainb'].map(link => path.join(os.homedir(), link));

function isOurs(file: string): boolean {
  return fs.existsSync(file) && [program, paths.launcher].includes(fs.realpathSync(file));
}

/** Links `ainb` into a folder of the user's that is on their PATH, and says what was done or what to do. */
export function putOnPath(): string {
  const present = findProgram('ainb');
  if (present && isOurs(present)) return `ainb is on your PATH, at ${shorten(present)}.`;
  const searched = (process.env.PATH ?? '').split(path.delimiter).map(folder => path.resolve(folder));
  const link = links.find(
    file => searched.includes(path.dirname(file)) && !fs.lstatSync(file, {throwIfNoEntry: false}),
  );
  if (link && !present) {
    makePrivateFolder(path.dirname(link));
    fs.symlinkSync(program, link);
    return `ainb is now on your PATH, at ${shorten(link)}.`;
  }
  const rival = present ? `Another ainb is at ${shorten(present)}. ` : '';
  return `${rival}To put ainb on your PATH, add this to your shell's profile:\n  export PATH=${quoteForShell(path.dirname(program))}:"$PATH"`;
}

/** Returns the links that were removed. */
export function takeOffPath(): string[] {
  const ours = links.filter(link => isOurs(link) && fs.lstatSync(link).isSymbolicLink());
  for (const link of ours) fs.rmSync(link);
  return ours;
}
