// What has changed in a checkout since one of its commits.
import {type ChangeCount, countFiles, type FileDiff} from '../core/changes';
import {type Name, namesOf} from '../git/names';
import {recallRepository} from '../git/recall';
import {hidesUntracked} from '../git/repository';
import {withShadow} from '../git/shadow';
import type {StatusEntry} from '../git/status';
import {findBranchPoint, findLastCommit} from './base';
import {
  type Comparison,
  compare,
  createLookup,
  noteSubmodule,
  type Patch,
  withoutLines,
  writeWorkingPatch,
} from './compare';
import {showWholeFile} from './whole-file';
import {stampWork} from './work-snapshot';
import {listChanged, listWorkingFiles, type WorkingFiles} from './working-files';

/** `unsure` counts the files that only a filter can judge. `stamp` changes with any uncommitted file. */
type CheckoutComparison = Comparison & {against: string; unsure: number; stamp: string};

const untrackedHidden = "Untracked files are left out, as git's status.showUntrackedFiles says.";

/** Why `git status` lists a file that reads as it does in the last commit. */
function explainEntry({staged, unstaged}: StatusEntry): string {
  if (staged === 'U') return 'It has a conflict that is not marked as resolved';
  if (staged === 'D') return 'Its removal is staged, but the file is still there';
  if (unstaged === 'D') return 'It was added, and then deleted';
  return staged === '.'
    ? 'Only its line endings or its stored form differ'
    : 'A change is staged, but the file is as committed';
}

/** Makes the list that of `git status`, which also looks at the index, and trusts its flags more than `git diff` does. */
function matchStatus(files: Map<Name, FileDiff>, working: WorkingFiles): void {
  const changed = new Set(listChanged(working));
  for (const name of files.keys()) if (!changed.has(name)) files.delete(name);
  const isShown = createLookup(files);
  for (const entry of working.status.entries.filter(({name}) => !isShown(name))) {
    const status = [entry.staged, entry.unstaged].includes('D') ? 'deleted' : 'modified';
    files.set(entry.name, withoutLines(entry.name, status, explainEntry(entry)));
  }
}

/** To git, an untracked file that the base has too is deleted, however it reads. */
function addNoLongerTracked(files: Map<Name, FileDiff>, working: WorkingFiles): void {
  for (const {name} of working.files.filter(file => !file.isTracked && !files.has(file.name)))
    files.set(name, withoutLines(name, 'deleted', 'It is no longer tracked, but the file is still there'));
}

/** With `path`, it gives only that file, whole. */
export async function compareWithCommit(
  top: string,
  scope: 'uncommitted' | 'branch',
  {hasLines = true, path = ''} = {},
): Promise<CheckoutComparison> {
  const repository = await recallRepository(top);
  const untrackedIn = hidesUntracked(repository) ? null : '';
  return withShadow(repository, undefined, async shadow => {
    const {id, against} = scope === 'branch' ? await findBranchPoint(shadow) : findLastCommit(repository);
    const working = await listWorkingFiles(shadow, {untrackedIn});
    const all = await compare(shadow, working, {base: id, hasLines});
    const {files, problems} = all;
    for (const [name, inside] of working.inSubmodules) noteSubmodule(files, name, namesOf(inside));
    if (id === findLastCommit(repository).id) matchStatus(files, working);
    else addNoLongerTracked(files, working);
    if (untrackedIn === null) problems.push(untrackedHidden);
    const shown = path === '' ? all : await showWholeFile(shadow, all, path);
    return {...shown, against, unsure: working.status.unsure.size, stamp: stampWork(repository.head, working)};
  });
}

export async function writePatchSinceCommit(top: string, scope: 'uncommitted' | 'branch'): Promise<Patch> {
  const repository = await recallRepository(top);
  return withShadow(repository, undefined, async shadow => {
    const {id} = scope === 'branch' ? await findBranchPoint(shadow) : findLastCommit(repository);
    const working = await listWorkingFiles(shadow, {untrackedIn: hidesUntracked(repository) ? null : ''});
    return writeWorkingPatch(shadow, working, id);
  });
}

export async function countUncommitted(top: string): Promise<ChangeCount & {stamp: string}> {
  const {files, unsure, stamp} = await compareWithCommit(top, 'uncommitted', {hasLines: false});
  return {...countFiles([...files.values()]), stamp, ...(unsure > 0 && {unsure})};
}

export async function countSinceBase(top: string): Promise<ChangeCount> {
  return countFiles([...(await compareWithCommit(top, 'branch', {hasLines: false})).files.values()]);
}
