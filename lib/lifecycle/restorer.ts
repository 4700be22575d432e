import fs from 'node:fs';
import {isShell} from '../agents/programs';
import {explain} from '../basics/errors';
import {findResumeFolder, listResumeNotes, type ResumeConsent, type Resumer, resumeCommand} from '../control/resume';
import {labelPane, type Pane} from '../core/panes';
import {chosenName} from '../core/rows';
import type {Session} from '../core/session';
import type {Restored} from '../protocol/data/restored';
import {fitsLastPane, isLost} from '../sessions/observe/last-pane';
import type {Locator} from '../sessions/observe/locator';
import type {SessionStore} from '../sessions/record/session-store';
import {openAgentWindow, reopenWithAgent} from '../shell/agent-pane';
import type {AgentCommand} from '../shell/scripts';
import {limitTo} from '../system/limit';
import {processes} from '../system/processes';
import type {Caller, Navigator} from '../tmux/navigator';
import type {Server} from '../tmux/run';
import type {Servers} from '../tmux/servers';

type RestoreParts = {
  sessionStore: SessionStore;
  locator: Locator;
  servers: Servers;
  navigator: Navigator;
  resumer: Resumer;
  catchUp: () => Promise<void>;
};

/** With no `keys`, it is for all that are on offer. */
type RestoreOptions = ResumeConsent & {caller: Caller; keys: string[]; isDryRun: boolean};

/** An agent writes no transcript before its first prompt, and then has nothing to resume. */
function hasConversation({turn, identity}: Session): boolean {
  return turn.prompt !== '' || turn.cause !== '' || identity.transcript === '' || fs.existsSync(identity.transcript);
}

/** The panes that hold nothing but an interactive shell. */
async function listIdle(panes: Pane[]): Promise<Pane[]> {
  const all = await processes.scan();
  return panes.filter(pane => {
    const argv = all.find(({pid}) => pid === pane.pid)?.argv ?? [];
    const isInteractive = isShell(argv) && argv.slice(1).every(word => /^(-[il]+|--[a-z-]+)$/.test(word));
    return isInteractive && !all.some(({parent}) => parent === pane.pid);
  });
}

function choose(sessions: Session[], keys: string[]): Session[] {
  return sessions.filter(({key}) => keys.length === 0 || keys.includes(key));
}

function windowNameOf(session: Session): string {
  const {lastPane, start, identity, place} = session;
  return lastPane?.windowName || chosenName(session) || (start ? identity.name : place.project);
}

/** Brings back the agents that went down with their tmux server or with the machine. */
export class Restorer {
  readonly #parts: RestoreParts;
  /** One at a time, so that two never choose the same pane. */
  readonly #inTurn = limitTo(1);

  constructor(parts: RestoreParts) {
    this.#parts = parts;
  }

  isOffered(session: Session): boolean {
    return (
      isLost(session) &&
      !session.identity.lead &&
      !!resumeCommand(session) &&
      hasConversation(session) &&
      !this.#parts.resumer.isComingBack(session)
    );
  }

  restore(options: RestoreOptions): Promise<Restored[]> {
    return this.#inTurn(() => this.#restoreAll(options));
  }

  /** They stay listed for a while like any that has gone, and can be resumed one by one. */
  async forget(keys: string[]): Promise<number> {
    const {sessionStore} = this.#parts;
    const lost = choose(await this.#listLost(keys), keys);
    sessionStore.transaction(() => {
      for (const session of lost) sessionStore.put({...session, lastPane: null});
    });
    return lost.length;
  }

  async #listLost(keys: string[]): Promise<Session[]> {
    const {sessionStore, catchUp} = this.#parts;
    // One pass finds that an agent has ended, and the next that its server has too.
    await catchUp();
    await catchUp();
    const place = ({lastPane}: Session): string => `${lastPane?.tmuxSession} ${lastPane?.position}`;
    const offered = sessionStore.sessions().filter(session => this.isOffered(session));
    const lost = [...choose(offered, keys), ...offered];
    // A conversation that was open in two panes comes back once.
    const idOf = ({identity}: Session): string => `${identity.agent} ${identity.sessionId}`;
    return offered
      .filter(session => lost.find(other => idOf(other) === idOf(session)) === session)
      .sort((a, b) => place(a).localeCompare(place(b), 'en', {numeric: true}));
  }

