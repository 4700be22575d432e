// All that is known of a server's sidebar is kept in tmux, so that any daemon can take over from another.
import {runTmux, type Server} from '../run';
import {type Layout, parseLayout, type Side} from './layout';
import {hasSaveHookFormat} from './save-hook';

export const paneCommand = ['/bin/sh', 'tmux/sidebar-pane.sh'];
/** A sidebar's pane is known by its command, which it has from its first moment. tmux/hooks.conf has the same test. */
export const isSidebarFormat = '==:#{pane_start_command},/bin/sh tmux/sidebar-pane.sh';

/** A global option, which is 1 while the sidebar is shown. */
export const shownOption = '@ainb_sidebar';
/** A window's option, which holds its `Memory`. */
export const memoryOption = '@ainb_sidebar_memory';

/**
 * `before` is a window's layout before it got a sidebar, and `last` is its layout at the last look. `pane` is its
 * sidebar then, or empty if it had no room. `placing` stands for the options that were in force.
 */
export type Memory = {before: Layout; last: Layout; placing: string; pane: string};

export type WindowPane = {
  id: string;
  index: number;
  isSidebar: boolean;
  isActive: boolean;
  wasActive: boolean;
  columns: number;
  rows: number;
};

export type Window = {
  id: string;
  /** Of a zoomed window, the layout that it will go back to. */
  layout: Layout;
  isZoomed: boolean;
  /** It is the current window of a client. */
  isViewed: boolean;
  memory: Memory | null;
  /** In the order of their indexes. */
  panes: WindowPane[];
};

export type Settings = {
  isShown: boolean;
  hasPlugin: boolean;
  hasSaveHook: boolean;
  /** 0 if the user has chosen none. */
  width: number;
  side: Side;
  isAscii: boolean;
  inboxKey: string;
};

export type SidebarState = {settings: Settings; windows: Window[]};

const settingFields = [
  shownOption,
  '?@ainb_root,1,',
  hasSaveHookFormat,
  '@ainb-sidebar-width',
  '@ainb-sidebar-side',
  '@ainb-ascii',
  '@ainb-key',
];
const windowFields = ['window_id', 'window_layout', 'window_zoomed_flag', 'window_active_clients', memoryOption];
const paneFields = ['pane_id', 'pane_index', isSidebarFormat, 'pane_active', 'pane_last', 'pane_width', 'pane_height'];

function formatOf(fields: string[]): string {
  return fields.map(field => `#{${field}}`).join('|');
}

function parseSettings(line: string): Settings {
  const [shown, plugin, saveHook, width = '', side, ascii, ...key] = line.split('|');
  return {
    isShown: shown === '1',
    hasPlugin: plugin === '1',
    hasSaveHook: saveHook === '1',
    width: /^\d+$/.test(width) ? Number(width) : 0,
    side: side === 'left' ? 'left' : 'right',
    isAscii: ascii === 'on',
    inboxKey: key.join('|') || 'I',
  };
}

function parseMemory(text: string): Memory | null {
  const [first = '', second = '', placing = '', pane = ''] = text.split(' ');
  const [before, last] = [parseLayout(first), parseLayout(second)];
  return before && last && {before, last, placing, pane};
}

function parseWindows(lines: string[]): Window[] {
  const windows = new Map<string, Window>();
  for (const line of lines) {
    const [id = '', text = '', zoomed, clients, memory = '', ...rest] = line.split('|');
    const [paneId = '', index, sidebar, active, last, columns, rows] = rest;
    const layout = parseLayout(text);
    if (!layout) continue;
    const window = windows.get(id) ?? {
      id,
      layout,
      isZoomed: zoomed === '1',
      isViewed: Number(clients) > 0,
      memory: parseMemory(memory),
      panes: [],
    };
    windows.set(id, window);
    // A window is listed once for each session that holds it.
    if (window.panes.some(pane => pane.id === paneId)) continue;
    window.panes.push({
      id: paneId,
      index: Number(index),
      isSidebar: sidebar === '1',
      isActive: active === '1',
      wasActive: last === '1',
      columns: Number(columns),
      rows: Number(rows),
    });
  }
  return [...windows.values()];
}

export async function readSidebar(server: Server): Promise<SidebarState> {
  const output = await runTmux(
    server,
    ['display-message', '-p', formatOf(settingFields)],
    ['list-panes', '-a', '-F', formatOf([...windowFields, ...paneFields])],
  );
  const [first = '', ...lines] = output.split('\n');
  return {settings: parseSettings(first), windows: parseWindows(lines)};
}

export function sidebarsOf({panes}: Window): string[] {
  return panes.flatMap(pane => (pane.isSidebar ? pane.id : []));
}

/** The user's pane that has the focus, or that should get it back from the sidebar. */
export function workPaneOf({panes}: Window): string {
  const own = panes.filter(pane => !pane.isSidebar);
  return (own.find(pane => pane.isActive) ?? own.find(pane => pane.wasActive) ?? own[0])?.id ?? '';
}
