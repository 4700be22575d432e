/** The files that a patch of `apply_patch` names. `verb` is `Add File`, `Update File`, `Delete File` or `Move to`. */
export function listPatched(patch: string): {verb: string; file: string}[] {
  return [...patch.matchAll(/^[^\S\r\n\u2028\u2029]*\*\*\* (\w+ File|Move to): (.+)$/gm)].map(
    ([, verb = '', file = '']) => ({verb, file: file.trim()}),
  );
}
