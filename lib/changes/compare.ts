// Compares the working files with a commit, or with a shadow's own index.
import type {FileDiff} from '../core/changes';
import {joinNames, type Name, showName, splitNames} from '../git/names';
import type {Shadow} from '../git/shadow';
import {parseDiff} from './patch';
import type {WorkingFiles} from './working-files';

export type Comparison = {files: Map<Name, FileDiff>; problems: string[]};

/** `base` is a commit or a tree; null stands for the shadow's index. */
export type CompareOptions = {base: string | null; hasLines: boolean};

const mostPatchBytes = 4 * 1024 * 1024;

// To see whether a submodule's files have changed, git would run there, with that repository's config.
const diffFlags = ['-z', '--raw', '--numstat', '--find-renames', '--ignore-submodules=dirty'];

export function withoutLines(name: Name, status: FileDiff['status'], note: string): FileDiff {
  return {path: showName(name) || './', oldPath: '', status, added: 0, removed: 0, hunks: [], note};
}

export function addNote(file: FileDiff | undefined, note: string): void {
  if (file) file.note = [file.note, note].filter(Boolean).join('. ');
}

/** Has git look at the untracked files too, and at none that has an obstacle. */
async function prepareIndex(shadow: Shadow, {files}: WorkingFiles): Promise<void> {
  const untracked = files.filter(({isTracked, obstacle}) => !isTracked && !obstacle).map(({name}) => name);
  const unread = files.filter(({isTracked, obstacle}) => isTracked && obstacle).map(({name}) => name);
  await shadow.write(['update-index', '--assume-unchanged', '-z', '--stdin'], joinNames(unread));
  await shadow.write(
    ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'],
    joinNames(untracked),
  );
}

/** Such a file is stored in one form and checked out in another, as with Git LFS. */
async function noteFilters(shadow: Shadow, files: Map<Name, FileDiff>): Promise<void> {
  const {config} = shadow.repository;
  if (files.size === 0 || ![...config.keys()].some(name => name.startsWith('filter.'))) return;
  const {bytes} = await shadow.read(['check-attr', '-z', '--stdin', 'filter'], {input: joinNames([...files.keys()])});
  const fields = splitNames(bytes);
  for (let index = 0; index < fields.length; index += 3) {
    const [name = '', , filter] = fields.slice(index, index + 3);
    if (config.has(`filter.${filter}.clean`) || config.has(`filter.${filter}.process`))
      addNote(files.get(name), `Compared without its filter, ${filter}`);
  }
}

export async function compare(
  shadow: Shadow,
  working: WorkingFiles,
  {base, hasLines}: CompareOptions,
): Promise<Comparison> {
  await prepareIndex(shadow, working);
  const args = ['diff', ...diffFlags, ...(hasLines ? ['--patch'] : []), ...(base ? [base] : []), '--'];
  const output = await shadow.read(args, {mostBytes: mostPatchBytes});
  const {files, isCut} = parseDiff(output.bytes, output.isCut);
  if (hasLines) await noteFilters(shadow, files);
  for (const {name, isTracked, obstacle} of working.files.filter(each => each.obstacle)) {
    const status = files.get(name)?.status === 'added' || !isTracked ? 'added' : 'modified';
    files.set(name, withoutLines(name, status, obstacle));
  }
  for (const folder of working.crowded)
    files.set(folder, withoutLines(folder, 'added', 'Too many untracked files to show'));
  const problems = [
    isCut && 'The diff is too long to show whole, so its later lines are left out.',
    working.crowded.length > 0 && 'There are too many untracked files to show them all.',
  ];
  return {files, problems: problems.filter(problem => problem !== false)};
}
