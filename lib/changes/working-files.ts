// Which working files differ from a shadow's index, and which of those git must not be made to read.
import type {Stats} from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import {type Name, namesOf, pathOf, showName} from '../git/names';
import {recallRepository} from '../git/recall';
import {hidesUntracked} from '../git/repository';
import {largestFileBytes, type Shadow, withShadow} from '../git/shadow';
import {readStatus, type Status} from '../git/status';
import {holdsOurFolder, listUntracked, namesAllUntracked} from './untracked';

export type WorkingFile = {
  name: Name;
  isTracked: boolean;
  /** Null if it was deleted. */
  stats: Stats | null;
  /** Why its lines cannot be shown; empty if they can. */
  obstacle: string;
};

export type WorkingFiles = {
  files: WorkingFile[];
  /** The folders whose untracked files are too many to look at. */
  crowded: Name[];
  status: Status;
  /** The changed files inside each submodule that has any, by their names there. */
  inSubmodules: Map<Name, WorkingFile[]>;
};

/** Untracked files are looked for in `untrackedIn`, which is empty for all of the checkout, but not in `skipped`. */
export type Listing = {untrackedIn: Name | null; skipped?: Name[]};

const inspectedAtOnce = 256;

async function findObstacle(file: Buffer, name: Name, stats: Stats | null): Promise<string> {
  if (name.endsWith('/')) return 'Another repository';
  if (!stats?.isFile()) return '';
  if (stats.size > largestFileBytes) return `Too large to show (${(stats.size / 1024 / 1024).toFixed(1)} MiB)`;
  return fs.access(file, fs.constants.R_OK).then(
    () => '',
    () => 'May not be read',
  );
}

export async function inspectFiles(top: string, names: Name[], isTracked: boolean): Promise<WorkingFile[]> {
  async function inspect(name: Name): Promise<WorkingFile> {
    const file = pathOf(top, name);
    const stats = await fs.lstat(file).catch(() => null);
    return {name, isTracked, stats, obstacle: await findObstacle(file, name, stats)};
  }
  const files: WorkingFile[] = [];
  for (let start = 0; start < names.length; start += inspectedAtOnce)
    files.push(...(await Promise.all(names.slice(start, start + inspectedAtOnce).map(inspect))));
  return files;
}

/** Everything that `git status` would list, staged or not. */
export function listChanged({files, crowded, status, inSubmodules}: WorkingFiles): Name[] {
  return [...new Set([...namesOf(status.entries), ...namesOf(files), ...inSubmodules.keys(), ...crowded])];
}

async function listInSubmodule(top: string, countsUntracked: boolean): Promise<WorkingFile[]> {
  const repository = await recallRepository(top);
  const untrackedIn = countsUntracked && !hidesUntracked(repository) ? '' : null;
  const working = await withShadow(repository, undefined, shadow => listWorkingFiles(shadow, {untrackedIn}));
  const nested = [...working.inSubmodules].flatMap(([folder, files]) => files.map(({name}) => `${folder}/${name}`));
  return inspectFiles(top, [...listChanged(working).filter(name => !working.inSubmodules.has(name)), ...nested], true);
}

async function listInSubmodules(
  top: string,
  {submodules, entries}: Status,
  listsUntracked: boolean,
): Promise<Map<Name, WorkingFile[]>> {
  const found = new Map<Name, WorkingFile[]>();
  const replaced = new Set(namesOf(entries.filter(({unstaged}) => 'DT'.includes(unstaged))));
  for (const [name, {countsUntracked}] of submodules) {
    const folder = path.join(top, showName(name));
    const isCheckedOut = !replaced.has(name) && (await fs.lstat(path.join(folder, '.git')).catch(() => null));
    const files = isCheckedOut ? await listInSubmodule(folder, countsUntracked && listsUntracked) : [];
    if (files.length > 0) found.set(name, files);
  }
  return found;
}

export async function listWorkingFiles(shadow: Shadow, {untrackedIn, skipped = []}: Listing): Promise<WorkingFiles> {
  const {top} = shadow.repository;
  const isInStatus = untrackedIn === '' && skipped.length === 0 && !holdsOurFolder(top);
  const status = await readStatus(shadow, isInStatus);
  const untracked =
    untrackedIn === null || (isInStatus && namesAllUntracked(top, status))
      ? {names: status.untracked, crowded: []}
      : await listUntracked(shadow, untrackedIn, skipped);
  const named = (letters: string): Name[] => namesOf(status.entries.filter(({unstaged}) => letters.includes(unstaged)));
  // There may still be something at a deleted file's path: a folder, or a file behind a new link.
  const deleted = named('D').map(name => ({name, isTracked: true, stats: null, obstacle: ''}));
  const modified = await inspectFiles(top, named('AMTU'), true);
  const added = (await inspectFiles(top, untracked.names, false)).filter(({stats}) => stats);
  const inSubmodules = await listInSubmodules(top, status, untrackedIn !== null);
  return {files: [...deleted, ...modified, ...added], crowded: untracked.crowded, status, inSubmodules};
}
