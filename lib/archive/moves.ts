// Moves a worktree into the archive and out of it. Either way, one rename of its files decides, and every step before
// that one leaves the work whole where it was. `settle` completes or takes back the rest, by where the files are, and
// so it also recovers from a kill or a full disk at any step.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {numberIfTaken} from '../basics/names';
import {findGitFolders} from '../git/checkout';
import {type Git, openGit} from '../git/command';
import {listCheckedOut, listRegistered, listSubmodules} from '../git/worktrees';
import {makePrivateFolder, unlessMissing} from '../system/files';
import {makeParents, mayHoldCheckout, removeEmptyParents, removeTree} from '../system/folders';
import {attempt} from '../system/log';
import {shorten} from '../system/paths';
import {isSameBranch, readBranch, recreateBranch, removeBranch} from './branches';
import {type ArchiveEntry, folderOf, type SavedBranch, type SavedWorktree, setStage, writeEntry} from './entry';
import {cutLinks, findMovingGitFolder, lockInner, lockWhileMoving, mendLinks, unlockAll} from './links';
import {holdAnchors, packObjects, releaseAnchors, unpackObjects} from './objects';
import {findShelved, removeOtherShelves, shelve} from './shelves';

/** `rebuilt` are the folders that need not be kept. */
export type WorktreeToArchive = Pick<
  SavedWorktree,
  'top' | 'repository' | 'madeFolder' | 'branch' | 'innerWorktrees'
> & {
  branches: Pick<SavedBranch, 'name' | 'isTaken' | 'isCheckedOut'>[];
  rebuilt: string[];
};

async function describeWorktree(git: Git, {branches, rebuilt, ...given}: WorktreeToArchive): Promise<SavedWorktree> {
  const {top} = given;
  const {own, common} = findGitFolders(top);
  const saved: SavedBranch[] = [];
  for (const branch of branches) {
    const present = await readBranch(git, branch.name);
    if (present) saved.push({...branch, ...present});
  }
  const files = ['', ...(await listSubmodules(git, top, own))].map(folder => path.join(folder, '.git'));
  // Someone may work in a clone there, as pip makes one for `install -e`.
  const dropped: string[] = [];
  for (const folder of rebuilt) if (!(await mayHoldCheckout(path.join(top, folder)))) dropped.push(folder);
  return {
    ...given,
    commonFolder: common,
    gitName: path.basename(own),
    branches: saved,
    links: files.map(file => ({file, text: fs.readFileSync(path.join(top, file), 'utf8')})),
    dropped,
  };
}

/** Leaves the entry at the stage `moving`, or without a record if it fails early. */
export async function moveIn(
  given: Omit<ArchiveEntry, 'worktree'>,
  toArchive: WorktreeToArchive | null,
): Promise<void> {
  const {id} = given;
  makePrivateFolder(folderOf(id));
  if (!toArchive) return writeEntry({...given, worktree: null});
  const git = await openGit(toArchive.top);
  const worktree = await describeWorktree(git, toArchive);
  const {own} = findGitFolders(worktree.top);
  const anchors = await packObjects(git, id, own, worktree.branches);
  writeEntry({...given, worktree});
  await holdAnchors(git, id, anchors);
  lockWhileMoving(id, own);
  lockInner(id, worktree);
  shelve(id, worktree, 'files', worktree.top);
}

/** A worktree that was on another branch than its own, such as main, comes back at `detachAt` if that has gone on. */
type BranchPlan = {missing: SavedBranch[]; detachAt: string};

/** It throws if anything else has taken the worktree's place. */
async function checkPlaceIsFree(git: Git, {top, commonFolder, branch, branches}: SavedWorktree): Promise<BranchPlan> {
  if (unlessMissing(() => fs.lstatSync(top)))
    throw new Problem(
      `The folder ${shorten(top)} is taken.`,
      'Finish the agent there or move the folder, and restore again.',
    );
  if (listRegistered(commonFolder).some(each => each.top === top))
    throw new Problem(
      `git still lists another worktree at ${shorten(top)}.`,
      'Run `git worktree prune`, and restore again.',
    );
  const checkedOut = await listCheckedOut(git);
  const plan: BranchPlan = {missing: [], detachAt: ''};
  for (const saved of branches) {
    const {name} = saved;
    const present = await readBranch(git, name);
    const user = checkedOut.get(name);
    const isAsSaved = present?.tip === saved.tip && (!saved.isTaken || isSameBranch(saved, present));
    if (!present && !user) plan.missing.push(saved);
    else if ((isAsSaved && !user) || (!saved.isTaken && !saved.isCheckedOut)) continue;
    else if (name !== branch) plan.detachAt = saved.tip;
    else if (user)
      throw new Problem(
        `The branch ${name} is taken: it is checked out in ${shorten(user)}.`,
        'Switch to another there, and restore again.',
      );
    else
      throw new Problem(
        `The branch ${name} is taken: it is not the one that was finished, or has moved since.`,
        'Rename it with `git branch -m`, and restore again.',
      );
  }
  return plan;
}

