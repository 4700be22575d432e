// A diff as a list of entries, each of which can have the cursor: first its files, and then each file's lines.
import {createCache} from '../../../basics/cache';
import type {Diff, FileDiff, Hunk} from '../../../core/changes';
import type {DiffViewer} from '../../model/mode';
import type {State} from '../../model/state';

/** `index` is its place in its hunk. */
export type LineEntry = {
  kind: 'line';
  file: FileDiff;
  hunk: Hunk;
  index: number;
  text: string;
  oldNumber: number | null;
  newNumber: number | null;
  /** How many entries away the line is that replaces this one, or that this one replaces; 0 if there is none. */
  toPartner: number;
};

/** `listed` is a file's line in the list of files, and `file` its heading. A `gap` stands for unchanged lines. */
export type DiffEntry =
  | LineEntry
  | ({file: FileDiff} & (
      | {kind: 'listed' | 'file'}
      | {kind: 'note'; text: string}
      | {kind: 'gap'; hunk: Hunk; length: number}
    ));

export function diffName({key, scope, turn, at, openedAt}: DiffViewer): string {
  return `${key} ${scope} ${turn} ${at} ${openedAt}`;
}

export function currentDiff({diff}: State, viewer: DiffViewer): State['diff'] {
  return diff?.of === diffName(viewer) ? diff : null;
}

/** Pairs the first removed line of each change with its first added line, and so on. */
function listLines(file: FileDiff, hunk: Hunk): LineEntry[] {
  let [before, after] = [hunk.oldStart, hunk.newStart];
  const lines = hunk.lines.map(
    (text, index): LineEntry => ({
      kind: 'line',
      file,
      hunk,
      index,
      text,
      toPartner: 0,
      oldNumber: text[0] === '+' ? null : before++,
      newNumber: text[0] === '-' ? null : after++,
    }),
  );
  const signs = hunk.lines.map(text => text[0] ?? ' ').join('');
  for (const {index, 1: removed = '', 2: added = ''} of signs.matchAll(/(-+)(\+*)/g))
    for (let pair = 0; pair < Math.min(removed.length, added.length); pair++) {
      const [old, replacement] = [lines[index + pair], lines[index + pair + removed.length]];
      if (old && replacement) [old.toPartner, replacement.toPartner] = [removed.length, -removed.length];
    }
  return lines;
}

function listEntries(files: FileDiff[]): DiffEntry[] {
  const entries = files.map((file): DiffEntry => ({kind: 'listed', file}));
  for (const file of files) {
    entries.push({kind: 'file', file});
    if (file.note) entries.push({kind: 'note', file, text: file.note});
    let next = 1;
    for (const hunk of file.hunks) {
      if (hunk.oldStart > next) entries.push({kind: 'gap', file, hunk, length: hunk.oldStart - next});
      for (const line of listLines(file, hunk)) {
        entries.push(line);
        next = (line.oldNumber ?? next - 1) + 1;
      }
    }
  }
  return entries;
}

const cachedEntries = createCache<DiffEntry[]>();

export function diffEntries(diff: Diff | null): DiffEntry[] {
  return diff ? cachedEntries(diff.files, [], () => listEntries(diff.files)) : [];
}

export function isChange(entry: DiffEntry | undefined): boolean {
  return entry?.kind === 'line' && entry.text[0] !== ' ';
}

export function changedLines({hunks}: FileDiff): string[] {
  return hunks.flatMap(({lines}) => lines.filter(line => line[0] !== ' '));
}
