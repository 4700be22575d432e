// Where an entry keeps a worktree's files, and git's folder for it. They are renamed and never copied, so a move is
// atomic, takes no space, and is as quick for any size. A rename cannot leave its disk, so a folder that is on another
// disk than the archive is kept in a hidden folder beside its old place.
import fs from 'node:fs';
import path from 'node:path';
import {codeOf} from '../basics/errors';
import {makePrivateFolder, unlessMissing} from '../system/files';
import {removeTree} from '../system/folders';
import {folderOf, type SavedWorktree} from './entry';

export type Part = 'files' | 'git';

function besideOf({top, commonFolder}: SavedWorktree, part: Part): string {
  return path.join(part === 'files' ? path.dirname(top) : commonFolder, '.ainb-archive');
}

/** The folders that hold anything of this entry's. */
export function listShelves(id: string, worktree: SavedWorktree): string[] {
  const beside = (['files', 'git'] as const).map(part => path.join(besideOf(worktree, part), id));
  return [...beside, folderOf(id)].filter(folder => fs.existsSync(folder));
}

/** Undefined unless that part is in the archive. */
export function findShelved(id: string, worktree: SavedWorktree, part: Part): string | undefined {
  return listShelves(id, worktree)
    .map(shelf => path.join(shelf, part))
    .find(folder => fs.existsSync(folder));
}

export function shelve(id: string, worktree: SavedWorktree, part: Part, source: string): void {
  try {
    fs.renameSync(source, path.join(folderOf(id), part));
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    const beside = besideOf(worktree, part);
    makePrivateFolder(path.join(beside, id));
    // That folder may be inside a checkout.
    fs.writeFileSync(path.join(beside, '.gitignore'), '*\n');
    fs.renameSync(source, path.join(beside, id, part));
  }
}

/** All but the entry's own folder, which has its record. */
export async function removeOtherShelves(id: string, worktree: SavedWorktree): Promise<void> {
  for (const shelf of listShelves(id, worktree).filter(each => each !== folderOf(id))) {
    await removeTree(shelf);
    const beside = path.dirname(shelf);
    if (unlessMissing(() => fs.readdirSync(beside))?.every(name => name === '.gitignore'))
      fs.rmSync(beside, {recursive: true});
  }
}
