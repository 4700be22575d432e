// Which checkouts of one repository have work that would conflict, found by merging their snapshots.
import {digestOf} from '../../changes/work-snapshot';
import {findConflicts} from '../../git/merge-tree';
import {foldersOf, showName} from '../../git/names';
import type {Repository} from '../../git/repository';
import {type Shadow, withShadow} from '../../git/shadow';
import type {Survey} from './survey';

/** The conflicting files, by each checkout's top and then by the other's. */
export type Collisions = Map<string, Map<string, string[]>>;

/** The files of each pair that has been merged, by the pair's commits and forks, and git's settings for merges. */
export type MergedPairs = Map<string, string[]>;

/** `folders` hold a touched file, and `vacated` a deleted one. Each has a final slash. */
type Side = {survey: Survey; commit: string; fork: string; folders: Set<string>; vacated: Set<string>};

function toSide(survey: Survey): Side[] {
  const names = [...survey.touched.keys()];
  const deleted = names.filter(name => survey.touched.get(name));
  const folders = new Set(names.flatMap(foldersOf));
  const vacated = new Set(deleted.map(name => foldersOf(name).at(-1) ?? '').filter(Boolean));
  const fork = survey.position?.fork ?? survey.repository.head;
  return survey.snapshot && names.length > 0 ? [{survey, commit: survey.snapshot.commit, fork, folders, vacated}] : [];
}

/** One file is touched by both, is a folder to the other, or lies in a folder that the other may have renamed. */
function reachesInto(side: Side, other: Side): boolean {
  const isShared = (name: string): boolean => other.survey.touched.has(name) || other.folders.has(`${name}/`);
  return [...side.survey.touched.keys()].some(isShared) || [...side.vacated].some(folder => other.folders.has(folder));
}

/** Two branches with different bases also differ by those. So a file counts only if it conflicts from either side's fork. */
async function mergePair(given: Shadow, a: Side, b: Side): Promise<string[]> {
  const shadow = given.borrowing([a, b].flatMap(({survey}) => survey.snapshot?.objects ?? []));
  const ofB = await findConflicts(shadow, a.commit, b.commit, a.fork === b.fork ? '' : b.fork);
  if (ofB.length === 0 || a.fork === b.fork) return ofB.map(showName);
  const ofA = await findConflicts(shadow, b.commit, a.commit, a.fork);
  return ofB.filter(name => ofA.includes(name)).map(showName);
}

/** Merges only the pairs that `earlier` lacks. `repository` is the checkout whose settings were read last. */
export async function findCollisions(
  repository: Repository,
  surveys: Survey[],
  earlier: MergedPairs,
): Promise<{collisions: Collisions; merged: MergedPairs}> {
  const settings = digestOf([...repository.config].filter(([name]) => name.startsWith('merge.')));
  const idOf = (pair: Side[]): string => [settings, ...pair.map(({commit, fork}) => commit + fork).sort()].join();
  const sides = surveys.flatMap(toSide);
  const pairs = sides
    .flatMap((a, index) => sides.slice(index + 1).map(b => ({a, b, id: idOf([a, b])})))
    .filter(({a, b}) => reachesInto(a, b) || reachesInto(b, a));
  const merged: MergedPairs = new Map();
  const unknown = pairs.filter(({id}) => !earlier.has(id));
  if (unknown.length > 0)
    await withShadow(repository, undefined, async shadow => {
      // A partial clone may lack what it takes to merge a pair.
      for (const {a, b, id} of unknown) merged.set(id, await mergePair(shadow, a, b).catch(() => []));
    });
  const collisions: Collisions = new Map(surveys.map(({repository}) => [repository.top, new Map()]));
  for (const {a, b, id} of pairs) {
    const files = merged.get(id) ?? earlier.get(id) ?? [];
    merged.set(id, files);
    if (files.length === 0) continue;
    collisions.get(a.survey.repository.top)?.set(b.survey.repository.top, files);
    collisions.get(b.survey.repository.top)?.set(a.survey.repository.top, files);
  }
  return {collisions, merged};
}
