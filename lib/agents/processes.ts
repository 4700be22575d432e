import path from 'node:path';
import type {AgentProcess, Pane} from '../core/panes';
import {type ProcessId, runsIn} from '../core/place';
import type {Session} from '../core/session';
import {realFolder} from '../system/files';
import type {ProcessInfo} from '../system/process-reader';
import {ancestry, lookupIn, type ProcessLookup, processes} from '../system/processes';
import {findAgent, findOwner, knownAgents} from '.';
import type {KnownAgent} from './agent';
import {findScript, isInterpreted, ownArguments} from './programs';

export function isAgent(info: Pick<ProcessInfo, 'argv'>): boolean {
  return !!findOwner(info.argv);
}

export function isAgentOrViewer(argv: string[]): boolean {
  return isAgent({argv}) || knownAgents().some(agent => agent.showsOthers?.(argv));
}

/** On Linux an agent forks before it runs a hook or a tool, and for that moment has a child that looks like itself. */
function isForkOfAgent({isOnlyForked, parent, argv}: ProcessInfo, read: ProcessLookup): boolean {
  return !!isOnlyForked && `${read(parent)?.argv}` === `${argv}`;
}

/** A script's child with the same arguments is only a copy of it, such as a subshell. */
function isLauncherOf({pid, argv}: ProcessInfo, child: ProcessInfo): boolean {
  return child.parent === pid && (isInterpreted(argv) || (findScript(argv) > 0 && `${argv}` !== `${child.argv}`));
}

/** The agent's own processes above this one. One launcher may start another. */
export function findLaunchers(agent: KnownAgent, {parent}: ProcessInfo, read: ProcessLookup): ProcessId[] {
  const above = read(parent);
  if (!above || !agent.roleOf(above.argv)) return [];
  return [{pid: above.pid, started: above.started}, ...findLaunchers(agent, above, read)];
}

/** Every running agent program, with the pane whose process tree holds it. */
export async function findAgentProcesses(panes: Pane[], all: ProcessInfo[]): Promise<AgentProcess[]> {
  const read = lookupIn(all);
  const found = all.filter(isAgent);
  const folders = await processes.foldersOf(found.map(({pid}) => pid));
  const panesByPid = new Map(panes.map(pane => [pane.pid, pane]));
  const lineOf = (pid: number): ProcessInfo[] => ancestry(pid, read);
  return knownAgents().flatMap(agent => {
    const running = found.filter(
      info => findOwner(info.argv) === agent && agent.roleOf(info.argv) === 'agent' && !isForkOfAgent(info, read),
    );
    // A package's launcher stays as the parent of the real program.
    const launchers = new Set(running.filter(info => running.some(child => isLauncherOf(info, child))));
    const viewers = running.length > 0 ? agent.findViewers?.(all) : undefined;
    return running
      .filter(info => !launchers.has(info))
      .map(info => {
        const viewer = viewers ? viewers.viewerOf(lineOf(info.pid)) : info.pid;
        const line = lineOf(viewer ?? 0);
        const depth = line.findIndex(({pid}) => panesByPid.has(pid));
        const pane = panesByPid.get(line[depth]?.pid ?? 0);
        const callers = line.slice(1, depth + 1).filter(caller => !launchers.has(caller));
        const own = folders.get(info.pid);
        return {
          pid: info.pid,
          started: info.started,
          agent: agent.id,
          cwd: own ? realFolder(path.resolve(own, agent.folderArgument?.(info.argv) ?? '')) : null,
          pane: pane ? {socket: pane.socket, serverPid: pane.serverPid, id: pane.id} : null,
          launchers: findLaunchers(agent, info, read),
          args: ownArguments(info.argv),
          isInCharge: viewer === info.pid && !viewers?.pids.has(info.pid) && !callers.some(isAgent),
        };
      });
  });
}

/** Whether a process's arguments end as those do that resume this session. */
export function resumes({agent, args}: AgentProcess, {identity}: Session): boolean {
  const words = identity.agent === agent && findAgent(agent)?.resume(identity.sessionId);
  return !!words && words.slice(1).join('\0') === args.slice(1 - words.length).join('\0');
}

/** Whether the session runs in this process, which was started to resume it. */
export function isResumedIn(session: Session, process: AgentProcess): boolean {
  return runsIn(session, process) && resumes(process, session);
}
