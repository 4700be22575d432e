// The start of a turn is kept as a shadow whose index has the working files as they were then.

import fs from 'node:fs';
import {foldersOf, type Name, namesOf, pathOf, showName} from '../git/names';
import {type Shadow, withShadow} from '../git/shadow';
import {readIndex} from '../git/status';
import {addNote, type Comparison, compare, createLookup, noteSubmodule, withoutLines} from './compare';
import {chooseCopies, sizeOnDisk, stageCopies, stampAll, stampOf} from './copies';
import {findUntrackedScope} from './project';
import {isInAny} from './untracked';
import {inspectFiles, listWorkingFiles, type WorkingFile, type WorkingFiles} from './working-files';

/** What that index cannot say. */
export type TurnStart = {
  /** Files that were not copied, each with a stamp that tells whether it has changed. */
  uncopied: [Name, string][];
  /** The same for the changed files inside each submodule. */
  inSubmodules: [Name, [Name, string][]][];
  /** The folder in which untracked files were looked for; null for none. */
  untrackedIn: Name | null;
  /** Folders with too many untracked files. */
  crowded: Name[];
  /** Files that had changed again before they could be copied. The index has them as they were last staged. */
  overtaken: Name[];
  /** How long after the prompt the files were looked at. */
  delayMs: number;
  copiedBytes: number;
};

const harmlessDelayMs = 3000;

/**
 * `folder` is where the agent works. No hook waits for this, so a quick agent may be ahead of it. What changed after
 * `promptAt` is the turn's own work.
 */
export async function noteTurnStart(shadow: Shadow, folder: string, promptAt: number): Promise<TurnStart> {
  const delayMs = Date.now() - promptAt;
  const untrackedIn = findUntrackedScope(shadow.repository, folder);
  const {files, crowded, status, inSubmodules} = await listWorkingFiles(shadow, {untrackedIn});
  const now = Date.now();
  const isOvertaken = ({stats}: WorkingFile): boolean => {
    const changedAt = stats && !stats.isDirectory() ? Math.floor(stats.ctimeMs) : 0;
    return changedAt > promptAt && changedAt <= now;
  };
  const settled = files.filter(file => file.stats && !isOvertaken(file));
  const copies = new Set(await chooseCopies(shadow, settled, status.tracked, folder));
  const masked = await inspectFiles(shadow.repository.top, status.masked, true);
  await stageCopies(shadow, files, [...copies]);
  const wasThere = ({isTracked, stats}: WorkingFile): boolean => isTracked || (stats?.birthtimeMs ?? 0) <= promptAt;
  return {
    uncopied: stampAll([...settled.filter(file => !copies.has(file)), ...masked.filter(file => !isOvertaken(file))]),
    inSubmodules: [...inSubmodules].map(([name, inside]) => [
      name,
      stampAll(inside.filter(file => !isOvertaken(file))),
    ]),
    untrackedIn,
    crowded,
    overtaken: namesOf(files.filter(file => isOvertaken(file) && wasThere(file))),
    delayMs,
    copiedBytes: [...copies].reduce((sum, file) => sum + sizeOnDisk(file), 0),
  };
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

function isBehindLink(top: string, name: Name): boolean {
  return foldersOf(name).some(folder =>
    fs.lstatSync(pathOf(top, folder.slice(0, -1)), {throwIfNoEntry: false})?.isSymbolicLink(),
  );
}

/** Files that the turn has put into the repository's index, and that are not listed as untracked, as ignored ones are not. */
async function listNewlyTracked(shadow: Shadow, listed: WorkingFiles, start: TurnStart): Promise<WorkingFile[]> {
  const index = await withShadow(shadow.repository, undefined, readIndex);
  const known = new Set(namesOf(listed.files));
  const isInCrowd = isInAny([...start.crowded, ...listed.crowded]);
  const names = [...index.keys()].filter(
    name => !listed.status.tracked.has(name) && !known.has(name) && !isInCrowd(name),
  );
  const files = await inspectFiles(shadow.repository.top, names, false);
  return files.filter(({name, stats}) => stats && !stats.isDirectory() && !isBehindLink(shadow.repository.top, name));
}

function noteSubmodules(files: Comparison['files'], now: WorkingFiles['inSubmodules'], start: TurnStart): void {
  const earlier = new Map(start.inSubmodules);
  for (const submodule of new Set([...earlier.keys(), ...now.keys()])) {
    const [before, after] = [new Map(earlier.get(submodule)), new Map(stampAll(now.get(submodule) ?? []))];
    const names = [...new Set([...before.keys(), ...after.keys()])].filter(
      name => before.get(name) !== after.get(name),
    );
    if (names.length > 0) noteSubmodule(files, submodule, names);
  }
}

/** `shadow` has a copy of the index that `noteTurnStart` left. */
export async function compareWithTurnStart(shadow: Shadow, start: TurnStart): Promise<Comparison> {
  const stamps = new Map(start.uncopied);
  const listed = await listWorkingFiles(shadow, {untrackedIn: start.untrackedIn, skipped: start.crowded});
  const unread = (file: WorkingFile): WorkingFile => (stamps.has(file.name) ? {...file, obstacle: 'Not copied'} : file);
  const working = {...listed, files: [...listed.files, ...(await listNewlyTracked(shadow, listed, start))].map(unread)};
  for (const name of stamps.keys()) working.status.unsure.delete(name);
  const {files, problems} = await compare(shadow, working, {base: null, hasLines: true});
  const isShown = createLookup(files);
  // A new file pushes one that stood in its way out of the index, and git then has nothing to say of that one.
  for (const {name, isTracked, stats} of working.files) {
    if (isTracked && (!stats || stats.isDirectory()) && !isShown(name))
      files.set(name, withoutLines(name, 'deleted', 'A file and a folder changed places'));
  }
  for (const file of await inspectFiles(shadow.repository.top, [...stamps.keys()], false)) {
    const note = file.obstacle || 'No copy was kept when the turn began';
    if (stampOf(file) === stamps.get(file.name)) files.delete(file.name);
    else files.set(file.name, withoutLines(file.name, file.stats ? 'modified' : 'deleted', note));
  }
  noteSubmodules(files, working.inSubmodules, start);
  for (const name of start.overtaken) addNote(files.get(name), 'May include work from before the turn');
  return {files, problems: [...problems, ...describeGaps(start)]};
}
