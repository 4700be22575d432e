// Work in other repositories that lie inside a worktree: its submodules, and clones and worktrees in ignored folders.
import fs from 'node:fs';
import path from 'node:path';
import {listChanged, listWorkingFiles} from '../changes/working-files';
import {isWithin} from '../core/panes';
import {findGitFolders} from '../git/checkout';
import {asInput, type Git, openGit, splitLines} from '../git/command';
import {readRepository} from '../git/repository';
import {withShadow} from '../git/shadow';
import {listRegistered, listSubmodules} from '../git/worktrees';
import type {Worktree} from './worktrees';

/** `reminders` name each checkout that has work of its own. `worktrees` are git's folders for the worktrees among them. */
type InnerWork = {reminders: string[]; worktrees: string[]};

/** Ignored folders may be huge. A checkout that is not found is archived all the same. */
const mostEntriesRead = 2000;
const mostEntriesInFolder = 200;

/** The folders that have a `.git`, the shallowest first. No link is followed. */
async function findCheckouts(folders: string[]): Promise<string[]> {
  const queue = [...folders];
  let entriesLeft = mostEntriesRead;
  for (const folder of queue) {
    if (entriesLeft <= 0) break;
    const stopsAt = entriesLeft - mostEntriesInFolder;
    for await (const entry of await fs.promises.opendir(folder, {bufferSize: mostEntriesInFolder}).catch(() => [])) {
      if (entry.isDirectory() && entry.name !== '.git') queue.push(path.join(folder, entry.name));
      if (--entriesLeft <= stopsAt) break;
    }
  }
  // Some tools leave an empty `.git` in their caches, to keep git out.
  const isCheckout = (folder: string): boolean =>
    fs.existsSync(path.join(folder, '.git')) && fs.existsSync(path.join(findGitFolders(folder).own, 'HEAD'));
  return [...new Set(queue)].filter(isCheckout);
}

async function listUnpushed(checkout: string): Promise<string[]> {
  const git = await openGit(checkout);
  return splitLines(
    await git(['rev-list', '--ignore-missing', '--all', '--not', '--remotes', '--tags', 'FETCH_HEAD', '--']),
  );
}

/** A clone that a build has made, and that nobody has changed, holds no work. */
async function explainClone(checkout: string): Promise<string> {
  const repository = await readRepository(checkout);
  const working = await withShadow(repository, undefined, shadow => listWorkingFiles(shadow, {untrackedIn: ''}));
  if (listChanged(working).length > 0) return 'not committed';
  return (await listUnpushed(checkout)).length > 0 ? 'not pushed' : '';
}

/** A worktree has its own copy of each submodule's history, so merging the branch does not bring those commits along. */
async function hasOwnCommits({top, repository}: Worktree, submodule: string): Promise<boolean> {
  const unpushed = await listUnpushed(path.join(top, submodule));
  const original = path.join(repository, submodule);
  if (unpushed.length === 0 || !fs.existsSync(path.join(original, '.git'))) return unpushed.length > 0;
  const git = await openGit(original);
  return / missing$/m.test(await git(['cat-file', '--batch-check'], {input: asInput(unpushed)}));
}

/** `ignored` are the folders to look in, from the worktree's top. */
export async function findInnerWork(git: Git, worktree: Worktree, ignored: string[]): Promise<InnerWork> {
  const {top} = worktree;
  const {own, common} = findGitFolders(top);
  const registered = listRegistered(common).filter(each => each.top !== top && isWithin(each.top, top));
  const found = await findCheckouts([
    ...registered.map(each => each.top),
    ...ignored.map(name => path.join(top, name)),
  ]);
  const work: InnerWork = {reminders: [], worktrees: []};
  for (const checkout of found) {
    const folders = findGitFolders(checkout);
    const isWorktree = folders.own !== folders.common;
    const reason = isWorktree ? 'a worktree' : await explainClone(checkout).catch(() => 'git cannot read it');
    if (isWorktree) work.worktrees.push(folders.own);
    if (reason !== '') work.reminders.push(`${path.relative(top, checkout)} (${reason})`);
  }
  for (const submodule of await listSubmodules(git, top, own))
    if (await hasOwnCommits(worktree, submodule)) work.reminders.push(`${submodule} (a submodule, not pushed)`);
  return work;
}
