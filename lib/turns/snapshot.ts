// A snapshot is a shadow whose index has the working files as they were, and some notes on what that index cannot say.
import fs from 'node:fs';
import path from 'node:path';
import {codeOf} from '../basics/errors';
import {chooseCopies, sizeOnDisk, stageCopies, stampAll} from '../changes/copies';
import {findUntrackedScope} from '../changes/project';
import {inspectFiles, listWorkingFiles, type WorkingFile} from '../changes/working-files';
import {type Index, readIndex} from '../git/index-file';
import {foldersOf, type Name, namesOf, pathOf} from '../git/names';
import type {Shadow} from '../git/shadow';

/** A file's mode and object, as in `100644 ID`. It is empty if there is no such file. */
export type Version = string;

export type SnapshotNotes = {
  /** Files that were not copied, each with a stamp that tells whether it has changed. */
  uncopied: [Name, string][];
  /** The same for the changed files inside each submodule. */
  inSubmodules: [Name, [Name, string][]][];
  /** Folders with too many untracked files. */
  crowded: Name[];
};

export type Snapshot = SnapshotNotes & {
  versions: Map<Name, Version>;
  /** The files that may differ from the last commit. */
  uncommitted: Name[];
  /** For each file that differs from the index: why it cannot be read; empty if it can. */
  obstacles: Map<Name, string>;
};

/** No hook waits for the snapshot of a turn's start, so a quick agent may be ahead of it. */
export type TurnStart = SnapshotNotes & {
  /** Files that changed again before their copy was made. The index has them as last staged, or as changed. */
  overtaken: Name[];
  /** The same, for files that seem to be new. */
  born: Name[];
  /** What may have been done before the snapshot, and so be missing from the turn. */
  missed: 'nothing' | 'deletions' | 'commits';
  /** About what its index and its copies take on disk. */
  bytes: number;
};

const harmlessDelayMs = 3000;

export function idOf(version: Version): string {
  return version.slice(7);
}

export function isGitlink(version: Version): boolean {
  return version.startsWith('160000');
}

export async function readVersions(shadow: Shadow): Promise<Map<Name, Version>> {
  return new Map([...(await readIndex(shadow))].map(([name, {mode, id}]) => [name, `${mode} ${id}`]));
}

export async function readTree(shadow: Shadow, commit: string): Promise<Map<Name, Version>> {
  const entries = (await shadow.list(['ls-tree', '-r', '-z', commit])).map(
    line => /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [],
  );
  return new Map(entries.map(([, mode, id, name = '']) => [name, `${mode} ${id}`]));
}

/** A time in the future is of a clock that was set back, and says nothing. */
export function hasChangedSince(stats: fs.Stats | null | undefined, time: number): boolean {
  const changedAt = Math.floor(stats?.ctimeMs ?? 0);
  return changedAt > time && changedAt <= Date.now();
}

/** Nothing lies behind a link that leads to itself. */
export function statOf(top: string, name: Name): fs.Stats | undefined {
  try {
    return fs.lstatSync(pathOf(top, name));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error))) return undefined;
    throw error;
  }
}

/** A deleted file has no time of its own, but the nearest folder above it has. */
export function hasFileChangedSince(top: string, name: Name, time: number): boolean {
  const nearest = [name, ...foldersOf(name).reverse()].find(each => statOf(top, each));
  return hasChangedSince(statOf(top, nearest ?? ''), time);
}

/** Stages the files that `isWanted` and that may be copied. `folder` is where the agent works. */
async function stageWork(shadow: Shadow, folder: string, isWanted: (file: WorkingFile) => boolean) {
  const untrackedIn = findUntrackedScope(shadow.repository, folder);
  const working = await listWorkingFiles(shadow, {untrackedIn});
  const {files, crowded, status, inSubmodules} = working;
  const wanted = files.filter(isWanted);
  const present = wanted.filter(file => file.stats);
  const copies = new Set(await chooseCopies(shadow, present, status.index, folder));
  const masked = await inspectFiles(shadow.repository.top, status.masked, true);
  await stageCopies(shadow, wanted, [...copies]);
  const notes: SnapshotNotes = {
    uncopied: stampAll([...present.filter(file => !copies.has(file)), ...masked.filter(isWanted)]),
    inSubmodules: [...inSubmodules].map(([name, inside]) => [name, stampAll(inside.filter(isWanted))]),
    crowded,
  };
  return {notes, files, wanted, copies, status};
}

export async function takeSnapshot(shadow: Shadow, folder: string): Promise<Snapshot> {
  const {notes, files, status} = await stageWork(shadow, folder, () => true);
  return {
    ...notes,
    versions: await readVersions(shadow),
    uncommitted: [...new Set([...namesOf(status.entries), ...namesOf(files)])],
    obstacles: new Map(files.map(({name, obstacle}) => [name, obstacle])),
  };
}

/** A file of which there is no copy stays as it was committed. */
export function workOf({uncommitted, uncopied, versions}: Snapshot): Map<Name, Version> {
  const unknown = new Set(uncopied.map(([name]) => name));
  return new Map(uncommitted.filter(name => !unknown.has(name)).map(name => [name, versions.get(name) ?? '']));
}

/** The uncommitted files of which it has no copy. A filtered file that git calls unchanged is not among them. */
export function listUncopied({uncopied, obstacles}: Snapshot): Name[] {
  return uncopied.map(([name]) => name).filter(name => obstacles.has(name));
}

/** A commit, a reset and a stash all write to HEAD's reflog. A deletion, or a file that git puts back, changes its folder. */
function findMissed({repository}: Shadow, index: Index, promptAt: number, delayMs: number): TurnStart['missed'] {
  const logs = ['logs/HEAD', 'reftable/tables.list'].map(name => path.join(repository.gitFolders.own, name));
  if (logs.some(log => hasChangedSince(fs.statSync(log, {throwIfNoEntry: false}), promptAt))) return 'commits';
  const folders = delayMs > harmlessDelayMs ? new Set(['', ...[...index.keys()].flatMap(foldersOf)]) : [];
  return [...folders].some(name => hasChangedSince(statOf(repository.top, name), promptAt)) ? 'deletions' : 'nothing';
}

/** What changed after `promptAt` is the turn's own work, and is left out. */
export async function noteTurnStart(shadow: Shadow, folder: string, promptAt: number): Promise<TurnStart> {
  const delayMs = Date.now() - promptAt;
  const isNewerNow = (name: Name): boolean => hasFileChangedSince(shadow.repository.top, name, promptAt);
  const isOlder = ({name, stats}: WorkingFile): boolean =>
    stats ? stats.isDirectory() || !hasChangedSince(stats, promptAt) : !isNewerNow(name);
  const {notes, files, wanted, copies, status} = await stageWork(shadow, folder, isOlder);
  // The agent may also have written a file between the look at its time and its copy.
  const inTime = new Set(wanted.filter(({name, stats}) => !stats || stats.isDirectory() || !isNewerNow(name)));
  const overtaken = files.filter(file => !inTime.has(file));
  const wasThere = ({isTracked, stats}: WorkingFile): boolean => isTracked || (stats?.birthtimeMs ?? 0) <= promptAt;
  return {
    ...notes,
    overtaken: namesOf(overtaken.filter(wasThere)),
    born: namesOf(overtaken.filter(file => !wasThere(file))),
    missed: findMissed(shadow, status.index, promptAt, delayMs),
    bytes: [...copies].reduce((sum, file) => sum + sizeOnDisk(file), statOf(shadow.folder, 'index')?.size ?? 0),
  };
}
