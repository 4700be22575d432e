import os from 'node:os';

/** How a child process ended, as a shell would report it. */
export function exitStatusOf(code: number | null, signal: NodeJS.Signals | null): number {
  return code ?? 128 + os.constants.signals[signal ?? 'SIGKILL'];
}
