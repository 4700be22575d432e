import fs from 'node:fs';
import {codeOf} from '../basics/errors';
import {procReader, quietly} from './proc-reader';
import type {ProcessInfo, ProcessReader} from './process-reader';
import {psReader} from './ps-reader';

export type ProcessLookup = (pid: number) => ProcessInfo | undefined;

export const hasProc = fs.existsSync('/proc/self/stat');

export const processes: ProcessReader = hasProc ? procReader : psReader;

export function readProcess(pid: number): ProcessInfo | undefined {
  return Number.isInteger(pid) && pid > 0 ? processes.read([pid])[0] : undefined;
}

export function lookupIn(all: ProcessInfo[]): ProcessLookup {
  const table = new Map(all.map(info => [info.pid, info]));
  return pid => table.get(pid);
}

/** For reading several processes whose pids are not known beforehand, without blocking for each. */
export async function prepareLookup(): Promise<ProcessLookup> {
  return hasProc ? readProcess : lookupIn(await processes.scan());
}

/** The process and its ancestors, nearest first. */
export function ancestry(pid: number, read: ProcessLookup, most = 64): ProcessInfo[] {
  const line: ProcessInfo[] = [];
  for (let next = read(pid); next && line.push(next) < most; ) next = read(next.parent);
  return line;
}

/**
 * Cheap enough to ask of every agent each second. A signal still reaches a zombie, but that has no root folder.
 * That of a protected process cannot be seen either, so then it is read.
 */
export function isRunning(pid: number): boolean {
  return hasProc ? fs.existsSync(`/proc/${pid}/root`) || !!readProcess(pid) : signalProcess(pid, 0);
}

/** Returns false if there is no such process. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return pid > 0 && process.kill(pid, signal);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** The group may have ended already. */
export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  quietly(() => [process.kill(-leader, signal)]);
}
