// Merges two commits in memory, with no index and no working file.
import {findFilters} from './filters';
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

/** Its date is fixed, so that the same tree and parent give the same commit. */
export function commitTree(shadow: Shadow, tree: string, parent: string): Promise<string> {
  const author = 'ainb <> 1 +0000';
  const text = `tree ${tree}\nparent ${parent}\nauthor ${author}\ncommitter ${author}\n\nStand-in\n`;
  return shadow.ask(['hash-object', '-t', 'commit', '-w', '--stdin'], Buffer.from(text));
}

/**
 * With `since`, an ancestor of `theirs`, only what `theirs` has changed after that commit is merged. A file with a merge
 * driver is left out, since only that program can judge it.
 */
export async function findConflicts(shadow: Shadow, ours: string, theirs: string, since = ''): Promise<Name[]> {
  const first = since ? await commitTree(shadow, await shadow.ask(['rev-parse', `${ours}^{tree}`]), since) : ours;
  const {conflicts} = parseMergeTree((await shadow.read([...mergeTreeFlags, first, theirs], {timeoutSecs: 60})).bytes);
  const {config} = shadow.repository;
  const hasDrivers = [...config.keys()].some(key => /^merge\..+\.driver$/.test(key));
  const drivers = await findFilters(shadow, hasDrivers ? conflicts : [], 'merge');
  return conflicts.filter(name => !config.has(`merge.${drivers.get(name)}.driver`));
}
