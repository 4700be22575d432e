// The start of a turn is kept as a shadow whose index has the working files as they were then.

import {joinNames, type Name, showName} from '../git/names';
import type {Shadow} from '../git/shadow';
import {addNote, type Comparison, compare, withoutLines} from './compare';
import {inspectFiles, listWorkingFiles, type WorkingFile} from './working-files';

/** What that index cannot say. */
export type TurnStart = {
  /** Files that were not copied, each with a stamp that tells whether it has changed. */
  uncopied: [Name, string][];
  /** Folders with too many untracked files. */
  crowded: Name[];
  /** Files that had changed again before they could be copied. The index has them as they were last staged. */
  overtaken: Name[];
  /** How long after the prompt the files were looked at. */
  delayMs: number;
  copiedBytes: number;
};

const mostCopiedBytes = 32 * 1024 * 1024;
const blockBytes = 4096;
const harmlessDelayMs = 3000;

const sizeOnDisk = ({stats}: WorkingFile): number => (stats ? stats.size + blockBytes : 0);

function stampOf({stats}: WorkingFile): string {
  return stats?.isDirectory() ? 'folder' : `${stats?.size} ${stats?.mtimeMs}`;
}

/** No hook waits for this, so a quick agent may be ahead of it. What changed after `promptAt` is the turn's own work. */
export async function noteTurnStart(shadow: Shadow, promptAt: number): Promise<TurnStart> {
  const delayMs = Date.now() - promptAt;
  const {files, crowded} = await listWorkingFiles(shadow);
  const now = Date.now();
  const start: TurnStart = {
    uncopied: [],
    crowded,
    overtaken: [],
    delayMs,
    copiedBytes: 0,
  };
  const copied: Name[] = [];
  // A file that has become a folder must leave the index before what that folder holds can enter it.
  const order = (file: WorkingFile): number => (file.stats?.isDirectory() ? 0 : sizeOnDisk(file));
  for (const file of files.filter(({stats}) => stats).toSorted((a, b) => order(a) - order(b))) {
    const changedAt = file.stats && !file.stats.isDirectory() ? Math.floor(file.stats.ctimeMs) : 0;
    if (changedAt > promptAt && changedAt <= now) {
      if (file.isTracked || (file.stats?.birthtimeMs ?? 0) <= promptAt) start.overtaken.push(file.name);
    } else if (file.obstacle || start.copiedBytes + sizeOnDisk(file) > mostCopiedBytes) {
      start.uncopied.push([file.name, stampOf(file)]);
    } else {
      copied.push(file.name);
      start.copiedBytes += sizeOnDisk(file);
    }
  }
  const deleted = files.filter(({stats}) => !stats).map(({name}) => name);
  await shadow.write(['update-index', '--force-remove', '-z', '--stdin'], joinNames(deleted));
  await shadow.write(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], joinNames(copied));
  return start;
}

function describeGaps({crowded, delayMs}: TurnStart): string[] {
  const folders = crowded.slice(0, 3).map(folder => showName(folder) || './');
  const more = crowded.length > folders.length ? ' and other folders' : '';
  return [
    crowded.length > 0 && `Untracked files in ${folders.join(', ')}${more} are left out: there are too many.`,
    delayMs > harmlessDelayMs &&
      `The turn's start was noted ${Math.round(delayMs / 1000)} s late, so what it committed or deleted by then is missing.`,
  ].filter(gap => gap !== false);
}

/** `shadow` has a copy of the index that `noteTurnStart` left. */
export async function compareWithTurnStart(shadow: Shadow, start: TurnStart): Promise<Comparison> {
  const stamps = new Map(start.uncopied);
  const listed = await listWorkingFiles(shadow, start.crowded);
  const unread = (file: WorkingFile): WorkingFile => (stamps.has(file.name) ? {...file, obstacle: 'Not copied'} : file);
  const working = {...listed, files: listed.files.map(unread)};
  const {files, problems} = await compare(shadow, working, {base: null, hasLines: true});
  const renamed = new Set([...files.values()].map(({oldPath}) => oldPath));
  // A new file pushes one that stood in its way out of the index, and git then has nothing to say of that one.
  for (const {name, isTracked, stats} of working.files) {
    if (isTracked && (!stats || stats.isDirectory()) && !files.has(name) && !renamed.has(showName(name)))
      files.set(name, withoutLines(name, 'deleted', 'A file and a folder changed places'));
  }
  for (const file of await inspectFiles(shadow.repository.top, [...stamps.keys()], false)) {
    const note = file.obstacle || 'No copy was kept when the turn began';
    if (stampOf(file) === stamps.get(file.name)) files.delete(file.name);
    else files.set(file.name, withoutLines(file.name, file.stats ? 'modified' : 'deleted', note));
  }
  for (const name of start.overtaken) addNote(files.get(name), 'May include work from before the turn');
  return {files, problems: [...problems, ...describeGaps(start)]};
}
