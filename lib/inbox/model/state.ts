import type {Diff} from '../../core/changes';
import type {PastEvent} from '../../core/event';
import type {Mail} from '../../core/mail';
import type {ConversationPage} from '../../protocol/data/conversation';
import type {BaseOffer, Detail, Snapshot, StartFolder} from '../../protocol/data/snapshot';
import type {Piece} from '../view/cells';
import type {Effect} from './effect';
import type {Box, Choice, Menu, Mode, Purpose, Viewer} from './mode';

export const tabs = ['agents', 'mail', 'history'] as const;
export type Tab = (typeof tabs)[number];
export type Size = {columns: number; rows: number};

type Settings = {
  /** A popup closes once it has moved its client; in a pane the inbox stays as a dashboard. */
  isPopup: boolean;
  isAscii: boolean;
  userHome: string;
};

/** `mails` are in the order in which they were sent, with one copy of each. */
export type Thread = {id: string; mails: Mail[]; last: Mail};

/** For text, `name` is the text itself. */
export type Key = {name: string; isText: boolean};

/** What a key can change on screen without an effect. */
export type ViewState = Pick<
  State,
  'tab' | 'selected' | 'agent' | 'showsAll' | 'isByProject' | 'isExpanded' | 'scroll' | 'mode' | 'marked'
>;

export type Role =
  | 'move'
  /** Changed only what is shown. */
  | 'view'
  | 'command'
  /** An unavailable action. */
  | 'idle'
  | 'mark'
  | 'enter'
  /** Typed into a box. */
  | 'written'
  /** Text typed outside a box. */
  | 'stray'
  /** An Enter that only asked for confirmation. */
  | 'asked'
  /** Refused as a possible repeat. */
  | 'early'
  /** Surely a repeat. */
  | 'held';

/** A key press, `gap` milliseconds after the previous one. `acts` are its effects that can be taken back. */
export type Stroke = {
  name: string;
  isTyped: boolean;
  at: number;
  gap: number;
  role: Role;
  before: ViewState;
  acts: Effect[];
};

/** A request that Enter would allow. `digest` is empty until it is drawn. `isRead`: all of it was seen. */
export type Marked = {key: string; waitId: string; digest: string; isRead: boolean};

/** What has been painted of the selected request. */
export type Reading = {
  name: string;
  since: number;
  /** It replaced another request with no key from the user. */
  hasReplaced: boolean;
  isAnswered: boolean;
  /** When it left the screen; null while it is there. */
  goneAt: number | null;
  seen: Piece[];
  onScreen: {piece: Piece; since: number}[];
};

/** Unsent prompts by session key, and the prompts that were sent, the latest last. */
export type Drafts = {unsent: Record<string, string>; sent: string[]};

export const historyPage = 200;

/** Data from the daemon. `of` names what it describes, which may no longer be selected. */
type Fetched<Data> = (Data & {of: string}) | null;

class InitialState {
  /** Null until the daemon has answered. */
  snapshot: Snapshot | null = null;
  /** Why the daemon is out of reach; empty while it is not. */
  offline = '';
  threads: Thread[] = [];
  history: PastEvent[] = [];
  historyLimit = historyPage;
  tab: Tab = 'agents';
  /** By key and not by position, so that a new row never moves the selection. */
  selected: Record<Tab, string> = {agents: '', mail: '', history: ''};
  filter = '';
  agent = '';
  showsAll = false;
  isByProject = false;
  detail: Fetched<Detail> = null;
  /** Prefetched for the next request to mark, so that it shows at once, even from another machine. */
  nextDetail: Fetched<Detail> = null;
  screen: Fetched<{text: string}> = null;
  saidBefore: Fetched<{text: string}> = null;
  /** `context` has the number of unchanged lines around each change, for a file where the user asked for more. */
  diff: Fetched<Diff & {fetchedAt: number; context?: Record<string, number>}> = null;
  /** What of the open diff's checkout has not been marked as viewed. */
  unviewed: Fetched<Diff> = null;
  conversation: Fetched<ConversationPage> = null;
  bases: Fetched<BaseOffer> = null;
  /** The folders that continue the path in the form for a new agent. */
  completions: Fetched<{folders: StartFolder[]}> = null;
  drafts: Drafts = {unsent: {}, sent: []};
  scroll = 0;
  isExpanded = false;
  reading: Reading | null = null;
  marked: Marked[] = [];
  /** When a request last lost its mark because it changed. */
  unmarkedAt = 0;
  /** Oldest first. */
  strokes: Stroke[] = [];
  /** The keyboard's layout, as layouts.ts names it; empty for a Latin one. */
  layout = '';
  /** See closing.ts. */
  closesAt: number | null = null;
  /** What happens then. */
  afterPause: Effect = {kind: 'quit'};
  /** An open diff is fetched again when this changes: after a job, a revert or a viewed mark. */
  diffRevision = 0;
  /** Set when the open box's effect has changed. The next Enter only shows this warning. */
  warning = '';
  /** Counts the effects that the daemon refused. Each makes the inbox fetch the detail again. */
  refusals = 0;
  mode: Mode = {kind: 'browse'};
  /** The box whose text was last sent, to reopen if the daemon refuses it. */
  sentFrom: {mode: Mode; effect: Effect} | null = null;
  notice = '';
}

export type State = InitialState & {settings: Settings; size: Size; now: number};
export type Step = {state: State; effects: Effect[]};

export function createState(settings: Settings, size: Size, now: number): State {
  return {...new InitialState(), settings, size, now};
}

export function step(state: State, ...effects: Effect[]): Step {
  return {state, effects};
}

export function say(state: State, notice: string): Step {
  return step({...state, notice});
}

export function browse(state: State): State {
  return {...state, mode: {kind: 'browse'}};
}

export function show(state: State, mode: Mode): Step {
  return step({...state, mode});
}

export function createBox(label: string, purpose: Purpose, text = '', over: Viewer | null = null): Box {
  return {kind: 'compose', label, purpose, text, cursor: text.length, cut: '', over, recall: null};
}

/** Without a `heading`, a menu is drawn under the selected row's title. */
export function createMenu(title: string, choices: Choice[], heading = ''): Menu {
  return {kind: 'choose', heading, title, choices, cursor: 0};
}

/** Skips the menu if it has only one choice. */
export function menuOrOnly(title: string, choices: (Choice & {opens: Mode})[], heading = ''): Mode {
  return choices[0] && choices.length === 1 ? choices[0].opens : createMenu(title, choices, heading);
}

export function showPage(state: State, title: string, lines: string[]): Step {
  return show(state, {kind: 'page', title, lines, scroll: 0});
}

/** The diff or the conversation that is on screen, even behind a box or the action menu. */
export function viewerOf({mode}: State): Viewer | null {
  if (mode.kind === 'compose' || mode.kind === 'actions') return mode.over;
  return mode.kind === 'diff' || mode.kind === 'conversation' ? mode : null;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
