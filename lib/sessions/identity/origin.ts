import {findAgent} from '../../agents';
import type {KnownAgent} from '../../agents/agent';
import {readSharedFlags} from '../../agents/flags';
import {readVariables} from '../../agents/launch';
import {findAgentProcesses, findLaunchers, isResumedIn} from '../../agents/processes';
import {ownArguments} from '../../agents/programs';
import type {AgentEvent, Origin} from '../../core/event';
import type {AgentProcess} from '../../core/panes';
import {isSamePane, runsIn, withPlace, withProcesses} from '../../core/place';
import {type Session, withIdentity} from '../../core/session';
import type {Signal} from '../../core/signal';
import {readCheckout} from '../../git/checkout';
import {realFolder} from '../../system/files';
import {hasPipedInput} from '../../system/proc-reader';
import {isRunning, type ProcessLookup, prepareLookup, processes, readProcess} from '../../system/processes';
import {findRunner, freshMs, isFromOwnProcess, isShared, type Runner, sandboxOf} from './runner';
import {exitsLikeScript} from './scripted';

/** Processes are read just before a commit, since a transaction cannot await them. */
export type ProcessSnapshot = {read: ProcessLookup; agents: AgentProcess[]};
type HookEvent = {session: Session | undefined; agent: KnownAgent; origin: Origin; signal: Signal};

/** `age` is the event's, and `others` lists the live sessions. */
type Surroundings = ProcessSnapshot & {age: number; others: () => Session[]};

/** For events that came from no hook. */
export const noProcessSnapshot: ProcessSnapshot = {read: readProcess, agents: []};

/** Finds processes that stay in one checkout while their session works in another worktree of that repository. */
function findInRepository({place}: Session, agents: AgentProcess[], others: Session[]): AgentProcess[] {
  const elsewhere = others.filter(other => other.place.cwd !== place.cwd);
  return agents.filter(
    process =>
      !!place.worktree &&
      readCheckout(process.cwd ?? '').repository === place.repository &&
      !elsewhere.some(other => runsIn(other, process)),
  );
}

/** The processes that may be showing a shared server's session: usually those of its agent in its folder. */
export function findCandidates(session: Session, agent: KnownAgent, around: Surroundings): AgentProcess[] {
  const {others} = around;
  const agents = around.agents.filter(process => process.agent === agent.id);
  // A process that was started to resume this session shows it, unless it has since moved to another session.
  const resuming = agents.filter(process => isResumedIn(session, process));
  if (resuming.length > 0) return resuming;
  const leaving = agents.filter(({args}) => agent.leavesFolder?.(args));
  const folder = realFolder(session.place.cwd);
  // A process has no readable folder if it is protected, but also if it has just exited.
  const mayBeHere = ({pid, cwd}: AgentProcess): boolean => (cwd === null ? isRunning(pid) : cwd === folder);
  const here = agents.filter(process => !leaving.includes(process) && mayBeHere(process));
  if (here.length > 0) return here;
  const likely = findInRepository(session, leaving, others());
  return likely.length > 0 ? likely : findInRepository(session, agents, others());
}

function withReportedPane(session: Session, reportedPane: Origin['pane']): Session {
  if (isSamePane(reportedPane, session.place.reportedPane)) return session;
  return withPlace(session, {reportedPane, wasPaneListed: false});
}

/** Takes the arguments of the session's process, or of each that may be it. */
export function withFlags(session: Session, agent: KnownAgent, ...candidates: string[][]): Session {
  return {...session, launch: {...session.launch, ...readSharedFlags(agent.launch, candidates)}};
}

function startsAnew(session: Session, signal: Signal): boolean {
  return signal.kind === 'start' || session.turn.state === 'gone';
}

/** Most events come from the process that their session is tied to, and need no process lookup. */
function isAlreadyTied(session: Session, agent: KnownAgent | undefined, origin: Origin, signal: Signal): boolean {
  if (startsAnew(session, signal)) return false;
  return session.place.isShared ? signal.kind !== 'prompt' : isFromOwnProcess(session, agent, origin);
}

export async function takeProcessSnapshot(hookEvents: HookEvent[]): Promise<ProcessSnapshot> {
  // After an end, the session's next event in the same commit starts it anew.
  const untied = hookEvents.filter(
    ({session, agent, origin, signal}) =>
      !session || signal.kind === 'end' || !isAlreadyTied(session, agent, origin, signal),
  );
  if (untied.length === 0) return noProcessSnapshot;
  const read = await prepareLookup();
  const hasShared = untied.some(({agent, origin}) => isShared(agent, findRunner(agent, origin, 0, read)));
  return {read, agents: hasShared ? await findAgentProcesses([], await processes.scan()) : []};
}

