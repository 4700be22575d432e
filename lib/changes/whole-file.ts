// One file of a comparison, with all of its unchanged lines. They are filled in around the comparison's own hunks, so a
// file that has none there shows no lines here, and the path never reaches git.
import {excerpt} from '../basics/text';
import type {FileDiff, Hunk} from '../core/changes';
import {largestFileBytes, type Shadow} from '../git/shadow';
import type {Comparison} from './compare';
import {countChangedLines, cutLineNote, mostLines, showLine} from './patch';

/** `oldLines` are written as context. */
function joinHunks(hunks: Hunk[], oldLines: string[]): Hunk {
  const parts: string[][] = [];
  let next = 0;
  for (const {oldStart, lines} of hunks) {
    parts.push(oldLines.slice(next, oldStart - 1), lines);
    next = oldStart - 1 + lines.filter(line => line[0] !== '+').length;
  }
  const lines = [...parts, oldLines.slice(next)].flat();
  return {oldStart: 1, newStart: lines.some(line => line[0] !== '-') ? 1 : 0, heading: '', lines};
}

/** Returns why it cannot, if it cannot. */
async function addContext(shadow: Shadow, file: FileDiff, oldBlob: string | undefined): Promise<FileDiff | string> {
  if (countChangedLines(file.hunks) < file.added + file.removed)
    return "The diff is too long to show all of this file's changes.";
  if (!oldBlob || file.hunks.length === 0) return file;
  const {bytes, isCut} = await shadow.read(['cat-file', 'blob', oldBlob], {mostBytes: 2 * largestFileBytes});
  if (bytes.length === 0) return file;
  const oldLines = bytes
    .toString()
    .replace(/\n$/, '')
    .split('\n', mostLines + 1);
  if (isCut || oldLines.length + file.added > mostLines) return 'The file is too long to show whole.';
  const shown = oldLines.map(line => showLine(` ${line}`));
  const notes = [file.note, !file.note.includes(cutLineNote) && shown.some(line => line.isCut) && cutLineNote];
  const hunk = joinHunks(
    file.hunks,
    shown.map(({text}) => text),
  );
  return {...file, hunks: [hunk], note: notes.filter(Boolean).join('. ')};
}

/** `path` is that of a `FileDiff`. The problems of the result are only those of that file. */
export async function showWholeFile(shadow: Shadow, {files, oldBlobs}: Comparison, path: string): Promise<Comparison> {
  const found = [...files].find(([, file]) => file.path === path);
  if (!found) return {files: new Map(), oldBlobs, problems: [`This diff does not list ${excerpt(path)}.`]};
  const [name, file] = found;
  const whole = await addContext(shadow, file, oldBlobs.get(name));
  const isProblem = typeof whole === 'string';
  return {files: new Map([[name, isProblem ? file : whole]]), oldBlobs, problems: isProblem ? [whole] : []};
}
