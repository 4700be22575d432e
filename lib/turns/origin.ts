// Which turn wrote or removed a line. It goes by the text, so it holds across commits and rebases.
import {showName} from '../git/names';
import {withHistory} from './difference';
import type {Turn} from './keeper';
import {readBlob} from './merge';
import type {Version} from './snapshot';

/** `lines` are a hunk's changed lines, each with its `+` or `-`. With none, any change of the file counts. */
export async function hasWritten({facts, shadowFolders}: Turn, path: string, lines: string[]): Promise<boolean> {
  const change = facts.changes.find(({name}) => showName(name) === path);
  if (!change || lines.length === 0) return !!change;
  if (change.gap) return false;
  return withHistory(
    facts.top,
    async shadow => {
      const read = async (version: Version): Promise<string[]> =>
        version === '' ? [] : (await readBlob(shadow, version)).toString().split(/\r?\n/);
      const [before, after] = await Promise.all([read(change.before), read(change.after)]);
      const count = (all: string[], text: string): number => all.filter(each => each === text).length;
      const gainOf = (line: string): number => count(after, line.slice(1)) - count(before, line.slice(1));
      return lines.some(line => (line.startsWith('+') ? gainOf(line) > 0 : gainOf(line) < 0));
    },
    shadowFolders,
  ).catch(() => false);
}
