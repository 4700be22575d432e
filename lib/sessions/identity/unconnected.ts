// Placeholders, for agents that run in a pane and have fired no hook.
import path from 'node:path';
import {findAgent, isBuiltIn} from '../../agents';
import {resumes} from '../../agents/processes';
import type {AgentProcess} from '../../core/panes';
import {isSamePane, mayRunIn, withPlace} from '../../core/place';
import {createSession, type Session, sessionKey, withTurn} from '../../core/session';
import {readCheckout} from '../../git/checkout';
import {listInstalledAgents} from '../../system/installed-agents';
import type {Locator} from '../observe/locator';
import type {SessionStore} from '../record/session-store';
import {isHeardFrom} from './resumed';

/** When each placeholder was first listed, by its key. */
const firstSeen = new Map<string, number>();

/** Why the process has fired no hook, and the remedy. */
export function explainSilence(process: AgentProcess): string {
  const agent = findAgent(process.agent);
  const silence = agent?.explainSilence?.(process);
  const status =
    !isBuiltIn(process.agent) || listInstalledAgents().includes(process.agent)
      ? 'Waiting for its first prompt. If it has had one:'
      : `Not connected yet. Run \`ainb install --${process.agent}\`.`;
  return silence ? `${silence.cause}. ${silence.fix}` : `${status} ${agent?.connectAdvice}`;
}

function createPlaceholder(process: AgentProcess, wasHeard: boolean, now: number): Session {
  const sessionId = `pid-${process.pid}`;
  const cwd = process.cwd ?? '';
  const key = sessionKey(process.agent, sessionId, cwd);
  const names = {key, agent: process.agent, sessionId, name: `${process.agent}-${sessionId}`};
  const session = createSession({...names, cwd, project: path.basename(cwd)}, firstSeen.get(key) ?? now, 'placeholder');
  const placed = withPlace(session, {...readCheckout(cwd), processes: [{pid: process.pid, started: process.started}]});
  return withTurn(placed, {
    summary: wasHeard ? 'A new session, which shows from its first prompt.' : explainSilence(process),
  });
}

/** One placeholder for each agent in a pane that no other session accounts for. */
export function findUnconnected(sessionStore: SessionStore, locator: Locator, now: number): Session[] {
  const sessions = sessionStore.sessions();
  const live = sessionStore.live();
  // A second process that resumes a shared server's live session only views it.
  const isViewer = (process: AgentProcess): boolean =>
    live.some(session => session.place.isShared && !mayRunIn(session, process) && resumes(process, session));
  let free = locator.agentProcesses.filter(process => process.pane && process.isInCharge && !isViewer(process));
  // Sessions with fewer candidate processes choose first, and each accounts for one process.
  for (const session of live.sort((a, b) => a.place.processes.length - b.place.processes.length)) {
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
  return placeholders.map(placeholder => sessionStore.session(placeholder.key) ?? placeholder);
}
