import path from 'node:path';
import {type Check, fail} from '../core/check';
import {earlierResults} from '../core/items';
import {type AgentProcess, labelPane, type Pane} from '../core/panes';
import {compareUrgency, type PaneChoice, type Row} from '../core/rows';
import {createSession, isSamePane, mayRunIn, ownAgent, type ProcessId, type Session, sessionKey} from '../core/session';
import {findHost} from '../hosts';
import {readCheckout} from '../system/git';
import {shorten} from '../system/paths';
import type {World} from './world';

const goneShownMs = 12 * 3_600_000;
const firstSeen = new Map<string, number>();

export function toChoice(pane: Pane): PaneChoice {
  return {id: pane.id, socket: pane.socket, label: labelPane(pane), path: pane.path};
}

export function toRow(session: Session, world: World): Row {
  const location = world.locate(session);
  return {
    key: session.key,
    agent: session.agent,
    sessionId: session.sessionId,
    name: session.name,
    cwd: session.cwd,
    project: session.project,
    repository: session.repository,
    branch: session.branch,
    worktree: session.worktree,
    state: session.state,
    since: session.since,
    summary: session.summary,
    prompt: session.prompt,
    cause: session.cause,
    earlierResults: earlierResults(session).length,
    unreadMail: 0,
    item: session.item,
    lastEventId: session.lastEventId,
    isMuted: session.isMuted,
    machine: '',
    isRemote: false,
    isOffline: false,
    wait: session.waits.at(-1) ?? null,
    otherWaits: session.waits.slice(0, -1).map(({summary}) => summary),
    canAnswer: false,
    canPrompt: false,
    pane: location.kind === 'found' ? toChoice(location.pane) : null,
    isConnected: session.lastEventId !== '',
  };
}

function standIn(agent: AgentProcess, wasHeard: boolean, now: number): Session {
  const sessionId = `pid-${agent.pid}`;
  const cwd = agent.cwd ?? '';
  const key = sessionKey(agent.agent, sessionId, cwd);
  const project = path.basename(cwd);
  const host = findHost(agent.agent);
  const silence = host?.explainSilence?.(agent);
  const advice = silence
    ? `${silence.cause}. ${silence.fix}`
    : `Not connected yet. Run \`ainb install --${agent.agent}\` if you have not. ${host?.connectAdvice}`;
  return {
    ...createSession(
      {key, agent: agent.agent, sessionId, name: `${agent.agent}-${sessionId}`, cwd, project},
      firstSeen.get(key) ?? now,
    ),
    ...readCheckout(cwd),
    summary: wasHeard ? 'A new session, which shows from its first prompt.' : advice,
    processes: [{pid: agent.pid, started: agent.started}],
  };
}

function isHeardFrom(agent: AgentProcess, sessions: Session[]): boolean {
  return sessions.some(session => mayRunIn(session, agent));
}

/** For `ainb doctor`: the agents in panes that have fired no hook, and are known to be unable to. */
export function checkSilentAgents(sessions: Session[], world: World): Check[] {
  return world.agents.flatMap(agent => {
    const pane = agent.isInCharge && !isHeardFrom(agent, sessions) && world.findPane(agent.pane);
    const silence = pane && findHost(agent.agent)?.explainSilence?.(agent);
    if (!silence) return [];
    const place = `in pane ${labelPane(pane)} (${shorten(agent.cwd ?? pane.path)})`;
    return fail(`${agent.agent}: silent`, `${place}: ${silence.cause}`, silence.fix);
  });
}

/** Some agents fire no hook for a resumed session until its next prompt, but their arguments name it. */
export function findResumed(sessions: Session[], world: World): Map<string, ProcessId> {
  // A shared server reports an end late, even after the session has been resumed, so such an end speaks for no process.
  const heard = sessions.filter(({state, isShared, heir}) => state !== 'gone' || !isShared || heir);
  const unheard = world.agents.filter(agent => agent.pane && agent.isInCharge && !isHeardFrom(agent, heard));
  return new Map(
    unheard.flatMap(({agent, args, pid, started}) => {
      const isResumed = (session: Session): boolean => {
        const words = session.state === 'gone' && session.agent === agent && findHost(agent)?.resume(session.sessionId);
        return !!words && words.slice(1).join('\0') === args.slice(1 - words.length).join('\0');
      };
      const session = sessions.find(isResumed);
      return session ? [[session.key, {pid, started}]] : [];
    }),
  );
}

/** Sessions that stand in for the agents in panes that no hook has spoken for. */
export function findUnconnected(sessions: Session[], world: World, now: number): Session[] {
  let free = world.agents.filter(agent => agent.pane && agent.isInCharge);
  // Those who know their process go first; each of the others then accounts for one of its suspects.
  const live = sessions
    .filter(session => session.state !== 'gone' && session.agent !== ownAgent)
    .sort((a, b) => a.processes.length - b.processes.length);
  for (const session of live) {
    if (free.length === 0) break;
    const location = world.locate(session);
    const own = free.find(agent =>
      session.processes.length > 0
        ? mayRunIn(session, agent)
        : agent.agent === session.agent && location.kind === 'found' && isSamePane(location.pane, agent.pane),
    );
    free = free.filter(agent => agent !== own);
  }
  const standIns = free.map(agent => standIn(agent, isHeardFrom(agent, sessions), now));
  firstSeen.clear();
  for (const {key, since} of standIns) firstSeen.set(key, since);
  return standIns;
}

export function isListed(session: Session, now: number): boolean {
  if (session.item?.closed === null) return true;
  if (session.agent === ownAgent) return false;
  return session.state !== 'gone' || (!session.isReplaced && now - session.since < goneShownMs);
}

export function listRows(sessions: Session[], world: World, extras: (session: Session) => Partial<Row>): Row[] {
  const now = Date.now();
  return [...sessions.filter(session => isListed(session, now)), ...findUnconnected(sessions, world, now)]
    .map(session => Object.assign(toRow(session, world), extras(session)))
    .sort(compareUrgency);
}

/** A session with no process to watch may never report its end, so old ones that hold no item are forgotten. */
export function isExpired(session: Session, now: number, keptMs: number): boolean {
  const isWatched =
    session.state !== 'gone' && session.agent !== ownAgent && (session.processes.length > 0 || session.isClaimSeen);
  const isHeld = session.item?.closed === null;
  return !isWatched && !isHeld && now - Math.max(session.since, session.lastEventAt) > keptMs;
}
