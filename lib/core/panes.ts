import type {PaneRef, ProcessId} from './place';

/** A pane shows once in each tmux session that holds its window. */
export type Placement = {sessionId: string; sessionName: string; windowIndex: number; lastAttached: number};

export type Pane = PaneRef & {
  serverStartedAt: number;
  pid: number;
  windowId: string;
  /** Empty while tmux names the window after its program. */
  windowName: string;
  index: number;
  siblings: number;
  path: string;
  title: string;
  /** The name of the program in its foreground, and the path of its terminal. */
  command: string;
  tty: string;
  placements: Placement[];
};

export type Client = {
  socket: string;
  name: string;
  pid: number;
  /** A control-mode client, such as iTerm2 with `-CC`. */
  isControl: boolean;
  /** Its TERM. */
  terminal: string;
  sessionId: string;
  windowId: string;
  pane: PaneRef;
  /** Times are in milliseconds, rounded down to a second. */
  createdAt: number;
  activeAt: number;
  isFocused: boolean;
  /** The latest activity was a tmux key, which the pane never got. */
  isUsingTmux: boolean;
};

/** A running agent program, and the pane whose process tree holds it. */
export type AgentProcess = ProcessId & {
  agent: string;
  args: string[];
  launchers: ProcessId[];
  cwd: string | null;
  pane: PaneRef | null;
  /** The process runs the session that its pane shows, and is neither another agent's tool nor a viewer. */
  isInCharge: boolean;
};

export function isWithin(folder: string, parent: string): boolean {
  return folder === parent || folder.startsWith(`${parent}/`);
}

export function labelPane(pane: Pane): string {
  const [place] = pane.placements;
  return `${place?.sessionName}:${place?.windowIndex}${pane.siblings > 1 ? `.${pane.index}` : ''}`;
}
