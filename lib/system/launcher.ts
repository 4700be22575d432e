// Node starts a program by copying its whole process, which costs the daemon more than a short git or tmux command
// takes to run. So it has small shells start them.
import {type ChildProcessWithoutNullStreams, spawn} from 'node:child_process';
import {quoteForShell} from '../basics/text';
import {signalGroup} from './processes';
import {type Command, mostErrorLength, type Outcome, spawnProgram} from './program';

/** bash reads a pipe one byte at a time. */
const mostInputBytes = 4096;
const mostIdleShells = 4;

/** Null in a process that starts its programs itself. */
let idleShells: Launcher[] | null = null;

const shellPids = new Set<number | undefined>();

/** A command under way. `code` is null until all of its output has come. */
type Run = {
  command: Command;
  /** The shell prints it after the program's output. No program can know it. */
  mark: string;
  chunks: Buffer[];
  size: number;
  tail: string;
  stderr: string;
  code: number | null;
  finish: (outcome: Outcome) => void;
};

/** A shell can pass on no open file, and bash 3.2 gives two of the control characters a meaning of its own. */
function fitsShell({program, args, env, input = Buffer.alloc(0), output, umask}: Command): boolean {
  const hasFewBytes = typeof input !== 'number' && input.length <= mostInputBytes;
  const isPlain = !/[^\t\n -~\x80-\uffff]/.test([program, ...args, ...Object.values(env)].join());
  return hasFewBytes && isPlain && output === undefined && umask === undefined;
}

function writeLine({program, args, env, input}: Command, mark: string): string {
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${quoteForShell(value)}`,
  );
  const call = [...variables, ...[program, ...args].map(quoteForShell)].join(' ');
  const octal = typeof input === 'object' && [...input].map(byte => `\\${byte.toString(8)}`).join('');
  const fed = octal ? `printf '${octal}' | ${call}` : `${call} </dev/null`;
  // The braces keep the shell from running a line that was cut short.
  return `{ ${fed}; printf '${mark}%03d' $?; printf ${mark} >&2; }\n`;
}

/** One shell, which runs one command at a time, and exits when the daemon does. */
class Launcher {
  isAlive = true;
  readonly #shell: ChildProcessWithoutNullStreams = spawn('/bin/sh', [], {env: {}, detached: true});
  #run: Run | null = null;

  constructor() {
    const end = (): void => this.#kill('killed');
    shellPids.add(this.#shell.pid);
    this.#shell.on('exit', end).on('error', end).stdin?.on('error', end);
    this.#shell.stdout?.on('data', (chunk: Buffer) => this.#takeOutput(chunk));
    this.#shell.stderr?.setEncoding('utf8').on('data', (text: string) => this.#takeError(text));
  }

  async run(command: Command): Promise<Outcome> {
    const mark = crypto.randomUUID();
    const timer = setTimeout(() => this.#kill('too slow'), command.timeoutMs);
    const outcome = await new Promise<Outcome>(finish => {
      this.#run = {command, mark, chunks: [], size: 0, tail: '', stderr: '', code: null, finish};
      this.#shell.stdin?.write(writeLine(command, mark));
    });
    clearTimeout(timer);
    return outcome;
  }

  close(): void {
    this.isAlive = false;
    this.#shell.stdin?.end();
  }

  #takeOutput(chunk: Buffer): void {
    const run = this.#run;
    if (!run) return;
    const endLength = run.mark.length + 3;
    run.chunks.push(chunk);
    run.size += chunk.length;
    run.tail = (run.tail + chunk.subarray(-endLength).toString('latin1')).slice(-endLength);
    if (run.tail.length === endLength && run.tail.startsWith(run.mark)) {
      run.code = Number(run.tail.slice(-3));
      run.size -= endLength;
      this.#finishIfWhole(run);
    } else if (run.size > run.command.mostBytes + endLength) this.#kill('too long');
  }

  #takeError(text: string): void {
    const run = this.#run;
    if (!run) return;
    run.stderr = (run.stderr + text).slice(-mostErrorLength - run.mark.length);
    this.#finishIfWhole(run);
  }

  #finishIfWhole(run: Run): void {
    if (run.code === null || !run.stderr.endsWith(run.mark)) return;
    run.stderr = run.stderr.slice(0, -run.mark.length);
    this.#finish(run.size > run.command.mostBytes ? 'too long' : run.code);
  }

  #finish(end: Outcome['end']): void {
    const run = this.#run;
    this.#run = null;
    run?.finish({
      end,
      stdout: Buffer.concat(run.chunks, Math.min(run.size, run.command.mostBytes)),
      stderr: run.stderr,
    });
  }

  /** The program is in the shell's process group. */
  #kill(reason: Outcome['end']): void {
    if (this.#run && this.#shell.pid) signalGroup(this.#shell.pid, 'SIGKILL');
    this.isAlive = false;
    shellPids.delete(this.#shell.pid);
    for (const pipe of this.#shell.stdio ?? []) pipe?.destroy();
    this.#finish(reason);
  }
}

/** For a process that lives long, and that ends by `process.exit`. */
export function useLaunchers(): void {
  idleShells ??= [];
}

export function isLauncher(pid: number): boolean {
  return shellPids.has(pid);
}

export async function runProgram(command: Command): Promise<Outcome> {
  if (!idleShells || !fitsShell(command)) return spawnProgram(command);
  idleShells = idleShells.filter(({isAlive}) => isAlive);
  const launcher = idleShells.pop() ?? new Launcher();
  const outcome = await launcher.run(command);
  if (idleShells.length < mostIdleShells) idleShells.push(launcher);
  else launcher.close();
  return outcome;
}
