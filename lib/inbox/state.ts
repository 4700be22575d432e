import type {PastEvent} from '../core/event';
import type {Mark} from '../core/items';
import type {Mail} from '../core/mail';
import type {JumpOutcome, PaneChoice} from '../core/rows';
import type {Decision, Question} from '../core/signal';
import type {Detail, Snapshot} from '../core/snapshot';

export const tabs = ['agents', 'mail', 'history'] as const;
export type Tab = (typeof tabs)[number];
export type Size = {columns: number; rows: number};

export type Settings = {
  /** A popup closes once it has moved its client; in a pane the inbox stays as a dashboard. */
  isPopup: boolean;
  isAscii: boolean;
  userHome: string;
};

export type Effect =
  | {kind: 'quit'}
  | {kind: 'jump'; key: string; pane?: PaneChoice; resume?: boolean}
  | {kind: 'mark'; mark: Mark; ids: string[]; until?: number}
  | {kind: 'answer'; key: string; waitId: string; decision: Decision}
  | {kind: 'prompt'; key: string; text: string}
  | {kind: 'mail'; to: string; replyTo: string; body: string}
  | {kind: 'connect'};

/** `mails` are in the order in which they were sent, with one copy of each. */
export type Thread = {id: string; mails: Mail[]; last: Mail};

export type Choice = {label: string; effect: Effect};

/** Where the user is among the questions of one request. */
export type Questionnaire = {
  key: string;
  waitId: string;
  questions: Question[];
  index: number;
  cursor: number;
  ticked: number[];
  answers: Record<string, string[]>;
};

export type Purpose =
  | {kind: 'deny'; key: string; waitId: string}
  | {kind: 'prompt'; key: string}
  | {kind: 'snooze'; id: string; key: string}
  | {kind: 'mail'; to: string; replyTo: string}
  | {kind: 'own-answer'; form: Questionnaire};

export type Mode =
  | {kind: 'browse'}
  | {kind: 'filter'}
  /** Full-screen text: the help, or a report. */
  | {kind: 'page'; title: string; lines: string[]; scroll: number}
  | {kind: 'compose'; label: string; text: string; purpose: Purpose}
  | {kind: 'choose'; title: string; choices: Choice[]; cursor: number}
  | {kind: 'question'; form: Questionnaire};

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
  screen: {of: string; text: string} | null;
  scroll: number;
  isExpanded: boolean;
  /** When the request that is on screen appeared, and whether its end has been shown. */
  reading: {waitId: string; since: number; isWhole: boolean; hasReplaced: boolean} | null;
  /** `isStray`: it was part of text that the user is typing, with no box open to take it. */
  lastKey: {name: string; at: number; isStray: boolean};
  mode: Mode;
  /** The box whose text was last sent, to open again if that is refused. */
  sentFrom: {mode: Mode; effect: Effect} | null;
  notice: string;
  undo: {label: string; effect: Effect; key: string}[];
};

export type Input = {now: number} & (
  | {kind: 'key'; name: string; isText: boolean}
  | {kind: 'paste'; text: string}
  | {kind: 'click'; column: number; row: number}
  | {kind: 'wheel'; row: number; direction: 1 | -1}
  | {kind: 'resize'; size: Size}
  | {kind: 'tick'}
  | {kind: 'snapshot'; snapshot: Snapshot}
  | {kind: 'offline'; reason: string}
  | {kind: 'mail'; mails: Mail[]}
  | {kind: 'history'; events: PastEvent[]}
  | {kind: 'detail'; of: string; detail: Detail}
  | {kind: 'screen'; of: string; text: string}
  | {kind: 'jumped'; key: string; outcome: JumpOutcome}
  | {kind: 'notice'; text: string}
  /** An effect could not be carried out. */
  | {kind: 'refused'; effect: Effect; text: string}
  | {kind: 'report'; title: string; lines: string[]}
);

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
    screen: null,
    scroll: 0,
    isExpanded: false,
    reading: null,
    lastKey: {name: '', at: 0, isStray: false},
    mode: {kind: 'browse'},
    sentFrom: null,
    notice: '',
    undo: [],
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
