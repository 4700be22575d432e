import {oneLine, plural} from '../basics/text';
import {type ItemKind, openItem} from '../core/items';
import type {Client} from '../core/panes';
import {isSamePane, type PaneRef} from '../core/place';
import {type Row, titleOf} from '../core/rows';

/** This is also the JSON that the user's alert command gets. `title` and `body` are single lines, free of controls. */
export type Alert = {
  kind: ItemKind | 'summary';
  title: string;
  body: string;
  count: number;
  /** Null for a summary. */
  item: {
    id: string;
    name: string;
    agent: string;
    session_id: string;
    project: string;
    cwd: string;
    pane: string | null;
  } | null;
};

/** A focused pane counts as in use for this long after the user's last key. */
const workingWithinMs = 30_000;

type AlertFacts = {
  row: Row;
  itemId: string;
  pane: PaneRef | null;
  clients: Client[];
  /** When this session last alerted for the same raw event. */
  alertedAt: number | undefined;
  debounceMs: number;
};

export function shouldAlert({row, itemId, pane, clients, alertedAt, debounceMs}: AlertFacts, now: number): boolean {
  if (openItem(row)?.id !== itemId || row.isMuted) return false;
  // The alert was held for background work, which has started another turn. That turn's end will alert.
  if (row.item?.alertsAt && row.state === 'working') return false;
  if (alertedAt !== undefined && now - alertedAt < debounceMs) return false;
  return !isWorkedIn(pane, clients, now);
}

export function isWorkedIn(pane: PaneRef | null, clients: Client[], now: number): boolean {
  return clients.some(
    client => isSamePane(client.pane, pane) && client.isFocused && now - client.activeAt < workingWithinMs,
  );
}

const headlines = {blocked: 'needs you', done: 'finished', failed: 'failed', note: 'has a note', mail: 'sent mail'};

/** One alert for the rows' open items: a summary if there are several. */
export function describeAlert(rows: Row[], count: number): Alert {
  const [row] = rows;
  if (!row?.item || rows.length > 1) {
    const blocked = rows.filter(({item}) => item?.kind === 'blocked').length;
    const names = [...new Set(rows.map(titleOf))];
    const body = oneLine(names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : ''));
    return {
      kind: 'summary',
      title: `${plural(rows.length, 'new item')}${blocked > 0 ? `, ${blocked} waiting for you` : ''}`,
      body,
      count,
      item: null,
    };
  }
  const {item, name, agent, sessionId, project, cwd, pane} = row;
  return {
    kind: item.kind,
    title: oneLine(`${titleOf(row)} ${headlines[item.kind]}${row.kind === 'session' ? ` (${agent})` : ''}`),
    body: item.summary,
    count,
    item: {id: item.id, name, agent, session_id: sessionId, project, cwd, pane: (!row.isRemote && pane?.id) || null},
  };
}
