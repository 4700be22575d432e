// What the user has marked as viewed in a checkout, and what is new since. A mark names contents, and no commit.
import fs from 'node:fs';
import path from 'node:path';
import {findBranchPoint, findLastCommit, listDefaultBranches} from '../changes/base';
import {stampOf} from '../changes/copies';
import {digestOf} from '../changes/work-snapshot';
import {type Name, showName} from '../git/names';
import {readRepository} from '../git/repository';
import {type Shadow, withShadow} from '../git/shadow';
import {listFolder} from '../system/files';
import {paths} from '../system/paths';
import {describeCrowds, describeInside, type FileChange, noCopy, someVersion} from './changes';
import {inStore, keepCopies, makeStore, nameFolderFor, readJson, writeJson} from './files';
import {mergeVersions} from './merge';
import {listUncopied, readTree, type Snapshot, statOf, takeSnapshot, type Version} from './snapshot';

/** `base` is the file where the branch began. `seen` is what was viewed, or the stamp of a file that has no copy. */
type Mark = {base: Version; seen: Version};
/** `earlier` has what each file's mark was before, and `last` names the files that were marked last. */
type Marks = {top: string; marks: [Name, Mark][]; earlier: [Name, Mark | null][]; last: Name[]};

/** `firstCommit` is where the checkout stood when the agent's oldest kept turn began. */
export type Place = {top: string; folder: string; firstCommit: string};

/** `marks` has the mark that each changed file would get. */
export type Unviewed = {changes: FileChange[]; marks: Map<Name, Mark>; gaps: string[]; shadowFolder: string};

const viewedFolder = path.join(paths.history, 'viewed');
const fileOf = (top: string): string => path.join(viewedFolder, `${nameFolderFor(top)}.json`);
const stampPrefix = 'stamp:';

async function readMarks(top: string): Promise<Marks> {
  return (await readJson<Marks>(fileOf(top))) ?? {top, marks: [], earlier: [], last: []};
}

/** On the default branch, a commit or a push moves the branch point, and must not hide work that nobody has viewed. */
async function findBaseline(shadow: Shadow, firstCommit: string): Promise<string> {
  const {repository} = shadow;
  const point = await findBranchPoint(shadow).catch(() => null);
  const {id} = point ?? findLastCommit(repository);
  const isOnDefault = !point || (await listDefaultBranches(repository)).some(({isCurrent}) => isCurrent);
  return (isOnDefault && firstCommit && (await shadow.ask(['merge-base', id, firstCommit]).catch(() => ''))) || id;
}

/** The version from which a file's changes are new. After a rebase, that is what was viewed, on top of the new base. */
async function findViewed(shadow: Shadow, mark: Mark | undefined, base: Version): Promise<Version> {
  if (!mark || mark.seen.startsWith(stampPrefix)) return base;
  return mark.base === base ? mark.seen : ((await mergeVersions(shadow, mark.base, mark.seen, base)) ?? base);
}

async function compareWithMarks(shadow: Shadow, now: Snapshot, baseline: string): Promise<Omit<Unviewed, 'gaps'>> {
  const {top} = shadow.repository;
  const [bases, known] = [await readTree(shadow, baseline), new Map((await readMarks(top)).marks)];
  const inSubmodules = new Map(now.inSubmodules);
  const uncopied = new Set([...listUncopied(now), ...inSubmodules.keys()]);
  const changes: FileChange[] = [];
  const marks = new Map<Name, Mark>();
  for (const name of new Set([...bases.keys(), ...now.versions.keys(), ...uncopied, ...known.keys()])) {
    const [base = '', mark] = [bases.get(name), known.get(name)];
    const inside = inSubmodules.get(name);
    const stamp = (): string =>
      stampPrefix + (inside ? digestOf(now.versions.get(name), inside) : stampOf({stats: statOf(top, name) ?? null}));
    const seen = uncopied.has(name) ? stamp() : (now.versions.get(name) ?? '');
    if (mark ? mark.seen === seen || (mark.seen.startsWith(stampPrefix) && mark.seen === stamp()) : seen === base)
      continue;
    const before = await findViewed(shadow, mark, base);
    const gap = inside ? describeInside(inside.map(([each]) => each)) : now.obstacles.get(name) || noCopy;
    if (uncopied.has(name)) changes.push({name, before, after: someVersion, gap});
    else if (before !== seen) changes.push({name, before, after: seen});
    marks.set(name, {base, seen});
  }
  return {changes, marks, shadowFolder: shadow.folder};
}

/** The copies in `shadowFolder` last only while `use` runs. */
export async function withUnviewed<T>(place: Place, use: (unviewed: Unviewed) => Promise<T>): Promise<T> {
  makeStore();
  return withShadow(await readRepository(place.top), undefined, async shadow => {
    const [now, baseline] = [await takeSnapshot(shadow, place.folder), await findBaseline(shadow, place.firstCommit)];
    const compared = await compareWithMarks(shadow.borrowing([paths.history]), now, baseline);
    return use({...compared, gaps: describeCrowds(now.crowded)});
  });
}

/** `shown` has the version that the user saw of each path. Returns the paths that have changed since, and stay unmarked. */
export function markViewed(place: Place, shown: Map<string, Version>): Promise<string[]> {
  return withUnviewed(place, async ({marks: offered, shadowFolder}) => {
    const wanted = [...offered].filter(([name]) => shown.has(showName(name)));
    const fresh = wanted.filter(([name, {seen}]) => shown.get(showName(name)) === seen);
    await inStore(async () => {
      const known = await readMarks(place.top);
      const marks = new Map(known.marks);
      const earlier = new Map([...known.earlier, ...fresh.map(([name]) => [name, marks.get(name) ?? null] as const)]);
      await keepCopies(
        fresh.map(([, {seen}]) => seen),
        [shadowFolder],
      );
      const last = fresh.map(([name]) => name);
      writeJson(fileOf(place.top), {
        ...known,
        marks: [...new Map([...marks, ...fresh])],
        earlier: [...earlier],
        last,
      });
    });
    return wanted.filter(each => !fresh.includes(each)).map(([name]) => showName(name));
  });
}

/** Takes back the latest mark of these paths or, with none, of those that were marked last. Returns how many. */
export function unmarkViewed(top: string, given: string[]): Promise<number> {
  return inStore(async () => {
    const known = await readMarks(top);
    const marks = new Map(known.marks);
    const isMeant = (name: Name): boolean =>
      given.length > 0 ? given.includes(showName(name)) : known.last.includes(name);
    const undone = known.earlier.filter(([name]) => isMeant(name));
    for (const [name, mark] of undone) {
      if (mark) marks.set(name, mark);
      else marks.delete(name);
    }
    writeJson(fileOf(top), {
      ...known,
      marks: [...marks],
      earlier: known.earlier.filter(([name]) => !isMeant(name)),
    });
    return undone.length;
  });
}

/** Forgets the marks of each checkout in which nothing has been marked since `time`. */
export function expireMarks(time: number): void {
  for (const file of listFolder(viewedFolder).map(name => path.join(viewedFolder, name)))
    if (fs.statSync(file).mtimeMs < time) fs.rmSync(file);
}

export async function listViewedVersions(): Promise<Version[]> {
  const all = await Promise.all(listFolder(viewedFolder).map(name => readJson<Marks>(path.join(viewedFolder, name))));
  return all.flatMap(known => (known ? [...known.marks, ...known.earlier].map(([, mark]) => mark?.seen ?? '') : []));
}
