// What differs between the snapshots of a turn's start and of its end, and how far they can vouch for that.
import {listSome} from '../basics/text';
import {describeChangesInside} from '../changes/compare';
import {stampOf} from '../changes/copies';
import {isInAny} from '../changes/untracked';
import {foldersOf, type Name, showName} from '../git/names';
import {hasChangedSince, hasFileChangedSince, type Snapshot, statOf, type TurnStart, type Version} from './snapshot';

export type FileChange = {
  name: Name;
  before: Version;
  after: Version;
  /** Why no copy shows the change. Each version then says only whether the file was there. */
  gap?: string;
  /** Why the change may not be the turn's own, or not all of it. */
  doubt?: string;
};

export type Span = {top: string; promptAt: number; endAt: number};
type Start = TurnStart & {versions: Map<Name, Version>};

export const noCopy = 'No copy is kept';
/** Stands for the version of a file of which there is no copy. */
export const someVersion = 'unknown';

function compareUncopied(name: Name, start: Start, end: Snapshot, {top, promptAt}: Span): FileChange[] {
  const stats = statOf(top, name) ?? null;
  const stamp = start.uncopied.find(([each]) => each === name)?.[1];
  const wasThere = stamp !== undefined || start.versions.has(name);
  const isUntouched = stamp === undefined ? wasThere && stats && stats.ctimeMs < promptAt : stamp === stampOf({stats});
  if (isUntouched) return [];
  const gap = end.obstacles.get(name) || noCopy;
  return [{name, before: wasThere ? someVersion : '', after: stats ? someVersion : '', gap}];
}

export function describeInside(names: Name[]): string {
  return `A submodule. ${describeChangesInside(names)}`;
}

function compareSubmodules(start: Start, end: Snapshot): Map<Name, string> {
  const [earlier, later] = [new Map(start.inSubmodules), new Map(end.inSubmodules)];
  const notes = new Map<Name, string>();
  for (const submodule of new Set([...earlier.keys(), ...later.keys()])) {
    const [before, after] = [new Map(earlier.get(submodule)), new Map(later.get(submodule))];
    const names = [...new Set([...before.keys(), ...after.keys()])].filter(
      name => before.get(name) !== after.get(name),
    );
    if (names.length > 0) notes.set(submodule, describeInside(names));
  }
  return notes;
}

/** Returns a function that says why a change is in doubt. */
function createDoubter(start: Start, span: Span, haveRulesChanged: boolean): (change: FileChange) => string {
  const [overtaken, born] = [new Set(start.overtaken), new Set(start.born)];
  return ({name, before}) => {
    if (overtaken.has(name)) return 'May include work from before the turn';
    if (born.has(name)) return 'Written before the start of the turn was noted';
    if (hasFileChangedSince(span.top, name, span.endAt)) return 'May include work from after the turn';
    const mayBeOld = haveRulesChanged && before === '' && (statOf(span.top, name)?.birthtimeMs ?? 0) <= span.promptAt;
    return mayBeOld ? 'May have been there, and ignored, before the turn' : '';
  };
}

/** It looks at the working files too, so `end` must have just been taken. */
export function compareSnapshots(start: Start, end: Snapshot, span: Span): FileChange[] {
  const uncopied = new Set([...start.uncopied, ...end.uncopied].map(([name]) => name));
  const overtaken = new Set(start.overtaken);
  const submodules = compareSubmodules(start, end);
  const isInCrowd = isInAny([...start.crowded, ...end.crowded]);
  const compare = (name: Name): FileChange[] => {
    const [before = '', after = ''] = [start.versions.get(name), end.versions.get(name)];
    const gap = submodules.get(name);
    if (gap) return [{name, before, after, gap}];
    if (uncopied.has(name)) return compareUncopied(name, start, end, span);
    if (before === after && overtaken.has(name))
      return [{name, before: someVersion, after: after && someVersion, gap: 'Changed before it could be copied'}];
    if (before === after || ((before === '' || after === '') && isInCrowd(name) && statOf(span.top, name))) return [];
    const stats = after === '' && !isBehindLink(span.top, name) && statOf(span.top, name);
    if (!stats || stats.isDirectory()) return [{name, before, after}];
    // It is still there, and git has stopped listing it.
    return hasChangedSince(stats, span.promptAt) ? [{name, before, after: someVersion, gap: 'Now ignored'}] : [];
  };
  const changes = [...new Set([...start.versions.keys(), ...end.versions.keys(), ...uncopied, ...overtaken])]
    .flatMap(compare)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const haveRulesChanged = changes.some(({name}) => /(^|\/)\.gitignore$/.test(name));
  const findDoubt = createDoubter(start, span, haveRulesChanged);
  return changes.map(change => {
    const doubt = !change.gap && findDoubt(change);
    return doubt ? {...change, doubt} : change;
  });
}

export function isBehindLink(top: string, name: Name): boolean {
  return foldersOf(name)
    .slice(1)
    .some(folder => statOf(top, folder.slice(0, -1))?.isSymbolicLink());
}

export function describeCrowds(crowded: Name[]): string[] {
  const folders = [...new Set(crowded)].map(folder => showName(folder) || './');
  return folders.length > 0 ? [`Untracked files in ${listSome(folders)} are left out: there are too many.`] : [];
}

/** What a turn's changes as a whole may lack. */
export function describeGaps(start: TurnStart, end: Snapshot): string[] {
  const missed = {nothing: '', deletions: 'deleted', commits: 'committed or deleted'}[start.missed];
  const late = missed && `The turn's start was noted late, so what it had ${missed} by then is missing.`;
  return [...describeCrowds([...start.crowded, ...end.crowded]), ...(late ? [late] : [])];
}
