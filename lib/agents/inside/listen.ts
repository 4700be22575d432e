// The loop that our code runs inside an agent. It uses nothing of Node's, since Claude Code offers none of it.
import {wakePrompt} from '../../core/mail';
import {type CommandOutcome, commandLifeMs} from '../plugin-commands';

/** A line from hooks/listen.sh. */
export type Line = {
  event?: string;
  session_id?: string;
  text?: string;
  from?: string;
  kind?: string;
  wake?: boolean;
  prompt_id?: string;
  request_id?: string;
  sent_at?: number;
};

export type Commands = {
  /** By the line's `event`. */
  handlers: Record<string, () => Promise<CommandOutcome>>;
  now: number;
  /** Runs hooks/tell.sh. */
  tell: (words: string[]) => Promise<unknown>;
};

export type Listener = {
  /** Runs hooks/listen.sh, and yields what it prints until it ends. */
  start: () => AsyncIterable<string>;
  act: (line: Line) => Promise<void>;
  after: (ms: number, run: () => void) => void;
};

const restartMs = 5000;
const maxSilentRuns = 12;

/** A daemon that was killed while it sent a prompt may send it again. */
const promptIds = new Set<string>();

/** The prompt with which a line asks us to start a turn, if it does. A prompt with an id is returned only once. */
export function takePrompt({event, text, wake, prompt_id: id}: Line): string | undefined {
  if (event === 'mail' && wake) return wakePrompt;
  if (event !== 'prompt' || (id && promptIds.has(id))) return undefined;
  if (id) promptIds.add(id);
  return text;
}

/** Carries out the command in a line, and reports the outcome. A greeting is answered with the commands' names. */
export async function obey(line: Line, {handlers, now, tell}: Commands): Promise<void> {
  const {event = '', request_id: id, sent_at: sentAt = now} = line;
  const handler = handlers[event];
  if (id && event === 'ready') await tell([id, 'knows', ...Object.keys(handlers)]);
  if (id && handler && now - sentAt < commandLifeMs) await tell([id, await handler().catch(() => 'refused')]);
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
