import type {PaneRef} from './place';

/** What the hook knew of the process that ran it. */
export type Origin = {
  pane: PaneRef | null;
  parentPid: number;
  parentName: string;
  /** The hook's pid namespace, such as `pid:[4026531836]`; empty if that is the daemon's. */
  pidSpace: string;
  /** The name of a pipe on which the hook waits for a reply. */
  reply: string;
  /** The agent's environment variables that the hook reports. An unset variable is empty. */
  variables: Record<string, string>;
};

export type AgentEvent = {
  ts: number;
  /** How much later than `ts` the event may really have happened. */
  tsSlackMs?: number;
  agent: string;
  sessionId: string;
  cwd: string;
  project: string;
  rawEvent: string;
  /** The payload as parsed, and as it is stored. */
  data: unknown;
  payload: string;
  isCut: boolean;
  origin: Origin | null;
};

/** A row of the `notifications` table, as `ainb history --json` prints it. */
export type PastEvent = {
  id: string;
  ts: number;
  agent: string;
  session_id: string;
  cwd: string;
  project: string;
  raw_event: string;
  summary: string;
  read: boolean;
  dismissed: boolean;
  telemetry: boolean;
  truncated: boolean;
  /** What happened, in one or two of the user's words, such as `prompt` or `reply`. */
  what?: string;
};

export type HistoryQuery = {text: string; agent: string; all: boolean; limit: number};
