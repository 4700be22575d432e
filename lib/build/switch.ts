import fs from 'node:fs';
import path from 'node:path';
import type {Job} from './job';
import {sqliteFolderPrefix} from './sqlite';

/** Points `dist` at the new build in one step. The build before it stays, since a daemon may still load from it. */
export function switchToBuild({dist, output, scratch}: Job): void {
  const builds = path.dirname(output);
  const previous = fs.existsSync(dist) ? path.basename(fs.realpathSync(dist)) : '';
  const link = path.join(scratch, 'link');
  fs.symlinkSync(path.relative(path.dirname(dist), output), link);
  fs.renameSync(link, dist);
  const needed = [path.basename(output), path.basename(scratch), previous];
  for (const name of fs.readdirSync(builds)) {
    if (!needed.includes(name) && !name.startsWith(sqliteFolderPrefix))
      fs.rmSync(path.join(builds, name), {recursive: true, force: true});
  }
}
