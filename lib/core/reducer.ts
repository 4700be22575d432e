// The rules by which a signal changes a session. Everything here is pure: the time comes with the event.

import {summarizeReply} from '../basics/reply-summary';
import {excerpt} from '../basics/text';
import {ageBackground, changeBackground, holdAlertForNewWork, isAwaited, noteBackground} from './background';
import {closeItem, markRead} from './items';
import {settlePrompts} from './outcomes';
import {describeTurn, joinTurn, notePrompt, noteScheduled} from './prompts';
import {withItem} from './results';
import {findRisks} from './risk-rules/judge';
import {
  isInTurn,
  type Session,
  type SessionState,
  type Successor,
  type ToolCall,
  type Wait,
  withIdentity,
  withTurn,
} from './session';
import {nameFolder, plainRequest, type Signal, type SignalOf} from './signal';
import {asAgentSeesIt, describeStall, keepsStall, noteStall, stallBlocksAfterMs} from './stalls';

export type EventStamp = {id: string; at: number; isCut?: boolean; cwd?: string};

const toolsKept = 32;
const searchedLength = 16_000;

export function reduce(given: Session, signal: Signal, stamp: EventStamp): Session {
  const {at} = stamp;
  const session = keepsStall(signal) ? given : endStall(given, at);
  const {turn} = session;
  switch (signal.kind) {
    case 'start': {
      // After `/clear`, a reminder of the old session's end can arrive under the new session's id.
      const started = signal.replaces && turn.prompt === '' ? withTurn(session, {hasEnded: true}) : session;
      const placed = signal.lead ? withIdentity(started, {lead: signal.lead}) : started;
      return turn.state === 'gone' ? enter(placed, 'idle', at) : placed;
    }
    case 'prompt':
      // The agent takes this prompt, so its last turn did end.
      return beginTurn(turn.heldEnd?.isUnconfirmed ? releaseHeldEnd(session, at) : session, signal, at);
    case 'continue':
      return resumeWork(withTurn(session, {cause: signal.cause ?? turn.cause}), at);
    case 'prompt-source':
      return withTurn(session, {nextPromptSource: signal.source});
    case 'tool-start': {
      const free = signal.allowed
        ? endCall(session, {kind: 'tool-end', actor: signal.actor, call: signal.allowed}, at)
        : session;
      const noted = signal.tool ? noteTool(free, signal.tool) : free;
      return signal.actor === '' ? resumeWork(noted, at) : noted;
    }
    case 'tool-end':
      return endCall(changeBackground(session, signal), signal, at);
    case 'background-end':
      return changeBackground(session, signal);
    case 'subagent-start':
      return withTurn(session, {subagents: [...new Set([...turn.subagents, signal.actor])]});
    case 'subagent-end':
      return endSubagent(session, signal, at);
    case 'wait':
      return withTurn(addWait(session, signal, stamp), {hasWaited: true});
    case 'decided':
      return endWaits(session, wait => wait.id === signal.waitId, at);
    case 'wait-reminder':
      if (turn.hasWaited || turn.waits.length > 0) return session;
      return addWait(session, {request: signal.request, call: '', actor: ''}, stamp);
    case 'turn-end': {
      if (signal.isEcho && signal.turn !== '' && signal.turn === turn.endedTurn) return session;
      const noted = noteBackground(noteScheduled(session, signal.scheduled), signal.running);
      return endTurn(withTurn(noted, {endedTurn: signal.turn}), signal, stamp);
    }
    case 'end-reminder':
      // An agent that falls idle straight from a stall was interrupted, and has no result.
      if (given.turn.stall) return stop(session, 'idle', at);
      return turn.hasEnded || turn.waits.length > 0 ? session : endTurn(session, signal, stamp);
    case 'fail':
      return finish(session, 'failed', stamp.id, excerpt(signal.summary), at);
    case 'interrupt':
      return turn.state === 'gone' ? session : stop(session, 'idle', at);
    case 'stall':
      return asAgentSeesIt(session).turn.state === 'working'
        ? blockIfLong(noteStall(session, signal, at), stamp)
        : session;
    case 'end': {
      const {isReplaced, successor = isReplaced ? 'next' : turn.successor} = signal;
      const left = withTurn(leave(session, isReplaced, at), {successor, leftWhile: describeLeaving(session)});
      return signal.isQuit ? {...left, lastPane: null} : left;
    }
    case 'seen-busy':
      return seeBusy(session, at);
    case 'seen-idle':
      return seeIdle(session, at);
    case 'seen-background':
      return holdAlertForNewWork(noteBackground(session, signal.running));
    case 'seen-transcript':
      return withIdentity(session, {transcript: signal.transcript});
    case 'seen-steer':
      return joinTurn(session, signal.promptId);
    case 'stall-end':
    case 'message':
    case 'telemetry':
      return session;
  }
}

/** By default, the successor is the next session in the same process. */
export function endAsReplaced(session: Session, at: number, successor: Successor = 'next'): Session {
  return reduce(session, {kind: 'end', isReplaced: true, successor}, {id: '', at});
}

