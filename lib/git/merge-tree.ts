// Merges two commits in memory, with no index and no working file.
import {type Name, splitNames} from './names';
import {runGit} from './run';
import type {Shadow} from './shadow';

export const mergeTreeFlags = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages'];

/** `tree` is empty if git refused to merge. */
export function parseMergeTree(output: Buffer): {tree: string; conflicts: Name[]} {
  const [tree = '', ...names] = splitNames(output);
  return {tree, conflicts: [...new Set(names.filter(Boolean))]};
}

/** Given what `git version` prints, says why that git cannot merge in memory. Empty if it can. */
export function explainOldGit(version: string): string {
  const [, major = '0', minor = '0'] = /(\d+)\.(\d+)/.exec(version) ?? [];
  const isNewEnough = Number(major) * 1000 + Number(minor) >= 2038;
  return isNewEnough ? '' : `Merging and finding conflicts need git 2.38 or later, and this is ${major}.${minor}.`;
}

export async function explainDaemonsGit(): Promise<string> {
  return explainOldGit((await runGit('/', ['version'], {env: {}})).bytes.toString());
}

export async function findConflicts(shadow: Shadow, ours: string, theirs: string): Promise<Name[]> {
  return parseMergeTree((await shadow.read([...mergeTreeFlags, ours, theirs], {timeoutSecs: 60})).bytes).conflicts;
}
