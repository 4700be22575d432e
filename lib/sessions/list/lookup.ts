import {Problem} from '../../basics/errors';
import {slug, splitMachine} from '../../basics/names';
import {nearMatches} from '../../basics/text';
import {type Entry, isSession, namesOf, stateOf} from '../../core/entries';
import {chosenName, isRow, type Row, tagOf, titleOf, titleOfSession} from '../../core/rows';
import {findTop} from '../../git/checkout';
import {realFolder} from '../../system/files';
import {isListed} from './rows';

const shortestPrefix = 4;

function isRemote(found: Entry | Row): boolean {
  return isRow(found) && found.isRemote;
}

function urgency({item, state}: Pick<Row, 'item' | 'state'>): number {
  return [state !== 'gone', item?.closed === null, state === 'blocked'].filter(Boolean).length;
}

/** Finds an entry or a row by its item's id, its name, its session id, what its row is called, or the start of either id. */
export function findEntry<Found extends Entry | Row>(all: Found[], id: string): Found {
  const lower = id.toLowerCase();
  const named = all.map(found => {
    const entry: Entry | Row = found;
    const {name, sessionId, agent, state} = isRow(entry) ? entry : {...namesOf(entry), state: stateOf(entry)};
    const label = isRow(entry) || isSession(entry) ? chosenName(entry).toLowerCase() : '';
    const chosen = label && isRow(entry) && lower.endsWith(`@${entry.machine}`) ? `${label}@${entry.machine}` : label;
    const title = isRow(entry) ? titleOf(entry) : isSession(entry) ? titleOfSession(entry) : '';
    const titles = title === '' ? [] : [title, `${title} ${tagOf(name)}`].map(each => each.toLowerCase());
    return {found, chosen, titles, key: found.key, item: found.item, name, sessionId, agent, state};
  });
  const rules: ((each: (typeof named)[number]) => boolean)[] = [
    ({key, item}) => key === id || item?.id === id,
    ({name, state}) => name === lower && state !== 'gone',
    ({sessionId}) => id !== '' && sessionId === id,
    ({chosen, state}) => id !== '' && chosen === lower && state !== 'gone',
    ({name}) => name === lower,
    ({chosen}) => id !== '' && chosen === lower,
    ({titles, state}) => titles.includes(lower) && state !== 'gone',
    ({titles, found}) => titles.includes(lower) && (isRow(found) || isListed(found, Date.now())),
    ({sessionId, item}) => id.length >= shortestPrefix && (sessionId.startsWith(id) || !!item?.id.startsWith(id)),
  ];
  // Another machine chooses its own ids and labels, and must not catch what is meant for an agent here.
  const localRules = rules.slice(0, -1).map(
    (rule): typeof rule =>
      each =>
        !isRemote(each.found) && rule(each),
  );
  for (const rule of [...localRules, ...rules]) {
    const fitting = named.filter(rule);
    if (fitting[0] && fitting.length === 1) return fitting[0].found;
    // A conversation that is open in two panes has two sessions. Its id means the more urgent session.
    const isOneConversation = fitting.every(
      ({found, agent, sessionId}) =>
        !isRemote(found) && agent === fitting[0]?.agent && sessionId === fitting[0].sessionId,
    );
    const [first] = fitting.toSorted((a, b) => urgency(b) - urgency(a));
    if (first && isOneConversation) return first.found;
    if (fitting.length > 1)
      throw new Problem(
        `"${id}" fits several sessions: ${fitting.map(({name}) => name).join(', ')}.`,
        'Give one of those names.',
      );
  }
  const names = named.map(({name}) => name);
  const near = nearMatches(id, names);
  throw new Problem(
    `No item or session is called "${id}"; a newer item may have replaced it.`,
    near.length > 0 ? `Did you mean ${near.join(' or ')}?` : '`ainb list` and `ainb sessions` show the current ones.',
  );
}

/**
 * Throws if `id` is ambiguous, for commands where a mistake would cost work. The first agent on a branch is named after
 * it, and an agent on a same-named branch elsewhere gets a number, so the bare name may mean either.
 */
export function checkMeansOne(rows: Row[], id: string): void {
  const {name: wanted, machine} = splitMachine(id.toLowerCase());
  const sessions = rows.filter(
    row => row.kind === 'session' && (row.isRemote ? row.machine === machine : machine === ''),
  );
  const named = sessions.find(row => row.name === id.toLowerCase());
  if (!named || chosenName(named).toLowerCase() === wanted) return;
  const checkoutOf = ({cwd, isRemote, repository}: Row): string | null =>
    isRemote ? repository : findTop(realFolder(cwd));
  const isElsewhere = (row: Row): boolean => checkoutOf(row) !== checkoutOf(named);
  const twins = sessions.filter(row => slug(row.branch ?? '') === wanted && isElsewhere(row));
  if (twins.length === 0) return;
  const fitting = [named, ...twins];
  const isUnique = (row: Row): boolean => sessions.filter(other => titleOf(other) === titleOf(row)).length === 1;
  const handles = fitting.map(row =>
    isUnique(row) ? titleOf(row) : `${row === named ? row.sessionId || 'F in the inbox' : row.name} (in ${row.cwd})`,
  );
  throw new Problem(`"${id}" could mean ${handles.join(' or ')}, so nothing was done.`, 'Give one of those names.');
}
