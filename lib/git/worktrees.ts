// What git's own folders say of a repository's linked worktrees, and of the submodules in one.
import fs from 'node:fs';
import path from 'node:path';
import {listSubfolders, readBytes, realFolder, unlessMissing} from '../system/files';
import type {Git} from './command';

/** `own` is git's folder for the worktree. `lock` is the reason of a lock; null if there is none. */
type Registered = {own: string; top: string; lock: string | null};

export function readLock(ownGitFolder: string): string | null {
  return readBytes(path.join(ownGitFolder, 'locked'))?.toString().trim() ?? null;
}

/** The worktree's `top` may no longer exist. */
export function readRegistered(own: string): Registered {
  const dotGit = readBytes(path.join(own, 'gitdir'))?.toString().replace(/\n$/, '') ?? '';
  return {own, top: realFolder(path.dirname(path.resolve(own, dotGit))), lock: readLock(own)};
}

export function listRegistered(commonGitFolder: string): Registered[] {
  return listSubfolders(path.join(commonGitFolder, 'worktrees')).map(readRegistered);
}

/** The folder in which each branch is checked out, by the branch's name. */
export async function listCheckedOut(git: Git): Promise<Map<string, string>> {
  const records = (await git(['worktree', 'list', '--porcelain'])).matchAll(
    /^worktree (.*)\nHEAD .*\nbranch refs\/heads\/(.*)$/gm,
  );
  return new Map([...records].map(([, top = '', branch = '']) => [branch, top]));
}

/** A submodule's name may have slashes, and it keeps those of its own below `modules`. */
function listModuleFolders(folder: string): string[] {
  return listSubfolders(folder).flatMap(each =>
    fs.existsSync(path.join(each, 'HEAD'))
      ? [each, ...listModuleFolders(path.join(each, 'modules'))]
      : listModuleFolders(each),
  );
}

/** The submodules that are checked out in a worktree, at any depth, from its top. */
export async function listSubmodules(git: Git, top: string, ownGitFolder: string): Promise<string[]> {
  const found: string[] = [];
  for (const folder of listModuleFolders(path.join(ownGitFolder, 'modules'))) {
    const workTree = await git(['config', '--file', path.join(folder, 'config'), 'core.worktree']);
    const name = path.relative(top, realFolder(path.resolve(folder, workTree)));
    const isInside = name !== '' && !name.startsWith('../');
    if (isInside && unlessMissing(() => fs.lstatSync(path.join(top, name, '.git')))?.isFile()) found.push(name);
  }
  return found;
}
