// How a request is declared. daemon/dispatch/ enforces each declaration, so that no handler has to.
import * as v from 'valibot';
import {longestPrompt} from '../../core/steering';

export const text = v.optional(v.pipe(v.string(), v.maxLength(8192)), '');
export const option = v.optional(v.boolean(), false);
export const limit = v.pipe(v.number(), v.safeInteger(), v.minValue(1));
/** 0 stands for no particular turn. */
export const turnNumber = v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(0)), 0);
export const promptText = v.optional(v.pipe(v.string(), v.maxLength(longestPrompt)), '');
/** The tmux client that asks. `key` is the key that was pressed, which may still be held down. */
export const caller = v.object({client: text, socket: text, pane: text, key: text});
export const nothing = v.null();

/** The clues from which the daemon works out who asks. With no clue, that is the user. */
export const who = v.object({
  sid: text,
  cwd: text,
  pid: v.optional(v.number(), 0),
  hints: v.optional(v.array(v.string()), []),
  via: v.optional(v.picklist(['command', 'mcp', '']), ''),
  /** An agent or a program on the visitor's machine. `keys` holds its session's key, then its predecessors' keys. */
  remoteAuthor: v.optional(v.object({keys: v.array(text), name: text, isAgent: option, hop: limit, isOutside: option})),
});
export type Who = v.InferOutput<typeof who>;

/** Who may make a request. */
export type Access<Params> =
  /** Any client. The daemon does not work out who it is. */
  | 'anyone'
  /** Only a client that speaks for the user: an inbox, the phone, or a link. */
  | 'inbox'
  /** Only a machine that has linked to this one. */
  | 'visitor'
  /** Any client. The handler is told who it is, and acts in that name. */
  | 'any-author'
  /** Any client but an agent, which gets this refusal. With `when`, only some parameters are barred to agents. */
  | {refuseAgents: string; when?: (params: Params) => boolean}
  /** The user, a program, or the agent that started the session. The refusal names this verb. */
  | {starterMay: string; itselfToo?: true};

/**
 * What the daemon brings up to date first: the `events` in the spool, the `recent-events` that it can store in 100 ms,
 * tmux's `panes`, or the panes and also the `agents` that have fired no hook.
 */
export type CatchUp = 'events' | 'recent-events' | 'panes' | 'agents';

/** `key` is a row's key, and means only that row. `id` is any name that a user may type, and follows `/clear`. */
const rowAddress = {key: text, id: text};

/** What a request is about, and the parameters that say which one. A `row` need not be an agent's session. */
const targets = {none: {}, machine: {machine: text}, row: rowAddress, session: rowAddress};
export type Target = keyof typeof targets;

/** Only an inbox may leave `who` out. */
const common = {who: v.optional(who)};

type Schema<Output> = v.GenericSchema<unknown, Output>;
type ParamsSchema<Entries extends v.ObjectEntries> = v.ObjectSchema<Entries, undefined>;

type Declaration<Entries extends v.ObjectEntries, Result, HostResult, OwnTarget extends Target> = {
  target?: OwnTarget;
  access: Access<v.InferOutput<ParamsSchema<Entries>>>;
  catchUp: readonly CatchUp[];
  params?: Entries;
} & (
  | {link?: undefined; result: Schema<Result>}
  /**
   * The request may cross a link, and a host's reply is validated against `hostResult`, or else `result`. An `action`
   * changes something, so a host refuses one that arrives late.
   */
  | {link: 'reading' | 'action'; result: Schema<Result>; hostResult?: Schema<HostResult>}
);

export type Request<Params = unknown, Result = unknown, HostResult = unknown, OwnTarget = Target> = {
  target: OwnTarget;
  access: Access<never>;
  catchUp: readonly CatchUp[];
  link?: 'reading' | 'action' | undefined;
  params: Params;
  result: Schema<Result>;
  hostResult: Schema<HostResult>;
};

export function request<
  Result,
  Entries extends v.ObjectEntries = Record<never, never>,
  HostResult = Result,
  OwnTarget extends Target = 'none',
>(
  declared: Declaration<Entries, Result, HostResult, OwnTarget>,
): Request<ParamsSchema<typeof common & (typeof targets)[OwnTarget] & Entries>, Result, HostResult, OwnTarget> {
  const {target = 'none', params, result} = declared;
  const entries: v.ObjectEntries = {...common, ...targets[target], ...params};
  return {hostResult: result, ...declared, target, params: v.object(entries)} as never;
}

/** The type of a result that only this machine's daemon gives, and that is therefore not validated. */
export function local<Result>(): Schema<Result> {
  return v.custom<Result>(() => false);
}
