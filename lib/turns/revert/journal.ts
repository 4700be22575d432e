// Before a revert writes anything, it keeps each file as it was and as it will be, in two plain folders.
import fs from 'node:fs';
import path from 'node:path';
import type {Name} from '../../git/names';
import {removeFolder} from '../../git/shadow';
import {listSubfolders, makePrivateFolder} from '../../system/files';
import {paths} from '../../system/paths';
import {nameFolderFor, readJson} from '../files';
import {type Rewrite, readContent, writeContent} from './contents';
import type {ContentChange} from './reverse';

/** `folder` holds `was/`, `became/` and `revert.json`. */
export type Journal = {folder: string; turn: number; names: Name[]};

const revertsFolder = path.join(paths.history, 'reverts');
const noteOf = (folder: string): string => path.join(folder, 'revert.json');

/** The latest first. */
function listFolders(top: string): string[] {
  const numberOf = (folder: string): number => Number(path.basename(folder));
  return listSubfolders(path.join(revertsFolder, nameFolderFor(top))).sort((a, b) => numberOf(b) - numberOf(a));
}

/** All of it is on the disk when this returns. The note comes last, so a journal without one has changed nothing. */
export function writeJournal(top: string, turn: number, rewrites: Rewrite[]): void {
  const number = Number(path.basename(listFolders(top)[0] ?? '0')) + 1;
  const folder = path.join(revertsFolder, nameFolderFor(top), `${number}`);
  const [old, next] = [path.join(folder, 'was'), path.join(folder, 'became')];
  for (const each of [old, next]) makePrivateFolder(each);
  for (const {name, was, becomes} of rewrites) {
    if (was) writeContent(old, name, was);
    if (becomes) writeContent(next, name, becomes);
  }
  const note = JSON.stringify({top, turn, names: rewrites.map(({name}) => name)});
  fs.writeFileSync(noteOf(folder), note, {flush: true});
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
