import fs from 'node:fs';
import path from 'node:path';
import type {Place} from '../core/place';
import {readReftableHead} from './reftable-head';
import {nameBase, readMark} from './worktree-mark';

export type Checkout = Pick<Place, 'repository' | 'branch' | 'worktree' | 'base' | 'mainFolder'>;

const outsideGit: Checkout = {repository: null, branch: null, worktree: null, base: null};

function readFirstLine(file: string): string {
  return fs.readFileSync(file, 'utf8').split('\n')[0]?.trim() ?? '';
}

/** The nearest folder at or above `cwd` that has a `.git`. */
export function findTop(cwd: string): string | null {
  if (!path.isAbsolute(cwd)) return null;
  let top = cwd;
  while (!fs.existsSync(path.join(top, '.git'))) {
    if (top === path.dirname(top)) return null;
    top = path.dirname(top);
  }
  return top;
}

/** `own` has the checkout's HEAD and index. `common` has the objects, and is another folder only for a linked worktree. */
export function findGitFolders(top: string): {own: string; common: string} {
  const dotGit = path.join(top, '.git');
  const own = fs.statSync(dotGit).isFile()
    ? path.resolve(top, readFirstLine(dotGit).replace(/^gitdir:\s*/, ''))
    : dotGit;
  const commonFile = path.join(own, 'commondir');
  return {own, common: fs.existsSync(commonFile) ? path.resolve(own, readFirstLine(commonFile)) : own};
}

/** The repository's main checkout, or its own folder if it is bare. */
export function findMainFolder(top: string): string {
  const {own, common} = findGitFolders(top);
  if (common === own) return top;
  return path.basename(common).startsWith('.') ? path.dirname(common) : common;
}

/** A rebase or a bisection detaches HEAD for as long as it lasts, and notes the branch that it will return to. */
function readLeftBranch(own: string): string | undefined {
  const file = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START']
    .map(name => path.join(own, name))
    .find(each => fs.existsSync(each));
  const name = file && readFirstLine(file).replace(/^refs\/heads\//, '');
  return name && !/^(detached HEAD|[\da-f]{40,})$/.test(name) ? name : undefined;
}

/** By their files in git's folder. */
const operations = {
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase',
  MERGE_HEAD: 'A merge',
  MERGE_AUTOSTASH: 'A merge',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
};

/** Names the operation that git has begun in the checkout and not ended, as in `A rebase`. Empty if there is none. */
export function findUnfinished(top: string): string {
  const {own} = findGitFolders(top);
  return Object.entries(operations).find(([file]) => fs.existsSync(path.join(own, file)))?.[1] ?? '';
}

function readCheckoutAt(top: string): Checkout {
  const {own, common} = findGitFolders(top);
  const head = readFirstLine(path.join(own, 'HEAD'));
  const name = head.startsWith('ref: ') ? head.replace(/^ref: (refs\/heads\/)?/, '') : head.slice(0, 7);
  const branch = readLeftBranch(own) ?? (name === '.invalid' ? readReftableHead(top, own) : name);
  if (common === own) return {...outsideGit, repository: path.basename(top), branch};
  const mark = readMark({own, common});
  const mainFolder = findMainFolder(top);
  const repository = path.basename(mainFolder, '.git');
  return {repository, branch, worktree: path.basename(top), mainFolder, base: (mark && nameBase(mark)) || null};
}

/** Reads git's files rather than running git, which would cost more than all the rest of an event. */
export function readCheckout(cwd: string): Checkout {
  const top = findTop(cwd);
  try {
    return top === null ? outsideGit : readCheckoutAt(top);
  } catch {
    // A broken checkout still has a project name to show.
    return outsideGit;
  }
}
