import {createCache} from '../../basics/cache';
import type {PastEvent} from '../../core/event';
import {openItem} from '../../core/items';
import {pullRequestNote} from '../../core/landing';
import {describeDistance, groupOf, groups, type Row, titleOf} from '../../core/rows';
import type {Detail} from '../../protocol/data/snapshot';
import {nameOfAddress} from './names';
import {clamp, type State, type Thread} from './state';

function isSubsequence(letters: string, text: string): boolean {
  let position = 0;
  for (let index = 0; index < letters.length; index++) {
    position = text.indexOf(letters.charAt(index), position) + 1;
    if (position === 0) return false;
  }
  return true;
}

/** Names match loosely. Long text would match any scattered letters, so there they must fall within one word. */
function matcherFor(filter: string): (names: string[], texts: string[]) => boolean {
  const terms = filter.toLowerCase().split(/\s+/);
  return (names, texts) => {
    const text = texts.join('\n').toLowerCase();
    const isInWord = (term: string): boolean =>
      text.split(/\s+/).some(word => word.length < 40 && word[0] === term[0] && isSubsequence(term, word));
    return terms.every(
      term =>
        (isSubsequence(term, text) && (text.includes(term) || isInWord(term))) ||
        names.some(name => isSubsequence(term, name.toLowerCase())),
    );
  };
}

export const statuses = ['needs you', 'failed', ...groups.slice(1)] as const;
export type Status = (typeof statuses)[number];
const headings = [...statuses.slice(0, 3), 'pinned', ...statuses.slice(3)] as const;

export function statusOf(row: Row): Status {
  return openItem(row)?.kind === 'failed' ? 'failed' : groupOf(row);
}

/** A pinned row that wants the user keeps its group. Other pinned rows come after those groups. */
export function headingOf(row: Row): (typeof headings)[number] {
  return row.isPinned && !openItem(row) ? 'pinned' : statusOf(row);
}

export function projectOf({kind, repository, project}: Row): string {
  return kind === 'mail' ? 'mail' : (repository ?? project);
}

/** Tags a pinned row that is listed under another heading. */
export function orderTag(row: Row): string | false {
  return row.isPinned && headingOf(row) !== 'pinned' && 'pinned';
}

function rankOf(row: Row): number {
  return headings.indexOf(headingOf(row)) * 2 - Number(row.isPinned);
}

function filterRows(rows: Row[], filter: string): Row[] {
  if (filter === '') return rows;
  const matches = matcherFor(filter);
  return rows.filter(row => {
    const place = `${row.repository ?? ''}/${row.branch ?? ''}`;
    const names = [titleOf(row), place, row.project, row.agent, row.name, row.pane?.windowName ?? ''];
    return matches(names, [row.summary, row.prompt, row.facts.title ?? '', row.wait?.text ?? '', ...row.otherWaits]);
  });
}

/** Its race has another agent that is listed. */
export function isRacing({snapshot}: State, {race, key}: Row): boolean {
  return race !== '' && !!snapshot?.rows.some(row => row.race === race && row.key !== key);
}

/** The rows of a race follow the one of them that comes first. */
function keepRacesTogether(rows: Row[]): Row[] {
  const seen = new Set<string>();
  return rows.flatMap(row => {
    if (row.race === '') return row;
    return seen.has(row.race) ? [] : seen.add(row.race) && rows.filter(({race}) => race === row.race);
  });
}

const cachedRows = createCache<Row[]>();

/** The project with the most urgent row comes first. */
function groupByProject(rows: Row[]): Row[] {
  const projects = [...new Set(rows.map(projectOf))];
  return rows.toSorted((a, b) => projects.indexOf(projectOf(a)) - projects.indexOf(projectOf(b)));
}

export function shownRows({snapshot, filter, agent, isByProject}: State): Row[] {
  const rows = snapshot?.rows ?? [];
  return cachedRows(rows, [agent, filter, isByProject], () => {
    const sorted = keepRacesTogether(
      filterRows(rows, filter)
        .filter(row => agent === '' || row.agent === agent)
        .sort((a, b) => rankOf(a) - rankOf(b)),
    );
    return isByProject ? groupByProject(sorted) : sorted;
  });
}

