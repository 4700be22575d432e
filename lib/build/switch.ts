import fs from 'node:fs';
import path from 'node:path';
import type {Job} from './job';
import {sqliteFolderPrefix} from './sqlite';

/** Points `dist` at the new build in one step. The build before it stays, since a daemon may still load from it. */
export function switchToBuild({dist, output, scratch}: Job): void {
  const builds = path.dirname(output);
  const present = fs.lstatSync(dist, {throwIfNoEntry: false});
  const previous = present?.isSymbolicLink() ? path.basename(fs.readlinkSync(dist)) : '';
  const link = path.join(scratch, 'link');
  fs.symlinkSync(path.relative(path.dirname(dist), output), link);
  // Release 0.1 compiled into a folder of that name, and a link cannot replace a folder.
  if (present?.isDirectory()) fs.renameSync(dist, path.join(scratch, 'replaced'));
  fs.renameSync(link, dist);
  const needed = [path.basename(output), path.basename(scratch), previous];
  for (const name of fs.readdirSync(builds)) {
    if (!needed.includes(name) && !name.startsWith(sqliteFolderPrefix))
      fs.rmSync(path.join(builds, name), {recursive: true, force: true});
  }
}
