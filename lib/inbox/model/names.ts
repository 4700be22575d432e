// One name for an agent, in every view.
import {createCache} from '../../basics/cache';
import type {PastEvent} from '../../core/event';
import {type Row, tagOf, titleOf} from '../../core/rows';
import type {State} from './state';

const cachedNames = createCache<Map<string, string>>();

/** Running sessions that share a title get a suffix, as in `api/main 7f2a`. */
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
  return (snapshot && cachedNames(snapshot.rows, [], () => nameAll(snapshot.rows)).get(row.key)) ?? titleOf(row);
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
