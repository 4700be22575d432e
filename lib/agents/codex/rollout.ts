// The rollout file is internal to Codex. With or without the shared daemon, it tells how a turn ended.
import {shellWork} from '../../core/background';
import type {ReportedWork, Session} from '../../core/session';
import {listOf, reader, shape, text, unwrapError} from '../fields';
import {parseJson, readLastEntries} from '../json-files';

export const turnBoundary = /"type":"(task_started|task_complete|turn_aborted)"/;
const readEntry = reader({
  timestamp: text,
  payload: shape({
    type: text,
    turn_id: text,
    turn_attribution: shape({turn_trigger: text}),
    error: shape({message: text}),
    goal: shape({status: text}),
    item: shape({text, content: listOf(shape({text}))}),
  }),
});

/** The start or the end of a turn. `trigger` is what started it, such as `user` or `goal`; a command has none. */
export type Boundary = Record<'turnId' | 'trigger' | 'error', string> & {
  at: number;
  isRunning: boolean;
  isComplete: boolean;
};

/** Returns null where the file does not say. */
export function readBoundary(file: string): Boundary | null {
  const {timestamp, payload} = readEntry(readLastEntries(file, turnBoundary).at(-1));
  if (!/^(task_started|task_complete|turn_aborted)$/.test(payload.type)) return null;
  return {
    at: Date.parse(timestamp),
    turnId: payload.turn_id,
    trigger: payload.turn_attribution.turn_trigger,
    error: unwrapError(payload.error.message),
    isRunning: payload.type === 'task_started',
    isComplete: payload.type === 'task_complete',
  };
}

/** Returns null while a turn runs, and where the file does not say. */
export function readTurnEnd(file: string): Boundary | null {
  const boundary = readBoundary(file);
  return boundary?.isRunning ? null : boundary;
}

export function hasActiveGoal(file: string): boolean {
  return readEntry(readLastEntries(file, /"type":"thread_goal_\w+"/).at(-1)).payload.goal.status === 'active';
}

/** The last thing that the agent has said; empty if that was before `since`. */
export function readReply(file: string, since: number): string {
  const {timestamp, payload} = readEntry(readLastEntries(file, /"item":\{"type":"AgentMessage"/).at(-1));
  return Date.parse(timestamp) >= since ? payload.item.content.map(part => part.text).join('\n') : '';
}

/** The plan that was last proposed, whose dialog outlasts a turn that mail starts; empty if there is none. */
export function readPlan(file: string): string {
  return readEntry(readLastEntries(file, /"type":"Plan"/).at(-1)).payload.item.text;
}

const aboutCommands = /"name":"exec_command"|Process running with session ID|"type":"CommandExecution"/;
const readCommandEntry = reader({
  timestamp: text,
  payload: shape({type: text, call_id: text, arguments: text, output: text, item: shape({id: text})}),
});
const readArguments = reader({cmd: text});

/**
 * A command that outlasts its call goes on in a background terminal. No hook tells of that, or of its end.
 * Commands from before `since` may be those of an earlier run, which ended without a word.
 */
export function readBackground({identity, turn}: Session, since: number): ReportedWork[] {
  const running = new Map<string, ReportedWork>(turn.background.map(work => [work.id, work]));
  const commands = new Map<string, string>();
  for (const {timestamp, payload} of readLastEntries(identity.transcript, aboutCommands).map(readCommandEntry)) {
    const {type, call_id: id} = payload;
    if (type === 'function_call' && Date.parse(timestamp) >= since)
      commands.set(id, readArguments(parseJson(payload.arguments)).cmd);
    const command = commands.get(id);
    if (command && /^Process running with session ID \d+$/m.test(payload.output.slice(0, 200)))
      running.set(id, shellWork(id, command));
    if (type === 'item_completed') for (const each of [running, commands]) each.delete(payload.item.id);
  }
  return [...running.values()];
}

/** The calls of commands whose output the model still waits for. */
export function readAwaitedCommands({identity}: Session): Set<string> {
  const awaited = new Set<string>();
  const entries = readLastEntries(identity.transcript, /"name":"exec_command"|"type":"function_call_output"/);
  for (const {payload} of entries.map(readCommandEntry)) {
    if (payload.type === 'function_call') awaited.add(payload.call_id);
    if (payload.type === 'function_call_output') awaited.delete(payload.call_id);
  }
  return awaited;
}
