// What has the focus: the list, a box, a menu, a viewer or a page.
import type {DiffScope} from '../../core/changes';
import type {Question} from '../../core/signal';
import type {LandingPlan, MergeOptions, PushOptions} from '../../protocol/data/landing';
import type {Effect} from './effect';

/** `opens` is a function where two menus lead to each other. */
export type Choice = {label: string} & ({effect: Effect} | {opens: Mode | (() => Mode)});

/** Progress through a request's questions. An `index` past the last is the review. */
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

export type StartField = 'prompt' | 'machine' | 'project' | 'agents' | 'place' | 'base' | 'branch' | 'model' | 'mode';

/** The form for a new agent. Its prompt is a draft. An empty value stands for the default. */
export type StartForm = {
  values: Record<Exclude<StartField, 'prompt'>, string>;
  focus: StartField;
  /** What the user typed into that field. It narrows the suggestions, also while the arrows go through those. */
  typed: string;
  /** That field has not been edited since it got the focus. */
  isFresh: boolean;
  /** The user has been told that there is no prompt. */
  wasWarned?: boolean;
};

/** A `turn` of 0 is now. */
export type ForkOrder = {key: string; turn: number; agent: string; dropFlags: boolean};

export type Purpose =
  | {kind: 'deny'; key: string; waitId: string}
  /** `isNow`: send it into the running turn. */
  | {kind: 'prompt'; key: string; isNow: boolean}
  | {kind: 'queued'; key: string; id: string}
  /** `place` and `code` identify the line. */
  | {kind: 'comment'; place: string; code: string}
  | {kind: 'rename'; key: string}
  | {kind: 'snooze'; ids: string[]}
  | {kind: 'start'; form: StartForm}
  | {kind: 'fork-prompt'; fork: ForkOrder}
  | {kind: 'merge-message'; key: string; plan: LandingPlan; options: MergeOptions}
  | {kind: 'pull-request-title'; key: string; plan: LandingPlan; options: PushOptions}
  | {kind: 'mail'; to: string; replyTo: string}
  | {kind: 'own-answer'; form: Questionnaire};

/** Text that is being edited. `cut` is what Ctrl-Y puts back. */
export type Field = {text: string; cursor: number; cut: string};

export type Box = Field & {
  kind: 'compose';
  label: string;
  purpose: Purpose;
  /** The viewer behind the box, which regains the focus afterwards. */
  over: Viewer | null;
  /** While a prompt from the history is shown: how far back it is, and the text it replaced. */
  recall: {back: number; typed: string} | null;
};

type OpenViewer = {
  key: string;
  /** It tells one opening from the next. */
  openedAt: number;
  /** The id of the reply that reading here marks as read; empty if there is none. */
  unread: string;
  search: string;
  /** Keys go to the search. */
  isTyping: boolean;
};

/** `cursor` and `top` count the entries of view/review/entries.ts. */
export type DiffViewer = OpenViewer & {
  kind: 'diff';
  scope: DiffScope;
  /** The turn's number or, with 0, the time `at` which its prompt came. If that is 0 too, it is the latest. */
  turn: number;
  at: number;
  cursor: number;
  top: number;
  /** Null leaves the number of columns to the window's width. */
  isSplit: boolean | null;
  /** A comment whose box was closed with Esc. It comes back at the same place. */
  leftOff?: {place: string; text: string};
};

export type ConversationViewer = OpenViewer & {
  kind: 'conversation';
  /** The number of lines under the window. */
  below: number;
  /** The time whose turn is being looked for; 0 once that is in view. */
  seek: number;
  /** The tool call that the user has moved to, counted in messages from the end. */
  chosen: number | null;
};

export type Viewer = DiffViewer | ConversationViewer;

/** The wider ways to allow the request `name`. `top` is set while the user pages through one. */
export type WiderMenu = {kind: 'wider'; name: string; cursor: number; top: number | null};

/** `preview` is text that the first choice would send. */
export type Menu = {
  kind: 'choose';
  heading: string;
  title: string;
  preview?: string[];
  /** Its first line has the headings. */
  table?: string[];
  choices: Choice[];
  cursor: number;
  /** Where Esc, or a choice with an effect, leads. Without this, it is the list. */
  backTo?: () => Mode;
};

/** `name` is the action's name in [inbox.keys], and a search finds its `words` too. */
export type MenuItem = {name: string; key: string; help: string; words: string; isAvailable: boolean};

/** `selected` is the row for which it was opened. */
export type ActionMenu = {
  kind: 'actions';
  items: MenuItem[];
  search: string;
  cursor: number;
  selected: string;
  over: Viewer | null;
};

export type HelpLine = {keys: string; help: string; name: string};
export type HelpSection = {title: string; lines: HelpLine[]};

/** Full-screen text: a report, a command's output, or the help, whose `sections` come first. */
export type TextPage = {
  kind: 'page';
  title: string;
  lines: string[];
  sections?: HelpSection[];
  isOutput?: boolean;
  scroll: number;
  backTo?: () => Mode;
};

export type Mode =
  | {kind: 'browse'}
  | {kind: 'filter'}
  | TextPage
  | Box
  | Viewer
  | WiderMenu
  | ActionMenu
  | Menu
  | {kind: 'question'; form: Questionnaire};
