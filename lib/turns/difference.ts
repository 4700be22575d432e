// Has git compare the two versions of some files, as lines or as a patch.
import {Problem} from '../basics/errors';
import {
  addNote,
  type Comparison,
  diffTrees,
  noteFilters,
  type Patch,
  readPatch,
  withoutLines,
} from '../changes/compare';
import {type ChangeCount, countFiles} from '../core/changes';
import {findActiveFilters} from '../git/filters';
import {joinNames, namesOf} from '../git/names';
import {recallRepository} from '../git/recall';
import {type Shadow, withShadow} from '../git/shadow';
import {storeTree} from '../git/trees';
import {paths} from '../system/paths';
import type {FileChange} from './changes';
import {makeStore} from './files';
import {idOf, type Version} from './snapshot';

/** Lends a shadow with an empty index, which can read the history's copies and those in `shadowFolders`. */
export async function withHistory<T>(
  top: string,
  use: (shadow: Shadow) => Promise<T>,
  shadowFolders: string[] = [],
): Promise<T> {
  makeStore();
  try {
    return await withShadow(await recallRepository(top), paths.history, shadow => use(shadow.borrowing(shadowFolders)));
  } catch (error) {
    if (!/unable to read|bad file|invalid object|not a tree/i.test(String(error))) throw error;
    throw new Problem('git no longer has, or has not fetched, a committed file that this needs.');
  }
}

/** Fills the shadow's index. A file with an empty version is left out. */
export function stageVersions(shadow: Shadow, versions: [string, Version][]): Promise<void> {
  const lines = versions.flatMap(([name, version]) => (version === '' ? [] : `${version}\t${name}`));
  return shadow.write(['update-index', '-z', '--index-info'], joinNames(lines));
}

/** Returns two trees, which hold only the changed files. */
function writeTrees(shadow: Shadow, changes: FileChange[]): string[] {
  return (['before', 'after'] as const).map(side => {
    const present = changes.filter(change => change[side] !== '');
    const files = present.map(({name, [side]: version}) => ({name, mode: version.slice(0, 6), id: idOf(version)}));
    return storeTree(shadow, files);
  });
}

/** `shadow` is one of `withHistory`. */
export async function showChanges(shadow: Shadow, changes: FileChange[], hasLines = true): Promise<Comparison> {
  const copied = changes.filter(({gap}) => !gap);
  const {files, oldBlobs, problems}: Comparison =
    copied.length > 0
      ? await diffTrees(shadow, writeTrees(shadow, copied), hasLines)
      : {files: new Map(), oldBlobs: new Map(), problems: []};
  await noteFilters(shadow, files, new Map());
  for (const {name, before, after, gap, doubt} of changes) {
    if (gap) files.set(name, withoutLines(name, before === '' ? 'added' : after === '' ? 'deleted' : 'modified', gap));
    if (doubt) addNote(files.get(name), doubt);
  }
  return {files, oldBlobs, problems};
}

export async function countChanges(shadow: Shadow, changes: FileChange[]): Promise<ChangeCount> {
  return countFiles([...(await showChanges(shadow, changes, false)).files.values()]);
}

export async function writePatch(shadow: Shadow, changes: FileChange[], mostBytes?: number): Promise<Patch> {
  const filtered = await findActiveFilters(shadow, namesOf(changes));
  const isLeftOut = ({name, gap}: FileChange): boolean => !!gap || filtered.has(name);
  const copied = changes.filter(change => !isLeftOut(change));
  const bytes = copied.length > 0 ? await readPatch(shadow, writeTrees(shadow, copied), mostBytes) : Buffer.alloc(0);
  return {bytes, leftOut: namesOf(changes.filter(isLeftOut))};
}
