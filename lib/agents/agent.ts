import type {ScreenState} from '../config/agent-settings';
import type {AgentEvent, Origin} from '../core/event';
import type {Lead} from '../core/helpers';
import type {AgentProcess, Pane} from '../core/panes';
import type {ReportedWork, Session, Wait} from '../core/session';
import type {Decision, Request, Signal} from '../core/signal';
import type {Check} from '../system/check';
import type {ProcessInfo} from '../system/process-reader';
import type {LaunchRules} from './launch';
import type {Reporter} from './reports-types';
import type {ScreenRules} from './screen';

/** A file that is ours alone. */
export type OwnedFile = {kind: 'file'; path: string; content: string; isProgram?: boolean};

/** Our groups in the `hooks` of a JSON file that belongs to the user. */
export type HookGroups = {
  kind: 'hook-groups';
  path: string;
  groups: Record<string, unknown>;
  /** The groups as an earlier release wrote them. They still work, so they are left as they are. */
  earlierGroups?: Record<string, unknown>;
  isOurs: (group: unknown) => boolean;
  allowsComments: boolean;
};

/** Our `[section.name]` in a TOML file that belongs to the user. */
export type TomlTable = {
  kind: 'toml-table';
  path: string;
  section: string;
  name: string;
  table: Record<string, unknown>;
  /** As `earlierGroups`. */
  earlierTable?: Record<string, unknown>;
  isOurs: (table: unknown) => boolean;
};

/** Our `[[name]]` entries in a TOML file that belongs to the user. */
export type TomlList = {kind: 'toml-list'; path: string; name: string; entries: Record<string, unknown>[]};

export type InstallStep = OwnedFile | HookGroups | TomlTable | TomlList;

/** What installing means for one agent. Install, dry run, uninstall and doctor all read this. */
export type Plan = {steps: InstallStep[]; recordFields?: Record<string, string>};

export type Naming = {rawEvent: string; sessionId: string; cwd: string};

/**
 * `shared` is a server that runs many sessions, each shown by an `agent` process of its own.
 * `embedded` is one behind an editor or a browser, whose sessions are in no pane.
 */
export type Role = 'agent' | 'shared' | 'embedded';

export type Viewers = {
  /** The processes that only show sessions, and run none. */
  pids: Set<number>;
  /** `line` is a process and its ancestors. Returns the pid that shows it, which is its own unless it is in the background. */
  viewerOf: (line: ProcessInfo[]) => number | undefined;
};

/** How long a pane or a log may lag behind a hook. */
export const lagMs = 1000;

/** An agent that works on a goal rests for a moment between its turns. After this long, it has stopped. */
export const goalPauseMs = 1000;

/** Null is a pane that is not recognised, which is no evidence. */
export type PaneState = ScreenState | null;

export type Observation = {
  now: number;
  pane: Pane | null;
  /** Whether the session's program was started to resume it. */
  isResumed: () => boolean;
  /** The pane's text. It costs a tmux call, so it is the last resort. */
  readScreen: () => Promise<string>;
  /** What `read` gives, once it has given the same in two passes with no hook in between; otherwise null. */
  readSteady: (read: () => PaneState | Promise<PaneState>) => Promise<PaneState>;
};

/** The turn that the user means. */
export type RunningTurn = {
  id: string;
  /** The payload of the prompt that began it; undefined if this daemon saw none. */
  data: unknown;
};

/** Says whether the agent has begun a turn with the mail. A busy agent, or one that holds it for review, does so late. */
export type MailReceipt = () => boolean;

