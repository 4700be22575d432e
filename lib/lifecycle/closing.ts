// Ends an agent, and closes its pane unless that holds something of the user's.
import {setTimeout as delay} from 'node:timers/promises';
import {Problem} from '../basics/errors';
import type {Pane} from '../core/panes';
import {isSamePane, mayRunIn} from '../core/place';
import {titleOfSession} from '../core/rows';
import type {Session} from '../core/session';
import type {Locator} from '../sessions/observe/locator';
import {realFolder} from '../system/files';
import {isRunning, signalProcess} from '../system/processes';
import type {Server} from '../tmux/run';
import {closePane} from '../tmux/windows';
import type {Occupants} from './occupants';

const exitsWithinMs = 10_000;
/** For what the agent has started, such as its MCP servers. */
const helpersExitWithinMs = 2000;

/** A pane that we opened has a shell after its agent. Once the user has taken that shell elsewhere, it is theirs. */
function findLeftPane({start, resumedIn, turn, place}: Session, panes: Pane[]): Pane | null {
  const isOpenedByUs = (pane: Pane): boolean =>
    (isSamePane(pane, start?.pane) && pane.pid === start?.pane?.pid) || isSamePane(pane, resumedIn);
  const own = turn.isReplaced ? undefined : panes.find(isOpenedByUs);
  return own && (turn.state !== 'gone' || own.path === realFolder(place.cwd)) ? own : null;
}

/** Only a pane that is sure to hold this agent counts. One that it has left may hold anything, unless we opened it. */
export function findOwnPane(session: Session, locator: Locator): Pane | null {
  const {turn, place} = session;
  if (session.identity.kind === 'stand-in' || turn.state === 'gone') return findLeftPane(session, locator.tmux.panes);
  const pane = locator.surePaneOf(session);
  const isInCharge = locator.agentProcesses.some(
    process => mayRunIn(session, process) && process.isInCharge && isSamePane(process.pane, pane),
  );
  if (pane && (isInCharge || (place.processes.length === 0 && isSamePane(pane, place.reportedPane)))) return pane;
  throw new Problem(
    `${titleOfSession(session)} has no pane that is known to be its own, so nothing was closed.`,
    'Jump to it to pick its pane, or quit it there, and then finish again.',
  );
}

async function untilExited(processes: {pid: number}[], mostMs: number): Promise<number | undefined> {
  const pids = processes.map(({pid}) => pid);
  for (const deadline = Date.now() + mostMs; pids.some(isRunning) && Date.now() < deadline; ) await delay(10);
  return pids.find(isRunning);
}

export async function closeAgent(
  server: Server,
  pane: Pane,
  session: Session,
  {agent, inPane, paneMates}: Occupants,
): Promise<void> {
  const isTop = ({parent}: {parent: number}): boolean => !agent.some(({pid}) => pid === parent);
  if (paneMates.length === 0) await closePane(server, pane);
  else {
    const groups = agent.filter(isTop).map(({group}) => group);
    // A suspended process acts on the first signal only after the second.
    for (const signal of ['SIGTERM', 'SIGCONT'] as const)
      for (const {pid} of agent.filter(({group}) => groups.includes(group))) signalProcess(pid, signal);
  }
  const own = agent.filter(info => mayRunIn(session, info));
  const survivor = await untilExited(own, exitsWithinMs);
  if (survivor)
    throw new Problem(
      `The agent's process ${survivor} still runs, so nothing was archived.`,
      'End it, and finish again.',
    );
  await untilExited(paneMates.length === 0 ? inPane : agent, helpersExitWithinMs);
}
