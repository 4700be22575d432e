import {spawnSync} from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {findProgram} from '../system/files';
import {runProgram} from '../system/launcher';

export type GitOptions = {
  env: NodeJS.ProcessEnv;
  /** The bytes for git to read, or an open file. */
  input?: Buffer | number;
  /** An open file that takes what git prints. */
  output?: number;
  mostBytes?: number;
  timeoutSecs?: number;
  /** For files that are the user's. The daemon's own umask would close them to everyone else. */
  umask?: number;
};

/** `isCut`: git had more to say than `mostBytes`. */
export type GitOutput = {bytes: Buffer; isCut: boolean};

const alwaysSet = {
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  // An older git does not know the variable above. With no protocol allowed, it cannot fetch either.
  GIT_ALLOW_PROTOCOL: '',
};

/** The environment in which git reads the user's own settings, for the repository whose top is `folder`. */
export function userSettings(folder: string): NodeJS.ProcessEnv {
  const {XDG_CONFIG_HOME} = process.env;
  // The ceiling keeps git from passing over a broken repository to one further up.
  return {HOME: os.homedir(), XDG_CONFIG_HOME, GIT_CEILING_DIRECTORIES: path.dirname(folder)};
}

export function userGitFolder(): string {
  return path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git');
}

/** For a rare and quick question that cannot wait. The answer is empty if git fails. */
export function runGitNow(top: string, args: string[]): string {
  const program = findProgram('git');
  const options = {env: {...alwaysSet, ...userSettings(top)}, timeout: 1000, killSignal: 'SIGKILL'} as const;
  const result = program ? spawnSync(program, ['-C', top, ...args], options) : null;
  return result?.status === 0 ? result.stdout.toString().trim() : '';
}

export function findGit(): string {
  const program = findProgram('git');
  if (!program) throw new Problem("git is not installed, or is not on the daemon's PATH.");
  return program;
}

function describeFailure(stderr: string): Problem {
  const reason = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0];
  return new Problem(`git failed: ${reason || 'it gave no reason'}`);
}

/** Runs git in a folder. Exit code 1 with no message is how git says that it found nothing, and is no failure. */
export async function runGit(
  folder: string,
  args: string[],
  {env, mostBytes = 16 * 1024 * 1024, timeoutSecs = 15, ...options}: GitOptions,
): Promise<GitOutput> {
  const {end, stdout, stderr} = await runProgram({
    ...options,
    program: findGit(),
    args: ['--no-pager', '-C', folder, ...args],
    env: {PATH: process.env.PATH, ...alwaysSet, ...env},
    mostBytes,
    timeoutMs: timeoutSecs * 1000,
  });
  if (end === 'too slow') throw new Problem(`git took more than ${timeoutSecs} s, and was stopped.`);
  if (end !== 'too long' && end !== 0 && (end !== 1 || stderr !== '')) throw describeFailure(stderr);
  return {bytes: stdout, isCut: end === 'too long'};
}