function tieToShared(session: Session, agent: KnownAgent, isFresh: boolean, around: Surroundings): Session {
  const shared = withIdentity(withPlace(withReportedPane(session, null), {isShared: true}), {isScripted: false});
  const isKnown = session.place.processes.some(known => around.agents.some(({pid}) => pid === known.pid));
  if (isKnown && !isFresh) return shared;
  const candidates = findCandidates(session, agent, around);
  const tied = withProcesses(shared, candidates);
  return candidates.length > 0 ? withFlags(tied, agent, ...candidates.map(({args}) => args)) : tied;
}

function tieToRunner(
  session: Session,
  agent: KnownAgent,
  origin: Origin,
  {id, info}: Runner,
  read: ProcessLookup,
): Session {
  // An editor that was started from a pane passes tmux's variables on, although its agent is not in that pane.
  const isEmbedded = agent.roleOf(info?.argv ?? []) === 'embedded';
  const placed = withPlace(withReportedPane(session, isEmbedded ? null : origin.pane), {isShared: false});
  const tied = withProcesses(placed, [{...id, launchers: info ? findLaunchers(agent, info, read) : []}]);
  const args = ownArguments(info?.argv ?? []);
  const isAttended = agent.declare?.(origin)?.isAttended ?? true;
  const parentArgs = (info && read(info.parent)?.argv) ?? [];
  const isPiped = !!info && !isEmbedded && hasPipedInput(info.pid);
  const isScripted = agent.isScripted({
    args,
    isAttended,
    parentArgs,
    isPiped,
    isScripted: !!origin.variables.AINB_SCRIPTED,
  });
  const lead = agent.findLead?.(args);
  // A process that has written over its arguments keeps the flags that are known of it.
  const showsFlags = info && (args.length > 0 || !runsIn(session, id));
  return withIdentity(showsFlags ? withFlags(tied, agent, args) : tied, {isAttended, isScripted, ...(lead && {lead})});
}

/** For a plain script, and for an agent that the daemon cannot see. */
function tieToPane(
  session: Session,
  agent: KnownAgent | undefined,
  origin: Origin,
  signal: Signal,
  around: Surroundings,
): Session {
  const isFresh = startsAnew(session, signal);
  if (session.place.isShared && !isFresh) return session;
  const sandbox = sandboxOf(agent, origin, null);
  const isTurnStart = isFresh || signal.kind === 'prompt' || session.turn.lastEventId === '';
  const parent = !agent && !sandbox && isTurnStart && around.age < freshMs && around.read(origin.parentPid);
  const withParent = parent ? withPlace(session, {hookParent: {pid: parent.pid, started: parent.started}}) : session;
  const inPane = origin.pane ? withReportedPane(withParent, origin.pane) : withParent;
  if (!isFresh && session.place.processes.length > 0) return inPane;
  const untied = isFresh ? withPlace(inPane, {isShared: false, processes: []}) : inPane;
  const isAttended = agent?.declare?.(origin)?.isAttended ?? true;
  const isScripted = !!sandbox && !!agent?.isScripted({args: [], parentArgs: [], isAttended});
  return withIdentity(withPlace(untied, {sandbox: agent && sandbox}), {isAttended, isScripted});
}

/** Marks a run that exited too fast to inspect as scripted. A hook's parent that still runs is a script posing as the agent. */
export function noteUnseenScript(
  session: Session,
  {origin, ts}: Pick<AgentEvent, 'origin' | 'ts'>,
  read: ProcessLookup,
): Session {
  const agent = findAgent(session.identity.agent);
  if (!agent || !origin || agent.declare?.(origin) || !exitsLikeScript(session, ts)) return session;
  return read(origin.parentPid) ? session : withIdentity(session, {isScripted: true});
}

/** Ties a session to the process and the pane that an event came from, and notes how that process was started. */
export function applyOrigin(given: Session, origin: Origin, signal: Signal, around: Surroundings): Session {
  const agent = findAgent(given.identity.agent);
  // Our module in Claude Code sends this, without the variables that name the process.
  if (signal.kind === 'prompt-source' || isAlreadyTied(given, agent, origin, signal)) return given;
  const runner = agent ? findRunner(agent, origin, around.age, around.read) : null;
  if (!agent || !runner) return tieToPane(given, agent, origin, signal, around);
  const launch = {...given.launch, variables: readVariables(agent.launch, origin.variables)};
  const session = withPlace({...given, launch}, {sandbox: sandboxOf(agent, origin, runner)});
  return isShared(agent, runner)
    ? tieToShared(session, agent, startsAnew(session, signal), around)
    : tieToRunner(session, agent, origin, runner, around.read);
}
