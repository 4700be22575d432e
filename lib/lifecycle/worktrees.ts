// The worktrees that we make. Each is marked in git's own folder for it, so the mark goes whenever the worktree does.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as v from 'valibot';
import {Problem} from '../core/errors';
import {findGitFolders, findMainFolder, findTop} from '../git/checkout';
import {findCommit, git} from '../git/command';
import {readBytes, realFolder} from '../system/files';
import {shorten} from '../system/paths';

const markSchema = v.object({
  branch: v.string(),
  /** The ref of the branch that it was made from, if any. */
  base: v.string(),
  /** The outermost folder that we made for it. */
  madeFolder: v.string(),
  /** The key of the session that asked for it; empty for the user. */
  authorKey: v.string(),
});

export type Worktree = v.InferOutput<typeof markSchema> & {top: string; repository: string};

function markOf(top: string): string {
  return path.join(findGitFolders(top).own, 'ainb.json');
}

/** Returns null unless the folder is in a worktree that we made. */
export function findOwnWorktree(cwd: string): Worktree | null {
  const top = fs.existsSync(cwd) && findTop(realFolder(cwd));
  const mark = top && readBytes(markOf(top));
  return mark ? {...v.parse(markSchema, JSON.parse(mark.toString())), top, repository: findMainFolder(top)} : null;
}

function placeFor(pattern: string, repository: string, branch: string): string {
  const names: Record<string, string> = {
    '{repository}': path.basename(repository, '.git'),
    '{branch}': branch.replaceAll('/', '-'),
  };
  const filled = pattern.replace(/^~(?=\/)|\{repository\}|\{branch\}/g, part => names[part] ?? os.homedir());
  return path.resolve(repository, filled);
}

function findOutermostMissing(folder: string): string {
  return fs.existsSync(path.dirname(folder)) ? folder : findOutermostMissing(path.dirname(folder));
}

async function checkBranch(checkout: string, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const isValid =
    !/^(-|@$|HEAD$)|\0/.test(branch) && (await git(checkout, 'check-ref-format', '--normalize', ref)) === ref;
  if (!isValid)
    throw new Problem(
      `"${branch}" cannot name a branch.`,
      'Use letters, digits, dashes and slashes, and no dash at the start.',
      2,
    );
  if (await findCommit(checkout, ref))
    throw new Problem(`The branch ${branch} exists already.`, 'Choose another name.');
}

/** Makes a worktree on a new branch, from the commit that `cwd` has checked out. If that fails, nothing is left. */
export async function makeWorktree(
  {cwd, branch, authorKey}: {cwd: string; branch: string; authorKey: string},
  folderPattern: string,
): Promise<Worktree> {
  const checkout = findTop(cwd);
  if (!checkout)
    throw new Problem(
      `${shorten(cwd)} is not in a git repository.`,
      'Choose one that is, or start without a worktree.',
    );
  await checkBranch(checkout, branch);
  const commit = await findCommit(checkout, 'HEAD');
  if (!commit) throw new Problem(`${shorten(checkout)} has no commit yet.`, 'Make one, or start without a worktree.');
  const repository = findMainFolder(checkout);
  const top = placeFor(folderPattern, repository, branch);
  if (fs.lstatSync(top, {throwIfNoEntry: false}))
    throw new Problem(`The folder ${shorten(top)} exists already.`, 'Choose another name for the branch.');
  const base = await git(checkout, 'symbolic-ref', '--quiet', 'HEAD');
  const mark = {branch, base, madeFolder: findOutermostMissing(top), authorKey};
  await git(checkout, 'branch', '--no-track', '--', branch, commit);
  try {
    await git(checkout, 'worktree', 'add', '--quiet', '--', top, branch);
    fs.writeFileSync(markOf(top), JSON.stringify(mark));
  } catch (error) {
    await discardWorktree({...mark, top, repository});
    throw error;
  }
  return {...mark, top: realFolder(top), repository};
}

function removeEmptyParents({top, madeFolder}: Worktree): void {
  const outermost = path.join(realFolder(path.dirname(madeFolder)), path.basename(madeFolder));
  for (
    let folder = realFolder(path.dirname(top));
    `${folder}/`.startsWith(`${outermost}/`);
    folder = path.dirname(folder)
  )
    if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

export async function deleteBranch({repository, branch}: Worktree): Promise<void> {
  await git(repository, 'branch', '--quiet', '-D', '--', branch);
}

/** git itself refuses once more if there is anything uncommitted. */
export async function removeWorktree(worktree: Worktree): Promise<void> {
  await git(worktree.repository, 'worktree', 'remove', '--', worktree.top);
  removeEmptyParents(worktree);
}

/** For one in which nothing has run. */
export async function discardWorktree(worktree: Worktree): Promise<void> {
  if (fs.existsSync(path.join(worktree.top, '.git')))
    await git(worktree.repository, 'worktree', 'remove', '--force', '--', worktree.top);
  removeEmptyParents(worktree);
  await deleteBranch(worktree);
}