export function rowByKey({snapshot}: State, key: string): Row | undefined {
  return snapshot?.rows.find(row => row.key === key);
}

export function shownThreads(state: State): Thread[] {
  const {threads, filter} = state;
  if (filter === '') return threads;
  const matches = matcherFor(filter);
  return threads.filter(({mails}) =>
    matches(
      mails.flatMap(({from, to}) => [from, to, nameOfAddress(state, from), nameOfAddress(state, to)]),
      mails.map(({body}) => body),
    ),
  );
}

export function selectedThread(state: State): Thread | undefined {
  return state.tab === 'mail' ? state.threads.find(({id}) => id === state.selected.mail) : undefined;
}

export function shownKeys(state: State): string[] {
  if (state.tab === 'mail') return shownThreads(state).map(({id}) => id);
  return state.tab === 'agents' ? shownRows(state).map(row => row.key) : state.history.map(event => event.id);
}

export function selectedRow(state: State): Row | undefined {
  return state.tab === 'agents' ? shownRows(state).find(row => row.key === state.selected.agents) : undefined;
}

/** The selected row, if it passes `test`. */
export function findRow(state: State, test: (row: Row) => boolean): Row | undefined {
  const row = selectedRow(state);
  return row && test(row) ? row : undefined;
}

/** The selected session if requests can reach it, or else a refusal that ends with `verb`. */
export function findOwnSession(state: State, verb: string): Row | string {
  const isOwn = (row: Row): boolean => row.kind === 'session' && row.isConnected && !describeDistance(row);
  return findRow(state, isOwn) ?? `Select a connected agent to ${verb}.`;
}

/** As `findOwnSession`. A note about a pull request stands for the agent whose branch that is. */
export function findAgentRow(state: State, verb: string): Row | string {
  const note = findRow(state, row => row.kind === 'note' && row.sessionId.startsWith(pullRequestNote));
  const isItsAgent = (row: Row): boolean =>
    row.cwd === note?.cwd && row.machine === note.machine && !!row.landing.pullRequest;
  const agents = note ? (state.snapshot?.rows.filter(isItsAgent) ?? []) : [];
  return agents.find(row => row.state !== 'gone') ?? agents[0] ?? findOwnSession(state, verb);
}

/** Outside mail that can be passed on from here. */
export function isHeldMail(row: Row | undefined): boolean {
  return row?.wait?.kind === 'mail' && row.canAnswer;
}

export function selectedEvent(state: State): PastEvent | undefined {
  return state.tab === 'history' ? state.history.find(event => event.id === state.selected.history) : undefined;
}

export function currentDetail(state: State): Detail | null {
  return state.detail?.of === state.selected[state.tab] ? state.detail : null;
}

/** The fetched request, if the selected row still waits on it. */
export function shownRequest(state: State): Detail['pending'] {
  const pending = currentDetail(state)?.pending;
  return pending && pending.id === selectedRow(state)?.wait?.id ? pending : null;
}

export function select(state: State, key: string): State {
  if (key === state.selected[state.tab]) return state;
  const selected = {...state, selected: {...state.selected, [state.tab]: key}, scroll: 0, reading: null};
  return state.nextDetail?.of === key ? {...selected, detail: state.nextDetail, nextDetail: null} : selected;
}

export function selectAt(state: State, index: number): State {
  const keys = shownKeys(state);
  return select(state, keys[clamp(index, 0, keys.length - 1)] ?? '');
}

export function selectedIndex(state: State): number {
  return shownKeys(state).indexOf(state.selected[state.tab]);
}

/** Keeps the selected row, or selects the row that took its place. */
export function keepSelection(before: State, after: State): State {
  if (selectedIndex(after) !== -1) return after;
  const standIn = selectedRow(before);
  const own = standIn?.isStandIn && shownRows(after).find(({name}) => name === standIn.name);
  if (own) return select(after, own.key);
  // Keep `reading`, so that the next request counts as replacing the one being read.
  return {...selectAt(after, selectedIndex(before)), reading: after.reading};
}
