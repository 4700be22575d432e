import fs from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import type * as esbuild from 'esbuild';
import {messageOf} from '../basics/errors';
import {excerpt} from '../basics/text';

export type Job = {
  /** The plugin's folder. */
  root: string;
  /** The link that names the build in use. */
  dist: string;
  /** The new build. */
  output: string;
  /** A folder that is deleted afterwards. */
  scratch: string;
  /** The folder from which Node finds the dependencies: `root` if they are installed there, or else `scratch`. */
  packagesFrom: string;
  bundle: (options: esbuild.BuildOptions) => Promise<esbuild.BuildResult>;
};

/** For our own code. Most modules then fit into one block of the disk. Names stay, for stack traces. */
export const compact = {minifyWhitespace: true, minifySyntax: true, lineLimit: 120};

export function createJob([root = '', dist = '', output = '', scratch = '', packagesFrom = '']: string[]): Job {
  const {build}: typeof esbuild = createRequire(path.join(packagesFrom, 'package.json'))('esbuild');
  // CommonJS starts faster than ES modules, and lets a command load only what it uses.
  const common: esbuild.BuildOptions = {
    absWorkingDir: root,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    supported: {'dynamic-import': false},
    logLevel: 'error',
  };
  return {root, dist, output, scratch, packagesFrom, bundle: options => build({...common, ...options})};
}

/** A step that fails ends the build, and leaves its cause in one line for prepare.sh to report. */
export async function stage<T>({scratch}: Job, failure: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    console.error(error);
    // esbuild and a child process both put a heading above what went wrong.
    const lines = messageOf(error).split('\n');
    const detail = lines.find(line => /\berror:/i.test(line) && !line.startsWith('Build failed')) ?? lines.at(1);
    fs.writeFileSync(path.join(scratch, 'cause'), `${failure} (${excerpt(detail || messageOf(error), 200)})`);
    process.exit(1);
  }
}
