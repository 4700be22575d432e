// Agents that run in a pane, and from which no hook has been heard.
import path from 'node:path';
import {findAgent} from '../agents';
import type {Check} from '../core/check';
import {fail} from '../core/check';
import type {AgentProcess} from '../core/panes';
import {labelPane} from '../core/panes';
import type {ProcessId} from '../core/place';
import {isSamePane, mayRunIn, withPlace} from '../core/place';
import type {Session} from '../core/session';
import {createSession, sessionKey, withTurn} from '../core/session';
import {readCheckout} from '../system/git';
import {shorten} from '../system/paths';
import type {Locator} from './locator';

/** When each placeholder was first listed, by its key. */
const firstSeen = new Map<string, number>();

function createPlaceholder(process: AgentProcess, wasHeard: boolean, now: number): Session {
  const sessionId = `pid-${process.pid}`;
  const cwd = process.cwd ?? '';
  const key = sessionKey(process.agent, sessionId, cwd);
  const agent = findAgent(process.agent);
  const silence = agent?.explainSilence?.(process);
  const advice = silence
    ? `${silence.cause}. ${silence.fix}`
    : `Not connected yet. Run \`ainb install --${process.agent}\` if you have not. ${agent?.connectAdvice}`;
  const names = {key, agent: process.agent, sessionId, name: `${process.agent}-${sessionId}`};
  const session = createSession({...names, cwd, project: path.basename(cwd)}, firstSeen.get(key) ?? now);
  const placed = withPlace(session, {...readCheckout(cwd), processes: [{pid: process.pid, started: process.started}]});
  return withTurn(placed, {summary: wasHeard ? 'A new session, which shows from its first prompt.' : advice});
}

function isHeardFrom(process: AgentProcess, sessions: Session[]): boolean {
  return sessions.some(session => mayRunIn(session, process));
}

/** For `ainb doctor`: the agents in panes that have fired no hook, and are known to be unable to. */
export function checkSilentAgents(sessions: Session[], {agentProcesses, tmux}: Locator): Check[] {
  return agentProcesses.flatMap(process => {
    const pane = process.isInCharge && !isHeardFrom(process, sessions) && tmux.findPane(process.pane);
    const silence = pane && findAgent(process.agent)?.explainSilence?.(process);
    if (!silence) return [];
    const place = `in pane ${labelPane(pane)} (${shorten(process.cwd ?? pane.path)})`;
    return fail(`${process.agent}: silent`, `${place}: ${silence.cause}`, silence.fix);
  });
}

/** Some agents fire no hook for a resumed session until its next prompt, but their arguments name that session. */
export function findResumed(sessions: Session[], {agentProcesses}: Locator): Map<string, ProcessId> {
  // A shared server reports an end late, even after the session has been resumed. So such an end is ignored here.
  const heard = sessions.filter(({turn, place}) => turn.state !== 'gone' || !place.isShared || turn.successor);
  const unheard = agentProcesses.filter(process => process.pane && process.isInCharge && !isHeardFrom(process, heard));
  return new Map(
    unheard.flatMap(({agent, args, pid, started}) => {
      const isResumed = ({identity, turn}: Session): boolean => {
        const words = turn.state === 'gone' && identity.agent === agent && findAgent(agent)?.resume(identity.sessionId);
        return !!words && words.slice(1).join('\0') === args.slice(1 - words.length).join('\0');
      };
      const session = sessions.find(isResumed);
      return session ? [[session.key, {pid, started}]] : [];
    }),
  );
}

/** Returns a placeholder session for each agent in a pane that no real session accounts for. None is stored. */
export function findUnconnected(sessions: Session[], locator: Locator, now: number): Session[] {
  let free = locator.agentProcesses.filter(process => process.pane && process.isInCharge);
  // Sessions whose process is known go first. Each of the others then accounts for one of its candidates.
  const live = sessions
    .filter(({turn}) => turn.state !== 'gone')
    .sort((a, b) => a.place.processes.length - b.place.processes.length);
  for (const session of live) {
    if (free.length === 0) break;
    const pane = locator.paneOf(session);
    const own = free.find(process =>
      session.place.processes.length > 0
        ? mayRunIn(session, process)
        : process.agent === session.identity.agent && isSamePane(pane, process.pane),
    );
    free = free.filter(process => process !== own);
  }
  const placeholders = free.map(process => createPlaceholder(process, isHeardFrom(process, sessions), now));
  firstSeen.clear();
  for (const {key, turn} of placeholders) firstSeen.set(key, turn.since);
  return placeholders;
}
