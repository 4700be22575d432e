// An answer is bound to the one request on screen, and needs all of that request to have been drawn.

import type {Action} from '../../config/inbox-keys';
import {describeDistance, type Row} from '../../core/rows';
import type {Decision} from '../../core/signal';
import type {Detail} from '../../protocol/data/snapshot';
import {layOut} from '../view/layout';
import {firstUnseen, isPainted, mayBeMeant, replacedMs, requestName} from './drawn';
import {keyFor} from './keys';
import {mark, moveToRequest} from './marked';
import {goToHeldMail} from './navigation';
import {selectedRow, shownRequest} from './selection';
import {browse, createBox, type State, type Step, say, show, step} from './state';

type Pending = NonNullable<Detail['pending']>;

/** The request that is selected. `pending` is null until it has been painted. */
type Asked = {row: Row; waitId: string; pending: Pending | null};

/** With fewer lines, a request cannot be paged through. */
const fewestLines = 3;
export const tooSmall = 'Too small to show this request. Enlarge the window, or answer in the pane.';

function sayTooNew(state: State, action: Action, cause = 'That request has'): Step {
  return say(state, `${cause} only just appeared. Read it, then press ${keyFor(state, action)} again.`);
}

function whenAnswerable(state: State, action: Action, act: (asked: Asked) => Step): Step {
  const row = selectedRow(state);
  const shown = shownRequest(state);
  const {reading, now} = state;
  if (state.offline) return say(state, 'The daemon is out of reach, so answer in the pane.');
  if (goToHeldMail(state)) return say(state, `Held mail is answered in its row; ${keyFor(state, 'jump')} goes there.`);
  if (row && describeDistance(row))
    return say(state, `${describeDistance(row)}; ${keyFor(state, 'jump')} connects to it.`);
  const pending = shown && reading?.name === requestName(shown) ? shown : null;
  if (!row?.wait || (pending && reading?.isAnswered))
    return say(state, reading ? 'That request was already answered.' : 'Nothing here waits for an answer.');
  if (shown?.obstacle) return say(state, `${shown.obstacle}; ${keyFor(state, 'jump')} goes there.`);
  const hasReplaced =
    pending && reading ? reading.hasReplaced && now - reading.since < replacedMs : mayBeMeant(reading, now);
  if (hasReplaced) return sayTooNew(state, action, 'That request was replaced by one that has');
  return act({row, waitId: row.wait.id, pending});
}

/** With a `digest`, the daemon refuses the answer if the request no longer reads as it was drawn. */
export function decide(state: State, key: string, waitId: string, decision: Decision, digest?: string): Step {
  const row = state.snapshot?.rows.find(each => each.key === key);
  // A row names only its newest request. Whether an older one still waits is for the daemon to say.
  if (!row || (row.wait?.id !== waitId && row.otherWaits.length === 0))
    return say(browse(state), 'That request was answered or replaced meanwhile, so nothing was sent.');
  // A slow link may take seconds to say what became of it.
  const notice = row.isRemote && {notice: `Sending that to ${row.machine}.`};
  return step(moveToRequest({...browse(state), isExpanded: false, ...notice}), {
    kind: 'answer',
    key,
    waitId,
    decision,
    ...(digest && {digest}),
  });
}

/** Gives the request the whole window, from the first line that has not been seen. */
function page(state: State, name: string, advice: string): Step {
  const expanded = {...state, isExpanded: true, notice: `Read to the end; then ${advice}.`};
  const {lines, height} = layOut(expanded).text;
  if (height < fewestLines) return say(state, tooSmall);
  // What was seen of a plan at another width does not count at this one.
  const layout = lines.flat().find(({piece}) => piece)?.piece?.layout;
  const isOtherLayout = state.reading?.onScreen.some(({piece}) => piece.layout !== layout);
  const position = isOtherLayout ? 0 : (firstUnseen(state, name) ?? 0);
  return step({...expanded, scroll: lines.findIndex(line => line.some(({piece}) => piece && position < piece.to))});
}

function openQuestions(state: State, action: Action, {row, waitId, pending}: Asked): Step {
  if (!pending) return sayTooNew(state, action);
  if (state.marked.length > 0)
    return say(state, 'This is a question. First allow what is marked with Enter, or clear it with Esc.');
  const form = {key: row.key, waitId, name: requestName(pending), questions: pending.request.questions, answers: {}};
  return show(state, {kind: 'question', form: {...form, index: 0, cursor: 0, ticks: {}}});
}

/** A request that has not been on screen for long enough is marked even by `allow_now`. Enter then checks that. */
function allowOrMark(state: State, action: Action, isAtOnce: boolean): Step {
  return whenAnswerable(state, action, asked => {
    const {row, waitId, pending} = asked;
    if (pending ? pending.request.questions.length > 0 : row.wait?.kind === 'question')
      return openQuestions(state, action, asked);
    if (!pending) return row.canAnswer ? mark(state, row, waitId) : sayTooNew(state, action);
    const name = requestName(pending);
    if (!isPainted(state, name))
      return page(state, name, `${keyFor(state, action)} ${action === 'allow' ? 'marks' : 'allows'} it`);
    if (!isAtOnce || firstUnseen(state, name) !== null) return mark(state, row, waitId);
    const others = state.marked.filter(({key}) => key !== row.key);
    return decide({...state, marked: others}, row.key, waitId, {kind: 'allow'}, pending.digest);
  });
}

export function allow(state: State): Step {
  return allowOrMark(state, 'allow', false);
}

/** A key that `mayBeRepeat` only marks, so that holding it cannot allow the next request too. */
export function allowNow(state: State, mayBeRepeat: boolean): Step {
  return allowOrMark(state, 'allow_now', !mayBeRepeat);
}

export function allowMore(state: State): Step {
  return whenAnswerable(state, 'allow_more', ({pending}) => {
    if (!pending) return sayTooNew(state, 'allow_more');
    const name = requestName(pending);
    if (pending.request.widerAllows.length === 0)
      return say(state, `The agent offers no wider way to allow this; ${keyFor(state, 'allow')} is for this once.`);
    if (!isPainted(state, name)) return page(state, name, `${keyFor(state, 'allow_more')} lists the ways to allow it`);
    if (firstUnseen(state, name) !== null) return sayTooNew(state, 'allow_more');
    return show(state, {kind: 'wider', name, cursor: 0, top: null});
  });
}

export function deny(state: State): Step {
  return whenAnswerable(state, 'deny', ({row, waitId, pending}) =>
    pending || row.canAnswer
      ? show(state, createBox('Deny; reason (optional)', {kind: 'deny', key: row.key, waitId}))
      : sayTooNew(state, 'deny'),
  );
}
