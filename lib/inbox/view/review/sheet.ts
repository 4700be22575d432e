// How a diff's entries are arranged in the window: the list of files beside or above them, and one column or two.
import {createCache} from '../../../basics/cache';
import type {FileDiff} from '../../../core/changes';
import type {DiffViewer} from '../../model/mode';
import {clamp, type State} from '../../model/state';
import {widthOf} from '../width';
import {currentDiff, type DiffEntry, diffEntries} from './entries';

/** The entries of one row. With two columns, they are the old line and the new, and -1 stands for none. */
export type SheetRow = [number] | [number, number];

export type Sheet = {
  entries: DiffEntry[];
  rows: SheetRow[];
  /** Each entry's row. For a file in the panel, it is the row of that file's heading. */
  rowOf: number[];
  /** 0 if the files are listed above their changes. */
  panelWidth: number;
  width: number;
  isSplit: boolean;
};

const narrowestWithPanel = 100;
/** From this width on, there are two columns unless the user chooses one. */
const narrowestSplit = 140;

/** A file that has only one side gets the whole width. */
function hasTwoSides({status}: FileDiff): boolean {
  return status !== 'added' && status !== 'deleted';
}

function arrange(entries: DiffEntry[], hasPanel: boolean, isSplit: boolean): Pick<Sheet, 'rows' | 'rowOf'> {
  const rows: SheetRow[] = [];
  const rowOf = entries.map(() => 0);
  let files = 0;
  entries.forEach((entry, index) => {
    if (entry.kind === 'listed' && hasPanel) return;
    if (entry.kind === 'file' && hasPanel) rowOf[files++] = rows.length;
    rowOf[index] = rows.length;
    if (entry.kind !== 'line' || !isSplit || !hasTwoSides(entry.file)) rows.push([index]);
    else if (entry.toPartner < 0) rowOf[index] = rowOf[index + entry.toPartner] ?? 0;
    else if (entry.text[0] === '-') rows.push([index, entry.toPartner > 0 ? index + entry.toPartner : -1]);
    else rows.push([entry.text[0] === '+' ? -1 : index, index]);
  });
  return {rows, rowOf};
}

function panelWidthFor(files: FileDiff[], columns: number): number {
  if (columns < narrowestWithPanel) return 0;
  const longest = files.reduce((most, {path}) => Math.max(most, widthOf(path.slice(path.lastIndexOf('/') + 1))), 0);
  return clamp(longest + 18, 26, Math.floor(columns * 0.24));
}

const cachedSheets = createCache<Sheet>();

export function sheetOf(state: State, viewer: DiffViewer): Sheet {
  const diff = currentDiff(state, viewer);
  const entries = diffEntries(diff);
  const {columns} = state.size;
  return cachedSheets(entries, [columns, viewer.isSplit], () => {
    const panelWidth = panelWidthFor(diff?.files ?? [], columns);
    const width = columns - (panelWidth && panelWidth + 1);
    const isSplit = viewer.isSplit ?? width >= narrowestSplit;
    return {entries, panelWidth, width, isSplit, ...arrange(entries, panelWidth > 0, isSplit)};
  });
}

/** The entry that stands for a row. Of two, it is the new line, unless `isLeft`. */
export function entryAt({rows}: Sheet, row: number, isLeft = false): number {
  const [left = 0, right = -1] = rows[clamp(row, 0, rows.length - 1)] ?? [];
  return right === -1 || (isLeft && left !== -1) ? left : right;
}

export function isInPanel({entries, panelWidth}: Sheet, cursor: number): boolean {
  return panelWidth > 0 && entries[cursor]?.kind === 'listed';
}
