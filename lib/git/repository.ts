// All that git is asked inside the user's own repository: settings and refs. These commands read no working file.
import {createHash} from 'node:crypto';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {realFolder} from '../system/files';
import {expandHome, shorten} from '../system/paths';
import {findGitFolders} from './checkout';
import {runGit, userSettings} from './run';

export type Repository = {
  top: string;
  gitFolders: {own: string; common: string};
  /** Git's settings for it, from every file. The names are in lower case. */
  config: Map<string, string>;
  /** The files that they came from, and those that these include, even if missing. */
  configFiles: string[];
  /** The id of the commit; empty if there is none yet. */
  head: string;
};

export type Ref = {name: string; id: string; target: string; upstream: string; isCurrent: boolean};

async function ask(top: string, args: string[]): Promise<string> {
  return (await runGit(top, args, {env: userSettings(top)})).bytes.toString();
}

export function parseSetting(entry: string): [string, string] {
  const [name = '', ...value] = entry.split('\n');
  return [name, value.length > 0 ? value.join('\n') : 'true'];
}

/** Reads the output of `git config --list -z`. Of several values, the last counts. */
export function parseConfig(output: string): Map<string, string> {
  return new Map(output.split('\0').map(parseSetting));
}

export async function readConfig(folder: string): Promise<Map<string, string>> {
  return parseConfig(await ask(folder, ['config', '--list', '-z']));
}

async function readConfigWithFiles(top: string): Promise<Pick<Repository, 'config' | 'configFiles'>> {
  const output = await ask(top, ['config', '--list', '-z', '--show-origin']);
  const config = new Map<string, string>();
  const files = new Set<string>();
  for (const [, origin = '', entry = ''] of output.matchAll(/(?:file:)?([^\0]*)\0([^\0]*)\0/g)) {
    const [name, value] = parseSetting(entry);
    const file = path.resolve(top, origin);
    config.set(name, value);
    files.add(file);
    if (/^include(if\..*)?\.path$/s.test(name)) files.add(path.resolve(path.dirname(file), expandHome(value)));
  }
  return {config, configFiles: [...files]};
}

export async function readRepository(top: string): Promise<Repository> {
  const [settings, output] = await Promise.all([
    readConfigWithFiles(top),
    ask(top, ['rev-parse', '--show-toplevel', '--quiet', '--verify', 'HEAD']),
  ]);
  const [, workTree = '', head = ''] = /^(.*?)\n(?:([\da-f]{40,64})\n)?$/s.exec(output) ?? [];
  if (realFolder(workTree) !== realFolder(top))
    throw new Problem(
      `git's core.worktree puts the files of ${shorten(top)} in ${shorten(workTree)}, which is not read.`,
    );
  return {top, gitFolders: findGitFolders(top), ...settings, head};
}

export async function listRefs({top}: Repository, patterns: string[]): Promise<Ref[]> {
  const format = '--format=%(refname) %(objectname) %(symref) %(upstream) %(HEAD)';
  return (await ask(top, ['for-each-ref', format, ...patterns]))
    .split('\n')
    .filter(Boolean)
    .map(line => {
      const [name = '', id = '', target = '', upstream = '', mark] = line.split(' ');
      return {name, id, target, upstream, isCurrent: mark === '*'};
    });
}

/** A line for each step, the latest first: the commit, and what led to it. */
export function readReflog({top}: Repository, ref: string): Promise<string> {
  return ask(top, ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', ref, '--']);
}

/** The commit at which a branch was made, and what that was called, for as long as its reflog says. */
export async function readBranchOrigin(
  repository: Repository,
  ref: string,
): Promise<{commit: string; name: string} | null> {
  const log = await readReflog(repository, ref);
  const [, commit, name = ''] = /^(\w+) branch: Created from (\S+)\n$(?![\s\S])/m.exec(log) ?? [];
  return commit ? {commit, name} : null;
}

export function hidesUntracked({config}: Repository): boolean {
  return /^(no|false|off|0)$/i.test(config.get('status.showuntrackedfiles') ?? '');
}

/** Such a clone fetches a file's contents only when git first needs them. */
export function isPartialClone({config}: Repository): boolean {
  return [...config.keys()].some(name => /^(remote\..+\.promisor|extensions\.partialclone)$/.test(name));
}

export function hashOf({config}: Repository): 'sha1' | 'sha256' {
  return config.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1';
}

/** Git knows this tree without its being stored. */
export function emptyTreeOf(repository: Repository): string {
  return createHash(hashOf(repository)).update('tree 0\0').digest('hex');
}
