import type {Action} from '../../config/inbox-keys';
import type {Diff, DiffScope} from '../../core/changes';
import type {PastEvent} from '../../core/event';
import type {Mark} from '../../core/items';
import type {Mail} from '../../core/mail';
import type {PaneChoice} from '../../core/rows';
import type {Decision, Question} from '../../core/signal';
import type {ConversationPage} from '../../protocol/data/conversation';
import type {BaseOffer, Detail, Snapshot} from '../../protocol/data/snapshot';
import type {Piece} from '../view/cells';

export const tabs = ['agents', 'mail', 'history'] as const;
export type Tab = (typeof tabs)[number];
export type Size = {columns: number; rows: number};

export type Settings = {
  /** A popup closes once it has moved its client; in a pane the inbox stays as a dashboard. */
  isPopup: boolean;
  isAscii: boolean;
  userHome: string;
};

export type Answer = {kind: 'answer'; key: string; waitId: string; digest?: string; decision: Decision};

export type Effect =
  | {kind: 'quit'}
  | {kind: 'jump'; key: string; pane?: PaneChoice; resume?: boolean; bypass?: boolean}
  | {kind: 'mark'; mark: Mark; ids: string[]; until?: number; undoLabel?: string}
  /** A finish is undone only with its `archiveId`. */
  | {kind: 'undo'; archiveId?: string}
  /** `act` is an earlier effect, whose key was not meant. */
  | {kind: 'take-back'; act: Effect; why: 'text' | 'repeat'}
  | Answer
  | {kind: 'answers'; answers: Answer[]; names: string[]}
  | {kind: 'prompt'; key: string; text: string; isNow: boolean}
  | {kind: 'edit-queued'; key: string; promptId: string; text: string}
  | {kind: 'interrupt'; key: string; turnId: string}
  | {kind: 'continue-after-limit' | 'plan-finish'; key: string}
  | {kind: 'finish'; key: string; isDiscarding: boolean}
  | {kind: 'start'; machine?: string; cwd: string; agent: string; prompt: string; branch: string; base: string}
  | {kind: 'restore'; bypass: boolean}
  | {kind: 'forget-lost'}
  | {kind: 'rename'; key: string; label: string}
  | {kind: 'pin'; key: string; isPinned: boolean}
  | {kind: 'copy'; text: string; what: string}
  /** Opens the box's text in the user's editor. */
  | {kind: 'editor'}
  | {kind: 'mail'; to: string; replyTo: string; body: string}
  | {kind: 'connect'};

/** `mails` are in the order in which they were sent, with one copy of each. */
export type Thread = {id: string; mails: Mail[]; last: Mail};

export type Choice = {label: string} & ({effect: Effect} | {opens: Mode});

/** Where the user is among the questions of one request. With `index` past the last, they review their answers. */
export type Questionnaire = {
  key: string;
  waitId: string;
  /** The request's name in drawn.ts. */
  name: string;
  questions: Question[];
  index: number;
  cursor: number;
  /** The ticked options, by their question's index. */
  ticks: Record<number, number[]>;
  answers: Record<string, string[]>;
};

/** What has been chosen for a new agent, before its prompt. `machine` names a linked host. `base` is empty until it is known. */
export type StartOrder = {machine?: string; cwd: string; agent: string; hasWorktree: boolean; base: string};

export type Purpose =
  | {kind: 'deny'; key: string; waitId: string}
  /** `isNow`: a busy agent gets it in the middle of its turn. */
  | {kind: 'prompt'; key: string; isNow: boolean}
  | {kind: 'queued'; key: string; id: string}
  /** `place` and `code` say which line it is about. */
  | {kind: 'comment'; place: string; code: string}
  | {kind: 'rename'; key: string}
  | {kind: 'snooze'; id: string}
  | {kind: 'start-folder'; machine?: string}
  | {kind: 'start-base'; order: StartOrder}
  | {kind: 'start-prompt'; order: StartOrder}
  | {kind: 'start-branch'; order: StartOrder; prompt: string}
  | {kind: 'mail'; to: string; replyTo: string}
  | {kind: 'own-answer'; form: Questionnaire};

/** Text that is being edited. `cut` is what Ctrl-Y puts back. */
export type Field = {text: string; cursor: number; cut: string};

export type Box = Field & {
  kind: 'compose';
  label: string;
  purpose: Purpose;
  /** The page that stays on screen behind the box, and has the focus again after it. */
  over: Viewer | null;
  /** While an earlier prompt is shown: how far back it is, and what had been typed. */
  recall: {back: number; typed: string} | null;
};

/** `cursor` and `top` count the entries of view/diff.ts. `openedAt` tells one opening from the next. */
export type DiffViewer = {kind: 'diff'; key: string; openedAt: number; scope: DiffScope; cursor: number; top: number};

/** `below` counts the lines under the window. `isTyping`: keys go to the search. */
export type ConversationViewer = {
  kind: 'conversation';
  key: string;
  openedAt: number;
  search: string;
  isTyping: boolean;
  below: number;
};

export type Viewer = DiffViewer | ConversationViewer;

/** The agent's wider ways to allow the request that drawn.ts calls `name`. `top` is set while one is paged through. */
export type WiderMenu = {kind: 'wider'; name: string; cursor: number; top: number | null};

