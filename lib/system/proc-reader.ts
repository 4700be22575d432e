// Processes as Linux shows them, in /proc.
import fs from 'node:fs';
import type {ProcessInfo, ProcessReader} from './process-reader';

/** The kernel's PF_FORKNOEXEC. */
const onlyForkedFlag = 0x40;

// A process may exit, or belong to someone else, at any point; then it has nothing to tell.
export function quietly<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export function listPids(): number[] {
  return fs.readdirSync('/proc').map(Number).filter(Boolean);
}

/** A program that has set its title leaves empty words at the end. One after a flag is that flag's value. */
export function readArguments(pid: number): string[] {
  const words = quietly(() => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replace(/\0$/, '').split('\0'));
  const last = words.findLastIndex(Boolean);
  return words.slice(0, last + (last > 0 && words[last]?.startsWith('-') ? 2 : 1));
}

/** As in `echo hello | PROGRAM`, or with `<FILE`. */
export function hasPipedInput(pid: number): boolean {
  return quietly(() => [fs.statSync(`/proc/${pid}/fd/0`)]).some(input => input.isFIFO() || input.isFile());
}

function readOne(pid: number): ProcessInfo[] {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (fields[0] === 'Z') return [];
  const argv = readArguments(pid);
  const isOnlyForked = (Number(fields[6]) & onlyForkedFlag) !== 0;
  const family = {parent: Number(fields[1]), group: Number(fields[2]), foregroundGroup: Number(fields[5])};
  return [{pid, ...family, started: fields[19] ?? '', argv, isSuspended: fields[0] === 'T', isOnlyForked}];
}

function read(pids: number[] = listPids()): ProcessInfo[] {
  return pids.flatMap(pid => quietly(() => readOne(pid)));
}

export const procReader: ProcessReader = {
  read,
  scan: async pids => read(pids),
  foldersOf: async pids =>
    new Map(pids.flatMap(pid => quietly((): [number, string][] => [[pid, fs.readlinkSync(`/proc/${pid}/cwd`)]]))),
};
