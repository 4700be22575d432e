import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {codeOf} from '../core/errors';
import type {ProcessId} from '../core/session';

export type ProcessInfo = ProcessId & {parent: number; argv: string[]};

export type ProcessReader = {
  /** Leaves out processes that have exited, zombies included. Without `pids`, reads them all. */
  read: (pids?: number[]) => ProcessInfo[];
  folderOf: (pid: number) => string | null;
};

// A process may exit, or belong to someone else, at any point; then it has nothing to tell.
function quietly<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}

function readFromProc(pid: number): ProcessInfo | null {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (fields[0] === 'Z') return null;
  const argv = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').filter(Boolean);
  return {pid, parent: Number(fields[1]), started: fields[19] ?? '', argv};
}

const procReader: ProcessReader = {
  read: (pids = fs.readdirSync('/proc').map(Number).filter(Boolean)) =>
    pids.flatMap(pid => quietly(() => readFromProc(pid)) ?? []),
  folderOf: pid => quietly(() => fs.readlinkSync(`/proc/${pid}/cwd`)),
};

function capture(program: string, args: string[]): string {
  const env = {PATH: '/bin:/usr/bin:/usr/sbin', LC_ALL: 'C', TZ: 'UTC'};
  try {
    return execFileSync(program, args, {env, encoding: 'utf8', stdio: 'pipe', timeout: 5000, maxBuffer: 1 << 26});
  } catch (error) {
    // Both programs exit 1 when they find no such process. Any other failure is no evidence that it exited.
    if (error instanceof Error && 'status' in error && error.status === 1) return '';
    throw error;
  }
}

export const psReader: ProcessReader = {
  read(pids) {
    if (pids?.length === 0) return [];
    const selection = pids ? ['-p', pids.join(',')] : ['-A'];
    const columns = ['pid=', 'ppid=', 'stat=', 'lstart=', 'args='].flatMap(column => ['-o', column]);
    return capture('ps', ['-ww', ...selection, ...columns])
      .split('\n')
      .map(line => line.trim().split(/\s+/))
      .filter(words => words.length > 8 && !words[2]?.startsWith('Z'))
      .map(words => ({
        pid: Number(words[0]),
        parent: Number(words[1]),
        started: words.slice(3, 8).join(' '),
        argv: words.slice(8),
      }));
  },
  folderOf: pid =>
    quietly(() => /^n(.*)$/m.exec(capture('lsof', ['-a', '-d', 'cwd', '-Fn', '-p', `${pid}`]))?.[1] ?? null),
};

export const processes: ProcessReader = process.platform === 'linux' ? procReader : psReader;

export function readProcess(pid: number): ProcessInfo | undefined {
  return Number.isInteger(pid) && pid > 0 ? processes.read([pid])[0] : undefined;
}

/** The process and its ancestors, nearest first. */
export function ancestry(
  pid: number,
  read: (pid: number) => ProcessInfo | undefined = readProcess,
  most = 64,
): ProcessInfo[] {
  const line: ProcessInfo[] = [];
  for (let next = read(pid); next && line.push(next) < most; ) next = read(next.parent);
  return line;
}

/** Gives false if there is no such process. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return pid > 0 && process.kill(pid, signal);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
