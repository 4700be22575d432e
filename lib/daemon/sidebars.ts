import {explain, Problem} from '../basics/errors';
import type {JumpOutcome} from '../core/rows';
import type {Leaving, SidebarPane, Surroundings, ToSidebar} from '../protocol/data/sidebar';
import type {Call} from '../protocol/pipes';
import {coalesce, settleWithin} from '../system/coalesce';
import {attempt} from '../system/log';
import type {BadgePublisher} from '../tmux/badge';
import {holdKey} from '../tmux/held-keys';
import type {Navigator} from '../tmux/navigator';
import {runTmux, showMessage} from '../tmux/run';
import type {Servers} from '../tmux/servers';
import {arrangeSidebar, switchSidebar} from '../tmux/sidebar/arrange';
import {readSidebar, type SidebarState, sidebarsOf, workPaneOf} from '../tmux/sidebar/read';
import type {Dispatch} from './dispatch/route';
import {ownPeer} from './server';
import {SidebarProcess} from './sidebar-process';
import type {Subscribers} from './subscribers';

type Used = {
  servers: Servers;
  navigator: Navigator;
  badge: BadgePublisher;
  subscribers: Subscribers;
  dispatch: Dispatch;
};

/** A server that does not answer must not keep the daemon from stopping. */
const stopMs = 3000;

function listSurroundings({settings: {isAscii, inboxKey}, windows}: SidebarState): Record<string, Surroundings> {
  const entries = windows.flatMap(({panes, isViewed}) =>
    panes
      .filter(pane => pane.isSidebar)
      .map(({id, columns, rows, isActive}): [string, Surroundings] => [
        id,
        {columns, rows, isFocused: isActive, isViewed, neighbours: panes.map(pane => pane.id), isAscii, inboxKey},
      ]),
  );
  return Object.fromEntries(entries);
}

/** Why the user sees no sidebar although it is shown; empty if they see one. */
function explainAbsence({settings, windows}: SidebarState): string {
  const viewed = windows.filter(window => window.isViewed);
  if (!settings.isShown || viewed.some(window => !window.isZoomed && sidebarsOf(window).length > 0)) return '';
  if (viewed.length === 0) return 'The sidebar will show once a client attaches.';
  return viewed.some(window => window.isZoomed)
    ? 'The sidebar will show once this pane is no longer zoomed.'
    : 'This window is too narrow for the sidebar, which will show where there is room.';
}

function explainOutcome(outcome: JumpOutcome): string {
  if (outcome.kind === 'several') return 'Several panes fit that agent. Choose one in the inbox.';
  if (outcome.kind === 'gone') return 'That agent has gone. The inbox can resume it.';
  return outcome.kind === 'nowhere' ? outcome.reason : '';
}

/** Keeps each server's sidebar in its windows, has its panes drawn, and makes the jumps that they ask for. */
export class Sidebars {
  readonly #parts: Used;
  /** By the server's socket. */
  readonly #arrangers = new Map<string, () => Promise<SidebarState>>();
  #process: SidebarProcess | null = null;

  constructor(parts: Used) {
    this.#parts = parts;
  }

  /** Returns what to tell the user, if anything. */
  async toggle(socket: string): Promise<string> {
    const server = this.#parts.servers.get(socket);
    if (!(await readSidebar(server)).settings.hasPlugin)
      throw new Problem('This tmux server has not loaded the plugin.', 'Run `ainb doctor`.');
    await switchSidebar(server, 'other');
    return explainAbsence(await this.arrange(socket));
  }

  /** tmux's hooks call this when a client moves or a layout changes. Nothing polls. */
  arrange(socket: string): Promise<SidebarState> {
    const arrange =
      this.#arrangers.get(socket) ??
      coalesce(async () => {
        const state = await arrangeSidebar(this.#parts.servers.get(socket));
        this.#send({push: 'surroundings', socket, byPane: listSurroundings(state)});
        return state;
      });
    this.#arrangers.set(socket, arrange);
    return arrange();
  }

  /** A pane asks to be drawn: when it is new, and again whenever its drawing has stopped. */
  async draw({reply, args: [socket = '', pane = '', terminal = '', noColour]}: Call): Promise<void> {
    const running = this.#process;
    const started =
      running ?? new SidebarProcess(asked => void attempt('leaving the sidebar', () => this.#leave(asked)));
    this.#process = started;
    this.#send({push: 'pane', reply, socket, pane, terminal, hasColour: !noColour});
    if (!running) {
      started.onClose(() => {
        this.#process = null;
      });
      this.#parts.subscribers.addQuiet(started);
    }
    await this.arrange(socket);
  }

  /** The daemon before this one may have been killed between the key and the panes. */
  async resume(): Promise<void> {
    const {servers, badge} = this.#parts;
    await badge.push();
    await Promise.allSettled(servers.all().map(({socket}) => badge.serves(socket) && this.arrange(socket)));
  }

  async hideAll(): Promise<void> {
    const {servers, badge} = this.#parts;
    const own = servers.all().filter(({socket}) => badge.serves(socket) || this.#arrangers.has(socket));
    const hidden = own.map(server => switchSidebar(server, 'hidden').then(() => this.arrange(server.socket)));
    await settleWithin(stopMs, Promise.allSettled(hidden));
  }

  #send(message: ToSidebar): void {
    this.#process?.send(JSON.stringify(message));
  }

  /** The focus goes back first. So the window is later found as it was left, and `back` leads to the user's own pane. */
  async #leave({socket, pane, row, key}: SidebarPane & Leaving): Promise<void> {
    const {servers, navigator, dispatch} = this.#parts;
    const server = servers.get(socket);
    const [{windows}] = await Promise.all([readSidebar(server), holdKey(server, {socket, key})]);
    const window = windows.find(each => sidebarsOf(each).includes(pane));
    if (!window) return;
    const caller = {client: '', socket, pane: workPaneOf(window), key};
    await runTmux(server, ['select-pane', '-t', caller.pane]);
    if (row === '') return;
    const text = await dispatch('jump', {key: row, caller}, ownPeer).then(explainOutcome, explain);
    const client = text && navigator.findClient(caller, null);
    if (client) await showMessage(server, client.name, text);
  }
}
