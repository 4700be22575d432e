// Lets a command undo its work when it is told to stop, and then die of that signal, as a shell's loop expects.
import {explain} from '../../basics/errors';
import {visible} from '../../basics/text';

const signals = ['SIGINT', 'SIGTERM'] as const;
/** One stop may come twice: `timeout` signals its command, and then the whole group. */
const sameStopWithinMs = 1000;

function say(line: string): Promise<unknown> {
  return new Promise(resolve => process.stderr.write(visible(`ainb: ${line}\n`), resolve));
}

/** `undo` returns a line for the user. `whileSlow` is said if that takes a while, since a second signal cuts it short. */
type Undoing = {undo: () => Promise<string>; whileSlow: string};

/** Returns what `work` does, unless a signal comes first. It then never returns. */
export function undoIfStopped<T>(work: (stop: AbortSignal) => Promise<T>, {undo, whileSlow}: Undoing): Promise<T> {
  const stopper = new AbortController();
  const release = (): void => {
    for (const signal of signals) process.off(signal, stop);
  };

  async function stop(signal: NodeJS.Signals): Promise<void> {
    if (stopper.signal.aborted) return;
    stopper.abort();
    // Ctrl-C also ends whatever reads it.
    process.stderr.on('error', () => {});
    const slow = setTimeout(() => {
      release();
      void say(whileSlow);
    }, sameStopWithinMs);
    const line = await undo().catch(explain);
    clearTimeout(slow);
    await say(line);
    release();
    process.kill(process.pid, signal);
  }

  for (const signal of signals) process.on(signal, stop);
  return work(stopper.signal).finally(() => (stopper.signal.aborted ? new Promise(() => {}) : release()));
}
