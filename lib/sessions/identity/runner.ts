// Which process ran a hook.
import type {KnownAgent} from '../../agents/agent';
import type {Origin} from '../../core/event';
import {ownPidOf, type ProcessId, type Sandbox} from '../../core/place';
import type {Session} from '../../core/session';
import {innerPidOf, isOtherSpace, visiblePidOf} from '../../system/pid-spaces';
import type {ProcessInfo} from '../../system/process-reader';
import {ancestry, type ProcessLookup} from '../../system/processes';

/** `info` is missing if the process has exited, and `id` then has no start time. */
export type Runner = {id: ProcessId; info?: ProcessInfo};

/** Past this age an event's pid may have been reused, so the process must look like the agent too. */
export const freshMs = 5000;

/** The pid that the hook reported. In a sandbox, the daemon sees another pid. */
function reportedPid(agent: KnownAgent | undefined, origin: Origin): number {
  return agent?.declare?.(origin)?.pid ?? origin.parentPid;
}

export function sandboxOf(agent: KnownAgent | undefined, origin: Origin, runner: Runner | null): Sandbox | undefined {
  if (!isOtherSpace(origin.pidSpace)) return undefined;
  return {space: origin.pidSpace, pid: runner ? innerPidOf(runner.id.pid) : reportedPid(agent, origin)};
}

/** True if the hook names the very process that the session is tied to. This reads no process. */
export function isFromOwnProcess(session: Session, agent: KnownAgent | undefined, origin: Origin): boolean {
  const space = isOtherSpace(origin.pidSpace) ? origin.pidSpace : undefined;
  return session.place.sandbox?.space === space && ownPidOf(session) === reportedPid(agent, origin);
}

function toRunner(info: ProcessInfo): Runner {
  return {id: {pid: info.pid, started: info.started}, info};
}

/** Returns null for a plain script, and for a process in a sandbox that the daemon cannot see. */
export function findRunner(agent: KnownAgent, origin: Origin, age: number, read: ProcessLookup): Runner | null {
  const pid = visiblePidOf(reportedPid(agent, origin), origin.pidSpace);
  if (!pid) return null;
  const exited = {id: {pid, started: ''}};
  if (agent.declare?.(origin)) {
    const info = read(pid);
    return info && (age < freshMs || agent.roleOf(info.argv)) ? toRunner(info) : exited;
  }
  // A shell may stand between the agent and its hook.
  const line = ancestry(pid, read, 2);
  if (line.length === 0) return agent.roleOf([origin.parentName]) ? exited : null;
  const info = line.find(({argv}) => agent.roleOf(argv));
  return info ? toRunner(info) : null;
}

export function isShared(agent: KnownAgent, runner: Runner | null): boolean {
  return agent.roleOf(runner?.info?.argv ?? []) === 'shared';
}
