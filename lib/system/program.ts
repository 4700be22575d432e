// Runs a program to its end, and collects what it prints.
import {spawn} from 'node:child_process';

export type Command = {
  program: string;
  args: string[];
  /** All of its environment. */
  env: NodeJS.ProcessEnv;
  /** The bytes for it to read, or an open file. */
  input?: Buffer | number | undefined;
  /** An open file that takes what it prints. */
  output?: number | undefined;
  umask?: number | undefined;
  /** It is killed once it has printed more than this, or has run for longer than that. */
  mostBytes: number;
  timeoutMs: number;
};

/** `end` is its exit code, or why it was killed. `stderr` is the last part of what it printed there. */
export type Outcome = {end: number | 'too long' | 'too slow' | 'killed'; stdout: Buffer; stderr: string};

export const mostErrorLength = 4096;

export function spawnProgram({program, args, env, input, output, umask, ...limits}: Command): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const ownUmask = umask === undefined ? undefined : process.umask(umask);
    const child = spawn(program, args, {
      env,
      stdio: [typeof input === 'number' ? input : 'pipe', output ?? 'pipe', 'pipe'],
    });
    if (ownUmask !== undefined) process.umask(ownUmask);
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    const finish = (end: Outcome['end']): void => {
      clearTimeout(timer);
      resolve({end, stdout: Buffer.concat(chunks, Math.min(size, limits.mostBytes)), stderr});
    };
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      // Another process may have been handed its pipes, as a tmux server is.
      for (const pipe of child.stdio) pipe?.destroy();
      finish('too slow');
    }, limits.timeoutMs);
    child.stdout?.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limits.mostBytes) child.kill('SIGKILL');
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-mostErrorLength);
    });
    // If it stops reading, its exit code says why.
    child.stdin?.on('error', () => {}).end(input);
    child.on('error', reject).on('close', code => finish(size > limits.mostBytes ? 'too long' : (code ?? 'killed')));
  });
}
