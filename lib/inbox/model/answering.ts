// An answer is bound to the request on screen, all of which must have been drawn.

import type {Action} from '../../config/inbox-keys';
import {describeDistance, type Row} from '../../core/rows';
import type {Decision} from '../../core/signal';
import type {Detail} from '../../protocol/data/snapshot';
import {layOut} from '../view/layout';
import {type Bindings, bind} from './binding';
import {firstUnseen, isPainted, mayBeMeant, replacedMs, requestName} from './drawn';
import {keyFor} from './keys';
import {daemonAway, mark, moveToRequest} from './marked';
import {goToHeldMail} from './navigation';
import {mayBeRepeat} from './repeats';
import {isHeldMail, selectedRow, shownRequest} from './selection';
import {browse, createBox, type State, type Step, say, show, step} from './state';

type Pending = NonNullable<Detail['pending']>;

/** `pending` is null until the request has been painted. */
type Asked = {row: Row; waitId: string; pending: Pending | null};

/** With fewer lines, a request cannot be paged through. */
const fewestLines = 3;
export const tooSmall = 'Too small to show this request. Enlarge the window, or answer in the pane.';
export const requestGone = 'That request was answered or replaced meanwhile, so nothing was sent.';

function tooNew(state: State, action: Action, cause = 'That request has'): string {
  return `${cause} only just appeared. Read it, then press ${keyFor(state, action)} again.`;
}

function findAsked(state: State, action: Action): Asked | string {
  const row = selectedRow(state);
  const shown = shownRequest(state);
  const {reading, now} = state;
  const jump = keyFor(state, 'jump');
  if (state.offline) return daemonAway;
  if (goToHeldMail(state)) return `Held mail is answered in its row; ${jump} goes there.`;
  if (row && describeDistance(row)) return `${describeDistance(row)}; ${jump} connects to it.`;
  const pending = shown && reading?.name === requestName(shown) ? shown : null;
  if (!row?.wait || (pending && reading?.isAnswered))
    return reading ? 'That request was already answered.' : 'Nothing here waits for an answer.';
  if (shown?.obstacle) return `${shown.obstacle}; ${jump} goes there.`;
  const hasReplaced =
    pending && reading ? reading.hasReplaced && now - reading.since < replacedMs : mayBeMeant(reading, now);
  if (hasReplaced) return tooNew(state, action, 'That request was replaced by one that has');
  return pending || row.canAnswer ? {row, waitId: row.wait.id, pending} : tooNew(state, action);
}

/** With a `digest`, the daemon refuses the answer if the request has changed since it was drawn. */
export function decide(state: State, key: string, waitId: string, decision: Decision, digest?: string): Step {
  const row = state.snapshot?.rows.find(each => each.key === key);
  // A row names only its newest request, so the daemon checks an older one.
  if (!row || (row.wait?.id !== waitId && row.otherWaits.length === 0)) return say(browse(state), requestGone);
  // A remote answer can take seconds.
  const notice = row.isRemote && {notice: `Sending that to ${row.machine}.`};
  const answer = {kind: 'answer', key, waitId, decision, ...(digest && {digest})} as const;
  return step(moveToRequest({...browse(state), isExpanded: false, ...notice}), answer);
}

/** Expands the request, and scrolls to its first unseen line. */
function page(state: State, name: string, advice: string): Step {
  const expanded = {...state, isExpanded: true, notice: `Read to the end; then ${advice}.`};
  const {lines, height} = layOut(expanded).text;
  if (height < fewestLines) return say(state, tooSmall);
  // Lines of a plan that were seen at another width do not count.
  const layout = lines.flat().find(({piece}) => piece)?.piece?.layout;
  const isOtherLayout = state.reading?.onScreen.some(({piece}) => piece.layout !== layout);
  const position = isOtherLayout ? 0 : (firstUnseen(state, name) ?? 0);
  return step({...expanded, scroll: lines.findIndex(line => line.some(({piece}) => piece && position < piece.to))});
}

function findAllowable(state: State, action: Action): Asked | string {
  const asked = findAsked(state, action);
  if (typeof asked === 'string') return asked;
  if (!asked.pending && asked.row.wait?.kind === 'question') return tooNew(state, action);
  if (asked.pending?.request.questions.length && state.marked.length > 0)
    return 'This is a question. First allow what is marked with Enter, or clear it with Esc.';
  return asked;
}

/** Even `isAtOnce` only marks a request that has not been on screen for long enough. Enter then checks the time. */
function allowOrMark(state: State, {row, waitId, pending}: Asked, action: Action, isAtOnce: boolean): Step {
  if (!pending) return mark(state, row, waitId);
  const name = requestName(pending);
  const {questions} = pending.request;
  const form = {key: row.key, waitId, name, questions, answers: {}, index: 0, cursor: 0, ticks: {}};
  if (questions.length > 0) return show(state, {kind: 'question', form});
  if (!isPainted(state, name))
    return page(state, name, `${keyFor(state, action)} ${action === 'allow' ? 'marks' : 'allows'} it`);
  if (!isAtOnce || firstUnseen(state, name) !== null) return mark(state, row, waitId);
  const others = state.marked.filter(({key}) => key !== row.key);
  return decide({...state, marked: others}, row.key, waitId, {kind: 'allow'}, pending.digest);
}

export const answerBindings = {
  allow: bind({
    help: 'Mark to allow, or answer',
    kind: 'mark',
    find: state => findAllowable(state, 'allow'),
    steadyHint(state) {
      const row = selectedRow(state);
      return row?.canAnswer && (isHeldMail(row) ? 'pass on' : row.wait?.kind === 'question' ? 'answer' : 'allow');
    },
    rank: 'essential',
    run: (state, asked) => allowOrMark(state, asked, 'allow', false),
  }),
  allow_now: bind({
    help: 'Allow, with no Enter',
    kind: 'mark',
    find: state => findAllowable(state, 'allow_now'),
    // A possible repeat only marks, so that holding the key cannot allow the next request too.
    run: (state, asked, name) => allowOrMark(state, asked, 'allow_now', !mayBeRepeat(state, {name, isText: false})),
  }),
  deny: bind({
    help: 'Deny, with a reason or none',
    find: state => findAsked(state, 'deny'),
    steadyHint: state => selectedRow(state)?.canAnswer && 'deny',
    rank: 'essential',
    run: (state, {row: {key}, waitId}) =>
      show(state, createBox('Deny; reason (optional)', {kind: 'deny', key, waitId})),
  }),
  allow_more: bind({
    help: 'Allow, and stop asking',
    find(state) {
      const asked = findAsked(state, 'allow_more');
      if (typeof asked === 'string') return asked;
      if (!asked.pending) return tooNew(state, 'allow_more');
      if (asked.pending.request.widerAllows.length > 0) return asked.pending;
      return `The agent offers no wider way to allow this; ${keyFor(state, 'allow')} is for this once.`;
    },
    steadyHint: state =>
      selectedRow(state)?.canAnswer && !!shownRequest(state)?.request.widerAllows.length && 'allow more',
    run(state, pending) {
      const name = requestName(pending);
      if (!isPainted(state, name))
        return page(state, name, `${keyFor(state, 'allow_more')} lists the ways to allow it`);
      if (firstUnseen(state, name) !== null) return say(state, tooNew(state, 'allow_more'));
      return show(state, {kind: 'wider', name, cursor: 0, top: null});
    },
  }),
} satisfies Bindings;
