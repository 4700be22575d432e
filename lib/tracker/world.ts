import {messageOf} from '../core/errors';
import {type AgentProcess, type Client, type Location, locate, type Pane} from '../core/panes';
import {isSamePane, mayRunIn, type PaneRef, type ProcessId, type Session} from '../core/session';
import {realFolder} from '../system/files';
import {logChange} from '../system/log';
import {processes} from '../system/processes';
import {TmuxError} from '../tmux/run';
import {type Survey, survey} from '../tmux/survey';
import {findAgents} from './agents';
import type {Servers} from './servers';

/** The panes, clients and agent processes, as of the last look. */
export class World {
  readonly surveys = new Map<string, Survey>();
  panes: Pane[] = [];
  clients: Client[] = [];
  agents: AgentProcess[] = [];
  readonly #servers: Servers;
  /** Servers that failed to answer, which says nothing about their panes. */
  readonly #silent = new Set<string>();
  readonly #realFolders = new Map<string, string>();
  #realFoldersAt = 0;
  #alive: ProcessId[] = [];
  #scannedFor = '';

  constructor(servers: Servers) {
    this.#servers = servers;
  }

  /** One query per server. Reading every process costs more, so it waits for a new pane or agent, or for `isThorough`. */
  async look(sessions: Session[], isThorough: boolean): Promise<void> {
    await Promise.all(this.#servers.all().map(({socket}) => this.#survey(socket)));
    this.panes = [...this.surveys.values()].flatMap(({panes}) => panes);
    this.clients = [...this.surveys.values()].flatMap(({clients}) => clients);
    const followed = [...new Set(sessions.flatMap(session => session.processes.map(({pid}) => pid)))];
    this.#alive = await processes.scan(followed);
    const scannedFor = `${this.panes.map(pane => pane.pid)} ${this.#alive.map(({pid}) => pid)}`;
    if (isThorough || scannedFor !== this.#scannedFor) this.agents = await findAgents(this.panes);
    this.#scannedFor = scannedFor;
  }

  findPane(ref: PaneRef | null): Pane | undefined {
    return this.panes.find(pane => isSamePane(pane, ref));
  }

  locate(session: Session): Location {
    const needsFolder = session.processes.length === 0 && !this.findPane(session.claim);
    if (needsFolder && session.state === 'gone' && session.claim) return {kind: 'unknown'};
    // Every process of a shared server's agent in the folder was a suspect, so with none it is shown elsewhere.
    if (needsFolder && session.isShared) return {kind: 'unknown'};
    return locate(needsFolder ? {...session, cwd: this.#realFolder(session.cwd)} : session, this.panes, this.agents);
  }

  /** Only evidence counts: its process exited or, where none is known, a pane that did exist has closed. */
  hasEnded(session: Session): boolean {
    if (session.processes.length > 0) {
      return !this.#alive.some(alive => mayRunIn(session, alive));
    }
    const {claim} = session;
    return !!claim && session.isClaimSeen && !this.#silent.has(claim.socket) && !this.findPane(claim);
  }

  /** Every row asks for this in every snapshot, so an answer is kept for a while. */
  #realFolder(folder: string): string {
    if (Math.abs(Date.now() - this.#realFoldersAt) > 30_000) {
      this.#realFolders.clear();
      this.#realFoldersAt = Date.now();
    }
    const real = this.#realFolders.get(folder) ?? realFolder(folder);
    this.#realFolders.set(folder, real);
    return real;
  }

  async #survey(socket: string): Promise<void> {
    try {
      this.surveys.set(socket, await survey(this.#servers.get(socket)));
      this.#silent.delete(socket);
    } catch (error) {
      this.surveys.delete(socket);
      if (error instanceof TmuxError && error.isServerGone) {
        this.#silent.delete(socket);
        this.#servers.remove(socket);
      } else {
        this.#silent.add(socket);
        logChange(socket, messageOf(error));
      }
    }
  }
}
