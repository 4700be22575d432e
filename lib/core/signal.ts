import type {Lead} from './helpers';
import type {Acts} from './risks';
import type {ReportedWork, Successor, ToolCall, WaitKind} from './session';
import type {WiderAllow} from './steering';

export type Question = {
  id: string;
  text: string;
  options: {label: string; description: string}[];
  isMultiple: boolean;
};

/** What a request would do to a file. `lose`: the present content is destroyed, and the request's body says how. */
export type FileEffect = {path: string; label: string} & (
  | {kind: 'write'; content: string}
  | {kind: 'edit'; from: string; to: string; isEverywhere: boolean}
  | {kind: 'lose'}
);

/** What an agent asks of a person. An open request with `effects` is shown as `preface` and then their diffs. */
export type Request = {
  kind: WaitKind;
  summary: string;
  body: string;
  isDiff: boolean;
  questions: Question[];
  preface: string[];
  effects: FileEffect[];
  /** The narrowest first. */
  widerAllows: WiderAllow[];
  /** What its marks are worked out from. It stays in the daemon. */
  acts?: Acts;
};

type EndDetails = {
  /** The turn may not be over yet. */
  isHeld: boolean;
  turn: string;
  /** A second report of an end that another event may have announced under the same `turn`. */
  isEcho: boolean;
  /** The agent has a status of its own, which has yet to say that it would take a prompt. */
  isUnconfirmed?: boolean;
  /** The prompts that the agent has scheduled, and all of its background work, if it lists them. */
  scheduled?: string[];
  running?: ReportedWork[];
};

/** What an event, or other evidence, means for a session, in terms that no longer depend on the agent. */
export type Signal =
  /** `replaces`: the process left another session for this one. */
  | {kind: 'start'; replaces: boolean; lead?: Lead}
  /** `replaces`: the process has left its other sessions, except any that are in a turn. `cause` says who else sent it. */
  | {kind: 'prompt'; text: string; byPerson: boolean; replaces?: boolean; cause?: string}
  /** The agent goes on with its job unprompted, as for a Stop hook or a goal. An end that it reported was none. */
  | {kind: 'continue'; cause?: string}
  /** The agent says that the prompt that follows comes from `source`, and not from a person. */
  | {kind: 'prompt-source'; source: string}
  /** `allowed` names the call, for an agent that reports a call only once it is permitted. */
  | {kind: 'tool-start'; actor: string; tool?: ToolCall; allowed?: string}
  /** Ends the wait with `toolId`, or else the oldest wait for `call`. An empty `call` ends all of the actor's waits. */
  | {kind: 'tool-end'; actor: string; call: string; toolId?: string; started?: ReportedWork; ended?: string}
  | {kind: 'background-end'; ended: string}
  | {kind: 'subagent-start' | 'subagent-end'; actor: string; isUnconfirmed?: boolean}
  | {kind: 'wait'; actor: string; call: string; request: Request}
  | {kind: 'decided'; waitId: string; summary: string}
  | {kind: 'wait-reminder'; request: Request}
  | ({kind: 'turn-end'; summary: string} & EndDetails)
  | {kind: 'end-reminder'; summary: string}
  | {kind: 'fail'; summary: string}
  | {kind: 'interrupt'}
  /** Repeated for as long as the turn makes no progress. */
  | {kind: 'stall'; cause: string; retryAt: number | null}
  | {kind: 'stall-end'}
  /** Unless `successor` says otherwise, a session that is replaced is followed by the next in its process. */
  | {kind: 'end'; isReplaced: boolean; successor?: Successor; isQuit?: boolean}
  /** A note, or mail to the user. It is an entry of its own, and changes no session. */
  | {kind: 'message'; item: 'note' | 'mail'; summary: string}
  /** Evidence from outside the hooks that the agent is working, or that it is not. */
  | {kind: 'seen-busy'}
  | {kind: 'seen-idle'}
  | {kind: 'seen-background'; running: ReportedWork[]}
  /** The conversation goes on in another file. */
  | {kind: 'seen-transcript'; transcript: string}
  /** The running turn has taken in this queued prompt, and no hook reports that. */
  | {kind: 'seen-steer'; promptId: string}
  | {kind: 'telemetry'};

export type SignalOf<Kind> = Extract<Signal, {kind: Kind}>;

export function plainRequest(kind: WaitKind, summary: string, body = ''): Request {
  return {kind, summary, body, isDiff: false, questions: [], preface: [], effects: [], widerAllows: []};
}

/** `actor` is the subagent that waits, if one does; the summary then names it. */
export function waitOn(request: Request, call = '', actor = '', actorType = ''): Signal {
  const summary = actor === '' ? request.summary : `Subagent ${actorType || actor}: ${request.summary}`;
  return {kind: 'wait', actor, call, request: {...request, summary}};
}

export function turnEnd(summary: string, details: Partial<EndDetails> = {}): Signal {
  return {kind: 'turn-end', summary, isHeld: false, turn: '', isEcho: false, ...details};
}

/** Telemetry never counts or alerts, and is evicted first. History lists none of it except prompts. */
export function isTelemetry(signal: Signal): boolean {
  return !['wait', 'decided', 'wait-reminder', 'turn-end', 'end-reminder', 'fail', 'message'].includes(signal.kind);
}

/** Telemetry other than prompts, which is nearly all about tool calls. */
export function isToolEvent(signal: Signal): boolean {
  return isTelemetry(signal) && signal.kind !== 'prompt';
}

export function summarize(signal: Signal): string {
  if ('request' in signal) return signal.request.summary;
  if ('summary' in signal) return signal.summary;
  if (signal.kind === 'stall') return signal.cause;
  return signal.kind === 'prompt' ? signal.text : '';
}

/** The user's answer to a request. `answers` holds the chosen labels, or free text, by question id; `wider` is the id of a `WiderAllow`. */
export type Decision =
  | {kind: 'allow'; wider?: string | undefined}
  | {kind: 'deny'; reason: string}
  | {kind: 'answers'; answers: Record<string, string[]>};

/** Adds the folder to a permission's summary unless it is the session's own, since a command or a path would mislead. */
export function nameFolder(request: Request, folder: string, home: string): Request {
  if (request.kind !== 'permission' || folder === '' || folder === home) return request;
  const place = folder.startsWith(`${home}/`) ? `.${folder.slice(home.length)}` : folder;
  return {...request, summary: request.summary.replace(/\bAllow [^:]*|$/, label => `${label} in ${place}`)};
}
