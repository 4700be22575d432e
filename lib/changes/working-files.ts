// Which working files differ from a shadow's index, and which of those git must not be made to read.
import type {Stats} from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import {Problem} from '../core/errors';
import {isWithin} from '../core/panes';
import {foldersOf, type Name, showName, splitNames, toName} from '../git/names';
import {largestFileBytes, type Shadow} from '../git/shadow';
import {realFolder} from '../system/files';
import {paths} from '../system/paths';

export type WorkingFile = {
  name: Name;
  isTracked: boolean;
  /** Null if it was deleted. */
  stats: Stats | null;
  /** Why its lines cannot be shown; empty if they can. */
  obstacle: string;
};

/** `crowded` has the folders whose untracked files are too many to look at. */
export type WorkingFiles = {files: WorkingFile[]; crowded: Name[]};

const mostUntracked = 1000;
const mostListingBytes = 2 * 1024 * 1024;
const mostListings = 5;
const mostExcluded = 100;
const inspectedAtOnce = 256;

/** Our own folder is left out too. It is inside the checkout where the home folder is one. */
function untrackedFlags(top: string, excluded: Name[]): string[] {
  const home = realFolder(paths.home);
  const folders = excluded.slice(0, mostExcluded).map(showName);
  if (isWithin(home, top)) folders.push(`${path.relative(top, home)}/`);
  const patterns = folders.map(folder => `/${folder.replace(/[\\*?[]/g, '\\$&') || '*'}`);
  return ['--others', '--exclude-standard', ...patterns.map(pattern => `--exclude=${pattern}`)];
}

/** Keeps the files of the smallest folders, so that a `node_modules` that is not ignored hides no new source file. */
async function thinOut(shadow: Shadow, untracked: Name[], flags: string[]): Promise<{kept: Name[]; crowded: Name[]}> {
  if (untracked.length <= mostUntracked) return {kept: untracked, crowded: []};
  const listing = await shadow.read(['ls-files', '-z', '--directory', ...flags], {mostBytes: mostListingBytes});
  const newFolders = new Set(splitNames(listing.bytes));
  const groups = new Map<Name, Name[]>();
  let newFolder: Name | undefined;
  for (const name of untracked) {
    // The names are sorted, so most are in the same folder as the one before.
    if (!newFolder || !name.startsWith(newFolder)) newFolder = foldersOf(name).find(each => newFolders.has(each));
    const folder = newFolder ?? name.slice(0, name.lastIndexOf('/') + 1);
    if (!groups.get(folder)?.push(name)) groups.set(folder, [name]);
  }
  const kept: Name[] = [];
  const crowded: Name[] = [];
  for (const [folder, names] of [...groups].sort(([, a], [, b]) => a.length - b.length)) {
    if (kept.length + names.length <= mostUntracked) kept.push(...names);
    else crowded.push(folder);
  }
  return {kept, crowded};
}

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
    const file = Buffer.from(`${toName(top)}/${name}`, 'latin1');
    const stats = await fs.lstat(file).catch(() => null);
    return {name, isTracked, stats, obstacle: await findObstacle(file, name, stats)};
  }
  const files: WorkingFile[] = [];
  for (let start = 0; start < names.length; start += inspectedAtOnce)
    files.push(...(await Promise.all(names.slice(start, start + inspectedAtOnce).map(inspect))));
  return files;
}

/** Where a new link has the name of a folder, that folder's files are gone, whatever the link leads to. */
function markBehindLinks(modified: WorkingFile[], added: WorkingFile[]): WorkingFile[] {
  const links = added.filter(({stats}) => stats?.isSymbolicLink()).map(({name}) => `${name}/`);
  return modified.map(file =>
    links.some(link => file.name.startsWith(link)) ? {...file, stats: null, obstacle: ''} : file,
  );
}

/** Untracked files in `skipped` are passed over. If the list is too long to read, git is asked again without its crowds. */
export async function listWorkingFiles(shadow: Shadow, skipped: Name[] = []): Promise<WorkingFiles> {
  const {top} = shadow.repository;
  let crowded: Name[] = [];
  for (let listings = 0; listings < mostListings; listings++) {
    const excluded = [...skipped, ...crowded];
    const flags = untrackedFlags(top, excluded);
    const listing = await shadow.read(['ls-files', '-z', '-t', '--modified', ...flags], {mostBytes: mostListingBytes});
    const lines = splitNames(listing.bytes);
    const tagged = (tag: string): Name[] => lines.filter(line => line.startsWith(tag)).map(line => line.slice(2));
    const isExcluded = new Set(excluded);
    const untracked = tagged('?').filter(
      name => isExcluded.size === 0 || !foldersOf(name).some(each => isExcluded.has(each)),
    );
    const thinned = await thinOut(shadow, untracked, flags);
    crowded = [...crowded, ...thinned.crowded];
    if (listing.isCut && thinned.crowded.length === 0) break;
    if (listing.isCut) continue;
    // A file with a conflict is listed once for each side.
    const modified = await inspectFiles(top, [...new Set(tagged('C'))], true);
    const added = (await inspectFiles(top, thinned.kept, false)).filter(({stats}) => stats);
    return {files: [...markBehindLinks(modified, added), ...added], crowded};
  }
  throw new Problem('Too many files have changed to list them.');
}
