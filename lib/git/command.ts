// git in the user's own repository, for making, archiving and restoring worktrees. It has the user's settings, but
// runs no program that those name: a sandboxed agent may have written them.
import fs from 'node:fs';
import {Problem} from '../basics/errors';
import {readConfig} from './repository';
import {type GitOptions, runGit, userSettings} from './run';

/** Returns what git prints, without the last line feed. */
export type Git = (args: string[], options?: Partial<GitOptions>) => Promise<string>;

/** The events that the commands which we run can fire. */
const hookEvents = ['post-checkout', 'post-index-change', 'reference-transaction', 'pre-auto-gc'];

/** The NAME of each `[section "NAME"]`. */
function listSubsections(config: Map<string, string>, section: string): string[] {
  const names = [...config.keys()].flatMap(key => new RegExp(`^${section}\\.(.+)\\.[^.]+$`, 's').exec(key)?.[1] ?? []);
  // `-c` takes the first = for the end of the key.
  const odd = names.find(name => name.includes('='));
  if (odd)
    throw new Problem(`git's config has a ${section} called "${odd}", which cannot be switched off.`, 'Rename it.');
  return [...new Set(names)];
}

/** Hooks are in a folder, which a repository can move among its tracked files, or in the config of a newer git. */
export function flagsWithoutHooks(config: Map<string, string>): string[] {
  const named = [...hookEvents, ...listSubsections(config, 'hook')].map(name => `hook.${name}.enabled=false`);
  return ['core.hooksPath=/dev/null', 'core.fsmonitor=false', ...named].flatMap(setting => ['-c', setting]);
}

/** A command that needs a filter then fails, and does not write the unfiltered file. */
function flagsWithoutFilters(config: Map<string, string>): string[] {
  return listSubsections(config, 'filter').flatMap(name =>
    ['clean=', 'smudge=', 'process=', 'required=true'].flatMap(setting => ['-c', `filter.${name}.${setting}`]),
  );
}

export async function openGit(folder: string): Promise<Git> {
  return openGitWith(folder, await readConfig(folder));
}

/** For a caller that has just read the folder's config. */
export function openGitWith(folder: string, config: Map<string, string>): Git {
  const flags = [...flagsWithoutHooks(config), ...flagsWithoutFilters(config)];
  // New files get the permissions that the checkout has.
  const umask = ~fs.statSync(folder).mode & 0o777;
  return async (args, options = {}) => {
    const limits = {timeoutSecs: 300, mostBytes: Number.POSITIVE_INFINITY};
    const env = {...userSettings(folder), ...options.env};
    const {bytes} = await runGit(folder, [...flags, ...args], {umask, ...limits, ...options, env});
    return bytes.toString().replace(/\n$/, '');
  };
}

export function splitLines(output: string): string[] {
  return output.split('\n').filter(Boolean);
}

export function asInput(lines: string[]): Buffer {
  return Buffer.from(lines.map(line => `${line}\n`).join(''));
}

/** Empty if there is no such commit. */
export function findCommit(git: Git, name: string): Promise<string> {
  return git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
}
