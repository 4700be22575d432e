import {type Activity, type Facts, noFacts} from './facts';
import type {Helper, Lead} from './helpers';
import type {Item} from './items';
import {type Labels, noLabels} from './labels';
import {createPlace, type PaneRef, type Place} from './place';
import type {Risk} from './risks';
import type {QueuedPrompt} from './steering';

export type SessionState = 'working' | 'blocked' | 'done' | 'failed' | 'idle' | 'gone';
/**
 * A `dialog` is known from the screen alone. A `stall` asks nothing: the turn has made no progress for a while.
 * Only the row of held mail waits on `mail`.
 */
export type WaitKind = 'permission' | 'question' | 'plan' | 'dialog' | 'stall' | 'mail';

/** A tool call that has begun. It is kept for agents whose requests name neither the call's id nor its folder. */
export type ToolCall = {call: string; id: string; folder: string};

/** What the agent is blocked on. */
export type Wait = {
  /** The id of the event that began the wait. */
  id: string;
  kind: WaitKind;
  /** Names the tool call. Empty when the agent did not say which call waits. */
  call: string;
  /** The agent's own id of that call, where it gave one when the call began. */
  toolId: string;
  /** The call's working folder; empty if that is the event's folder. */
  folder: string;
  /** The subagent that waits; empty for the session itself. */
  actor: string;
  summary: string;
  /** The start of the request's body, for the inbox's filter. */
  text: string;
  /** The request was too large to store whole. */
  isCut: boolean;
  /** The request's marks. Absent if it has none, which does not mean that it is safe. */
  risks?: Risk[];
  since: number;
};

/** Something that runs, or is scheduled, beside the turns. `kind` is `shell`, `monitor`, `schedule` or the agent's own word. */
export type ReportedWork = {id: string; kind: string; description: string; nextAt: number | null};

/** `isNew`: the latest turn started it. */
export type BackgroundWork = ReportedWork & {isNew: boolean};

/** Why a turn makes no progress, and when the agent will try again, if it says so. */
export type Stall = {cause: string; retryAt: number | null; since: number};

/**
 * A turn's end, held back while work goes on. With `background`, only another end or the driver releases it.
 * `isUnconfirmed`: the agent itself may still be working, so the end waits for its own status.
 */
type HeldEnd = {id: string; summary: string; background: boolean; isUnconfirmed?: boolean};

/** A result that the user has not read. `cause` is what started the turn that produced it. */
export type Result = {id: string; summary: string; cause: string};

/** Who inherits the mail, roles and queue: the next session in the same process, or the session with this id prefix. */
export type Successor = 'next' | {idPrefix: string} | null;

/**
 * How a session is known. The last three are half-sessions, whose agent has fired no hook.
 * - `hooked`: from its agent's events.
 * - `stand-in`: we started the agent. The session has no id yet, and holds the name and the first prompt.
 * - `screen`: from the screen rules in config.toml alone.
 * - `placeholder`: from the process list alone. It takes no events or mail, and is stored only while it shows a dialog.
 */
export type SessionKind = 'hooked' | 'stand-in' | 'screen' | 'placeholder';

export type Identity = {
  kind: SessionKind;
  /** The agent's id, such as `claude`. */
  agent: string;
  /** The agent's own id for the session. */
  sessionId: string;
  /** Our short name for it, such as `shop-7f2a`. */
  name: string;
  /** The path of the agent's own log of the session. */
  transcript: string;
  /** False for a session with no terminal, such as `claude -p`. */
  isAttended: boolean;
  /** A run that takes one prompt and exits, such as `claude -p` or `codex exec`. */
  isScripted: boolean;
  /** An unknown program has used this mailbox through MCP, so it counts as an agent and not as a script. */
  usesMcp?: boolean;
  /** Set for a teammate in a pane of its own, and for a side conversation. */
  lead?: Lead;
};

/** How the agent was started, as far as that is safe to store and is needed to resume it. */
export type Launch = {
  /** An unset variable is empty. */
  variables: Record<string, string>;
  flags: string[];
  /** Flags that let it act without asking. They are used again only if the user says so. */
  bypassFlags: string[];
  /** The names of the flags that cannot be replayed: those that we do not know, and those whose values may hold a secret. */
  omittedFlags: string[];
};

/** How we started an agent. Its stand-in goes through the stages up to `running`, and hands over a `connected` start. */
export type Start = {
  id: string;
  stage: 'opening' | 'checkout' | 'setup' | 'running' | 'connected';
  /** The key of the session that asked for it; empty for the user. */
  authorKey: string;
  /** The pane that we opened for it, and that pane's first process. */
  pane: (PaneRef & {pid: number}) | null;
  /** Set while the worktree is being made, so that a half-made one can be cleaned up if the daemon is killed. */
  making?: PlannedWorktree | undefined;
};

/** `base` is the full name of a ref, or empty. `madeFolder` is the outermost folder that has to be made. */
export type PlannedWorktree = Record<
  'top' | 'repository' | 'branch' | 'base' | 'baseCommit' | 'madeFolder' | 'authorKey',
  string
> & {
  /** Where a fork's branch starts, in place of `baseCommit`. */
  startCommit?: string;
};

