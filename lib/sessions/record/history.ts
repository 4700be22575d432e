// Decides which events History lists: one for each prompt, request, end of a turn, note and mail.
import {reader, shape, text} from '../../agents/fields';
import {excerpt} from '../../basics/text';
import type {AgentEvent} from '../../core/event';
import {isUsersTurn} from '../../core/prompts';
import {reduce} from '../../core/reducer';
import {createSession, type Session, sessionKey, withTurn} from '../../core/session';
import {isTelemetry, type Signal, type SignalOf} from '../../core/signal';
import type {HistoryTable, OpenRequest} from '../../store/history';

type Event = Pick<AgentEvent, 'ts' | 'agent' | 'sessionId' | 'cwd' | 'project' | 'data' | 'rawEvent'>;

/** An event, with its session before and after. Both are undefined if the event reached no session, as when it came late. */
export type Step = {id: string; event: Event; signal: Signal; before: Session | undefined; after: Session | undefined};

/** Two reports of one request come closer together than this. */
const repeatMs = 2000;

const readAnswer = reader({action: text, properties: shape({reply: text})});

const ownerOf = ({agent, sessionId, cwd}: Event): string => sessionKey(agent, sessionId, cwd);

function describeOutcome(verb: string, {summary}: OpenRequest): string {
  const subject = summary.replace(/^(Allow|Approve) /, '');
  return `${verb}${subject !== summary && ['Allowed', 'Denied'].includes(verb) ? '' : ':'} ${subject}`;
}

function isRefusal({rawEvent, data}: Event): boolean {
  const {action, properties} = readAnswer(data);
  if (rawEvent === 'ElicitationResult') return action === 'decline' || action === 'cancel';
  return rawEvent === 'PermissionDenied' || rawEvent === 'question.rejected' || properties.reply === 'reject';
}

/** The reducer opens no wait for a second report of a request, nor for a reminder of one. */
function listRequest(history: HistoryTable, step: Step, signal: SignalOf<'wait' | 'wait-reminder'>): void {
  const {id, event, before, after} = step;
  const wait = after?.turn.waits.find(each => each.id === id);
  const open = history.openRequests(ownerOf(event));
  // A dialog that was first seen on the screen has no event of its own.
  const isFirstReport = signal.kind === 'wait' ? !after : open.length === 0 && !before?.turn.hasWaited;
  if (!wait && !isFirstReport) return;
  const {actor, call} = signal.kind === 'wait' ? signal : {actor: '', call: ''};
  for (const earlier of open) {
    const isOver = !after?.turn.waits.some(each => each.id === earlier.id);
    // A reminder that came first was only a guess at this request.
    if (earlier.call === '' && call !== '' && before?.turn.waits.some(each => each.id === earlier.id))
      history.unlist(earlier.id);
    else if (isOver && earlier.actor === actor && earlier.call === call && earlier.toolId === '')
      history.close(earlier.id);
  }
  const {kind, summary} = signal.request;
  const request = {id, kind, actor, call, toolId: wait?.toolId ?? '', summary: excerpt(summary)};
  history.listRequest(ownerOf(event), event.ts, request, describeOutcome('Closed in the pane', request));
}

/** Agents do not report the choice made in the pane. A call that ends was allowed; a call left over was refused or edited. */
function settleCall(history: HistoryTable, event: Event, {actor, call, toolId}: SignalOf<'tool-end'>): void {
  const open = history.openRequests(ownerOf(event)).filter(request => request.actor === actor);
  const settle = (request: OpenRequest, verb: string): void =>
    void history.settle(request.id, describeOutcome(verb, request), event.rawEvent);
  if (call === '') {
    for (const request of open)
      if (request.kind === 'permission' && request.call !== '') settle(request, 'Not run as asked');
    return;
  }
  const ended = open.find(request => request.call === call && (!toolId || [toolId, ''].includes(request.toolId)));
  if (ended) settle(ended, isRefusal(event) ? 'Denied' : ended.kind === 'question' ? 'Answered' : 'Allowed');
}

/** Closes a finished turn's requests, since the same call in a later turn is a new request. */
function closeRequests(history: HistoryTable, {event, signal, before, after}: Step): void {
  for (const request of history.openRequests(ownerOf(event))) {
    const isIn = (session: Session | undefined): boolean => !!session?.turn.waits.some(({id}) => id === request.id);
    if (isIn(after) || (request.actor !== '' && after?.turn.subagents.includes(request.actor))) continue;
    if (signal.kind === 'interrupt' && isIn(before))
      history.settle(request.id, describeOutcome(isRefusal(event) ? 'Denied' : 'Interrupted', request), event.rawEvent);
    else history.close(request.id);
  }
}

function isListed({id, signal, after}: Step): boolean {
  switch (signal.kind) {
    case 'prompt':
      return signal.text.trim() !== '' && (after ? isUsersTurn(after.turn) : signal.byPerson);
    case 'turn-end':
    case 'end-reminder':
      // A reminder, or a second report of an end, opens no item and holds none back.
      return after ? after.item?.id === id || after.turn.heldEnd?.id === id : signal.kind === 'turn-end';
    default:
      return !isTelemetry(signal);
  }
}

export function noteInHistory(history: HistoryTable, step: Step): void {
  const {id, event, signal, after} = step;
  if (signal.kind === 'wait' || signal.kind === 'wait-reminder') listRequest(history, step, signal);
  else if (signal.kind === 'tool-end') settleCall(history, event, signal);
  else if (signal.kind === 'decided' && history.settle(signal.waitId, excerpt(signal.summary), event.rawEvent)) return;
  else if (isListed(step)) history.list(id, event.ts);
  if (after && ['prompt', 'turn-end', 'fail', 'interrupt', 'end'].includes(signal.kind)) closeRequests(history, step);
}

/** Builds History from the events of earlier releases, in stored order, using throwaway sessions. */
export function replayIntoHistory(
  history: HistoryTable,
  events: Iterable<Pick<Step, 'id' | 'event' | 'signal'>>,
): void {
  const sessions = new Map<string, Session>();
  for (const {id, event, signal} of events) {
    const key = ownerOf(event);
    let before = sessions.get(key) ?? createSession({...event, key, name: ''}, event.ts);
    // What ended a wait may not have been an event, or may have been deleted since.
    if (signal.kind === 'wait')
      before = withTurn(before, {waits: before.turn.waits.filter(({since}) => event.ts - since < repeatMs)});
    const after = reduce(before, signal, {id, at: event.ts});
    sessions.set(key, after);
    noteInHistory(history, {id, event, signal, before, after});
  }
}
