// git, for making and removing worktrees. It has the user's settings, as filters such as LFS need, but runs no hook.
import fs from 'node:fs';
import {runGit} from './run';

/** A repository can name its hooks in tracked files, as husky does. */
const withoutHooks = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

export async function git(folder: string, ...args: string[]): Promise<string> {
  const env = {HOME: process.env.HOME, XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME};
  // New files get the permissions that the checkout has.
  const umask = ~fs.statSync(folder).mode & 0o777;
  const {bytes} = await runGit(folder, [...withoutHooks, ...args], {env, umask, timeoutSecs: 300});
  return bytes.toString().replace(/\n$/, '');
}

/** Empty if there is no such commit. */
export function findCommit(folder: string, name: string): Promise<string> {
  return git(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
}
