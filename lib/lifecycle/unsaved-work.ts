// What would be lost if a worktree were removed.
import fs from 'node:fs';
import path from 'node:path';
import {excerpt, plural} from '../core/text';
import {findGitFolders} from '../git/checkout';
import {findCommit, git} from '../git/command';
import {listInnerWork} from './inner-repositories';
import type {Worktree} from './worktrees';

export type Survey = {
  /** A line for each kind of work that exists only here. */
  obstacles: string[];
  /** Files that git ignores, such as node_modules. They go with the folder. */
  ignored: string[];
  /** The branch that we made, which goes if another holds all of it, and any other that is checked out there. */
  branches: {name: string; isToGo: boolean}[];
};

const namesShown = 5;

/** By their files in git's folder. They may hold changes that were stashed for their duration. */
const operations = {
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase',
  MERGE_HEAD: 'A merge',
  MERGE_AUTOSTASH: 'A merge',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
};

export function listSome(names: string[]): string {
  const rest = names.length > namesShown ? `, and ${names.length - namesShown} more` : '';
  return `${names
    .slice(0, namesShown)
    .map(name => excerpt(name, 80))
    .join(', ')}${rest}`;
}

function describe(noun: string, names: string[]): string[] {
  return names.length === 0 ? [] : [`${plural(names.length, noun)}: ${listSome(names)}`];
}

/** `git status` is silent about files that it was told to assume unchanged, or to skip. */
async function listHiddenChanges(top: string, entries: string[]): Promise<string[]> {
  const changed: string[] = [];
  for (const entry of entries) {
    const [, id, name = ''] = /^[a-zS] \d+ (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    const isThere = id && fs.lstatSync(path.join(top, name), {throwIfNoEntry: false})?.isFile();
    if (isThere && (await git(top, 'hash-object', '--', name)) !== id) changed.push(name);
  }
  return changed;
}

async function readStatus(top: string): Promise<Record<'changed' | 'untracked' | 'ignored' | 'submodules', string[]>> {
  const flags = ['--untracked-files=normal', '--ignored=traditional', '--ignore-submodules=none', '--no-renames'];
  const entries = (await git(top, 'status', '--porcelain', '-z', ...flags)).split('\0').filter(Boolean);
  const named = (pattern: RegExp): string[] => entries.filter(each => pattern.test(each)).map(each => each.slice(3));
  const tracked = (await git(top, 'ls-files', '-z', '-v', '--stage')).split('\0');
  return {
    changed: [...named(/^[^?!]/), ...(await listHiddenChanges(top, tracked))],
    untracked: named(/^\?/),
    ignored: named(/^!/),
    submodules: tracked.flatMap(entry => /^. 160000 \w+ \d\t(.*)$/s.exec(entry)?.[1] ?? []),
  };
}

/** After a squash or a rebase the commits differ, but merging them again would change nothing. This needs git 2.38. */
async function isAbsorbed({top, base}: Worktree, commit: string): Promise<boolean> {
  const upstream = base && (await git(top, 'for-each-ref', '--format=%(upstream)', base));
  for (const target of [base, upstream].filter(Boolean)) {
    const merged = await git(top, 'merge-tree', '--write-tree', target, commit).catch(() => '');
    if (merged === '' || merged !== (await git(top, 'rev-parse', `${target}^{tree}`))) continue;
    // Commits that are empty, or that undo each other, change nothing without ever having been merged.
    if ((await git(top, 'diff', '--no-ext-diff', '--name-only', `${target}...${commit}`, '--')) !== '') return true;
  }
  return false;
}

/** The subjects of the commits that only the `own` branches have. With `countsPushed`, a copy on a remote is another. */
async function listUnmerged(
  worktree: Worktree,
  commit: string,
  own: string[],
  countsPushed: boolean,
): Promise<string[]> {
  const exclude = (prefix: string): string[] => own.map(name => `--exclude=${prefix}${name}`);
  const others = [...exclude(''), '--branches', ...(countsPushed ? [] : exclude('*/')), '--remotes'];
  const log = await git(worktree.top, 'log', '--no-show-signature', '--format=%h %s', commit, '--not', ...others, '--');
  return log === '' || (await isAbsorbed(worktree, commit)) ? [] : log.split('\n');
}

export async function surveyWorktree(worktree: Worktree): Promise<Survey> {
  const {top, branch, base} = worktree;
  const {changed, untracked, ignored, submodules} = await readStatus(top);
  // The agent may have renamed its branch, or left it for another or for none.
  const [head, tip] = [await findCommit(top, 'HEAD'), await findCommit(top, `refs/heads/${branch}`)];
  const current = await git(top, 'branch', '--show-current');
  const isOther = current !== '' && current !== branch && `refs/heads/${current}` !== base;
  const names = [...(tip ? [branch] : []), ...(isOther ? [current] : [])];
  const unmerged = new Set<string>();
  for (const commit of new Set([head, tip].filter(Boolean)))
    for (const line of await listUnmerged(worktree, commit, names, true)) unmerged.add(line);
  const {own} = findGitFolders(top);
  const has = (name: string): boolean => fs.existsSync(path.join(own, name));
  const unfinished = Object.entries(operations).find(([file]) => has(file))?.[1];
  const hasSubmodules = has('modules') || submodules.some(name => fs.existsSync(path.join(top, name, '.git')));
  const obstacles = [
    ...describe('uncommitted file', changed),
    ...describe('untracked file', untracked),
    ...describe('unmerged commit', [...unmerged]),
    ...(unfinished ? [`${unfinished} that is not finished`] : []),
    ...describe('ignored checkout', await listInnerWork(top, ignored)),
    ...(hasSubmodules ? ['Submodules, whose own commits may exist nowhere else'] : []),
    ...(has('locked') ? ['A lock, from `git worktree lock`'] : []),
  ];
  const isMerged = tip !== '' && (await listUnmerged(worktree, tip, [branch], false)).length === 0;
  return {obstacles, ignored, branches: names.map(name => ({name, isToGo: name === branch && isMerged}))};
}
