import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {build} from '../../system/build';

/** Node was replaced in place, by a file that is no newer than this build. Without its stamp, bin/ainb builds anew. */
export function rebuildAndRun(args: string[]): void {
  fs.rmSync(path.join(build.folder, 'stamp'), {force: true});
  const env = {...process.env, AINB_NODE: process.execPath};
  process.exitCode = spawnSync(path.join(build.root, 'bin/ainb'), args, {env, stdio: 'inherit'}).status ?? 1;
}
