// A session's events.jsonl is internal to Copilot. It holds the replies, answers and aborts that its hooks leave out.
import path from 'node:path';
import {findSent} from '../../core/prompts';
import {isInTurn, type Session} from '../../core/session';
import type {Signal} from '../../core/signal';
import type {QueuedPrompt} from '../../core/steering';
import {anything, listOf, members, reader, shape, text, unwrapError} from '../fields';
import {readLastEntries} from '../json-files';
import {configFolder} from './plan';

const wanted =
  /"type":"(user\.message|assistant\.message|permission\.(requested|completed)|abort|session\.(start|error))"/;
const readEntry = reader({
  type: text,
  timestamp: text,
  agentId: text,
  data: shape({
    content: text,
    delivery: text,
    agentMode: text,
    output: shape({decision: text, reason: text}),
    message: text,
    requestId: text,
    toolCallId: text,
    parentToolCallId: text,
    toolName: text,
    executionMode: text,
    cancelled: anything,
    kind: shape({agentId: text}),
    result: shape({content: text}),
    permissionRequest: shape({fullCommandText: text}),
    promptRequest: members,
    toolRequests: listOf(anything),
  }),
});

export type LogEntry = ReturnType<typeof readEntry> & {at: number};

export function logOf({identity: {sessionId}, launch}: Session): string {
  return path.join(
    launch.variables.COPILOT_HOME || configFolder(),
    'session-state',
    path.basename(sessionId),
    'events.jsonl',
  );
}

export function readLog(session: Session, lines = wanted): LogEntry[] {
  return readLastEntries(logOf(session), lines)
    .map(readEntry)
    .map(entry => ({...entry, at: Date.parse(entry.timestamp)}));
}

function lastTurnOf(entries: LogEntry[]): LogEntry[] {
  return entries.slice(entries.findLastIndex(({type, agentId}) => type === 'user.message' && agentId === '') + 1);
}

/** True if the log is not understood, or while an MCP tool runs, which may open a form. Only those have a dash in their names. */
export function mayShowMoreThanLog(session: Session): boolean {
  const entries = readLog(session, /"type":"(user\.message|tool\.execution_(start|complete))"/);
  const turn = lastTurnOf(entries);
  const ended = new Set(turn.filter(({type}) => type.endsWith('complete')).map(({data}) => data.toolCallId));
  return entries.length === 0 || turn.some(({data}) => data.toolName.includes('-') && !ended.has(data.toolCallId));
}

/**
 * Whether a subagent has a report that has not been handed to its parent, and so will start another turn. It is handed
 * over in a notification, as the result of a call that waited for it, or when the parent reads it. One that starts in
 * the background owes its report at once, since its first hook may come after its parent's end.
 */
export function isReportDue(session: Session): boolean {
  const lines =
    /^\{"type":"((user|assistant)\.message|subagent\.(started|completed)|system\.notification|tool\.execution_complete)"/;
  /** By each subagent's id, the call that started it. */
  const due = new Map<string, string>();
  const backgroundCalls = new Set<string>();
  for (const {type, agentId, data} of lastTurnOf(readLog(session, lines))) {
    if (type === 'subagent.started' && data.executionMode === 'background') {
      due.set(agentId, data.toolCallId);
      backgroundCalls.add(data.toolCallId);
    } else if (type === 'assistant.message' && data.parentToolCallId !== '') due.set(agentId, data.parentToolCallId);
    else if (type === 'subagent.completed' && data.cancelled === true) due.delete(agentId);
    else if (type === 'system.notification') due.delete(data.kind.agentId);
    else if (type === 'tool.execution_complete' && !backgroundCalls.has(data.toolCallId))
      for (const [id, call] of due) if (data.toolCallId === call || data.result.content.includes(id)) due.delete(id);
  }
  return due.size > 0;
}

/** Whether a Stop hook of the latest turn still runs, or has sent Copilot back. */
export function isKeptByStopHook(session: Session): boolean {
  const lines = /^\{"type":"(user\.message|hook\.(start|end)",.{0,100}"hookType":"agentStop)"/;
  const last = readLog(session, lines).findLast(({agentId}) => agentId === '');
  return last?.type === 'hook.start' || (last?.type === 'hook.end' && last.data.output.decision === 'block');
}

/** Whether a prompt is the reason with which a Stop hook has sent Copilot back since the last prompt. */
export function isSentBackWith(session: Session, prompt: string): boolean {
  const ends = readLog(session, /^\{"type":"hook\.(start|end)",.{0,100}"hookType":"agentStop"/);
  const last = ends.findLast(({agentId, at}) => agentId === '' && at >= session.turn.promptAt);
  // A log that lags cannot show that a person wrote it.
  if (last?.type !== 'hook.end') return !!last && !!session.turn.heldEnd;
  const {decision, reason} = last.data.output;
  return decision === 'block' && reason.trim() !== '' && prompt.trim().startsWith(reason.trim().slice(0, 200));
}

export function isOnAutopilot(entries: LogEntry[]): boolean {
  return (
    entries.findLast(({type, agentId}) => type === 'user.message' && agentId === '')?.data.agentMode === 'autopilot'
  );
}

/** The turn's final message; empty while it has not been written. */
export function findReply(entries: LogEntry[], since: number): string {
  const last = entries.findLast(({type, agentId}) => agentId === '' && type.endsWith('.message'));
  const isFinal = last?.type === 'assistant.message' && last.data.toolRequests.length === 0;
  return isFinal && last.at >= since ? last.data.content : '';
}

export function findSteers(session: Session): string[] {
  const steers = session.queued.filter(({way}) => way === 'steer');
  const logged = steers.length > 0 && isInTurn(session) ? readLog(session) : [];
  const hasJoined = (prompt: QueuedPrompt): boolean =>
    logged.some(
      ({at, data}) => data.delivery === 'steering' && at >= prompt.queuedAt && findSent([prompt], data.content),
    );
  return steers.filter(hasJoined).map(({id}) => id);
}

/** An error or an abort that ended the session's turn. */
export function findTurnEnd(session: Session, entries: LogEntry[]): Signal | null {
  const last = entries.findLast(({type, agentId}) => agentId === '' && !type.startsWith('permission.'));
  if (!last || !(last.at >= session.turn.since)) return null;
  if (last.type === 'abort') return {kind: 'seen-idle'};
  return last.type === 'session.error'
    ? {kind: 'fail', summary: unwrapError(last.data.message) || 'The turn failed'}
    : null;
}

/** The permissions of this turn that still wait, and when the last one was answered. */
export function findPermissions(entries: LogEntry[]): {unanswered: LogEntry[]; answeredAt: number} {
  const turn = lastTurnOf(entries);
  const answers = turn.filter(({type}) => type === 'permission.completed');
  const answered = new Set(answers.map(({data}) => data.requestId));
  return {
    unanswered: turn.filter(({type, data}) => type === 'permission.requested' && !answered.has(data.requestId)),
    answeredAt: answers.at(-1)?.at ?? 0,
  };
}
