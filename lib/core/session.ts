export type SessionState = 'working' | 'blocked' | 'done' | 'failed' | 'idle' | 'gone';
export type ItemKind = 'blocked' | 'done' | 'failed' | 'note' | 'mail';
export type WaitKind = 'permission' | 'question' | 'plan';

/** tmux reuses pane ids after a restart, so the server's pid is part of a pane's identity. */
export type PaneRef = {socket: string; serverPid: number; id: string};

/** `started` is opaque; it tells a process from a later one with the same pid. Empty if it had exited when first seen. */
export type ProcessId = {pid: number; started: string};

/** A call that has begun, for an agent whose request gives neither the call's id nor its folder. */
export type ToolCall = {call: string; id: string; folder: string};

export type Wait = {
  /** The id of the event that began the wait. */
  id: string;
  kind: WaitKind;
  /** Names the tool call. Empty when the agent did not say which call waits. */
  call: string;
  /** The agent's own id of that call, where it gave one when the call began. */
  toolId: string;
  /** The folder in which that call acts; empty if it is the one that the event names. */
  folder: string;
  /** The subagent that waits; empty for the session itself. */
  actor: string;
  summary: string;
  /** The start of the whole request, for the filter. */
  text: string;
  /** The request was too large to store whole. */
  isCut: boolean;
  since: number;
};

export type Item = {
  /** The id of the event that opened the item. */
  id: string;
  kind: ItemKind;
  summary: string;
  openedAt: number;
  /** `over`: the cause went away without the user. */
  closed: 'read' | 'dismissed' | 'over' | null;
  /** A blocked item stays open after it is read. */
  isRead: boolean;
  snoozedUntil: number | null;
};

/** The end of a turn that is not yet the real end, because work went on. `background`: the agent will report another. */
export type HeldEnd = {id: string; summary: string; background: boolean};

/** An unread result. `cause` is what started the turn that gave it. */
export type Result = {id: string; summary: string; cause: string};

/** Who takes over a session's mail and roles: the next session in its process, or the one whose id starts like this. */
export type Heir = 'next' | {idPrefix: string} | null;

/** Stored as JSON. A new field needs a default in `createSession`, which fills it in for stored sessions. */
export type Session = {
  key: string;
  agent: string;
  sessionId: string;
  name: string;
  cwd: string;
  project: string;
  repository: string | null;
  branch: string | null;
  worktree: string | null;
  state: SessionState;
  since: number;
  lastEventAt: number;
  lastEventId: string;
  summary: string;
  /** The last prompt that a person gave. */
  prompt: string;
  /** What started the latest turn, as a line for the user; empty if a person did. */
  cause: string;
  /** What the agent has said of its next prompt's source; empty if nothing. */
  nextPromptSource: string;
  /** How the prompts begin that the agent has scheduled for itself. */
  scheduledPrompts: string[];
  /** Results that were unread when a turn began that no person started. */
  unreadResults: Result[];
  /** The latest calls that have neither asked nor ended. */
  tools: ToolCall[];
  transcript: string;
  /** The latest item, open or closed. */
  item: Item | null;
  waits: Wait[];
  subagents: string[];
  held: HeldEnd | null;
  /** This turn has announced a wait, so a reminder is about that one. */
  hasWaited: boolean;
  /** This turn has ended, so a reminder is about that end. */
  hasEnded: boolean;
  endedTurn: string;
  /** Another session took over its process, as after `/clear`. */
  isReplaced: boolean;
  heir: Heir;
  isAttended: boolean;
  isMuted: boolean;
  /** The processes that may be this agent: one if known, several if it cannot be told, none for a plain script. */
  processes: ProcessId[];
  /** For an agent that we have no code for, the process that ran its hook. It only tells whose mail is whose. */
  hookParent: ProcessId | null;
  /** Its hooks run in a process that serves many sessions, so the pane that they report means nothing. */
  isShared: boolean;
  /** The pane that the hook reported, or that the user picked. */
  claim: PaneRef | null;
  /** The claimed pane was seen to exist, so its absence is evidence. */
  isClaimSeen: boolean;
};

export type Identity = Pick<Session, 'key' | 'agent' | 'sessionId' | 'name' | 'cwd' | 'project'>;

export function createSession(identity: Identity, now: number): Session {
  return {
    ...identity,
    repository: null,
    branch: null,
    worktree: null,
    state: 'idle',
    since: now,
    lastEventAt: now,
    lastEventId: '',
    summary: '',
    prompt: '',
    cause: '',
    nextPromptSource: '',
    scheduledPrompts: [],
    unreadResults: [],
    tools: [],
    transcript: '',
    item: null,
    waits: [],
    subagents: [],
    held: null,
    hasWaited: false,
    hasEnded: false,
    endedTurn: '',
    isReplaced: false,
    heir: null,
    isAttended: true,
    isMuted: false,
    processes: [],
    hookParent: null,
    isShared: false,
    claim: null,
    isClaimSeen: false,
  };
}

/** Notes and mail to the user are items of this agent, each in a session of its own that lasts as long as the item. */
export const ownAgent = 'ainb';
/** A session that exists because a program asked for a mailbox. */
export const scriptAgent = 'script';

/** Events with no session id are one session per folder. */
export function sessionKey(agent: string, sessionId: string, cwd: string): string {
  return JSON.stringify(sessionId === '' ? [agent, '', cwd] : [agent, sessionId]);
}

export function isSamePane(a: PaneRef | null | undefined, b: PaneRef | null | undefined): boolean {
  return !!a && !!b && a.id === b.id && a.serverPid === b.serverPid && a.socket === b.socket;
}

export function isSameProcess(a: ProcessId, b: ProcessId): boolean {
  return a.pid === b.pid && a.started === b.started;
}

export function isInTurn({state}: Pick<Session, 'state'>): boolean {
  return state === 'working' || state === 'blocked';
}

/** The process is the session's, or is one of those that may be. */
export function mayRunIn({processes}: Pick<Session, 'processes'>, process: ProcessId): boolean {
  return processes.some(own => isSameProcess(own, process));
}

export function runsIn(session: Pick<Session, 'processes'>, process: ProcessId): boolean {
  return session.processes.length === 1 && mayRunIn(session, process);
}
