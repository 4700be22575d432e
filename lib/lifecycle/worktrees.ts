// Makes the worktrees that agents are started in.
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {quoteForShell} from '../basics/text';
import type {Config} from '../config/config';
import {fillFolder} from '../config/launch-settings';
import type {PlannedWorktree} from '../core/session';
import {findGitFolders, findMainFolder, findTop} from '../git/checkout';
import {findCommit, flagsWithoutHooks, type Git, openGit, splitLines} from '../git/command';
import {readConfig} from '../git/repository';
import {type Cut, readMark, writeMark} from '../git/worktree-mark';
import {listCheckedOut, readRegistered} from '../git/worktrees';
import {shellFile} from '../shell/scripts';
import {realFolder, unlessMissing} from '../system/files';
import {findOutermostMissing, makeParents, removeEmptyParents} from '../system/folders';
import {shorten} from '../system/paths';
import {configuredBase, resolveBase} from './bases';

export type Worktree = PlannedWorktree;

type WorktreeOrder = {cwd: string; branch: string; base: string; authorKey: string; fork?: {commit: string; cut: Cut}};

/** Returns null unless the folder is in a worktree that we made. A copy of one has the mark too, but git does not list it. */
export function findOwnWorktree(cwd: string): Worktree | null {
  const top = fs.existsSync(cwd) && findTop(realFolder(cwd));
  if (!top) return null;
  const folders = findGitFolders(top);
  const mark = readMark(folders);
  return mark && readRegistered(folders.own).top === top ? {...mark, top, repository: findMainFolder(top)} : null;
}

async function checkBranch(git: Git, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const isValid = !/^(-|@$|HEAD$)|\0/.test(branch) && (await git(['check-ref-format', '--normalize', ref])) === ref;
  if (!isValid)
    throw new Problem(
      `"${branch}" cannot name a branch.`,
      'Use letters, digits, dashes and slashes, and no dash at the start.',
      2,
    );
  if (await findCommit(git, ref)) throw new Problem(`The branch ${branch} exists already.`, 'Choose another name.');
}

function folderFor(pattern: string, checkout: string, branch: string): string {
  const repository = findMainFolder(checkout);
  return path.resolve(repository, fillFolder(pattern, path.basename(repository, '.git'), branch));
}

/** Returns a test of whether a new worktree's branch would meet a branch or a folder that exists. */
export async function readTakenBranches(cwd: string, {worktrees}: Config): Promise<(branch: string) => boolean> {
  const checkout = findTop(cwd);
  if (!checkout) return () => false;
  const refs = await (await openGit(checkout))(['for-each-ref', '--format=%(refname)', 'refs/heads']);
  // Some disks ignore letter case. And git keeps `a/b` in a folder `a`, so no branch can then be called that.
  const taken = splitLines(refs).map(ref => `${ref}/`.toLowerCase());
  return branch =>
    taken.some(ref => ref.startsWith(`refs/heads/${branch}/`.toLowerCase())) ||
    fs.existsSync(folderFor(worktrees.folder, checkout, branch));
}

function choosePlace(pattern: string, checkout: string, branch: string): Pick<Worktree, 'top' | 'madeFolder'> {
  const wanted = folderFor(pattern, checkout, branch);
  if (unlessMissing(() => fs.lstatSync(wanted)))
    throw new Problem(`The folder ${shorten(wanted)} exists already.`, 'Choose another name for the branch.');
  const missing = findOutermostMissing(wanted);
  const parent = realFolder(path.dirname(missing));
  const refuse = (cause: string): Problem =>
    new Problem(
      `The worktree cannot go to ${shorten(wanted)}: ${cause}.`,
      'Change folder under [worktrees] in config.toml.',
    );
  if (!fs.statSync(parent).isDirectory()) throw refuse(`${shorten(parent)} is not a folder`);
  if (parent.split('/').includes('.git')) throw refuse("that is inside git's own folder");
  const madeFolder = path.join(parent, path.basename(missing));
  return {top: path.join(madeFolder, path.relative(missing, wanted)), madeFolder};
}

