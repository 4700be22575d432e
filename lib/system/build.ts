import fs from 'node:fs';

export type Build = {
  /** The plugin's folder. */
  root: string;
  /** The compiled code, with its own copy of hooks/. */
  folder: string;
  /** While the sources cannot be built, this file says why. */
  failureFile: string;
  version: string;
  /** Covers the sources. */
  digest: string;
  /** The time of the commit that is checked out; 0 outside git. */
  committedAt: number;
  compiledAt: number;
  /** SQLite's binary was chosen for this interface of Node. */
  nodeAbi: string;
};

// Defined by lib/build/compile.ts.
declare const AINB_BUILD: Build;

export const build: Build = AINB_BUILD;

/** Why the sources are ahead of this build, with the remedy; empty if they are not. */
export function readBuildFailure(): string {
  return fs.existsSync(build.failureFile) ? fs.readFileSync(build.failureFile, 'utf8').trim() : '';
}

/**
 * Whether a daemon of the `running` build gives way to `ours`. In one folder the latest build wins, so that going back
 * to an older commit works. Between two installs the newer sources win, whenever each was compiled.
 */
export function supersedes(ours: Build, running: Pick<Build, 'root' | 'version' | 'digest'> & Partial<Build>): boolean {
  if (running.root === ours.root) return ours.compiledAt > (running.compiledAt ?? 0);
  if (!fs.existsSync(running.root)) return true;
  if (running.digest === ours.digest) return false;
  const byVersion = ours.version.localeCompare(running.version, 'en', {numeric: true});
  return (byVersion || ours.committedAt - (running.committedAt ?? 0)) > 0;
}
