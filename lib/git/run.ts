import {spawn, spawnSync} from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {findProgram} from '../system/files';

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

/** For a rare and quick question that cannot wait. The answer is empty if git fails. */
export function runGitNow(top: string, args: string[]): string {
  const program = findProgram('git');
  const options = {env: {...alwaysSet, ...userSettings(top)}, timeout: 1000, killSignal: 'SIGKILL'} as const;
  const result = program ? spawnSync(program, ['-C', top, ...args], options) : null;
  return result?.status === 0 ? result.stdout.toString().trim() : '';
}

function describeFailure(stderr: string): Problem {
  const reason = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0];
  return new Problem(`git failed: ${reason || 'it gave no reason'}`);
}

/** Runs git in a folder. Exit code 1 with no message is how git says that it found nothing, and is no failure. */
export function runGit(
  folder: string,
  args: string[],
  {env, input, output, mostBytes = 16 * 1024 * 1024, timeoutSecs = 15, umask}: GitOptions,
): Promise<GitOutput> {
  const program = findProgram('git');
  if (!program) return Promise.reject(new Problem("git is not installed, or is not on the daemon's PATH."));
  return new Promise((resolve, reject) => {
    const ownUmask = umask === undefined ? undefined : process.umask(umask);
    const child = spawn(program, ['--no-pager', '-C', folder, ...args], {
      env: {PATH: process.env.PATH, ...alwaysSet, ...env},
      stdio: [typeof input === 'number' ? input : 'pipe', output ?? 'pipe', 'pipe'],
    });
    if (ownUmask !== undefined) process.umask(ownUmask);
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      reject(new Problem(`git took more than ${timeoutSecs} s, and was stopped.`));
    }, timeoutSecs * 1000);
    child.stdout?.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > mostBytes) child.kill('SIGKILL');
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-4096);
    });
    // If git stops reading, its exit code says why.
    child.stdin?.on('error', () => {}).end(input);
    child.on('error', reject).on('close', code => {
      clearTimeout(timer);
      const isCut = size > mostBytes;
      if (isCut || code === 0 || (code === 1 && stderr === ''))
        resolve({bytes: Buffer.concat(chunks, Math.min(size, mostBytes)), isCut});
      else reject(describeFailure(stderr));
    });
  });
}
