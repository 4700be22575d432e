// All that git is asked inside the user's own repository: settings and refs. These commands read no working file.
import {createHash} from 'node:crypto';
import os from 'node:os';
import path from 'node:path';
import {findGitFolders} from './checkout';
import {runGit} from './run';

export type Repository = {
  top: string;
  gitFolders: {own: string; common: string};
  /** Git's settings for it, from every file. The names are in lower case. */
  config: Map<string, string>;
  /** The id of the commit; empty if there is none yet. */
  head: string;
};

export type Ref = {name: string; id: string; target: string; isCurrent: boolean};

async function ask(top: string, args: string[]): Promise<string> {
  const {XDG_CONFIG_HOME} = process.env;
  // The ceiling keeps git from passing over a broken repository to one further up.
  const env = {HOME: os.homedir(), XDG_CONFIG_HOME, GIT_CEILING_DIRECTORIES: path.dirname(top)};
  return (await runGit(top, args, {env})).bytes.toString();
}

function parseSetting(entry: string): [string, string] {
  const [name = '', ...value] = entry.split('\n');
  return [name, value.length > 0 ? value.join('\n') : 'true'];
}

export async function readRepository(top: string): Promise<Repository> {
  const [config, head] = await Promise.all([
    ask(top, ['config', '--list', '-z']),
    ask(top, ['rev-parse', '--quiet', '--verify', 'HEAD']),
  ]);
  return {
    top,
    gitFolders: findGitFolders(top),
    config: new Map(config.split('\0').map(parseSetting)),
    head: head.trim(),
  };
}

export async function listRefs({top}: Repository, patterns: string[]): Promise<Ref[]> {
  const output = await ask(top, ['for-each-ref', '--format=%(refname) %(objectname) %(symref) %(HEAD)', ...patterns]);
  return output
    .split('\n')
    .filter(Boolean)
    .map(line => {
      const [name = '', id = '', target = '', mark] = line.split(' ');
      return {name, id, target, isCurrent: mark === '*'};
    });
}

export function hashOf({config}: Repository): 'sha1' | 'sha256' {
  return config.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1';
}

/** Git knows this tree without its being stored. */
export function emptyTreeOf(repository: Repository): string {
  return createHash(hashOf(repository)).update('tree 0\0').digest('hex');
}