  async #restoreAll(options: RestoreOptions): Promise<Restored[]> {
    const {keys} = options;
    const lost = await this.#listLost(keys);
    // The panes of those that stay on offer are kept for them.
    const panes = await this.#assignPanes(lost, options.caller);
    const results = this.#describeUnoffered(keys);
    for (const session of choose(lost, keys)) {
      const {identity, place, launch} = session;
      const {name, agent, sessionId} = identity;
      const leftOut = [...launch.omittedFlags, ...(options.bypass ? [] : launch.bypassFlags)];
      const [notes, cwd] = [listResumeNotes(session), findResumeFolder(session) ?? place.cwd];
      const outcome = await this.#restoreOne(session, panes.get(session), options).then(
        where => ({...where, problem: ''}),
        error => ({pane: '', place: '', problem: explain(error)}),
      );
      results.push({name, agent, sessionId, cwd, leftOut, notes, lostWhile: session.turn.leftWhile, ...outcome});
    }
    return results;
  }

  /** An agent may have come back, or been forgotten, since the user chose it. */
  #describeUnoffered(keys: string[]): Restored[] {
    return [...new Set(keys)].flatMap(key => {
      const session = this.#parts.sessionStore.session(key);
      if (session && this.isOffered(session)) return [];
      const {name = key, agent = '', sessionId = ''} = session?.identity ?? {};
      const problem = 'It is not among the agents that can be brought back.';
      return {
        name,
        agent,
        sessionId,
        cwd: session?.place.cwd ?? '',
        leftOut: [],
        notes: [],
        lostWhile: '',
        pane: '',
        place: '',
        problem,
      };
    });
  }

  /** A pane in a session's exact old place is its own, before any other session may take it by its window's name. */
  async #assignPanes(lost: Session[], caller: Caller): Promise<Map<Session, Pane>> {
    const idle = new Set(lost.length > 0 ? await listIdle(this.#parts.locator.tmux.panes) : []);
    const assigned = new Map<Session, Pane>();
    for (const isExact of [true, false])
      for (const session of lost.filter(each => !assigned.has(each))) {
        const {lastPane} = session;
        const socket = this.#socketFor(session, caller);
        const pane =
          lastPane && [...idle].find(each => each.socket === socket && fitsLastPane(each, lastPane, isExact));
        if (pane && idle.delete(pane)) assigned.set(session, pane);
      }
    return assigned;
  }

  /** Its own server, if one runs there again. */
  #socketFor({lastPane}: Session, caller: Caller): string {
    return lastPane && this.#parts.locator.tmux.byServer.has(lastPane.socket) ? lastPane.socket : caller.socket;
  }

  #findWindowTarget(session: Session, caller: Caller): {server: Server; tmuxSession: string} {
    const {locator, servers, navigator} = this.#parts;
    const socket = this.#socketFor(session, caller);
    const own = locator.tmux.panes
      .flatMap(pane => (pane.socket === socket ? pane.placements : []))
      .find(({sessionName}) => sessionName === session.lastPane?.tmuxSession);
    if (own) return {server: servers.get(socket), tmuxSession: own.sessionId};
    return navigator.findWindowTarget(socket === caller.socket ? caller : {socket, client: '', pane: ''});
  }

  async #restoreOne(
    session: Session,
    idle: Pane | undefined,
    {caller, isDryRun, ...consent}: RestoreOptions,
  ): Promise<Pick<Restored, 'pane' | 'place'>> {
    const {resumer, servers, locator, catchUp} = this.#parts;
    if (isDryRun) {
      resumer.programFor(session, consent);
      return {pane: idle?.id ?? '', place: idle ? `its pane ${labelPane(idle)}` : 'a new window'};
    }
    // The user may have begun to use that shell since it was chosen.
    const [reused] = idle ? await listIdle([idle]) : [];
    const open = async (program: AgentCommand): Promise<Pane | undefined> => {
      const {server, tmuxSession} = this.#findWindowTarget(session, caller);
      if (reused) await reopenWithAgent(servers.get(reused.socket), reused, program);
      const opened = reused ?? (await openAgentWindow(server, tmuxSession, windowNameOf(session), program));
      await catchUp();
      return locator.tmux.findPane(opened);
    };
    const pane = await resumer.resume(session, consent, open);
    return {pane: pane.id, place: `${reused ? 'its pane' : 'the new window'} ${labelPane(pane)}`};
  }
}