/** Where in tmux a session ran. `position` is `WINDOW.PANE`, by index; empty if the pane was only a guess. */
export type LastPane = {
  socket: string;
  serverId: string;
  tmuxSession: string;
  position: string;
  windowName: string;
  path: string;
  /** The session went down with that server. */
  isLost: boolean;
};

/** `joined`: another prompt came before the turn had ended. */
export type PromptOutcome = {promptId: string; end: SessionState | 'joined'; eventId: string; summary: string};

/** What the agent is doing, or how it stopped. */
export type Turn = {
  state: SessionState;
  /** When the turn entered `state`. */
  since: number;
  /** When the latest prompt came. Older entries in an agent's log belong to an earlier turn. */
  promptAt: number;
  summary: string;
  lastEventAt: number;
  lastEventId: string;
  /** The last prompt that a person gave. */
  prompt: string;
  /** What started the latest turn, as a line for the user; empty if a person did. */
  cause: string;
  /** The ids of the queued prompts that this turn has taken. */
  promptIds: string[];
  /** The source that the agent has announced for its next prompt; empty if none. */
  nextPromptSource: string;
  /** The beginning of each prompt that the agent has scheduled for itself. */
  scheduledPrompts: string[];
  /** The latest tool calls that have neither asked for permission nor ended. */
  tools: ToolCall[];
  activity: Activity | null;
  waits: Wait[];
  /** The ids of the subagents for which the turn's end waits. */
  subagents: string[];
  helpers: Helper[];
  background: BackgroundWork[];
  stall: Stall | null;
  heldEnd: HeldEnd | null;
  /** True once this turn has reported a wait. An agent's later reminder then refers to that wait, and opens no item. */
  hasWaited: boolean;
  /** True once this turn has ended. An agent's later reminder then refers to that end, and opens no item. */
  hasEnded: boolean;
  /** The agent's id of the last turn that ended, which tells a second report of that end from a new one. */
  endedTurn: string;
  /** True if the session is gone because another took over its process, as after `/clear`. */
  isReplaced: boolean;
  successor: Successor;
  /** What the session was doing when it last went; empty if it was between turns. */
  leftWhile: '' | 'working' | 'blocked';
};

/** One conversation of an agent. It is stored as JSON, and `createSession` supplies any field that a stored one lacks. */
export type Session = Labels & {
  kind: 'session';
  key: string;
  identity: Identity;
  place: Place;
  launch: Launch;
  turn: Turn;
  /** The latest item, open or closed. */
  item: Item | null;
  /** Results that were still unread when a turn began that no person started. */
  unreadResults: Result[];
  facts: Facts;
  /** The prompts that wait for the turn to end, the next first. */
  queued: QueuedPrompt[];
  outcomes: PromptOutcome[];
  start: Start | null;
  /** Null outside tmux, and once the session is known to have ended by itself. */
  lastPane: LastPane | null;
  /** The pane in which we last resumed the session. The agent may take a while to start there. */
  resumedIn: (PaneRef & {at: number}) | null;
  isMuted: boolean;
};

type NewSession = Record<'key' | 'agent' | 'sessionId' | 'name' | 'cwd' | 'project', string>;

export function createSession(names: NewSession, now: number, kind: SessionKind = 'hooked'): Session {
  const {key, agent, sessionId, name, cwd, project} = names;
  return {
    kind: 'session',
    key,
    identity: {kind, agent, sessionId, name, transcript: '', isAttended: true, isScripted: false},
    place: createPlace(cwd, project),
    launch: {variables: {}, flags: [], bypassFlags: [], omittedFlags: []},
    turn: {
      state: 'idle',
      since: now,
      promptAt: 0,
      summary: '',
      lastEventAt: now,
      lastEventId: '',
      prompt: '',
      cause: '',
      promptIds: [],
      nextPromptSource: '',
      scheduledPrompts: [],
      tools: [],
      activity: null,
      waits: [],
      subagents: [],
      helpers: [],
      background: [],
      stall: null,
      heldEnd: null,
      hasWaited: false,
      hasEnded: false,
      endedTurn: '',
      isReplaced: false,
      successor: null,
      leftWhile: '',
    },
    item: null,
    unreadResults: [],
    facts: noFacts,
    queued: [],
    outcomes: [],
    start: null,
    lastPane: null,
    resumedIn: null,
    ...noLabels,
    isMuted: false,
  };
}

export function withTurn(session: Session, changes: Partial<Turn>): Session {
  return {...session, turn: {...session.turn, ...changes}};
}

export function withIdentity(session: Session, changes: Partial<Identity>): Session {
  return {...session, identity: {...session.identity, ...changes}};
}

/** The `agent` of a session that exists only because a program asked for a mailbox. */
export const scriptAgent = 'script';

/** Events with no session id count as one session for each folder. */
export function sessionKey(agent: string, sessionId: string, cwd: string): string {
  return JSON.stringify(sessionId === '' ? [agent, '', cwd] : [agent, sessionId]);
}

export function isInTurn({turn: {state}}: Session): boolean {
  return state === 'working' || state === 'blocked';
}

/** The agent's own turn is over, and only the work that it waits for goes on. */
export function awaitsOthers({heldEnd}: Pick<Turn, 'heldEnd'>): boolean {
  return !!heldEnd && !heldEnd.isUnconfirmed;
}
