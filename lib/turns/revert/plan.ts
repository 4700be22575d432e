// Works out what taking a turn back would write, and which files stand in the way. It changes nothing.
import {createHash} from 'node:crypto';
import {Problem} from '../../basics/errors';
import {chooseCopies} from '../../changes/copies';
import {findUntrackedScope} from '../../changes/project';
import {inspectFiles, listWorkingFiles} from '../../changes/working-files';
import {findFilters} from '../../git/filters';
import {type Name, namesOf, showName} from '../../git/names';
import {readRepository} from '../../git/repository';
import {type Shadow, withShadow} from '../../git/shadow';
import type {RevertPlan} from '../../protocol/data/turns';
import {type FileChange, isBehindLink} from '../changes';
import {showChanges, withHistory} from '../difference';
import type {TurnFacts} from '../records';
import {isGitlink} from '../snapshot';
import {type Journal, readJournal} from './journal';
import {type Obstacle, type Reversal, readVersions, reverseChanges} from './reverse';

/** Each path is a file or a folder, from the top of the checkout. A renamed file goes back under both of its names. */
async function chooseChanges({top, number, changes}: TurnFacts, paths: string[]): Promise<FileChange[]> {
  if (paths.length === 0) return changes;
  const isIn = (file: string, path: string): boolean => path === '' || file === path || file.startsWith(`${path}/`);
  const stray = paths.find(path => !changes.some(({name}) => isIn(showName(name), path)));
  if (stray !== undefined) throw new Problem(`Turn ${number} did not change ${stray || 'any file'}.`);
  const {files} = await withHistory(top, shadow => showChanges(shadow, changes, false));
  const isNamed = (file: string): boolean => paths.some(path => isIn(file, path));
  const pairs = [...files.values()]
    .map(({path, oldPath}) => [path, oldPath || path])
    .filter(pair => pair.some(isNamed));
  const chosen = new Set(pairs.flat());
  return changes.filter(({name}) => chosen.has(showName(name)));
}

function checkVouchedFor({number, problem, gaps, isStartUnsure, isShared}: TurnFacts, isWhole: boolean): void {
  const refuse = (cause: string, remedy = ''): Problem =>
    new Problem(`Turn ${number} cannot be taken back. ${cause}`, remedy);
  if (problem) throw refuse(problem);
  if (isStartUnsure) throw refuse(gaps.join(' '));
  const doubts = [...gaps, ...(isShared ? ['Another agent worked in the checkout at the same time.'] : [])];
  if (isWhole && doubts.length > 0) throw refuse(doubts.join(' '), 'Single files of it still can be.');
}

/** A file is rewritten only if git lists it, and if a copy of it may be kept. */
async function findUntouchable(shadow: Shadow, folder: string, names: Name[]): Promise<Map<Name, string>> {
  const {repository} = shadow;
  const {files, status} = await listWorkingFiles(shadow, {untrackedIn: findUntrackedScope(repository, folder)});
  const listed = new Set([...status.index.keys(), ...namesOf(files)]);
  const conflicted = new Set(namesOf(status.entries.filter(({unstaged}) => unstaged === 'U')));
  const inspected = await inspectFiles(repository.top, names, false);
  const present = inspected
    .filter(({name, stats}) => stats && !stats.isDirectory() && !isBehindLink(repository.top, name))
    .map(file => ({...file, isTracked: status.index.has(file.name)}));
  const copies = new Set(await chooseCopies(shadow, present, status.index, folder));
  const causes = new Map<Name, string>();
  for (const file of present) {
    if (!copies.has(file)) causes.set(file.name, 'no copy of it may be kept');
    if (!listed.has(file.name)) causes.set(file.name, 'git ignores it');
  }
  for (const [name, filter] of await findFilters(shadow, names)) causes.set(name, `it has the filter ${filter}`);
  for (const name of names.filter(each => conflicted.has(each))) causes.set(name, 'it has a conflict');
  return causes;
}

/** `folder` is where the agent works. With no `paths`, it is the whole turn. */
export async function planRevert(turn: TurnFacts, paths: string[]): Promise<Reversal> {
  const {top, folder} = turn;
  checkVouchedFor(turn, paths.length === 0 || paths.includes(''));
  const chosen = await chooseChanges(turn, paths);
  return withShadow(await readRepository(top), undefined, async shadow => {
    const untouchable = await findUntouchable(shadow, folder, namesOf(chosen));
    const causeOf = ({name, before, after, gap, doubt}: FileChange): string =>
      ([before, after].some(isGitlink) ? 'it is a submodule' : (gap ?? doubt ?? untouchable.get(name) ?? '')).replace(
        /^./,
        first => first.toLowerCase(),
      );
    const barred = chosen
      .map((change): Obstacle => ({name: change.name, cause: causeOf(change)}))
      .filter(({cause}) => cause);
    const free = chosen.filter(change => causeOf(change) === '');
    const read = (side: 'before' | 'after') =>
      readVersions(
        top,
        free.map(change => [change.name, change[side]]),
      );
    const [befores, afters] = await Promise.all([read('before'), read('after')]);
    const changes = free.map(({name}, index) => ({name, before: befores[index] ?? null, after: afters[index] ?? null}));
    const {rewrites, obstacles} = await reverseChanges(shadow, changes);
    return {rewrites, obstacles: [...barred, ...obstacles]};
  });
}

export function planUndo(top: string, journal: Journal): Promise<Reversal> {
  return withHistory(top, shadow => reverseChanges(shadow, readJournal(journal)));
}

/** The digest changes with any byte that would be replaced or written. */
export function describeReversal({rewrites, obstacles}: Reversal): Pick<RevertPlan, 'files' | 'obstacles' | 'digest'> {
  const hash = createHash('sha256');
  for (const {name, was, becomes} of rewrites)
    for (const content of [was, becomes])
      hash.update(`${name}\0${content?.mode} ${content?.bytes.length}\0`).update(content?.bytes ?? '');
  return {
    files: rewrites.map(({name, was, becomes}) => ({
      path: showName(name),
      action: !becomes ? 'delete' : was ? 'change' : 'bring back',
    })),
    obstacles: obstacles.map(({name, cause}) => ({path: showName(name), cause})),
    digest: hash.digest('hex').slice(0, 32),
  };
}
