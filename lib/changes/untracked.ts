// Lists the untracked files, and names the folders that have too many of them to look at.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {isWithin} from '../core/panes';
import {foldersOf, type Name, pathOf, showName, splitNames} from '../git/names';
import type {Shadow} from '../git/shadow';
import type {Status} from '../git/status';
import {realFolder} from '../system/files';
import {paths} from '../system/paths';

export type Untracked = {names: Name[]; crowded: Name[]};

const mostUntracked = 1000;
const mostListingBytes = 2 * 1024 * 1024;
const mostListings = 5;
const mostExcluded = 100;

/** As where the home folder is a checkout. */
export function holdsOurFolder(top: string): boolean {
  return isWithin(realFolder(paths.home), top);
}

/** A status names no file in a new folder, and not even the folder if that has taken the place of a tracked file. */
export function namesAllUntracked(top: string, {untracked, entries}: Status): boolean {
  const missing = entries.filter(({unstaged}) => 'DTU'.includes(unstaged));
  return (
    untracked.length + missing.length <= mostUntracked &&
    !untracked.some(name => name.endsWith('/')) &&
    !missing.some(({name}) => fs.existsSync(pathOf(top, `${name}/`)))
  );
}

/** Our own folder is left out too. */
function untrackedFlags(top: string, within: Name, excluded: Name[]): string[] {
  const folders = excluded.slice(0, mostExcluded).map(showName);
  if (holdsOurFolder(top)) folders.push(`${path.relative(top, realFolder(paths.home))}/`);
  const patterns = folders.map(folder => `/${folder.replace(/[\\*?[]/g, '\\$&') || '*'}`);
  const exclusions = patterns.map(pattern => `--exclude=${pattern}`);
  return ['--others', '--exclude-standard', ...exclusions, '--', showName(within) || '.'];
}

/** Keeps the files of the smallest folders, so that a `node_modules` that is not ignored hides no new source file. */
async function thinOut(shadow: Shadow, untracked: Name[], flags: string[]): Promise<Untracked> {
  if (untracked.length <= mostUntracked) return {names: untracked, crowded: []};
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
  return {names: kept, crowded};
}

/** Returns a test of whether a file is in any of the folders, at any depth. */
export function isInAny(folders: Name[]): (name: Name) => boolean {
  const all = new Set(folders);
  return name => all.size > 0 && foldersOf(name).some(folder => all.has(folder));
}

/** The files in `skipped` are passed over. If the list is too long to read, git is asked again without its crowds. */
export async function listUntracked(shadow: Shadow, within: Name, skipped: Name[]): Promise<Untracked> {
  let crowded: Name[] = [];
  for (let listings = 0; listings < mostListings; listings++) {
    const excluded = [...skipped, ...crowded];
    const flags = untrackedFlags(shadow.repository.top, within, excluded);
    const listing = await shadow.read(['ls-files', '-z', ...flags], {mostBytes: mostListingBytes});
    const isExcluded = isInAny(excluded);
    const names = splitNames(listing.bytes).filter(name => !isExcluded(name));
    const thinned = await thinOut(shadow, names, flags);
    crowded = [...crowded, ...thinned.crowded];
    if (!listing.isCut) return {names: thinned.names, crowded};
    if (thinned.crowded.length === 0) break;
  }
  throw new Problem('Too many files have changed to list them.');
}
