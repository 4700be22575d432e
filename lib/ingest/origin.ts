import type {Origin} from '../core/event';
import type {AgentProcess} from '../core/panes';
import {isSamePane, type ProcessId, type Session} from '../core/session';
import type {Signal} from '../core/signal';
import type {Host} from '../hosts/host';
import {realFolder} from '../system/files';
import type {ProcessInfo} from '../system/process-reader';
import {ancestry, type ProcessLookup, prepareLookup, readProcess} from '../system/processes';
import {findAgents} from '../tracker/agents';

/** The processes as they were just before a commit, which cannot wait for them to be read. */
export type Surroundings = {read: ProcessLookup; agents: AgentProcess[]};
export type Arrival = {session: Session | undefined; host: Host; origin: Origin; signal: Signal};

/** For events that came from no hook. */
export const noSurroundings: Surroundings = {read: readProcess, agents: []};

/** Past this age an event's pid may have been reused, so the process must look like the agent too. */
const freshMs = 5000;

function idOf({pid, started}: ProcessInfo): ProcessId {
  return {pid, started};
}

/** The process that ran the hook: null for a plain script, and one that has no start time if it has exited. */
function findRunner(
  host: Host,
  origin: Origin,
  age: number,
  read: ProcessLookup,
): (ProcessId & {isEmbedded?: boolean}) | 'shared' | null {
  const declared = host.declare?.(origin)?.pid;
  if (declared) {
    const info = read(declared);
    return info && (age < freshMs || host.roleOf(info.argv)) ? idOf(info) : {pid: declared, started: ''};
  }
  // A shell may stand between the agent and its hook.
  const [parent, grandparent] = ancestry(origin.parentPid, read, 2);
  if (!parent) return host.roleOf([origin.parentName]) ? {pid: origin.parentPid, started: ''} : null;
  const runner = [parent, grandparent].find(info => info && host.roleOf(info.argv));
  if (!runner) return null;
  const role = host.roleOf(runner.argv);
  return role === 'shared' ? role : {...idOf(runner), isEmbedded: role === 'embedded'};
}

/** Behind a shared server, the session is shown by one of the agent's processes that are in its folder right now. */
function findSuspects(session: Session, isFresh: boolean, running: AgentProcess[]): ProcessId[] {
  const agents = running.filter(agent => agent.agent === session.agent);
  const known = session.processes.filter(process => agents.some(agent => agent.pid === process.pid));
  if (known.length > 0 && !isFresh) return session.processes;
  const folder = realFolder(session.cwd);
  const here = agents.filter(agent => agent.cwd === null || agent.cwd === folder);
  return here.map(({pid, started}) => ({pid, started}));
}

function withClaim(session: Session, claim: Origin['pane']): Session {
  return isSamePane(claim, session.claim) ? session : {...session, claim, isClaimSeen: false};
}

function startsAnew(session: Session, signal: Signal): boolean {
  return signal.kind === 'start' || session.state === 'gone';
}

/** Most events come from the process that their session is already tied to, and need no look at any other. */
function isAlreadyTied(session: Session, host: Host | undefined, origin: Origin, signal: Signal): boolean {
  if (startsAnew(session, signal)) return false;
  if (session.isShared) return signal.kind !== 'prompt';
  return session.processes[0]?.pid === (host?.declare?.(origin)?.pid ?? origin.parentPid);
}

export async function lookAround(arrivals: Arrival[]): Promise<Surroundings> {
  // After an end, the session's next event in the same commit starts it anew.
  const untied = arrivals.filter(
    ({session, host, origin, signal}) =>
      !session || signal.kind === 'end' || !isAlreadyTied(session, host, origin, signal),
  );
  if (untied.length === 0) return noSurroundings;
  const read = await prepareLookup();
  const isShared = untied.some(({host, origin}) => findRunner(host, origin, 0, read) === 'shared');
  return {read, agents: isShared ? await findAgents([]) : []};
}

/** Ties a session to the process and the pane that an event came from. */
export function applyOrigin(
  session: Session,
  host: Host | undefined,
  origin: Origin,
  signal: Signal,
  age: number,
  {read, agents}: Surroundings,
): Session {
  // Our module in Claude Code sends this, without the variables that name the process.
  if (signal.kind === 'prompt-source' || isAlreadyTied(session, host, origin, signal)) return session;
  const declared = host?.declare?.(origin);
  const isFresh = startsAnew(session, signal);
  const runner = host ? findRunner(host, origin, age, read) : null;
  if (runner === 'shared') {
    return {...withClaim(session, null), isShared: true, processes: findSuspects(session, isFresh, agents)};
  }
  if (runner) {
    const isAttended = declared?.isAttended ?? true;
    const {isEmbedded, ...process} = runner;
    // An editor may have been started from a pane, and hand its variables down.
    return {...withClaim(session, isEmbedded ? null : origin.pane), isShared: false, isAttended, processes: [process]};
  }
  if (session.isShared && !isFresh) return session;
  const isTurnStart = isFresh || signal.kind === 'prompt' || session.lastEventId === '';
  const parent = !host && isTurnStart && age < freshMs && read(origin.parentPid);
  const placed = parent ? {...session, hookParent: idOf(parent)} : session;
  const claimed = origin.pane ? withClaim(placed, origin.pane) : placed;
  return isFresh ? {...claimed, isShared: false, processes: []} : claimed;
}
