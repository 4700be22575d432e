import type {Agent} from '../agents/agent';
import {findAgentProcesses} from '../agents/processes';
import type {Origin} from '../core/event';
import type {AgentProcess} from '../core/panes';
import type {ProcessId} from '../core/place';
import {isSamePane, withPlace} from '../core/place';
import {type Session, withIdentity} from '../core/session';
import type {Signal} from '../core/signal';
import {realFolder} from '../system/files';
import type {ProcessInfo} from '../system/process-reader';
import {ancestry, type ProcessLookup, prepareLookup, readProcess} from '../system/processes';

/** The processes as they were just before a commit, which cannot wait for them to be read. */
export type ProcessSnapshot = {read: ProcessLookup; agents: AgentProcess[]};
export type HookEvent = {session: Session | undefined; agent: Agent; origin: Origin; signal: Signal};

/** For events that came from no hook. */
export const noProcessSnapshot: ProcessSnapshot = {read: readProcess, agents: []};

/** Past this age an event's pid may have been reused, so the process must look like the agent too. */
const freshMs = 5000;

function idOf({pid, started}: ProcessInfo): ProcessId {
  return {pid, started};
}

/** The process that ran the hook: null for a plain script, and one that has no start time if it has exited. */
function findRunner(
  agent: Agent,
  origin: Origin,
  age: number,
  read: ProcessLookup,
): (ProcessId & {isEmbedded?: boolean}) | 'shared' | null {
  const declared = agent.declare?.(origin)?.pid;
  if (declared) {
    const info = read(declared);
    return info && (age < freshMs || agent.roleOf(info.argv)) ? idOf(info) : {pid: declared, started: ''};
  }
  // A shell may stand between the agent and its hook.
  const [parent, grandparent] = ancestry(origin.parentPid, read, 2);
  if (!parent) return agent.roleOf([origin.parentName]) ? {pid: origin.parentPid, started: ''} : null;
  const runner = [parent, grandparent].find(info => info && agent.roleOf(info.argv));
  if (!runner) return null;
  const role = agent.roleOf(runner.argv);
  return role === 'shared' ? role : {...idOf(runner), isEmbedded: role === 'embedded'};
}

/** Behind a shared server, the session is shown by one of the agent's processes that are in its folder right now. */
function findCandidates(session: Session, isFresh: boolean, running: AgentProcess[]): ProcessId[] {
  const agents = running.filter(agent => agent.agent === session.identity.agent);
  const known = session.place.processes.filter(process => agents.some(agent => agent.pid === process.pid));
  if (known.length > 0 && !isFresh) return session.place.processes;
  const folder = realFolder(session.place.cwd);
  const here = agents.filter(agent => agent.cwd === null || agent.cwd === folder);
  return here.map(({pid, started}) => ({pid, started}));
}

function withReportedPane(session: Session, reportedPane: Origin['pane']): Session {
  if (isSamePane(reportedPane, session.place.reportedPane)) return session;
  return withPlace(session, {reportedPane, wasPaneListed: false});
}

function startsAnew(session: Session, signal: Signal): boolean {
  return signal.kind === 'start' || session.turn.state === 'gone';
}

/** Most events come from the process that their session is already tied to, and need no look at any other. */
function isAlreadyTied(session: Session, agent: Agent | undefined, origin: Origin, signal: Signal): boolean {
  if (startsAnew(session, signal)) return false;
  if (session.place.isShared) return signal.kind !== 'prompt';
  return session.place.processes[0]?.pid === (agent?.declare?.(origin)?.pid ?? origin.parentPid);
}

export async function takeProcessSnapshot(hookEvents: HookEvent[]): Promise<ProcessSnapshot> {
  // After an end, the session's next event in the same commit starts it anew.
  const untied = hookEvents.filter(
    ({session, agent, origin, signal}) =>
      !session || signal.kind === 'end' || !isAlreadyTied(session, agent, origin, signal),
  );
  if (untied.length === 0) return noProcessSnapshot;
  const read = await prepareLookup();
  const isShared = untied.some(({agent, origin}) => findRunner(agent, origin, 0, read) === 'shared');
  return {read, agents: isShared ? await findAgentProcesses([]) : []};
}

/** Ties a session to the process and the pane that an event came from. */
export function applyOrigin(
  session: Session,
  agent: Agent | undefined,
  origin: Origin,
  signal: Signal,
  age: number,
  {read, agents}: ProcessSnapshot,
): Session {
  // Our module in Claude Code sends this, without the variables that name the process.
  if (signal.kind === 'prompt-source' || isAlreadyTied(session, agent, origin, signal)) return session;
  const declared = agent?.declare?.(origin);
  const isFresh = startsAnew(session, signal);
  const runner = agent ? findRunner(agent, origin, age, read) : null;
  if (runner === 'shared')
    return withPlace(withReportedPane(session, null), {
      isShared: true,
      processes: findCandidates(session, isFresh, agents),
    });
  if (runner) {
    const {isEmbedded, ...process} = runner;
    // An editor that was started from a pane passes tmux's variables on, although its agent is not in that pane.
    const inPane = withReportedPane(session, isEmbedded ? null : origin.pane);
    const isAttended = declared?.isAttended ?? true;
    return withIdentity(withPlace(inPane, {isShared: false, processes: [process]}), {isAttended});
  }
  if (session.place.isShared && !isFresh) return session;
  const isTurnStart = isFresh || signal.kind === 'prompt' || session.turn.lastEventId === '';
  const parent = !agent && isTurnStart && age < freshMs && read(origin.parentPid);
  const withParent = parent ? withPlace(session, {hookParent: idOf(parent)}) : session;
  const inPane = origin.pane ? withReportedPane(withParent, origin.pane) : withParent;
  return isFresh ? withPlace(inPane, {isShared: false, processes: []}) : inPane;
}
