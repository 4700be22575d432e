// Which row is on which line of the sidebar.
import type {Row} from '../../core/rows';
import {statusOf} from '../model/selection';
import {clamp} from '../model/state';
import type {Sidebar} from './state';

const groups = ['needs you', 'failed', 'done', 'working', 'put off', 'idle', 'offline'] as const;
type Group = (typeof groups)[number];

export type ListLine =
  {kind: 'gap'} | {kind: 'heading'; group: Group; count: number} | {kind: 'name' | 'detail'; row: Row};

/** A host that is offline may have moved on, so its rows are kept apart from those that are known to be true. */
function findGroup(row: Row): string {
  if (row.isOffline) return row.state === 'gone' ? 'gone' : 'offline';
  return statusOf(row);
}

function listLines(rows: Row[], hasDetail: (group: Group) => boolean): ListLine[] {
  const lines = groups.flatMap((group): ListLine[] => {
    const members = rows.filter(row => findGroup(row) === group);
    const kinds = hasDetail(group) ? (['name', 'detail'] as const) : (['name'] as const);
    const body = members.flatMap(row => kinds.map(kind => ({kind, row})));
    return members.length > 0 ? [{kind: 'gap'}, {kind: 'heading', group, count: members.length}, ...body] : [];
  });
  return lines.slice(1);
}

export function listedRows({snapshot}: Sidebar): Row[] {
  return groups.flatMap(group => snapshot.rows.filter(row => findGroup(row) === group));
}

export function isInWindow({socket, neighbours}: Sidebar, {pane, isRemote, state}: Row): boolean {
  return !isRemote && state !== 'gone' && pane?.socket === socket && neighbours.includes(pane.id);
}

/** The last two lines are the footer's. */
export function listHeight({rows}: Sidebar): number {
  return Math.max(0, rows - 2);
}

/** Every row has a second line if there is room. Failing that, those that wait for the user do, or else none. */
export function layOut(sidebar: Sidebar): {lines: ListLine[]; top: number} {
  const {rows} = sidebar.snapshot;
  const height = listHeight(sidebar);
  const fuller = [listLines(rows, () => true), listLines(rows, group => group === 'needs you' || group === 'failed')];
  const lines = fuller.find(each => each.length <= height) ?? listLines(rows, () => false);
  return {lines, top: clamp(sidebar.top, 0, lines.length - height)};
}

export function visibleLines(sidebar: Sidebar): ListLine[] {
  const {lines, top} = layOut(sidebar);
  return lines.slice(top, top + listHeight(sidebar));
}
