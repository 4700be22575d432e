// How a screen session ends: its agent fires a hook, or its description in config.toml changes.
import {findAgent} from '../../agents';
import {findLaunchers} from '../../agents/processes';
import type {AgentProcess} from '../../core/panes';
import {isSamePane, mayRunIn, runsIn} from '../../core/place';
import {reduce} from '../../core/reducer';
import {isInTurn, type Session, scriptAgent} from '../../core/session';
import type {Signal} from '../../core/signal';
import type {ProcessLookup} from '../../system/processes';
import type {SessionStore} from '../record/session-store';
import {handOver} from './hand-over';
import {isInLauncher} from './resumed';

/** An editor empties or removes config.toml for a moment as it saves. */
const savingMs = 2000;

/** Compares processes, or panes if the hook's process is unknown. */
function isSameRun(former: Session, {identity, place}: Session, read: ProcessLookup): boolean {
  const [process] = place.processes;
  if (!process)
    return former.identity.agent === identity.agent && isSamePane(former.place.reportedPane, place.reportedPane);
  const [agent, info] = [findAgent(former.identity.agent), read(process.pid)];
  return runsIn(former, process) || (!!agent && !!info && isInLauncher(former, findLaunchers(agent, info, read)));
}

/** A new session takes over the screen session in its process. A resumed session keeps its own name. */
export function takeOverScreen(sessionStore: SessionStore, session: Session, read: ProcessLookup): Session {
  const stored = sessionStore.session(session.key);
  const isNew = !stored || (stored.identity.kind === 'screen' && stored.turn.state === 'gone');
  if (session.identity.isScripted || !isNew) return session;
  const former = sessionStore.live().find(each => each.identity.kind === 'screen' && isSameRun(each, session, read));
  return former ? handOver(sessionStore, former, session) : session;
}

function judgeUnwatched(session: Session, processes: AgentProcess[]): Signal | null {
  const {identity, place} = session;
  // The process may get a description again, so its mail waits for a successor.
  const end = {kind: 'end', isReplaced: false, successor: 'next'} as const;
  const agent = findAgent(identity.agent);
  if (identity.agent === scriptAgent) return null;
  // An unknown agent's session has a process only if the agent was once described.
  if (identity.kind !== 'screen') return !agent && place.processes.length > 0 ? end : null;
  if (!processes.some(each => each.agent === identity.agent && mayRunIn(session, each))) return end;
  return agent && !agent.screen?.isFromConfig && isInTurn(session) ? {kind: 'seen-idle'} : null;
}

/**
 * Releases sessions that nothing updates any more. A session ends if its description is removed, and goes idle if only
 * its screen rules are.
 */
export class Unwatched {
  /** When each session was first found unwatched, by key. */
  #since = new Map<string, number>();

  get isWaiting(): boolean {
    return this.#since.size > 0;
  }

  /** Takes the live sessions, and returns those that have changed. */
  release(sessions: Session[], processes: AgentProcess[], now: number): Session[] {
    const earlier = this.#since;
    this.#since = new Map();
    return sessions.flatMap(session => {
      const signal = judgeUnwatched(session, processes);
      if (!signal) return [];
      const since = earlier.get(session.key) ?? now;
      if (signal.kind !== 'end' || Math.abs(now - since) >= savingMs)
        return reduce(session, signal, {id: session.turn.lastEventId, at: now});
      this.#since.set(session.key, since);
      return [];
    });
  }
}
