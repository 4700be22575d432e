import {closeItem, markRead, withItem} from './items';
import {describeTurn, notePrompt, noteScheduled} from './prompts';
import {type HeldEnd, isInTurn, type Session, type SessionState, type ToolCall, type Wait} from './session';
import {nameFolder, type Request, type Signal} from './signal';
import {excerpt} from './text';

/** The event that carries a signal. */
export type Occasion = {id: string; at: number; isCut?: boolean; cwd?: string};

const toolsKept = 32;
const searchedLength = 16_000;

export function reduce(session: Session, signal: Signal, occasion: Occasion): Session {
  const {at} = occasion;
  switch (signal.kind) {
    case 'start': {
      // A reminder of the last session's end can arrive under the id of the one that replaced it.
      const started = signal.replaces && session.prompt === '' ? {...session, hasEnded: true} : session;
      return session.state === 'gone' ? enter(started, 'idle', at) : started;
    }
    case 'prompt':
      return beginTurn(session, signal.text, signal.byPerson, at);
    case 'prompt-source':
      return {...session, nextPromptSource: signal.source};
    case 'tool-start': {
      const noted = signal.tool ? noteTool(session, signal.tool) : session;
      return signal.actor === '' ? resumeWork(noted, at) : noted;
    }
    case 'tool-end':
      return endCall(session, signal, at);
    case 'subagent-start':
      return {...session, subagents: [...new Set([...session.subagents, signal.actor])]};
    case 'subagent-end':
      return endSubagent(session, signal.actor, at);
    case 'wait':
      return {...addWait(session, signal.request, signal.call, signal.actor, occasion), hasWaited: true};
    case 'decided':
      return endWaits(session, wait => wait.id === signal.waitId, at);
    case 'wait-reminder':
      return session.hasWaited || session.waits.length > 0
        ? session
        : addWait(session, signal.request, '', '', occasion);
    case 'turn-end':
      if (signal.isEcho && signal.turn !== '' && signal.turn === session.endedTurn) return session;
      return endTurn(
        {...noteScheduled(session, signal.scheduled), endedTurn: signal.turn},
        signal.summary,
        signal.background,
        occasion,
      );
    case 'end-reminder':
      return session.hasEnded || session.waits.length > 0 ? session : endTurn(session, signal.summary, false, occasion);
    case 'fail':
      return finish(session, 'failed', occasion.id, excerpt(signal.summary), at);
    case 'interrupt':
      return session.state === 'gone' ? session : stop(session, 'idle', at);
    case 'end': {
      const {isReplaced, heir = isReplaced ? 'next' : session.heir} = signal;
      return {...leave(session, isReplaced, at), heir};
    }
    case 'note': {
      const summary = excerpt(signal.summary);
      return withItem({...stop(session, 'idle', at), summary}, occasion.id, signal.item, summary, at);
    }
    case 'seen-busy':
      return seeBusy(session, at);
    case 'seen-idle':
      return seeIdle(session, at);
    case 'telemetry':
      return session;
  }
}

function enter(session: Session, state: SessionState, at: number): Session {
  if (session.state === state) return session;
  return {...session, state, since: at, isReplaced: false, heir: null};
}

/** A session that is in the middle of a turn is blocked on its newest wait, or else working. */
function continueTurn(session: Session, waits: Wait[], at: number): Session {
  const wait = waits.at(-1);
  if (!wait) {
    const summary = session.held?.summary ?? describeTurn(session);
    return enter({...closeBlockedItem(session), waits, summary}, 'working', at);
  }
  const blocked = enter({...session, waits, summary: wait.summary}, 'blocked', at);
  return session.item?.id === wait.id ? blocked : withItem(blocked, wait.id, 'blocked', wait.summary, wait.since);
}

function closeBlockedItem(session: Session): Session {
  return session.item?.kind === 'blocked' ? closeItem(session, 'over') : session;
}

function subagentWaits(session: Session): Wait[] {
  return session.waits.filter(wait => wait.actor !== '');
}

function beginTurn(session: Session, text: string, byPerson: boolean, at: number): Session {
  const waits = subagentWaits(session);
  return continueTurn(
    {...notePrompt(session, text, byPerson), tools: [], held: null, hasEnded: false, hasWaited: waits.length > 0},
    waits,
    at,
  );
}

/** A tool that starts after the turn's end shows that it was not the end, as when a Stop hook sends the agent back. */
function resumeWork(session: Session, at: number): Session {
  const resumed = session.state === 'done' ? closeItem(session, 'over') : session;
  return continueTurn({...resumed, held: null, hasEnded: false}, session.waits, at);
}

function withoutTool(session: Session, toolId: string | undefined): Session {
  return toolId ? {...session, tools: session.tools.filter(({id}) => id !== toolId)} : session;
}

