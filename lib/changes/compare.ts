// Compares the working files with a commit, or one tree with another.

import {Problem} from '../basics/errors';
import {formatBytes, listSome, plural} from '../basics/text';
import type {FileDiff} from '../core/changes';
import {mayHaveFilter} from '../git/attributes';
import {findActiveFilters} from '../git/filters';
import type {Index} from '../git/index-file';
import {joinNames, type Name, namesOf, showName} from '../git/names';
import {isPartialClone} from '../git/repository';
import type {Shadow} from '../git/shadow';
import {type OldBlobs, type ParsedDiff, parseDiff} from './patch';
import type {WorkingFiles} from './working-files';

export type Comparison = {files: Map<Name, FileDiff>; oldBlobs: OldBlobs; problems: string[]};

/** What `git apply` takes, and the changed files that it lacks. */
export type Patch = {bytes: Buffer; leftOut: Name[]};

/** `base` is a commit or a tree. */
type CompareOptions = {base: string; hasLines: boolean};

const mostPatchBytes = 4 * 1024 * 1024;

// To see whether a submodule's files have changed, git would run there, with that repository's config.
const diffFlags = ['diff', '-z', '--raw', '--no-abbrev', '--ignore-submodules=dirty'];

export function withoutLines(name: Name, status: FileDiff['status'], note: string): FileDiff {
  return {path: showName(name) || './', oldPath: '', status, added: 0, removed: 0, hunks: [], note};
}

export function addNote(file: FileDiff | undefined, note: string): void {
  if (file) file.note = [file.note, note].filter(Boolean).join('. ');
}

/** Has git look at the untracked files too, and at none that has an obstacle or that it would misjudge. */
async function prepareIndex(shadow: Shadow, {files, status}: WorkingFiles): Promise<void> {
  const untracked = namesOf(files.filter(({isTracked, obstacle}) => !isTracked && !obstacle));
  const conflicted = new Set(namesOf(status.entries.filter(({unstaged}) => unstaged === 'U')));
  const unread = namesOf(files.filter(({isTracked, obstacle}) => isTracked && obstacle));
  const unseen = [...unread, ...status.masked].filter(name => !conflicted.has(name));
  await shadow.write(['update-index', '--assume-unchanged', '-z', '--stdin'], joinNames(unseen));
  const add = ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'];
  await shadow.write(['-c', 'core.sparsecheckout=false', ...add], joinNames(untracked));
}

/** A partial clone may lack the old contents. The names of the files need none. */
async function runDiff(shadow: Shadow, sides: string[], hasLines: boolean): Promise<ParsedDiff & {problem: string}> {
  const run = async (flags: string[]): Promise<ParsedDiff> => {
    const args = [...diffFlags, ...flags, ...sides, '--'];
    const output = await shadow.read(args, {mostBytes: mostPatchBytes});
    return parseDiff(output.bytes, output.isCut);
  };
  try {
    const diff = await run(['--numstat', '--find-renames', ...(hasLines ? ['--patch'] : [])]);
    return {...diff, problem: diff.isCut ? 'The diff is too long to show whole, so its later lines are left out.' : ''};
  } catch (error) {
    if (!isPartialClone(shadow.repository) || !/unable to read [\da-f]{40}/.test(String(error))) throw error;
    const command = `git diff${sides.length === 1 ? ` ${sides[0]?.slice(0, 12)}` : ''}`;
    const problem = `No lines are shown: this partial clone has not fetched the old files. \`${command}\` fetches them.`;
    return {...(await run(['--no-renames'])), problem};
  }
}

export async function diffTrees(shadow: Shadow, trees: string[], hasLines: boolean): Promise<Comparison> {
  const {files, oldBlobs, problem} = await runDiff(shadow, trees, hasLines);
  return {files, oldBlobs, problems: problem ? [problem] : []};
}

/** With one side, the other is the working files. */
export async function readPatch(shadow: Shadow, sides: string[], mostBytes = 4 * mostPatchBytes): Promise<Buffer> {
  const args = ['diff', '--binary', '--find-renames', '--ignore-submodules=dirty', ...sides, '--'];
  const {bytes, isCut} = await shadow.read(args, {mostBytes});
  if (isCut) throw new Problem(`The patch would be over ${formatBytes(mostBytes)}.`, 'Use `git diff` in the checkout.');
  return bytes;
}

/** Only its filter could put a filtered file into a patch. */
export async function writeWorkingPatch(shadow: Shadow, working: WorkingFiles, base: string): Promise<Patch> {
  const filtered = await findActiveFilters(shadow, namesOf(working.files.filter(({stats}) => stats)));
  const files = working.files.map(file => (filtered.has(file.name) ? {...file, obstacle: 'Filtered'} : file));
  await prepareIndex(shadow, {...working, files});
  const leftOut = [
    ...namesOf(files.filter(({obstacle}) => obstacle)),
    ...working.crowded,
    ...working.inSubmodules.keys(),
  ];
  return {bytes: await readPatch(shadow, [base]), leftOut};
}

/** `index` is the shadow's. */
export async function noteFilters(shadow: Shadow, files: Map<Name, FileDiff>, index: Index): Promise<void> {
  if (!mayHaveFilter(shadow, files.keys(), index)) return;
  for (const [name, filter] of await findActiveFilters(shadow, [...files.keys()])) {
    const file = files.get(name);
    if (file && filter === 'lfs')
      files.set(name, {...withoutLines(name, file.status, 'In Git LFS'), oldPath: file.oldPath});
    else addNote(file, `Compared without its filter, ${filter}`);
  }
}

export function describeChangesInside(names: Name[]): string {
  return `${plural(names.length, 'file')} changed inside: ${listSome(names.map(showName))}`;
}

/** Lists a submodule for the changes to its own files. */
export function noteSubmodule(files: Map<Name, FileDiff>, name: Name, inside: Name[]): void {
  if (!files.has(name)) files.set(name, withoutLines(name, 'modified', 'A submodule'));
  addNote(files.get(name), describeChangesInside(inside));
}

/** Whether the comparison shows a file, under its own name or as the old name of another. */
export function createLookup(files: Map<Name, FileDiff>): (name: Name) => boolean {
  const renamed = new Set([...files.values()].map(({oldPath}) => oldPath));
  return name => files.has(name) || renamed.has(showName(name));
}

function describeUnsure(unsure: Map<Name, string>): string {
  if (unsure.size === 0) return '';
  const filters = listSome([...new Set(unsure.values())]);
  const names = listSome([...unsure.keys()].map(showName));
  return `Only the filter ${filters}, which is not run here, can tell whether these changed: ${names}. \`git status\` runs it.`;
}

export async function compare(shadow: Shadow, working: WorkingFiles, options: CompareOptions): Promise<Comparison> {
  await prepareIndex(shadow, working);
  const {files, oldBlobs, problem} = await runDiff(shadow, [options.base], options.hasLines);
  await noteFilters(shadow, files, working.status.index);
  for (const {name, isTracked, obstacle} of working.files.filter(each => each.obstacle)) {
    const status = files.get(name)?.status === 'added' || !isTracked ? 'added' : 'modified';
    files.set(name, withoutLines(name, status, obstacle));
  }
  for (const folder of working.crowded)
    files.set(folder, withoutLines(folder, 'added', 'Too many untracked files to show'));
  const crowds = working.crowded.length > 0 ? 'There are too many untracked files to show them all.' : '';
  return {files, oldBlobs, problems: [problem, describeUnsure(working.status.unsure), crowds].filter(Boolean)};
}
