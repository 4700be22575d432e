// What has the focus: the list, a box, a menu, a viewer or a page.
import type {Action} from '../../config/inbox-keys';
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

/** A new agent's options. `machine` names a linked host, and `agent` several for a race. `base` is empty until it is known. */
export type StartOrder = {machine?: string; cwd: string; agent: string; hasWorktree: boolean; base: string};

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
  | {kind: 'start-folder'; machine?: string}
  | {kind: 'start-base' | 'start-prompt' | 'start-racers'; order: StartOrder}
  | {kind: 'fork-prompt'; fork: ForkOrder}
  | {kind: 'start-branch'; order: StartOrder; prompt: string}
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

/** `cursor` and `top` count the entries of view/diff.ts. `openedAt` tells one opening from the next. */
export type DiffViewer = {
  kind: 'diff';
  key: string;
  openedAt: number;
  scope: DiffScope;
  /** The turn's number or, with 0, the time `at` which its prompt came. If that is 0 too, it is the latest. */
  turn: number;
  at: number;
  cursor: number;
  top: number;
};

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

/** The wider ways to allow the request `name`. `top` is set while the user pages through one. */
export type WiderMenu = {kind: 'wider'; name: string; cursor: number; top: number | null};

/** `preview` is text that the first choice would send. */
export type Menu = {
  kind: 'choose';
  heading: string;
  title: string;
  preview?: string[];
  choices: Choice[];
  cursor: number;
  /** Where Esc, or a choice with an effect, leads. Without this, it is the list. */
  backTo?: () => Mode;
};

export type Mode =
  | {kind: 'browse'}
  | {kind: 'filter'}
  /** Full-screen text: the help, or a report. */
  | {kind: 'page'; title: string; lines: string[]; scroll: number; backTo?: () => Mode}
  | Box
  | Viewer
  | WiderMenu
  /** The help bar as a menu, for those whose keyboard gives no Latin letters. */
  | {kind: 'actions'; action: Action}
  | Menu
  | {kind: 'question'; form: Questionnaire};
