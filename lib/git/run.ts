import {spawn} from 'node:child_process';
import {Problem} from '../core/errors';
import {findProgram} from '../system/files';

/** `umask` is for files that are the user's; the daemon's own would close them to everyone else. */
export type GitOptions = {
  env: NodeJS.ProcessEnv;
  input?: Buffer;
  mostBytes?: number;
  timeoutSecs?: number;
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

function describeFailure(stderr: string): Problem {
  const reason = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0];
  return new Problem(`git failed: ${reason || 'it gave no reason'}`);
}

/** Runs git in a folder. Exit code 1 with no message is how git says that it found nothing, and is no failure. */
export function runGit(
  folder: string,
  args: string[],
  {env, input, mostBytes = 16 * 1024 * 1024, timeoutSecs = 15, umask}: GitOptions,
): Promise<GitOutput> {
  const program = findProgram('git');
  if (!program) return Promise.reject(new Problem("git is not installed, or is not on the daemon's PATH."));
  return new Promise((resolve, reject) => {
    const ownUmask = umask === undefined ? undefined : process.umask(umask);
    const child = spawn(program, ['--no-pager', '-C', folder, ...args], {
      env: {PATH: process.env.PATH, ...alwaysSet, ...env},
    });
    if (ownUmask !== undefined) process.umask(ownUmask);
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      reject(new Problem(`git took more than ${timeoutSecs} s, and was stopped.`));
    }, timeoutSecs * 1000);
    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > mostBytes) child.kill('SIGKILL');
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-4096);
    });
    // If git stops reading, its exit code says why.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', reject).on('close', code => {
      clearTimeout(timer);
      const isCut = size > mostBytes;
      if (isCut || code === 0 || (code === 1 && stderr === ''))
        resolve({bytes: Buffer.concat(chunks, Math.min(size, mostBytes)), isCut});
      else reject(describeFailure(stderr));
    });
  });
}