/** Checks the order, and changes nothing. */
export async function planWorktree(
  {cwd, branch, base, authorKey, fork}: WorktreeOrder,
  config: Config,
): Promise<Worktree> {
  const checkout = findTop(cwd);
  if (!checkout)
    throw new Problem(
      `${shorten(cwd)} is not in a git repository.`,
      'Choose one that is, or start without a worktree.',
    );
  const git = await openGit(checkout);
  await checkBranch(git, branch);
  const cut = fork
    ? {...fork.cut, startCommit: fork.commit}
    : await resolveBase(git, checkout, base || configuredBase(config, checkout));
  const place = choosePlace(config.worktrees.folder, checkout, branch);
  return {...cut, ...place, branch, authorKey, repository: findMainFolder(checkout)};
}

/** git-crypt looks for its key in the worktree's own git folder, and not in the one that all worktrees share. */
function shareKeys({own, common}: {own: string; common: string}): void {
  if (fs.existsSync(path.join(common, 'git-crypt'))) fs.symlinkSync('../../git-crypt', path.join(own, 'git-crypt'));
}

/** Makes the branch, and a worktree with no files in it. If that fails, nothing is left. */
export async function registerWorktree(worktree: Worktree, checkout: string): Promise<void> {
  const {top, branch, baseCommit, startCommit = baseCommit} = worktree;
  const git = await openGit(checkout);
  await git(['branch', '--no-track', '--', branch, startCommit]);
  try {
    await git(['worktree', 'add', '--quiet', '--no-checkout', '--', top, branch]);
    const folders = findGitFolders(top);
    writeMark(folders.own, worktree);
    shareKeys(folders);
  } catch (error) {
    await discardWorktree(worktree);
    throw error;
  }
}

/**
 * The daemon runs no filter and fetches nothing, and it lacks the user's PATH and logins. So where the files need any
 * of that, this returns a command that completes them in the agent's window. Otherwise it returns nothing.
 */
export async function checkOutFiles({top}: Worktree, checkout: string): Promise<string> {
  const git = await openGit(top);
  const isCheckedOut = await git(['reset', '--quiet', '--hard', '--no-recurse-submodules']).then(
    () => true,
    () => false,
  );
  if (isCheckedOut && !fs.existsSync(path.join(top, '.gitmodules'))) return '';
  const words = ['/bin/sh', shellFile('checkout.sh'), checkout, ...flagsWithoutHooks(await readConfig(top))];
  return `cd ${quoteForShell(top)} && exec ${words.map(quoteForShell).join(' ')}`;
}

/** Returns a command that adds a fork's uncommitted work, once the worktree is complete. Empty if there is none. */
export function prepareWork({top}: Worktree, patch: Buffer | undefined): string {
  if (!patch?.length) return '';
  const file = path.join(findGitFolders(top).own, 'ainb-fork.patch');
  fs.writeFileSync(file, patch);
  const apply = `git -c core.fsmonitor= apply --whitespace=nowarn ${quoteForShell(file)}`;
  return `cd ${quoteForShell(top)} && ${apply} && rm ${quoteForShell(file)}`;
}

/** The folder of the worktree that answers to `cwd` in its checkout, unless the base has no such folder. */
export async function findTwinFolder({top}: Worktree, checkout: string, cwd: string): Promise<string> {
  const below = path.relative(checkout, cwd);
  const entry = below && (await (await openGit(top))(['--literal-pathspecs', 'ls-tree', '-d', 'HEAD', '--', below]));
  const folder = entry ? path.join(top, below) : top;
  makeParents(path.join(folder, 'file'), top);
  return folder;
}

/** For one in which nothing has run. */
export async function discardWorktree({top, repository, branch, madeFolder}: Worktree): Promise<void> {
  const git = await openGit(repository);
  if (fs.existsSync(path.join(top, '.git'))) await git(['worktree', 'remove', '--force', '--', top]);
  removeEmptyParents(top, madeFolder);
  await git(['branch', '--quiet', '-D', '--', branch]);
}

/** For a start that a killed daemon left. A worktree that it had made becomes ours, and a bare branch is removed. */
export async function adoptHalfMade(worktree: Worktree): Promise<void> {
  const {top, repository, branch, baseCommit, startCommit = baseCommit} = worktree;
  if (!fs.existsSync(repository)) return;
  const git = await openGit(repository);
  const holder = (await listCheckedOut(git)).get(branch);
  if (holder === top && fs.existsSync(top) && !findOwnWorktree(top)) writeMark(findGitFolders(top).own, worktree);
  if (!holder && (await findCommit(git, `refs/heads/${branch}`)) === startCommit)
    await git(['branch', '--quiet', '-D', '--', branch]);
}