/** The daemon's live view of one kind of agent, beyond its hooks. */
export type AgentDriver = {
  /** Corrects a hook's signal from the agent's own records, as when the payload does not say who it is from. */
  attribute?: (session: Session, signal: Signal, event: AgentEvent) => Signal;
  /** Called after the commit of each hook's event. */
  noteOrigin?: (session: Session, origin: Origin) => void;
  /** Whether `observe` can tell when this session would take a prompt. A hook's end of a turn then waits for that. */
  confirmsEnd?: (session: Session) => boolean;
  /** Called in each pass with all of the agent's live sessions, before `observe`. */
  follow?: (sessions: Session[]) => void;
  /** What the agent's own evidence says that the hooks did not. A pass may drop it, so say it until the session shows it. */
  observe?: (session: Session, observation: Observation) => Signal | null | Promise<Signal | null>;
  /** `observe` needs neither a fresh pane nor a call of `follow`, so a session can be checked on its own. */
  observesAlone?: boolean;
  /** The file that `observe` reads, unless the driver watches it. A change to it, a key in the pane or a call of `schedule` brings a pass. */
  evidenceFile?: (session: Session) => string;
  /** The agent can begin a turn with no hook, so its `evidenceFile` is watched between turns too. */
  startsSilently?: boolean;
  /** `observe` goes by the pane's title, in which tmux/hooks.conf reports only "Action Required". */
  readsTitle?: boolean;
  /** True while only its screen would tell of a change that no key causes. It is then polled. */
  dependsOnScreen?: (session: Session) => boolean;
  /** All of the session's background work, where its hooks do not keep that up to date; null if nothing is known. */
  findBackground?: (session: Session, now: number) => ReportedWork[] | null;
  /** The ids of the queued prompts that have joined the running turn, for an agent that fires no hook for those. */
  findSteers?: (session: Session) => string[];
  /** Why a wait cannot be answered from the inbox; empty if it can. Without this, none can. */
  answerObstacle?: (session: Session, wait: Wait) => string;
  /** `data` is the payload that began the wait. Returns false if it is no longer waiting. */
  answer?: (session: Session, wait: Wait, decision: Decision, data: unknown) => Promise<boolean>;
  canPrompt?: (session: Session) => boolean;
  /** Starts a turn through the agent's own mechanism, which leaves a half-typed draft alone. `id` names a queued prompt. */
  prompt?: (session: Session, text: string, id?: string) => Promise<void>;
  canSendMail?: (session: Session) => boolean;
  /** Starts a turn in a way that fires no prompt hook, so `text` holds the mail itself. It waits briefly for that turn. */
  sendMail?: (session: Session, text: string) => Promise<MailReceipt>;
  /** Whether a prompt that may or may not have arrived can be sent again under its id, with no risk that it runs twice. */
  mayRepeatPrompt?: (session: Session) => boolean | Promise<boolean>;
  /** How long after its end a turn may still turn out to wait for the user. */
  endSettlesInMs?: (session: Session) => number;
  canSteer?: (session: Session) => boolean;
  /** Adds a prompt to the running turn. Returns false if that turn is over, and nothing was sent. */
  steer?: (session: Session, text: string, turn: RunningTurn) => Promise<boolean>;
  canInterrupt?: (session: Session) => boolean;
  /** Returns false if that turn is over. A later one is never stopped. */
  interrupt?: (session: Session, turn: RunningTurn) => Promise<boolean>;
  /** Something that the agent's listener reported, through hooks/tell.sh. */
  onReport?: (agentPid: number, words: string[]) => void;
  /** How its internal sources are doing, for `ainb doctor`. It gets the agent's live sessions. */
  checks?: (sessions: Session[]) => Check[];
  close?: () => void;
};

export type DriverContext = {
  /** Asks for a pass, because some evidence changed or will have settled by then. `key` says whose, if that is known. */
  schedule: (delayMs?: number, key?: string) => void;
  /** Hooks that wait for a decision, by the id of their wait. */
  waitingHooks: {has: (waitId: string) => boolean; reply: (waitId: string, output: unknown) => Promise<boolean>};
  /** Our code inside the agent's process, which reads JSON lines from hooks/listen.sh. */
  listeners: {
    has: (session: Session) => boolean;
    send: (session: Session, message: object) => Promise<boolean>;
    /** Whether it has said that it knows a command. The code of an earlier release says nothing. */
    knows: (session: Session, command: string) => boolean;
    noteCommands: (greetingId: string, commands: string[]) => void;
  };
};

