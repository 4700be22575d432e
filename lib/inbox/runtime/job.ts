// Gives the inbox's terminal to a job: a merge, a push, a shell or an editor.
import path from 'node:path';
import {build} from '../../system/build';

/** A job that `reports` keeps its output on screen until Enter. Any other does that only if it fails. */
export type Outing = {command: string[]; reports: boolean};

/** Blocks until the job has ended. */
export function runOuting({command, reports}: Outing): void {
  const {spawnSync} = require('node:child_process') as typeof import('node:child_process');
  // bash 3.2 notices that a job has stopped only if it is interactive.
  const args = [
    '-ic',
    '. "$0"',
    path.join(build.root, 'tmux/shell/job.sh'),
    reports ? 'always' : 'if-failed',
    ...command,
  ];
  spawnSync('/bin/sh', args, {stdio: 'inherit'});
}