function enter(session: Session, state: SessionState, at: number): Session {
  if (session.turn.state === state) return session;
  // A call that waited for permission runs only from now on.
  const activity = session.turn.activity && {...session.turn.activity, since: at};
  return withTurn(session, {state, since: at, activity, isReplaced: false, successor: null});
}

/** In the middle of a turn, a session is blocked on its newest wait. With no wait, it is working. */
function continueTurn(session: Session, waits: Wait[], at: number): Session {
  const wait = waits.at(-1);
  if (!wait) {
    const summary = session.turn.heldEnd?.summary ?? describeTurn(session);
    return enter(withTurn(closeBlockedItem(session), {waits, summary}), 'working', at);
  }
  const blocked = enter(withTurn(session, {waits, summary: wait.summary}), 'blocked', at);
  return session.item?.id === wait.id ? blocked : withItem(blocked, wait.id, 'blocked', wait.summary, wait.since);
}

function closeBlockedItem(session: Session): Session {
  return session.item?.kind === 'blocked' ? closeItem(session, 'over') : session;
}

function subagentWaits(session: Session): Wait[] {
  return session.turn.waits.filter(wait => wait.actor !== '');
}

function beginTurn(session: Session, prompt: SignalOf<'prompt'>, at: number): Session {
  const waits = subagentWaits(session);
  const fresh = {tools: [], activity: null, heldEnd: null, hasEnded: false, hasWaited: waits.length > 0};
  // If the previous turn's end was held, the state is still `working`. Reset `since`, so its reply is not taken for this
  // turn's.
  const since = session.turn.heldEnd && session.turn.state === 'working' ? at : session.turn.since;
  const prompted = ageBackground(notePrompt(session, prompt));
  return continueTurn(withTurn(prompted, {...fresh, since, promptAt: at}), waits, at);
}

/** If a tool starts after the turn's end, the turn was not over. This happens when a Stop hook sends the agent back. */
function resumeWork(session: Session, at: number): Session {
  const resumed = session.turn.state === 'done' ? closeItem(session, 'over') : session;
  return continueTurn(withTurn(resumed, {heldEnd: null, hasEnded: false}), session.turn.waits, at);
}

function withoutTool(session: Session, toolId: string | undefined): Session {
  return toolId ? withTurn(session, {tools: session.turn.tools.filter(({id}) => id !== toolId)}) : session;
}

function noteTool(session: Session, tool: ToolCall): Session {
  return withTurn(session, {tools: [...withoutTool(session, tool.id).turn.tools.slice(1 - toolsKept), tool]});
}

function endCall(session: Session, {actor, call, toolId}: SignalOf<'tool-end'>, at: number): Session {
  const ended = session.turn.waits.find(
    wait => wait.actor === actor && wait.call === call && (!toolId || [toolId, ''].includes(wait.toolId)),
  );
  return endWaits(
    withoutTool(session, toolId),
    wait => wait === ended || (wait.actor === actor && (call === '' || wait.call === '')),
    at,
  );
}

function endWaits(session: Session, isOver: (wait: Wait) => boolean, at: number): Session {
  const waits = session.turn.waits.filter(wait => !isOver(wait));
  return waits.length === session.turn.waits.length ? session : continueTurn(session, waits, at);
}

function endSubagent(
  session: Session,
  {actor, isUnconfirmed}: {actor: string; isUnconfirmed?: boolean},
  at: number,
): Session {
  const subagents = session.turn.subagents.filter(other => other !== actor);
  const rest = endWaits(
    withTurn(changeBackground(session, {ended: actor}), {subagents}),
    wait => wait.actor === actor,
    at,
  );
  const wasLast = session.turn.subagents.includes(actor) && subagents.length === 0 && rest.turn.waits.length === 0;
  const {heldEnd} = rest.turn;
  if (!wasLast || !heldEnd || heldEnd.background) return rest;
  // The subagent's report may be about to start a turn.
  return isUnconfirmed ? withTurn(rest, {heldEnd: {...heldEnd, isUnconfirmed}}) : releaseHeldEnd(rest, at);
}

/** Closes an unread `done` item, and holds its result in case the turn reports no further end. */
function holdEnd(session: Session, isUnconfirmed: boolean): Session {
  const {item} = session;
  if (session.turn.state !== 'done' || item?.closed !== null) return session;
  const heldEnd = {id: item.id, summary: item.summary, background: false, isUnconfirmed};
  return withTurn(closeItem(session, 'over'), {heldEnd});
}