export type Mode =
  | {kind: 'browse'}
  | {kind: 'filter'}
  /** Full-screen text: the help, or a report. */
  | {kind: 'page'; title: string; lines: string[]; scroll: number}
  | Box
  | Viewer
  | WiderMenu
  /** The help bar as a menu, for those whose keyboard gives no Latin letters. */
  | {kind: 'actions'; action: Action}
  /** One with a `heading` is not about the selected row. */
  | {kind: 'choose'; heading?: string; title: string; choices: Choice[]; cursor: number}
  | {kind: 'question'; form: Questionnaire};

/** For text, `name` is the text itself. */
export type Key = {name: string; isText: boolean};

/** What a key can change on screen without an effect. */
export type Place = Pick<
  State,
  'tab' | 'selected' | 'agent' | 'showsAll' | 'isExpanded' | 'scroll' | 'mode' | 'marked'
>;

export type Role =
  | 'move'
  /** It changed only what is shown. */
  | 'view'
  | 'command'
  /** A command that could only say why it does nothing here. */
  | 'idle'
  | 'mark'
  | 'enter'
  /** It went into a box. */
  | 'written'
  /** It was taken for text, outside a box. */
  | 'stray'
  /** An Enter that did nothing but ask whether it was meant. */
  | 'asked'
  /** It was refused, since it may be the repeat of the key before. */
  | 'early'
  /** It surely was such a repeat. */
  | 'held';

/** A key that was pressed, `gap` milliseconds after the one before. `acts` are its effects that can still be taken back. */
export type Stroke = {
  name: string;
  isTyped: boolean;
  at: number;
  gap: number;
  role: Role;
  before: Place;
  acts: Effect[];
};

/** A request that Enter would allow. `digest` is empty until it has been drawn, and `isRead` says that all of it has been. */
export type Marked = {key: string; waitId: string; digest: string; isRead: boolean};

/** What has been painted of the selected request. */
export type Reading = {
  name: string;
  since: number;
  /** It took another's place with no key from the user. */
  hasReplaced: boolean;
  /** The user has answered it here. */
  isAnswered: boolean;
  /** When it left the screen; null while it is there. */
  goneAt: number | null;
  seen: Piece[];
  onScreen: {piece: Piece; since: number}[];
};

/** Unsent prompts by session key, and the prompts that were sent, the latest last. */
export type Drafts = {unsent: Record<string, string>; sent: string[]};

export type State = {
  settings: Settings;
  size: Size;
  now: number;
  /** Null until the daemon has answered. */
  snapshot: Snapshot | null;
  /** Why the daemon is out of reach; empty while it is not. */
  offline: string;
  threads: Thread[];
  history: PastEvent[];
  historyLimit: number;
  tab: Tab;
  /** By key and not by position, so that a new row never moves the selection. */
  selected: Record<Tab, string>;
  filter: string;
  agent: string;
  showsAll: boolean;
  detail: (Detail & {of: string}) | null;
  /** That of the next request to mark, so that it shows at once, even from another machine. */
  nextDetail: (Detail & {of: string}) | null;
  screen: {of: string; text: string} | null;
  saidBefore: {of: string; text: string} | null;
  diff: (Diff & {of: string}) | null;
  conversation: (ConversationPage & {of: string}) | null;
  bases: (BaseOffer & {of: string}) | null;
  drafts: Drafts;
  scroll: number;
  isExpanded: boolean;
  reading: Reading | null;
  marked: Marked[];
  /** When a request last lost its mark because it changed. */
  unmarkedAt: number;
  /** The latest last. */
  strokes: Stroke[];
  /** The keyboard's layout, as layouts.ts names it; empty for one with Latin letters. */
  layout: string;
  /** See closing.ts. */
  closesAt: number | null;
  /** What the open box would do has changed, so its next Enter only says this. */
  warning: string;
  /** Counts the effects that the daemon refused. After one, what is on screen may be out of date. */
  refusals: number;
  mode: Mode;
  /** The box whose text was last sent, to open again if that is refused. */
  sentFrom: {mode: Mode; effect: Effect} | null;
  notice: string;
};

export type Step = {state: State; effects: Effect[]};

export const historyPage = 200;

export function createState(settings: Settings, size: Size, now: number): State {
  return {
    settings,
    size,
    now,
    snapshot: null,
    offline: '',
    threads: [],
    history: [],
    historyLimit: historyPage,
    tab: 'agents',
    selected: {agents: '', mail: '', history: ''},
    filter: '',
    agent: '',
    showsAll: false,
    detail: null,
    nextDetail: null,
    screen: null,
    saidBefore: null,
    diff: null,
    conversation: null,
    bases: null,
    drafts: {unsent: {}, sent: []},
    scroll: 0,
    isExpanded: false,
    reading: null,
    marked: [],
    unmarkedAt: 0,
    strokes: [],
    layout: '',
    closesAt: null,
    warning: '',
    refusals: 0,
    mode: {kind: 'browse'},
    sentFrom: null,
    notice: '',
  };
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

/** The diff or the conversation that is on screen, even behind a box. */
export function viewerOf({mode}: State): Viewer | null {
  if (mode.kind === 'compose') return mode.over;
  return mode.kind === 'diff' || mode.kind === 'conversation' ? mode : null;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
