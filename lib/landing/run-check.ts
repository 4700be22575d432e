// Runs a project's check, for the daemon and for a command alike.
import {spawn} from 'node:child_process';
import fs from 'node:fs';
import {stripVTControlCharacters} from 'node:util';
import {exitStatusOf} from '../system/exit-status';

/** `output` is the end of what it printed. */
export type CheckOutcome = {exitCode: number; output: string};

type CheckOrder = {command: string; top: string; env: NodeJS.ProcessEnv};

/** A check in the foreground prints to this process's streams. One in the background ends, whole, at `stop`. */
type Place = {kind: 'foreground'} | {kind: 'background'; stop: AbortSignal};

const keptCharacters = 12_000;
/** A server that the check leaves running may keep its pipes open. */
const lastOutputMs = 500;
const stopsWithinMs = 3000;

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // It has ended by itself.
  }
}

/** Drops colours, and all but the last state of a line that was redrawn. */
function toPlainText(output: string): string {
  const lines = stripVTControlCharacters(output).split(/\r?\n/);
  const whole = output.length >= keptCharacters && lines.length > 1 ? lines.slice(1) : lines;
  return whole
    .map(line => line.slice(line.lastIndexOf('\r') + 1))
    .join('\n')
    .trimEnd();
}

export function runCheck({command, top, env}: CheckOrder, place: Place): Promise<CheckOutcome> {
  const isInBackground = place.kind === 'background';
  // The daemon's own umask would close the files that the check writes to everyone else.
  const umask = isInBackground ? `umask ${(~fs.statSync(top).mode & 0o777).toString(8)}\n` : '';
  const child = spawn('/bin/sh', ['-c', umask + command], {
    cwd: top,
    env: {...env, PWD: top},
    detached: isInBackground,
    stdio: [isInBackground ? 'ignore' : 'inherit', 'pipe', 'pipe'],
  });
  let output = '';
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-keptCharacters);
      if (!isInBackground) process[name].write(text);
    });
  }
  if (place.kind === 'background')
    place.stop.addEventListener('abort', () => {
      signalGroup(child.pid, 'SIGTERM');
      setTimeout(() => signalGroup(child.pid, 'SIGKILL'), stopsWithinMs).unref();
    });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', () => {
      setTimeout(() => [child.stdout, child.stderr].map(stream => stream.destroy()), lastOutputMs).unref();
    });
    child.on('close', (code, signal) => resolve({exitCode: exitStatusOf(code, signal), output: toPlainText(output)}));
  });
}