function addWait(
  session: Session,
  {request, call, actor}: Omit<SignalOf<'wait'>, 'kind'>,
  {id, at, isCut = false, cwd = ''}: EventStamp,
): Session {
  const tool = session.turn.tools.findLast(each => each.call === call);
  const {roots = {project: session.place.cwd, home: ''}} = session.place;
  const risks = request.acts
    ? findRisks(request.acts, {...roots, folder: tool?.folder || cwd || session.place.cwd})
    : [];
  const wait = {
    id,
    kind: request.kind,
    call,
    toolId: tool?.id ?? '',
    folder: tool?.folder ?? '',
    actor,
    summary: excerpt(nameFolder(request, tool?.folder || cwd, session.place.cwd).summary),
    text: request.body.slice(0, searchedLength),
    isCut,
    ...(risks.length > 0 && {risks}),
    since: at,
  };
  // Two hooks may report one request. If anything differs it is another request, even for the same file or command.
  const isRepeat = (other: Wait): boolean =>
    (['call', 'actor', 'text'] as const).every(field => other[field] === wait[field]) &&
    (tool ? other.toolId === tool.id : other.toolId !== '' || other.summary === wait.summary);
  if (call !== '' && session.turn.waits.some(isRepeat)) return session;
  // An earlier wait that named no call was a guess at this request, and is dropped.
  const others = session.turn.waits.filter(other => other.call !== '');
  const waiting = withoutTool(actor === '' ? session : holdEnd(session, false), tool?.id);
  return continueTurn(withTurn(waiting, {hasEnded: false}), [...others, wait], at);
}

/** A stall keeps one item, whose text follows its cause and its times. */
function blockIfLong(session: Session, stamp: EventStamp): Session {
  const {turn} = session;
  if (!turn.stall || stamp.at - turn.stall.since < stallBlocksAfterMs) return session;
  const summary = describeStall(turn.stall, stamp.at);
  if (turn.waits.length > 0) return rewordWait(session, summary);
  return addWait(session, {request: plainRequest('stall', summary), call: '', actor: ''}, stamp);
}

/** Changes the text of a session's only wait. The item keeps its id, and so does not alert again. */
export function rewordWait(session: Session, summary: string): Session {
  const {item, turn} = session;
  const [wait] = turn.waits;
  if (!wait || wait.summary === summary) return session;
  return withTurn({...session, item: item && {...item, summary}}, {summary, waits: [{...wait, summary}]});
}

function endStall(session: Session, at: number): Session {
  return session.turn.stall ? endWaits(withTurn(session, {stall: null}), ({kind}) => kind === 'stall', at) : session;
}

function endTurn(
  session: Session,
  {
    summary: text,
    isHeld: background = false,
    isUnconfirmed,
  }: {summary: string; isHeld?: boolean; isUnconfirmed?: boolean},
  {id, at}: EventStamp,
): Session {
  const summary = summarizeReply(text) || 'Finished';
  const isWorkLeft = background || session.turn.subagents.length > 0 || subagentWaits(session).length > 0;
  if (!isWorkLeft && !isUnconfirmed) return finish(session, 'done', id, summary, at);
  const heldEnd = {id, summary, background, isUnconfirmed: !isWorkLeft};
  const holding = withTurn(session, {heldEnd, activity: null, hasEnded: true});
  return continueTurn(holding, subagentWaits(session), at);
}

function stop(session: Session, state: SessionState, at: number): Session {
  const summary = session.turn.state === 'blocked' ? describeTurn(session) : session.turn.summary;
  const background = state === 'gone' ? [] : session.turn.background.filter(work => !isAwaited(work));
  const helpers = session.turn.helpers.filter(({outlivesTurn}) => outlivesTurn && state !== 'gone');
  const cleared = {activity: null, waits: [], subagents: [], heldEnd: null, hasEnded: true};
  const stopped = {...cleared, summary, background, helpers};
  return enter(withTurn(closeBlockedItem(settlePrompts(session, state)), stopped), state, at);
}

function finish(session: Session, state: 'done' | 'failed', id: string, summary: string, at: number): Session {
  const stopped = withTurn(stop(settlePrompts(session, state, id, summary), state, at), {summary, since: at});
  return holdAlertForNewWork(withItem(stopped, id, state, summary, at));
}

/** An agent's end may be reported twice, by its hook and by its exit. */
function describeLeaving({turn: {state, heldEnd, leftWhile}}: Session): Session['turn']['leftWhile'] {
  if (state === 'gone') return leftWhile;
  return state === 'blocked' || (state === 'working' && !heldEnd?.isUnconfirmed) ? state : '';
}

function leave(session: Session, isReplaced: boolean, at: number): Session {
  // The user typed the command that replaced the session, and so has seen its result.
  if (isReplaced) return withTurn(stop(markRead(session), 'gone', at), {isReplaced});
  // Someone who quits while a subagent still works has seen the turn's end.
  const wasSeen = session.identity.isAttended && session.turn.heldEnd?.background;
  return stop(wasSeen ? session : releaseHeldEnd(session, at), 'gone', at);
}

function releaseHeldEnd(session: Session, at: number): Session {
  const {heldEnd} = session.turn;
  return heldEnd ? finish(session, 'done', heldEnd.id, heldEnd.summary, at) : session;
}

function seeBusy(session: Session, at: number): Session {
  if (session.turn.state === 'gone' || session.turn.state === 'failed') return session;
  return continueTurn(holdEnd(session, true), [], at);
}

function seeIdle(session: Session, at: number): Session {
  if (!isInTurn(session)) return session;
  return session.turn.heldEnd ? releaseHeldEnd(session, at) : stop(session, 'idle', at);
}
