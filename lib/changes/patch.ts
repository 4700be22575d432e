// Reads the output of `git diff -z --raw --numstat`, with or without `--patch`.
import type {FileDiff, Hunk} from '../core/changes';
import {type Name, quoteName, showName, splitNames} from '../git/names';

/** The id of the old contents of each file that is a regular file on both sides. */
export type OldBlobs = Map<Name, string>;

/** `isCut`: some of the files' lines were left out. */
export type ParsedDiff = {files: Map<Name, FileDiff>; oldBlobs: OldBlobs; isCut: boolean};

type Entry = {name: Name; oldName: Name; oldMode: string; newMode: string; oldId: string; letter: string};
type LineCounts = {added: number; removed: number; isBinary: boolean};
type Patch = {hunks: Hunk[]; notes: Set<string>; endings: Set<string>; unended: Set<string>};

export const mostLines = 50_000;
const longestLine = 4000;
export const cutLineNote = `Lines are cut at ${longestLine.toLocaleString('en')} characters`;

const statuses: Record<string, FileDiff['status']> = {A: 'added', D: 'deleted', R: 'renamed'};
const kinds: Record<string, string> = {'120000': 'symbolic link', '160000': 'submodule'};

function readList(list: Buffer): {entries: Entry[]; counts: Map<Name, LineCounts>} {
  const fields = splitNames(list).reverse();
  const next = (): string => fields.pop() ?? '';
  const entries: Entry[] = [];
  const counts = new Map<Name, LineCounts>();
  while (fields.length > 0) {
    const field = next();
    if (field.startsWith(':')) {
      const [oldMode = '', newMode = '', oldId = '', , status = ''] = field.slice(1).split(' ');
      const oldName = next();
      const name = status.startsWith('R') ? next() : oldName;
      if (name !== '') entries.push({name, oldName, oldMode, newMode, oldId, letter: status.charAt(0)});
    } else {
      const [, added = '', removed = '', name = ''] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
      // A rename has its two names in fields of their own.
      if (name === '') next();
      counts.set(name || next(), {added: Number(added) || 0, removed: Number(removed) || 0, isBinary: added === '-'});
    }
  }
  return {entries, counts};
}

export function showLine(line: string): {text: string; isCut: boolean} {
  const text = line.endsWith('\r') ? line.slice(0, -1) : line;
  const isCut = text.length > longestLine;
  return {text: isCut ? `${text.slice(0, longestLine)}…` : text, isCut};
}

export function countChangedLines(hunks: Hunk[]): number {
  return hunks.flatMap(({lines}) => lines.filter(line => line[0] !== ' ')).length;
}

function addLine(patch: Patch, line: string): void {
  const {text, isCut} = showLine(line);
  patch.endings.add(`${line.charAt(0)}${line.endsWith('\r') ? 'CRLF' : 'LF'}`);
  if (isCut) patch.notes.add(cutLineNote);
  patch.hunks.at(-1)?.lines.push(text);
}

/** By each file's `diff --git` line. A file that became a link has two patches under the same line. */
function readPatches(lines: string[]): Map<string, Patch> {
  const patches = new Map<string, Patch>();
  let patch: Patch | undefined;
  let isInHunk = false;
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('diff --git ')) {
      patch = patches.get(line) ?? {hunks: [], notes: new Set(), endings: new Set(), unended: new Set()};
      patches.set(line, patch);
      isInHunk = false;
    } else if (patch && line.startsWith('@@ ')) {
      const [, oldStart, newStart, heading = ''] = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)$/s.exec(line) ?? [];
      patch.hunks.push({oldStart: Number(oldStart), newStart: Number(newStart), heading, lines: []});
      isInHunk = true;
    } else if (patch && isInHunk) {
      if (line.startsWith('\\')) patch.unended.add(lines[index - 1]?.charAt(0) ?? '');
      else addLine(patch, line);
    }
  }
  return patches;
}

function describeModes({oldMode, newMode}: Entry): string {
  const [from, to] = [oldMode, newMode].map(mode => (mode === '000000' ? undefined : (kinds[mode] ?? 'file')));
  if (from && to && from !== to) return `Was a ${from}, and is now a ${to}`;
  if ((from ?? to) !== 'file') return `A ${from ?? to}`;
  if (newMode === '100755' && oldMode !== newMode) return from ? 'Made executable' : 'Executable';
  return to && oldMode === '100755' && oldMode !== newMode ? 'No longer executable' : '';
}

function describeEndings({endings, unended}: Patch): string[] {
  const changed = (from: string, to: string): string =>
    endings.has(`-${from}`) && endings.has(`+${to}`) && !endings.has(`+${from}`)
      ? `Line endings changed from ${from} to ${to}`
      : '';
  const gainedNewline = unended.has('-') && (endings.has('+LF') || endings.has('+CRLF'));
  return [
    changed('CRLF', 'LF') || changed('LF', 'CRLF'),
    unended.has('+') ? 'No newline at the end' : gainedNewline ? 'Had no newline at the end' : '',
  ];
}

function toFileDiff(entry: Entry, counts: LineCounts | undefined, patch: Patch | undefined, isCut: boolean): FileDiff {
  const {added = 0, removed = 0, isBinary = false} = counts ?? {};
  const status = statuses[entry.letter] ?? 'modified';
  const hunks = patch?.hunks.filter(({lines}) => lines.length > 0) ?? [];
  const isShort = isCut && countChangedLines(hunks) < added + removed;
  const isEmpty = counts && !isBinary && added + removed === 0 && (status === 'added' || status === 'deleted');
  const isPlainFile = !(kinds[entry.oldMode] ?? kinds[entry.newMode]);
  const notes = [
    describeModes(entry),
    isBinary && 'Binary, or too large to show',
    isEmpty && 'Empty',
    ...(patch && isPlainFile ? [...describeEndings(patch), ...patch.notes] : []),
    isShort && (hunks.length > 0 ? 'The rest is left out' : 'Left out, as the diff is too long'),
  ];
  const oldPath = status === 'renamed' ? showName(entry.oldName) : '';
  return {path: showName(entry.name), oldPath, status, added, removed, hunks, note: notes.filter(Boolean).join('. ')};
}

/** The list of files comes first and ends with an empty field, so it is whole even if the patches were cut short. */
export function parseDiff(bytes: Buffer, wasCut: boolean): ParsedDiff {
  const listEnd = bytes.indexOf('\0\0') + 1 || bytes.length;
  const {entries, counts} = readList(bytes.subarray(0, listEnd));
  const lines = bytes.toString('utf8', listEnd + 1).split('\n', mostLines + 2);
  const isCut = wasCut || lines.length > mostLines + 1;
  const patches = readPatches(lines.slice(0, -1));
  const files = entries.map((entry): [Name, FileDiff] => {
    const header = `diff --git ${quoteName(`a/${entry.oldName}`)} ${quoteName(`b/${entry.name}`)}`;
    return [entry.name, toFileDiff(entry, counts.get(entry.name), patches.get(header), isCut)];
  });
  const regular = entries.filter(({oldMode, newMode}) => oldMode.startsWith('100') && newMode.startsWith('100'));
  return {files: new Map(files), oldBlobs: new Map(regular.map(({name, oldId}) => [name, oldId])), isCut};
}