/** An agent that is built in, or that config.toml describes. */
export type KnownAgent = {
  id: string;
  label: string;
  program: string;
  /** The words that start it, if they are more than `program`. */
  start?: string[];
  /** Variables that the daemon needs from its starter's environment. */
  variables: string[];
  /** `hint` is `$AINB_EVENT`, for payloads that do not name their event. The default is `nameEvent`. */
  name?: (data: unknown, hint: string) => Naming;
  /** It has one session in a pane. So the pane stands in for a session's id or its process, where an event has none. */
  goesByPane?: boolean;
  interpret: (rawEvent: string, data: unknown) => Signal;
  /** Adds what the hook left out of a request that still waits. `data` is that hook's payload. */
  completeRequest?: (request: Request, session: Session, wait: Wait, data: unknown) => Promise<Request>;
  /** Whether a session with no terminal of its own is one that a person can open and answer. */
  isInBackground?: (session: Session) => boolean;
  /** What follows at once from a session's start, if the agent says that elsewhere. */
  explainStart?: (session: Session) => Signal | null;
  /** Why a session that ends in the middle of a turn did so, if the agent says that elsewhere. */
  explainEnd?: (session: Session) => Signal | null;
  roleOf: (argv: string[]) => Role | null;
  /** For an agent that runs sessions in the background, and shows them through another of its processes. */
  findViewers?: (all: ProcessInfo[]) => Viewers;
  /** Whether a process that runs no session may show one that runs in the background. */
  showsOthers?: (argv: string[]) => boolean;
  /** The session's flags, if its process's arguments do not have them. `data` is the payload of a start or a prompt. */
  findFlags?: (session: Session, data: unknown) => string[] | undefined;
  /** The session that a process works for, if its arguments name one. */
  findLead?: (args: string[]) => Lead | undefined;
  /** What the agent says of itself in the hook's environment. */
  declare?: (origin: Origin) => {pid: number; isAttended: boolean} | null;
  /** The folder that a process works in, where its arguments override its own. */
  folderArgument?: (argv: string[]) => string | undefined;
  /** Whether a process with these arguments works in a new worktree, which it never enters itself. */
  leavesFolder?: (args: string[]) => boolean;
  /** What the hook for a prompt (hooks/prompt.sh) prints, to add text to the turn. */
  formatContext?: (text: string) => unknown;
  /** Its hooks make every tool that can act ask first, after outside mail. Without this, such mail waits for the user. */
  enforcesGuard?: boolean;
  /** Null if that session cannot be resumed. */
  resume: (sessionId: string) => string[] | null;
  /** Whether it takes one prompt and exits. The arguments are empty if the process has exited already. `isScripted` is its hook's word. */
  isScripted: (run: {
    args: string[];
    parentArgs: string[];
    isAttended: boolean;
    isScripted?: boolean;
    isPiped?: boolean;
  }) => boolean;
  launch: LaunchRules;
  screen?: ScreenRules;
  /** It has no hooks, so its screen rules alone tell its state. */
  hasOnlyScreen?: boolean;
  /** Its hooks tell when a turn ends, and not when one begins. */
  reportsOnlyEnds?: boolean;
  reporter?: Reporter;
  /** The title in its hooks' payloads may be one that the user did not choose. */
  makesUpTitles?: boolean;
  /** It opens a request's dialog only once our hook has returned. */
  hookHidesDialog?: boolean;
  /** It fires no hook before its first prompt, and so cannot be given that one from outside. */
  showsFromFirstPrompt?: boolean;
  /** It continues by itself after a usage limit, at the latest this long after the reset. */
  continuesWithinMs?: number;
  /** What the user must do after the install, also for sessions that already run. */
  connectAdvice: string;
  /** Why a running process fires no hook although ours are installed, if that can be told. */
  explainSilence?: (process: AgentProcess) => {cause: string; fix: string} | null;
  createDriver?: (context: DriverContext) => AgentDriver;
};

/** One that is built in, and so can be installed. */
export type Agent = KnownAgent & {
  /** The version that test/agent-clis pins. */
  testedVersion: string;
  configFolder: () => string;
  plan: () => Plan;
  /** Throws if an install would do harm just now. */
  checkBeforeInstall?: () => void;
  /** A file that is installed only with a flag of its own. `plan` includes it for as long as it exists. */
  extra?: {flag: string; label: string; file: () => OwnedFile; advice: string};
  /** A folder of ours that running sessions would complain of losing; uninstall then leaves it, empty. */
  folderInUse?: () => string | null;
  /** What `doctor` checks beyond the plan being in place, such as trust, or hooks being switched off. */
  check?: () => Check[] | Promise<Check[]>;
};

/** By the agent's id. */
export type Drivers = Map<string, AgentDriver>;
