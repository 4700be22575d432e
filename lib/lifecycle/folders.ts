import {isDescribed, knownAgents} from '../agents';
import type {LiveSettings} from '../config/live-config';
import type {Pane} from '../core/panes';
import {isSamePane} from '../core/place';
import type {Session} from '../core/session';
import {findMainFolder, findTop} from '../git/checkout';
import type {StartFolder} from '../protocol/data/snapshot';
import type {SessionStore} from '../sessions/record/session-store';
import {unlessMissing} from '../system/files';
import {cacheByFolder} from '../system/folder-cache';
import {listInstalledAgents} from '../system/installed-agents';
import type {TmuxSnapshot} from '../tmux/snapshot';
import {nameDefaultBase} from './bases';

type Use = {path: string; at: number};

const mostListed = 20;
const valueName = 'start folders';

function findRepository(folder: string): string | null {
  const top = findTop(folder);
  return (top && unlessMissing(() => findMainFolder(top))) ?? null;
}

/** What a new agent is offered: the repositories and the agents that were used last come first. */
export class RecentFolders {
  readonly #sessionStore: SessionStore;
  readonly #tmux: TmuxSnapshot;
  readonly #settings: LiveSettings;
  readonly #repositoryOf = cacheByFolder(findRepository);
  #started: Use[];

  constructor(sessionStore: SessionStore, tmux: TmuxSnapshot, settings: LiveSettings) {
    this.#settings = settings;
    this.#sessionStore = sessionStore;
    this.#tmux = tmux;
    this.#started = sessionStore.tables.values.get<Use[]>(valueName, []);
  }

  remember(cwd: string): void {
    const path = this.#repositoryOf(cwd) ?? cwd;
    const others = this.#started.filter(each => each.path !== path);
    this.#started = [{path, at: Date.now()}, ...others].slice(0, mostListed);
    this.#sessionStore.tables.values.set(valueName, this.#started);
  }

  /** Where agents were started or have run, and then the repositories that panes are in. */
  list(): StartFolder[] {
    const used = this.#latestSessions().map(({place, turn, start}) => ({
      // A worktree that git is still making looks like a repository of its own.
      path: start?.making?.repository ?? place.cwd,
      at: turn.lastEventAt,
    }));
    const recent = [...this.#started, ...used].sort((a, b) => b.at - a.at);
    const folders = [...recent, ...this.#latestPanes()].flatMap(
      ({path}) => this.#repositoryOf(path) ?? (this.#started.some(each => each.path === path) ? path : []),
    );
    return [...new Set(folders)].slice(0, mostListed).map(path => ({
      path,
      isRepository: !!this.#repositoryOf(path),
      base: nameDefaultBase(this.#settings.config, path),
    }));
  }

  /** The ids of those that have our hooks, or that config.toml describes. */
  agents(): string[] {
    const installed = listInstalledAgents();
    const ids = [...this.#latestSessions().map(({identity}) => identity.agent), ...knownAgents().map(({id}) => id)];
    return [...new Set(ids)].filter(id => installed.includes(id) || isDescribed(id));
  }

  /** Those that a client shows, by its last key; then the rest, by when their tmux session was last entered. */
  #latestPanes(): Pane[] {
    const {panes, clients} = this.#tmux;
    const activeAt = (pane: Pane): number =>
      Math.max(0, ...clients.filter(client => isSamePane(client.pane, pane)).map(client => client.activeAt));
    const enteredAt = ({placements}: Pane): number => Math.max(0, ...placements.map(each => each.lastAttached));
    return panes.toSorted((a, b) => activeAt(b) - activeAt(a) || enteredAt(b) - enteredAt(a));
  }

  #latestSessions(): Session[] {
    return this.#sessionStore.sessions().sort((a, b) => b.turn.lastEventAt - a.turn.lastEventAt);
  }
}
