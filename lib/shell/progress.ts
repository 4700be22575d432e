// The file in which an agent's pane notes how far its start has come, a line at a time.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, readBytes} from '../system/files';
import {paths} from '../system/paths';
import {processes, readProcess} from '../system/processes';

const stages = ['opening', 'missing', 'checkout', 'setup', 'running'] as const;

/** `opening`: the user's shell is starting. `missing`: that shell does not find the program. */
export type Stage = (typeof stages)[number];

export type Progress = {
  stage: Stage;
  /** Set once the shell has gone on from the last stage. */
  exitCode: number | null;
  /** The pane's first process, and the shell that runs the agent; 0 until they have said so. */
  panePid: number;
  shellPid: number;
  /** The agent's process group. It is noted only if the agent is suspended. */
  job: number | null;
};

/** A shell gives 128 and the signal for a job that was suspended. Those signals are 17 to 22 on Linux and macOS. */
const isSuspension = (code: number): boolean => code >= 145 && code <= 150;
/** Between its note and the agent's start, the shell itself is in the foreground. */
const startsWithinMs = 2000;

export function progressFileOf(id: string): string {
  return path.join(paths.starts, id);
}

export function readProgress(id: string): Progress {
  const lines = readBytes(progressFileOf(id))?.toString().split('\n') ?? [];
  const numberAfter = (word: string): number | null => {
    const line = lines.find(each => each.startsWith(`${word} `));
    return line ? Number(line.slice(word.length)) : null;
  };
  return {
    stage: lines.flatMap(line => stages.find(stage => stage === line) ?? []).at(-1) ?? 'opening',
    exitCode: numberAfter('exit'),
    panePid: numberAfter('pane') ?? 0,
    shellPid: numberAfter('shell') ?? 0,
    // zsh puts the job's number and a mark before it.
    job: Number(/^job (?:\[\d+\][ +-]*)?(\d+)/m.exec(lines.join('\n'))?.[1]) || null,
  };
}

function isBackAtPrompt(shellPid: number): boolean {
  const shell = readProcess(shellPid);
  if (!shell) return true;
  if (shell.foregroundGroup !== shell.group) return false;
  return !processes.read().some(({parent, isSuspended}) => parent === shellPid && isSuspended);
}

/**
 * The status with which the start or the agent has ended; null while it goes on. The shell notes none for an agent that
 * was suspended once, or if a trap of the user's ends our script, and those count as 0.
 */
export function findExit(id: string, {stage, exitCode, shellPid}: Progress): number | null {
  if (stage === 'missing') return 127;
  if (stage !== 'running' || shellPid === 0 || (exitCode && !isSuspension(exitCode))) return exitCode;
  const notedAt = fs.statSync(progressFileOf(id), {throwIfNoEntry: false})?.mtimeMs ?? 0;
  const hasHadTime = exitCode !== null || Date.now() - notedAt > startsWithinMs;
  return hasHadTime && isBackAtPrompt(shellPid) ? 0 : null;
}

/** The progress file, and the scripts beside it. */
export function removeStartFiles(id: string): void {
  for (const name of listFolder(paths.starts))
    if (name === id || name.startsWith(`${id}.`)) fs.rmSync(path.join(paths.starts, name), {force: true});
}
