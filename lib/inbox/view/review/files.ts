// A diff's files: the line that names one, and the panel that lists them by folder.
import {createCache} from '../../../basics/cache';
import type {Diff, FileDiff} from '../../../core/changes';
import type {DiffViewer} from '../../model/mode';
import type {State} from '../../model/state';
import {bold, fitTo, type Line, lineWidth, span, styles, widthOf, withStyle} from '../cells';
import {countLines} from '../facts';
import {firstInView, type Panel} from '../frame';
import {glyphsOf} from '../glyphs';
import {keepDifference, keepPathApart} from '../paths';
import {hasComments} from './comments';
import {currentDiff, type DiffEntry, diffName} from './entries';
import {isInPanel, type Sheet} from './sheet';

const statusMarks = {
  added: span('A', bold(styles.green)),
  deleted: span('D', bold(styles.red)),
  modified: span('M', bold(styles.blue)),
  renamed: span('R', bold(styles.cyan)),
};

/** A turn's files may have changed since, and Unreviewed lists no file that is viewed. */
export function hasViewedMarks({scope}: DiffViewer): boolean {
  return scope === 'uncommitted' || scope === 'branch';
}

/** The unreviewed files, if they are known in full. */
export function findUnviewed({unviewed}: State, viewer: DiffViewer): FileDiff[] | undefined {
  return unviewed?.of === diffName(viewer) && unviewed.problem === '' ? unviewed.files : undefined;
}

const cachedPaths = createCache<Set<string>>();

function isViewed(state: State, viewer: DiffViewer, {path}: FileDiff): boolean {
  const files = findUnviewed(state, viewer);
  return !!files && !cachedPaths(files, [], () => new Set(files.flatMap(file => [file.path, file.oldPath]))).has(path);
}

function marksOf(state: State, viewer: DiffViewer, entry: DiffEntry): Line {
  const glyphs = glyphsOf(state);
  return [
    span(hasComments(state, viewer, entry) ? ` ${glyphs.bullet}` : '', bold(styles.magenta)),
    span(isViewed(state, viewer, entry.file) ? ` ${glyphs.done}` : '', bold(styles.green)),
  ];
}

const cachedNames = createCache<string[]>();

export function pathsOf(diff: Diff | null): string[] {
  return diff ? cachedNames(diff.files, [], () => diff.files.map(({path}) => span(path).text)) : [];
}

export function fileLine(state: State, viewer: DiffViewer, entry: DiffEntry, width: number, style = ''): Line {
  const {file} = entry;
  const counts = file.added + file.removed > 0 ? [span('  '), ...countLines(file)] : [];
  const tail = [...counts, ...marksOf(state, viewer, entry)];
  const name = span(file.oldPath ? `${file.oldPath} -> ${file.path}` : file.path).text;
  const shown = keepPathApart(
    name,
    pathsOf(currentDiff(state, viewer)),
    width - 2 - lineWidth(tail),
    glyphsOf(state).more,
  );
  return [statusMarks[file.status], span(' '), span(shown, style), ...tail];
}

/** A folder's name, or the index of a file. */
type PanelLine = string | number;

const cachedLines = createCache<PanelLine[]>();

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

function listByFolder(entries: DiffEntry[]): PanelLine[] {
  const folders = entries.filter(({kind}) => kind === 'listed').map(({file}) => folderOf(file.path));
  return folders.flatMap((folder, index) => (folder === '' || folder === folders[index - 1] ? index : [folder, index]));
}

function currentFile({entries}: Sheet, {cursor}: DiffViewer): number {
  return entries.findIndex(({file}) => file === entries[cursor]?.file);
}

/** Drawing and the mouse both read this. */
export function panelLines(sheet: Sheet, viewer: DiffViewer, height: number): PanelLine[] {
  const all = cachedLines(sheet.entries, [], () => listByFolder(sheet.entries));
  const first = firstInView(all.indexOf(currentFile(sheet, viewer)), height, all.length);
  return all.slice(first, first + height);
}

export function filePanel(state: State, viewer: DiffViewer, sheet: Sheet, height: number): Panel {
  const {panelWidth: width, entries} = sheet;
  const {more} = glyphsOf(state);
  const [current, hasFocus] = [currentFile(sheet, viewer), isInPanel(sheet, viewer.cursor)];
  const diff = currentDiff(state, viewer);
  const folders = cachedNames(pathsOf(diff), [], () => pathsOf(diff).map(folderOf));
  const lines = panelLines(sheet, viewer, height).map((each): Line => {
    const entry = typeof each === 'number' && entries[each];
    if (!entry) return [span(`  ${keepPathApart(span(`${each}`).text, folders, width - 3, more)}`, styles.dim)];
    const {file} = entry;
    const inset = file.path.includes('/') ? ' ' : '';
    const tail = [
      ...marksOf(state, viewer, entry),
      span(' '),
      ...(file.added + file.removed > 0 ? countLines(file) : []),
      span(' '),
    ];
    const style = each === current ? styles.bold : isViewed(state, viewer, file) ? styles.dim : '';
    const [path, room] = [span(file.path).text, width - 4 - inset.length - lineWidth(tail)];
    const folder = folderOf(path);
    const siblings = (): string[] =>
      pathsOf(diff).flatMap((other, index) => (folders[index] === folder ? other.slice(folder.length) : []));
    const own = path.slice(folder.length);
    const shown = widthOf(own) <= room ? own : keepDifference(own, siblings(), room, more);
    const name = [span(inset), statusMarks[file.status], span(` ${shown}`, style)];
    const line = [...fitTo(name, width - 2 - lineWidth(tail), more), ...tail];
    if (each !== current) return [span('  '), ...line];
    const margin = span(hasFocus ? '> ' : `${glyphsOf(state).stripe} `, `${bold(styles.accent)};${styles.raised}`);
    return [margin, ...withStyle(line, hasFocus ? styles.selected : styles.raised)];
  });
  const viewed = diff?.files.filter(file => isViewed(state, viewer, file)).length;
  const progress = span(viewed ? `: ${viewed} of ${folders.length} viewed` : '', styles.dim);
  return {title: [span('Files', hasFocus ? bold(styles.accent) : styles.dim), progress], width, lines};
}
