// The JSON lines between the daemon and the process that draws the sidebar.
import type {Snapshot} from './snapshot';

export type SidebarPane = {socket: string; pane: string};

/** What tmux says of one of the sidebar's panes. `neighbours` are the other panes of its window. */
export type Surroundings = {
  columns: number;
  rows: number;
  isFocused: boolean;
  /** A client shows its window. */
  isViewed: boolean;
  neighbours: string[];
  isAscii: boolean;
  inboxKey: string;
};

export type ToSidebar =
  | {push: 'snapshot'; snapshot: Snapshot}
  /** tmux/sidebar-pane.sh waits on the pipe `reply` for as long as its terminal is drawn on. */
  | ({push: 'pane'; reply: string; terminal: string; hasColour: boolean} & SidebarPane)
  | {push: 'surroundings'; socket: string; byPane: Record<string, Surroundings>};

/**
 * All that the sidebar can ask for: to give the focus back, and then to jump to `row` unless that is empty. `key` is the
 * key that was pressed, which may still be held down.
 */
export type Leaving = {row: string; key: string};

/** The process says how many panes it draws: in answer to every line, and when one closes. */
export type FromSidebar = {panes: number; isAnswer: boolean} | (SidebarPane & Leaving);
