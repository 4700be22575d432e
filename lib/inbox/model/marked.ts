// Marks. Each is bound to one request as it was drawn, and Enter allows them all.

import {excerpt, plural} from '../../basics/text';
import {openItem} from '../../core/items';
import type {Row} from '../../core/rows';
import type {Detail} from '../../protocol/data/snapshot';
import {firstUnseen, replacedMs, requestName, withAnswered} from './drawn';
import type {Answer} from './effect';
import {keyFor} from './keys';
import {nameOf} from './names';
import {isHeldMail, rowByKey, select, selectedIndex, selectedRow, shownRequest, shownRows} from './selection';
import {type Marked, type State, type Step, say, step} from './state';

export const outOfReach = 'The daemon is out of reach';
export const daemonAway = `${outOfReach}, so answer in the pane.`;

export function findMark({marked}: State, row: Row | undefined): Marked | undefined {
  return marked.find(({key}) => key === row?.key);
}

/** Skips held mail, so that working through the requests never passes mail on. */
function isWaiting(state: State, row: Row): boolean {
  return row.canAnswer && !!openItem(row) && !findMark(state, row) && !isHeldMail(row);
}

/** Looks only downwards: a request above may have been skipped on purpose. */
export function findNextToMark(state: State): Row | undefined {
  if (state.tab !== 'agents') return undefined;
  const below = shownRows(state).slice(selectedIndex(state) + 1);
  return below.find(row => isWaiting(state, row) && row.wait?.kind !== 'question');
}

/** Selects the next request after an answer. If there is none, the selection stays on this agent. */
export function moveToRequest(state: State): State {
  const rows = shownRows(state);
  const index = selectedIndex(state);
  const next = [...rows.slice(index + 1), ...rows.slice(0, index).toReversed()].find(row => isWaiting(state, row));
  return next ? select(state, next.key) : withAnswered(state, true);
}

/** The selection moves on only from a request that has been on screen for long enough. */
export function mark(given: State, row: Row, waitId: string): Step {
  const isNew = !findMark(given, row);
  const state = noteRead(
    isNew ? {...given, marked: [...given.marked, {key: row.key, waitId, digest: '', isRead: false}]} : given,
  );
  const next = findMark(state, row)?.isRead && findNextToMark(state);
  const moved = next ? {...select(state, next.key), isExpanded: false} : state;
  if (isNew) return step(moved);
  return say(
    moved,
    next
      ? 'That one was marked already, so this key only moved on.'
      : 'It is marked already. Enter allows what is marked.',
  );
}

/** Records the digest of the selected row's marked request, and whether it has been read. */
export function noteRead(state: State): State {
  const found = findMark(state, selectedRow(state));
  const pending = shownRequest(state);
  if (!found || found.isRead || pending?.id !== found.waitId || state.reading?.name !== requestName(pending))
    return state;
  const read = {...found, digest: pending.digest, isRead: firstUnseen(state, requestName(pending)) === null};
  return {...state, marked: state.marked.map(each => (each === found ? read : each))};
}

function unmark(state: State, hasChanged: (marked: Marked) => boolean): State {
  const lost = state.marked.filter(hasChanged);
  if (lost.length === 0) return state;
  const names = lost
    .map(({key}) => rowByKey(state, key))
    .map(row => (row ? nameOf(state, row) : 'an agent that has gone'));
  return {
    ...state,
    marked: state.marked.filter(each => !lost.includes(each)),
    unmarkedAt: state.now,
    notice: `The request of ${names.join(', ')} changed or no longer waits here, so it is unmarked.`,
  };
}

export function followMarkedRows(state: State): State {
  return unmark(state, ({key, waitId}) => {
    const row = rowByKey(state, key);
    return row?.wait?.id !== waitId || !row.canAnswer;
  });
}

/** A request also changes with the file that it would write. */
export function followMarkedDetail(state: State, of: string, {pending}: Detail): State {
  return unmark(state, ({key, waitId, digest}) => {
    if (key !== of || pending?.id !== waitId) return false;
    return (
      pending.obstacle !== '' || pending.request.questions.length > 0 || (digest !== '' && digest !== pending.digest)
    );
  });
}

/** What Enter would do, for the help bar. */
export function describeMarks(state: State): string {
  const mails = state.marked.filter(({key}) => isHeldMail(rowByKey(state, key))).length;
  const requests = state.marked.length - mails;
  const what = [requests > 0 && `allows ${requests}`, mails > 0 && `passes on ${mails}`].filter(Boolean).join(', ');
  // The selection has moved on, so the detail shows another request than the one that is marked.
  const only = state.marked.length === 1 && rowByKey(state, state.marked[0]?.key ?? '');
  return only && only !== selectedRow(state) && state.size.columns >= 70
    ? `${what}: ${excerpt(nameOf(state, only), 24)}`
    : what;
}

export function clearMarks(state: State): State {
  const count = state.marked.length;
  return count === 0 ? state : {...state, marked: [], notice: `Cleared ${plural(count, 'mark')}; nothing was allowed.`};
}

/** Just after a mark is lost, Enter was probably meant for it, and must not jump. */
export function isEnterForMarks({marked, unmarkedAt, now}: State): boolean {
  return marked.length > 0 || now - unmarkedAt < replacedMs;
}

export function allowMarked(state: State): Step {
  const {marked} = state;
  if (marked.length === 0) return say(state, 'The marked request changed or was answered, so nothing was allowed.');
  if (state.offline) return say(state, daemonAway);
  const unread = marked.find(({isRead}) => !isRead);
  if (unread) {
    const advice = `${keyFor(state, 'allow')} shows the rest, if there is more; then press Enter.`;
    return say(
      select(state, unread.key),
      `This request has not been on screen for long enough, so nothing was allowed. ${advice}`,
    );
  }
  const answers = marked.map(
    ({key, waitId, digest}): Answer => ({kind: 'answer', key, waitId, digest, decision: {kind: 'allow'}}),
  );
  const rows = marked.flatMap(({key}) => rowByKey(state, key) ?? []);
  const moved = findMark(state, selectedRow(state)) ? moveToRequest(state) : state;
  // A remote answer can take seconds.
  const notice = rows.some(({isRemote}) => isRemote) ? 'Sending that.' : '';
  const done = {...moved, marked: [], unmarkedAt: 0, isExpanded: false, notice};
  if (answers.length === 1) return step(done, ...answers);
  return step(done, {kind: 'answers', answers, names: rows.map(row => nameOf(state, row))});
}