/** Leaves the entry at the stage `moving`, unless it is refused before anything has changed. */
export async function moveOut({id, worktree}: ArchiveEntry): Promise<void> {
  if (!worktree) return;
  const {top, repository, commonFolder, gitName} = worktree;
  const [files, gitFolder] = [findShelved(id, worktree, 'files'), findShelved(id, worktree, 'git')];
  if (!files || !gitFolder)
    throw new Problem(`The files of ${id} are no longer in the archive.`, 'If they are on another disk, mount that.');
  if (!fs.existsSync(path.join(commonFolder, 'HEAD')))
    throw new Problem(
      `The repository ${shorten(repository)} is gone.`,
      `Move it back, or take the files from ${shorten(files)}.`,
    );
  const git = await openGit(repository);
  const {missing, detachAt} = await checkPlaceIsFree(git, worktree);
  setStage(id, 'moving');
  await unpackObjects(git, id);
  for (const branch of missing) await recreateBranch(git, branch);
  const registry = path.join(commonFolder, 'worktrees');
  const freeName = numberIfTaken(gitName, name => fs.existsSync(path.join(registry, name)));
  const own = path.join(registry, freeName);
  makeParents(own, commonFolder);
  fs.renameSync(gitFolder, own);
  if (detachAt) await git(['update-ref', '--no-deref', 'HEAD', detachAt], {env: {GIT_DIR: own}});
  mendLinks(worktree, files, freeName);
  makeParents(top, repository);
  fs.renameSync(files, top);
}

async function completeMoveIn(id: string, worktree: SavedWorktree, files: string): Promise<void> {
  const gitFolder = findMovingGitFolder(id, worktree);
  // The work is whole without these steps, so a full disk or a branch in use does not undo the move.
  await attempt(`archiving ${id}`, () => cutLinks(id, worktree, files));
  if (gitFolder) shelve(id, worktree, 'git', gitFolder);
  for (const branch of worktree.branches.filter(({isTaken}) => isTaken))
    await attempt(`archiving ${id}`, async () => removeBranch(await openGit(worktree.repository), branch));
  const trash = path.join(path.dirname(files), 'dropped');
  await attempt(`archiving ${id}`, () => {
    for (const [index, folder] of worktree.dropped.entries()) {
      makePrivateFolder(trash);
      unlessMissing(() => fs.renameSync(path.join(files, folder), path.join(trash, `${index}`)));
    }
    removeEmptyParents(worktree.top, worktree.madeFolder);
  });
}

/** For an entry at the stage `moving`. Returns whether its work is in the archive. */
export async function settle({id, worktree}: ArchiveEntry): Promise<boolean> {
  if (!worktree) return true;
  const files = findShelved(id, worktree, 'files');
  if (files) await completeMoveIn(id, worktree, files);
  else if (fs.existsSync(worktree.top) && !findShelved(id, worktree, 'git')) unlockAll(id, worktree);
  else
    throw new Problem(
      `The files of ${id} are neither in the archive nor at ${shorten(worktree.top)}.`,
      'If they are on another disk, mount that.',
    );
  return !!files;
}

/** Deletes the folders that `settle` has set aside. That takes a while, and nothing waits for it. */
export async function deleteDropped({id, worktree}: ArchiveEntry): Promise<void> {
  const files = worktree && findShelved(id, worktree, 'files');
  if (files) await removeTree(path.join(path.dirname(files), 'dropped'));
}

/** Deletes all that is left of an entry at the stage `deleting`. Its record goes last. */
export async function deleteEntry({id, worktree}: ArchiveEntry): Promise<void> {
  if (worktree) {
    unlockAll(id, worktree);
    if (fs.existsSync(path.join(worktree.commonFolder, 'HEAD')))
      await releaseAnchors(await openGit(worktree.repository), id);
    await removeOtherShelves(id, worktree);
    removeEmptyParents(worktree.top, worktree.madeFolder);
    for (const part of ['files', 'git', 'dropped']) await removeTree(path.join(folderOf(id), part));
  }
  await removeTree(folderOf(id));
}
