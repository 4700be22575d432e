import {isSamePane, mayRunIn, type PaneRef, type ProcessId, type Session} from './session';

/** A pane shows once in each tmux session that holds its window. */
export type Placement = {sessionId: string; sessionName: string; windowIndex: number; lastAttached: number};

export type Pane = PaneRef & {
  pid: number;
  windowId: string;
  index: number;
  siblings: number;
  path: string;
  title: string;
  placements: Placement[];
};

export type Client = {
  socket: string;
  name: string;
  pid: number;
  /** It is a program, such as iTerm2 with `-CC`, that reads tmux's control protocol on its terminal. */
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
  cwd: string | null;
  pane: PaneRef | null;
  /** It runs the session that its pane shows: it is no other agent's tool, and no mere viewer. */
  isInCharge: boolean;
};

/** `isGuess`: the pane is merely in a folder above the session's, such as the home folder. */
export type Location =
  {kind: 'found'; pane: Pane; isGuess?: boolean} | {kind: 'several'; panes: Pane[]} | {kind: 'unknown'};

export type Whereabouts = Pick<Session, 'agent' | 'sessionId' | 'cwd' | 'processes' | 'claim'>;

const idLengthInTitle = 29;

export function isWithin(folder: string, parent: string): boolean {
  return folder === parent || folder.startsWith(`${parent}/`);
}

export function labelPane(pane: Pane): string {
  const [place] = pane.placements;
  return `${place?.sessionName}:${place?.windowIndex}${pane.siblings > 1 ? `.${pane.index}` : ''}`;
}

/** Finds a session's pane from the strongest evidence at hand. `cwd` must have its symlinks resolved. */
export function locate(session: Whereabouts, panes: Pane[], agents: AgentProcess[]): Location {
  const running = agents.filter(agent => mayRunIn(session, agent));
  if (running.length > 0) {
    const holding = panes.filter(pane => running.some(agent => isSamePane(agent.pane, pane)));
    const titled = holding.filter(pane => isTitledFor(pane, session.sessionId));
    if (titled.length === 1) return oneOf(titled);
    // The last of several suspects may be the one that never was this session.
    return session.processes.length > 1 && holding.length > 0 ? {kind: 'several', panes: holding} : oneOf(holding);
  }
  const claimed = panes.find(pane => isSamePane(pane, session.claim));
  if (claimed) return {kind: 'found', pane: claimed};
  // A real agent that is in no pane must not borrow one from its folder.
  return session.processes.length > 0 ? {kind: 'unknown'} : locateByFolder(session, panes, agents);
}

function isTitledFor(pane: Pane, sessionId: string): boolean {
  return sessionId.length >= idLengthInTitle && pane.title.includes(sessionId.slice(0, idLengthInTitle));
}

function locateByFolder(session: Whereabouts, panes: Pane[], agents: AgentProcess[]): Location {
  const fitting = panes.filter(pane => pane.path !== '' && isWithin(session.cwd, pane.path));
  const withAgent = fitting.filter(pane =>
    agents.some(agent => agent.agent === session.agent && isSamePane(agent.pane, pane)),
  );
  const preferred = withAgent.length > 0 ? withAgent : fitting;
  const nearest = Math.max(...preferred.map(pane => pane.path.length));
  const location = oneOf(preferred.filter(pane => pane.path.length === nearest));
  return location.kind === 'found'
    ? {...location, isGuess: withAgent.length === 0 && nearest < session.cwd.length}
    : location;
}

function oneOf(panes: Pane[]): Location {
  if (panes.length > 1) return {kind: 'several', panes};
  return panes[0] ? {kind: 'found', pane: panes[0]} : {kind: 'unknown'};
}
