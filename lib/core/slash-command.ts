/**
 * Whether an agent would take the text for a command of its own. Each has its own list, which plugins extend, so the
 * first word's form decides: a path has a second slash, and a comment of code starts with two slashes or a star.
 */
export function isSlashCommand(text: string): boolean {
  return /^\s*\/(?!\*)[^\s/]*(\s|$)/.test(text);
}

/** For an agent that takes any text that starts with a slash for a command. */
export function withLeadIn(text: string): string {
  return /^\s*\//.test(text) ? `Prompt: ${text}` : text;
}
