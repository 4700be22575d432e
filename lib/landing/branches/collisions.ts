// Which checkouts of one repository have work that would conflict, found by merging their snapshots.
import {findConflicts} from '../../git/merge-tree';
import {foldersOf, showName} from '../../git/names';
import {type Shadow, withShadow} from '../../git/shadow';
import type {Survey} from './survey';

/** The conflicting files, by each checkout's top and then by the other's. */
export type Collisions = Map<string, Map<string, string[]>>;

/** The files of each pair that has been merged, by the pair's commits. */
export type MergedPairs = Map<string, string[]>;

/** `folders` hold a touched file, and `vacated` a deleted one. Each has a final slash. */
type Side = {survey: Survey; commit: string; folders: Set<string>; vacated: Set<string>};

function toSide(survey: Survey): Side[] {
  const names = [...survey.touched.keys()];
  const deleted = names.filter(name => survey.touched.get(name));
  const folders = new Set(names.flatMap(foldersOf));
  const vacated = new Set(deleted.map(name => foldersOf(name).at(-1) ?? '').filter(Boolean));
  return survey.snapshot && names.length > 0 ? [{survey, commit: survey.snapshot.commit, folders, vacated}] : [];
}

/** One file is touched by both, is a folder to the other, or lies in a folder that the other may have renamed. */
function reachesInto(side: Side, other: Side): boolean {
  const isShared = (name: string): boolean => other.survey.touched.has(name) || other.folders.has(`${name}/`);
  return [...side.survey.touched.keys()].some(isShared) || [...side.vacated].some(folder => other.folders.has(folder));
}

/** A branch with a newer base also brings that base's changes. A conflict with those is not one with its agent. */
function isOnlyWithBase(file: string, {survey}: Side, other: Side): boolean {
  return !!survey.standing?.conflicts?.includes(file) && ![...other.survey.touched.keys()].map(showName).includes(file);
}

async function mergePair(shadow: Shadow, a: Side, b: Side): Promise<string[]> {
  const objects = [a, b].flatMap(({survey}) => survey.snapshot?.objects ?? []);
  // Two histories with nothing in common cannot be merged, and do not collide.
  const names = await findConflicts(shadow.borrowing(objects), a.commit, b.commit).catch(() => []);
  return names.map(showName);
}

/** Merges only the pairs that `earlier` lacks. */
export async function findCollisions(
  surveys: Survey[],
  earlier: MergedPairs,
): Promise<{collisions: Collisions; merged: MergedPairs}> {
  const sides = surveys.flatMap(toSide);
  const pairs = sides
    .flatMap((a, index) => sides.slice(index + 1).map(b => ({a, b, id: [a.commit, b.commit].sort().join()})))
    .filter(({a, b}) => reachesInto(a, b) || reachesInto(b, a));
  const merged: MergedPairs = new Map();
  const unknown = pairs.filter(({id}) => !earlier.has(id));
  if (unknown[0])
    await withShadow(unknown[0].a.survey.repository, undefined, async shadow => {
      for (const {a, b, id} of unknown) merged.set(id, await mergePair(shadow, a, b));
    });
  const collisions: Collisions = new Map(surveys.map(({repository}) => [repository.top, new Map()]));
  for (const {a, b, id} of pairs) {
    const all = merged.get(id) ?? earlier.get(id) ?? [];
    merged.set(id, all);
    const files = all.filter(file => !isOnlyWithBase(file, a, b) && !isOnlyWithBase(file, b, a));
    if (files.length === 0) continue;
    collisions.get(a.survey.repository.top)?.set(b.survey.repository.top, files);
    collisions.get(b.survey.repository.top)?.set(a.survey.repository.top, files);
  }
  return {collisions, merged};
}