function noteTool(session: Session, tool: ToolCall): Session {
  return {...session, tools: [...withoutTool(session, tool.id).tools.slice(1 - toolsKept), tool]};
}

function endCall(session: Session, {actor, call, toolId}: Extract<Signal, {kind: 'tool-end'}>, at: number): Session {
  const ended = session.waits.find(
    wait => wait.actor === actor && wait.call === call && (!toolId || [toolId, ''].includes(wait.toolId)),
  );
  return endWaits(
    withoutTool(session, toolId),
    wait => wait === ended || (wait.actor === actor && (call === '' || wait.call === '')),
    at,
  );
}

function endWaits(session: Session, isOver: (wait: Wait) => boolean, at: number): Session {
  const waits = session.waits.filter(wait => !isOver(wait));
  return waits.length === session.waits.length ? session : continueTurn(session, waits, at);
}

function endSubagent(session: Session, actor: string, at: number): Session {
  const subagents = session.subagents.filter(other => other !== actor);
  const rest = endWaits({...session, subagents}, wait => wait.actor === actor, at);
  const wasLast = session.subagents.includes(actor) && subagents.length === 0 && rest.waits.length === 0;
  return wasLast && !rest.held?.background ? releaseHeldEnd(rest, at) : rest;
}

/** Takes back an end that nobody has seen, and keeps it in case no other follows. */
function holdEnd(session: Session): Session {
  const {item} = session;
  if (session.state !== 'done' || item?.closed !== null) return session;
  const held: HeldEnd = {id: item.id, summary: item.summary, background: false};
  return {...closeItem(session, 'over'), held};
}

function addWait(
  session: Session,
  request: Request,
  call: string,
  actor: string,
  {id, at, isCut = false, cwd = ''}: Occasion,
): Session {
  const tool = session.tools.findLast(each => each.call === call);
  const wait = {
    id,
    kind: request.kind,
    call,
    toolId: tool?.id ?? '',
    folder: tool?.folder ?? '',
    actor,
    summary: excerpt(nameFolder(request, tool?.folder || cwd, session.cwd).summary),
    text: request.body.slice(0, searchedLength),
    isCut,
    since: at,
  };
  // Two hooks may report one request. Any difference makes it another, even for the same file or command.
  const isRepeat = (other: Wait): boolean =>
    (['call', 'actor', 'text'] as const).every(field => other[field] === wait[field]) &&
    (tool ? other.toolId === tool.id : other.toolId !== '' || other.summary === wait.summary);
  if (call !== '' && session.waits.some(isRepeat)) return session;
  // A wait that named no call was the best guess at this one.
  const others = session.waits.filter(other => other.call !== '');
  const waiting = withoutTool(actor === '' ? session : holdEnd(session), tool?.id);
  return continueTurn({...waiting, hasEnded: false}, [...others, wait], at);
}

function endTurn(session: Session, text: string, background: boolean, {id, at}: Occasion): Session {
  const summary = excerpt(text) || 'Finished';
  const isWorkLeft = background || session.subagents.length > 0 || subagentWaits(session).length > 0;
  if (!isWorkLeft) return finish(session, 'done', id, summary, at);
  return continueTurn({...session, held: {id, summary, background}, hasEnded: true}, subagentWaits(session), at);
}

function stop(session: Session, state: SessionState, at: number): Session {
  const summary = session.state === 'blocked' ? describeTurn(session) : session.summary;
  return enter(
    {...closeBlockedItem(session), summary, waits: [], subagents: [], held: null, hasEnded: true},
    state,
    at,
  );
}

function finish(session: Session, state: 'done' | 'failed', id: string, summary: string, at: number): Session {
  return withItem({...stop(session, state, at), summary, since: at}, id, state, summary, at);
}

function leave(session: Session, isReplaced: boolean, at: number): Session {
  // The user typed the command that replaced the session, and so has seen its result.
  if (isReplaced) return {...stop(markRead(session), 'gone', at), isReplaced};
  // Someone who quits with a server still running in the background has seen the turn's end.
  const wasSeen = session.isAttended && session.held?.background;
  return stop(wasSeen ? session : releaseHeldEnd(session, at), 'gone', at);
}

function releaseHeldEnd(session: Session, at: number): Session {
  return session.held ? finish(session, 'done', session.held.id, session.held.summary, at) : session;
}

function seeBusy(session: Session, at: number): Session {
  if (session.state === 'gone' || session.state === 'failed') return session;
  return continueTurn(holdEnd(session), [], at);
}

function seeIdle(session: Session, at: number): Session {
  if (!isInTurn(session)) return session;
  return session.held ? releaseHeldEnd(session, at) : stop(session, 'idle', at);
}
