import {Problem} from '../basics/errors';
import {readBytes} from '../system/files';
import {shorten} from '../system/paths';

/**
 * Each file that any release has written into an agent's folder holds one of these. Going by the content, and not by
 * install.json, also recognises a file that was synced from another machine.
 */
const marks = [
  /\[ ! -f .+ AINB_AGENT=\w+ (AINB_EVENT=\w+ )?exec /,
  /\/hooks\/(listen|mcp)\.sh/,
  /Connects this agent to the ainb-tmux inbox/,
  /Read and send ainb mail, to work with/,
];

/** A file has our name, and somebody else's content. */
export function isForeign(file: string): boolean {
  const text = readBytes(file)?.toString() ?? '';
  return text.trim() !== '' && !marks.some(mark => mark.test(text));
}

export function refuseForeign(file: string): void {
  if (!isForeign(file)) return;
  throw new Problem(
    `${shorten(file)} was not written by ainb, which needs that name. It was not changed.`,
    'Rename it or move it away, and run the command again.',
  );
}
