import type {Origin} from '../core/event';
import {isSamePane, type ProcessId, type Session} from '../core/session';
import type {Signal} from '../core/signal';
import type {Host} from '../hosts/host';
import {realFolder} from '../system/files';
import {ancestry, type ProcessInfo, readProcess} from '../system/processes';
import {findAgents} from '../tracker/agents';

/** Past this age an event's pid may have been reused, so the process must look like the agent too. */
const freshMs = 5000;

function idOf({pid, started}: ProcessInfo): ProcessId {
  return {pid, started};
}

/** The process that ran the hook: null for a plain script, and one that has no start time if it has exited. */
function findRunner(host: Host, origin: Origin, age: number): (ProcessId & {isEmbedded?: boolean}) | 'shared' | null {
  const declared = host.declare?.(origin)?.pid;
  if (declared) {
    const info = readProcess(declared);
    return info && (age < freshMs || host.roleOf(info.argv)) ? idOf(info) : {pid: declared, started: ''};
  }
  // A shell may stand between the agent and its hook.
  const [parent, grandparent] = ancestry(origin.parentPid, readProcess, 2);
  if (!parent) return host.roleOf([origin.parentName]) ? {pid: origin.parentPid, started: ''} : null;
  const runner = [parent, grandparent].find(info => info && host.roleOf(info.argv));
  if (!runner) return null;
  const role = host.roleOf(runner.argv);
  return role === 'shared' ? role : {...idOf(runner), isEmbedded: role === 'embedded'};
}

/** Behind a shared server, the session is shown by one of the agent's processes that are in its folder right now. */
function findSuspects(session: Session, isFresh: boolean): ProcessId[] {
  const agents = findAgents([]).filter(agent => agent.agent === session.agent);
  const known = session.processes.filter(process => agents.some(agent => agent.pid === process.pid));
  if (known.length > 0 && !isFresh) return session.processes;
  const folder = realFolder(session.cwd);
  const here = agents.filter(agent => agent.cwd === null || agent.cwd === folder);
  return here.map(({pid, started}) => ({pid, started}));
}

function withClaim(session: Session, claim: Origin['pane']): Session {
  return isSamePane(claim, session.claim) ? session : {...session, claim, isClaimSeen: false};
}

/** Ties a session to the process and the pane that an event came from. */
export function applyOrigin(
  session: Session,
  host: Host | undefined,
  origin: Origin,
  signal: Signal,
  age: number,
): Session {
  const declared = host?.declare?.(origin);
  const isFresh = signal.kind === 'start' || session.state === 'gone';
  const isKnown = session.isShared
    ? signal.kind !== 'prompt'
    : session.processes[0]?.pid === (declared?.pid ?? origin.parentPid);
  if (isKnown && !isFresh) return session;
  const runner = host ? findRunner(host, origin, age) : null;
  if (runner === 'shared') {
    return {...withClaim(session, null), isShared: true, processes: findSuspects(session, isFresh)};
  }
  if (runner) {
    const isAttended = declared?.isAttended ?? true;
    const {isEmbedded, ...process} = runner;
    // An editor may have been started from a pane, and hand its variables down.
    return {...withClaim(session, isEmbedded ? null : origin.pane), isShared: false, isAttended, processes: [process]};
  }
  if (session.isShared && !isFresh) return session;
  const claimed = origin.pane ? withClaim(session, origin.pane) : session;
  return isFresh ? {...claimed, isShared: false, processes: []} : claimed;
}
