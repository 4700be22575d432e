/**
 * Whether an agent would take the text for a slash command. Plugins add commands, so the first word's form decides: a
 * path has a second slash, and a code comment starts with two slashes or a slash and a star.
 */
export function isSlashCommand(text: string): boolean {
  return /^\s*\/(?!\*)[^\s/]*(\s|$)/.test(text);
}

/** For an agent that takes any text that starts with a slash for a command. */
export function withLeadIn(text: string): string {
  return /^\s*\//.test(text) ? `Prompt: ${text}` : text;
}
