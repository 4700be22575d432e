import type {OwnCommand, OwnKeys} from '../../config/inbox-keys';
import type {ThemeName} from '../../config/themes';
import type {PastEvent} from '../../core/event';
import type {Counts} from '../../core/items';
import type {Row} from '../../core/rows';
import type {Request} from '../../core/signal';

/** What the daemon pushes to an inbox whenever something changes. */
export type Snapshot = {
  rows: Row[];
  counts: Counts;
  problems: string[];
  /** Changes with every commit, so that a view of past events knows when to ask again. */
  revision: number;
  keys: OwnKeys;
  commands?: OwnCommand[];
  theme?: ThemeName;
  /** The ids of the agents that have our hooks, the one that was used last first. */
  installed: string[];
  /** Where a new agent may be started. */
  folders: StartFolder[];
  /** By the id of each installed agent. */
  launchOffers?: Record<string, LaunchOffer>;
  /** The same for each linked host that is online. */
  hosts?: HostOffers[];
};

export type HostOffers = Pick<Snapshot, 'installed' | 'folders' | 'launchOffers'> & {machine: string; userHome: string};

/** What an agent may be started with. `models` are only suggestions, and any other name may be typed. */
export type LaunchOffer = {takesModel: boolean; models: string[]; modes: {id: string; label: string}[]};

/** `base` is what a new worktree there is cut from, unless the user chooses another. */
export type StartFolder = {path: string; isRepository: boolean; base: string};

/** The usual base of a folder, and the branches that could take its place, the latest first. `taken` are the local branches. */
export type BaseOffer = {base: string; branches: string[]; taken: string[]};

/** What finishing an agent would do, and the reasons to think again. */
export type FinishPlan = {title: string; steps: string[]; obstacles: string[]};

export type Detail = {
  event: (PastEvent & {payload: string}) | null;
  /** The whole of the final message, error or note. */
  text: string;
  /** That text is a reply or a plan. */
  isMarkdown: boolean;
  /** Unread results that the present item replaced, the newest first, each with what started its turn. */
  earlier: {text: string; cause: string}[];
  /** `obstacle` says why the inbox cannot answer; it is empty if it can. `digest` covers all of `request`. */
  pending: {id: string; digest: string; request: Request; obstacle: string} | null;
};
