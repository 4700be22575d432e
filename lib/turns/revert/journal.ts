// Before a revert writes anything, it keeps each file as it was and as it will be, in two plain folders.
import fs from 'node:fs';
import path from 'node:path';
import type {Name} from '../../git/names';
import {removeFolder} from '../../git/shadow';
import {listSubfolders, makePrivateFolder} from '../../system/files';
import {paths} from '../../system/paths';
import {nameFolderFor, readJson} from '../files';
import {isSame, type Rewrite, readContent, writeContent} from './contents';
import type {ContentChange} from './reverse';

/** `folder` holds `was/`, `became/` and `revert.json`, and `unfinished` until every file has been rewritten. */
export type Journal = {folder: string; turn: number; names: Name[]};

const revertsFolder = path.join(paths.history, 'reverts');
const noteOf = (folder: string): string => path.join(folder, 'revert.json');
const unfinishedMarkOf = (folder: string): string => path.join(folder, 'unfinished');

/** The latest first. */
function listFolders(top: string): string[] {
  const numberOf = (folder: string): number => Number(path.basename(folder));
  return listSubfolders(path.join(revertsFolder, nameFolderFor(top))).sort((a, b) => numberOf(b) - numberOf(a));
}

/** All of it is on the disk when this returns. The note comes last, so a journal without one has changed nothing. */
export function writeJournal(top: string, turn: number, rewrites: Rewrite[]): Journal {
  const number = Number(path.basename(listFolders(top)[0] ?? '0')) + 1;
  const folder = path.join(revertsFolder, nameFolderFor(top), `${number}`);
  const [old, next] = [path.join(folder, 'was'), path.join(folder, 'became')];
  const names = rewrites.map(({name}) => name);
  try {
    for (const each of [old, next]) makePrivateFolder(each);
    for (const {name, was, becomes} of rewrites) {
      if (was) writeContent(old, name, was);
      if (becomes) writeContent(next, name, becomes);
    }
    fs.writeFileSync(unfinishedMarkOf(folder), '');
    fs.writeFileSync(noteOf(folder), JSON.stringify({top, turn, names}), {flush: true});
  } catch (error) {
    // The copies may have taken the last room on the disk.
    fs.rmSync(folder, {recursive: true, force: true});
    throw error;
  }
  return {folder, turn, names};
}

/** The checkout's latest revert that has not been undone. */
export async function findJournal(top: string): Promise<Journal | null> {
  for (const folder of listFolders(top)) {
    const note = await readJson<Journal>(noteOf(folder));
    if (note) return {...note, folder};
  }
  return null;
}

export function readJournal({folder, names}: Journal): ContentChange[] {
  const read = (side: string, name: Name): ContentChange['before'] => readContent(path.join(folder, side), name);
  return names.map(name => ({name, before: read('was', name), after: read('became', name)}));
}

/** The journal of a revert that stopped halfway, if `rewrites` only go on with it. One undo then covers all of it. */
export async function findUnfinished(top: string, turn: number, rewrites: Rewrite[]): Promise<Journal | null> {
  const journal = await findJournal(top);
  if (journal?.turn !== turn || !fs.existsSync(unfinishedMarkOf(journal.folder))) return null;
  const changes = new Map(readJournal(journal).map(change => [change.name, change]));
  const isKept = ({name, was, becomes}: Rewrite): boolean => {
    const change = changes.get(name);
    return !!change && isSame(change.before, was) && isSame(change.after, becomes);
  };
  return rewrites.every(isKept) ? journal : null;
}

export function noteFinished({folder}: Journal): void {
  fs.rmSync(unfinishedMarkOf(folder), {force: true});
}

/** Its files stay until it expires. */
export function noteUndone({folder}: Journal): void {
  fs.renameSync(noteOf(folder), path.join(folder, 'undone.json'));
}

export async function expireJournals(time: number): Promise<void> {
  for (const checkout of listSubfolders(revertsFolder)) {
    const folders = listSubfolders(checkout);
    const old = folders.filter(folder => fs.statSync(folder).mtimeMs < time);
    for (const folder of old.length === folders.length ? [checkout] : old) await removeFolder(folder);
  }
}
