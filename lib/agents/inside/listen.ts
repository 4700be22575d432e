// The loop that our code runs inside an agent. It uses nothing of Node's, since Claude Code offers none of it.
import {wakePrompt} from '../../core/mail';

/** A line from hooks/listen.sh. */
export type Line = {event?: string; session_id?: string; text?: string; from?: string; kind?: string; wake?: boolean};

export type Listener = {
  /** Runs hooks/listen.sh, and yields what it prints until it ends. */
  start: () => AsyncIterable<string>;
  act: (line: Line) => Promise<void>;
  after: (ms: number, run: () => void) => void;
};

const restartMs = 5000;
const maxSilentRuns = 12;

/** The prompt with which a line asks us to start a turn, if it does. */
export function promptOf({event, text, wake}: Line): string | undefined {
  if (event === 'mail' && wake) return wakePrompt;
  return event === 'prompt' ? text : undefined;
}

/** `silentRuns` counts the scripts in a row that printed nothing, as after an uninstall; then it gives up. */
export async function keepListening(listener: Listener, silentRuns = 0): Promise<void> {
  const act = async (line: string): Promise<void> => listener.act(JSON.parse(line));
  let rest = '';
  let hasPrinted = false;
  try {
    for await (const text of listener.start()) {
      hasPrinted = true;
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      // A line that is not ours, or that cannot be acted on, must not end the listening.
      for (const line of lines) act(line).catch(() => {});
    }
  } catch {
    // Whatever ended the script, the remedy is the same.
  }
  if (hasPrinted || silentRuns < maxSilentRuns)
    listener.after(restartMs, () => void keepListening(listener, hasPrinted ? 0 : silentRuns + 1));
}
