// One name for an agent, in every view.
import type {PastEvent} from '../../core/event';
import {type Row, tagOf, titleOf} from '../../core/rows';
import type {State} from './state';

const namesByRows = new WeakMap<Row[], Map<string, string>>();

/** Running sessions that would have one title each get the end of their short name too, as in `api/main 7f2a`. */
function nameAll(rows: Row[]): Map<string, string> {
  const isRunning = (row: Row): boolean => row.kind === 'session' && row.state !== 'gone' && row.isConnected;
  const counts = new Map<string, number>();
  for (const row of rows.filter(isRunning)) counts.set(titleOf(row), (counts.get(titleOf(row)) ?? 0) + 1);
  return new Map(
    rows.map(row => {
      const title = titleOf(row);
      const isShared = isRunning(row) && (counts.get(title) ?? 0) > 1;
      return [row.key, isShared ? `${title} ${tagOf(row.name)}` : title];
    }),
  );
}

export function nameOf({snapshot}: State, row: Row): string {
  if (!snapshot) return titleOf(row);
  const names = namesByRows.get(snapshot.rows) ?? nameAll(snapshot.rows);
  namesByRows.set(snapshot.rows, names);
  return names.get(row.key) ?? titleOf(row);
}

function findSession(state: State, fits: (row: Row) => boolean): string | undefined {
  const row = state.snapshot?.rows.find(each => each.kind === 'session' && fits(each));
  return row && nameOf(state, row);
}

export function nameOfAddress(state: State, address: string): string {
  return findSession(state, ({name}) => name === address || `s/${name}` === address) ?? address;
}

export function nameOfEvent(state: State, {agent, session_id: id, project}: PastEvent): string {
  return findSession(state, row => id !== '' && row.sessionId === id && row.agent === agent) ?? project;
}
