import {formatAge, oneLine} from '../basics/text';
import {openItem} from '../core/items';
import {type Row, titleOf} from '../core/rows';

function names(rows: Row[]): string {
  return rows.length > 2 ? `${rows.length} agents` : rows.map(titleOf).join(' and ');
}

/** One line for a user who has reattached; empty if there is no news. `rows` are in order of urgency. */
export function summarizeAbsence(rows: Row[], now: number): string {
  const withItem = (kind: string): Row[] => rows.filter(row => openItem(row)?.kind === kind);
  const [done, failed, [longest, ...others]] = [withItem('done'), withItem('failed'), withItem('blocked')];
  const more = others.length > 0 ? ` (${others.length} more waiting)` : '';
  const parts = [
    done.length > 0 && `${names(done)} finished`,
    failed.length > 0 && `${names(failed)} failed`,
    longest?.item && `${titleOf(longest)} has waited ${formatAge(now - longest.item.openedAt)}${more}`,
  ].filter(Boolean);
  return parts.length > 0 ? oneLine(`While you were away: ${parts.join('; ')}`) : '';
}
