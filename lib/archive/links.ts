// What ties a worktree to its repository: the `.git` files in it, and git's folder for it.
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import {listRegistered, readLock} from '../git/worktrees';
import type {SavedWorktree} from './entry';

const movingReason = (id: string): string => `ainb is moving it (${id}); \`ainb archive list\` completes that`;
const innerReason = (id: string): string => `it is inside a worktree that ainb has archived (${id})`;

/** git prunes its folder for a worktree that is missing, unless that is locked. */
export function lockWhileMoving(id: string, ownGitFolder: string): void {
  // A lock that is half written would not be known for ours.
  writeFileAtomic.sync(path.join(ownGitFolder, 'locked'), movingReason(id));
}

/** git's folder for the worktree, while that is in the repository and being moved. */
export function findMovingGitFolder(id: string, {commonFolder}: SavedWorktree): string | undefined {
  return listRegistered(commonFolder).find(({lock}) => lock === movingReason(id))?.own;
}

export function lockInner(id: string, {innerWorktrees}: SavedWorktree): void {
  for (const folder of innerWorktrees)
    if (readLock(folder) === null) fs.writeFileSync(path.join(folder, 'locked'), innerReason(id));
}

export function unlockAll(id: string, worktree: SavedWorktree): void {
  const inner = worktree.innerWorktrees.filter(folder => readLock(folder) === innerReason(id));
  for (const folder of [findMovingGitFolder(id, worktree) ?? [], inner].flat()) fs.rmSync(path.join(folder, 'locked'));
}

/**
 * A new worktree may get the name that git's folder for this one had. A shell or a program that was left in the
 * archived folder must not then act on that one.
 */
export function cutLinks(id: string, {links}: SavedWorktree, files: string): void {
  for (const {file} of links)
    fs.writeFileSync(path.join(files, file), `gitdir: /finished, and \`ainb archive restore ${id}\` brings it back\n`);
}

/** `gitName` is what git's folder for the worktree is called now. */
export function mendLinks(worktree: SavedWorktree, files: string, gitName: string): void {
  const parent = `${path.basename(worktree.commonFolder)}/worktrees/`;
  const before = parent + worktree.gitName;
  for (const {file, text} of worktree.links) {
    const at = text.lastIndexOf(before);
    const mended = at === -1 ? text : text.slice(0, at) + parent + gitName + text.slice(at + before.length);
    fs.writeFileSync(path.join(files, file), mended);
  }
}
