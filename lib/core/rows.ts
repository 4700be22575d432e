import type {ChangeCount} from './changes';
import type {Entry} from './entries';
import {noFacts} from './facts';
import {needsAnswer, openItem} from './items';
import {type Labels, noLabels} from './labels';
import {type Landing, noLanding} from './landing';
import {labelPane, type Pane} from './panes';
import type {Place} from './place';
import type {Identity, Launch, Session, Turn, Wait} from './session';
import {type Abilities, noAbilities} from './steering';

export type PaneChoice = {id: string; socket: string; label: string; path: string; windowName: string};

/** What only a session on this machine, or on a linked host, has. */
export type Extras = Abilities &
  Labels &
  Pick<Session, 'facts' | 'queued'> &
  Pick<Turn, 'activity' | 'helpers'> &
  Pick<Place, 'base'> &
  Pick<Launch, 'bypassFlags' | 'omittedFlags'> & {
    /** The work that is not committed; null outside git, or until it has been counted. */
    changes: ChangeCount | null;
    landing: Landing;
    hasConversation: boolean;
    /** The session went down with tmux or the machine, and can be restored. */
    isLost: boolean;
    /** What a lost session was doing when it went down; empty if it was between turns. */
    lostWhile: '' | 'working' | 'blocked';
    isStandIn: boolean;
    /** The session is on a linked host, and so can be answered from here. */
    isLinked: boolean;
  };

export const noExtras: Extras = {
  ...noAbilities,
  ...noLabels,
  facts: noFacts,
  queued: [],
  activity: null,
  helpers: [],
  base: null,
  changes: null,
  landing: noLanding,
  hasConversation: false,
  bypassFlags: [],
  omittedFlags: [],
  isLost: false,
  lostWhile: '',
  isStandIn: false,
  isLinked: false,
};

/** An entry as the commands and the inbox show it. The socket sends this as it is, so its fields keep their names. */
export type Row = Extras &
  Pick<Entry, 'kind' | 'key' | 'item' | 'isMuted'> &
  Pick<Identity, 'agent' | 'sessionId' | 'name'> &
  Pick<Place, 'cwd' | 'project' | 'repository' | 'branch' | 'worktree'> &
  Pick<Turn, 'state' | 'since' | 'summary' | 'prompt' | 'cause' | 'lastEventId' | 'background'> & {
    wait: Wait | null;
    /** The summaries of the other open requests. The pane may be showing any of them. */
    otherWaits: string[];
    /** How many unread results its item has replaced. */
    earlierResults: number;
    unreadMail: number;
    pane: PaneChoice | null;
    /** False for an agent that was found among the processes, and has fired no hook. */
    isConnected: boolean;
    machine: string;
    isRemote: boolean;
    /** Its machine has stopped answering, so this is how it was last seen. */
    isOffline: boolean;
  };

export function isRow(found: Entry | Row): found is Row {
  return 'isRemote' in found;
}

/** Why a remote row's agent cannot be read or sent anything; empty if it can. */
export function describeDistance({isRemote, isLinked, isOffline, machine}: Row): string {
  if (!isRemote || (isLinked && !isOffline)) return '';
  return isLinked ? `${machine} is offline` : `Redis carries only summaries and mail from ${machine}`;
}

export const groups = ['needs you', 'done', 'working', 'put off', 'idle', 'offline', 'gone'] as const;
type Group = (typeof groups)[number];

export function groupOf(row: Pick<Row, 'item' | 'state' | 'isOffline'>): Group {
  const item = openItem(row);
  if (item) return needsAnswer(item) ? 'needs you' : 'done';
  if (row.isOffline) return 'offline';
  if (row.state === 'blocked' || row.item?.snoozedUntil) return 'put off';
  return row.state === 'working' || row.state === 'gone' ? row.state : 'idle';
}

function rank(row: Row): number {
  const item = openItem(row);
  const group = groups.indexOf(groupOf(row)) * 2;
  if (item?.isHeld) return group + 0.5;
  return item?.kind === 'failed' ? group - 1 : group;
}

/** Blocked, then held mail, then failed, then done, the longest waiting first; the rest with the latest change first. */
export function compareUrgency(a: Row, b: Row): number {
  const age = (row: Row): number => openItem(row)?.openedAt ?? -row.since;
  return rank(a) - rank(b) || age(a) - age(b) || a.key.localeCompare(b.key);
}

/** The name that the user chose, in the inbox or in the agent; empty if none. */
export function chosenName({label, facts}: Pick<Row, 'label' | 'facts'>): string {
  return label || (facts.isTitleChosen && facts.title) || '';
}

type Titled = Pick<
  Row,
  'label' | 'facts' | 'name' | 'project' | 'repository' | 'branch' | 'worktree' | 'machine' | 'isRemote'
>;

/** The chosen name, else `repository/branch`, else the project's name. A remote row adds `@MACHINE`. */
export function titleOf(row: Titled): string {
  const place = row.branch ?? row.worktree;
  const title = chosenName(row) || (row.repository && place ? `${row.repository}/${place}` : row.project || row.name);
  return row.isRemote && !title.endsWith(`@${row.machine}`) ? `${title}@${row.machine}` : title;
}

/** The end of a short name, which tells apart the rows that have one title. */
export function tagOf(name: string): string {
  return /[^-]+(-\d{1,2})?$/.exec(name.replace(/@.*/, ''))?.[0] ?? name;
}

/** The title of a local session's row. */
export function titleOfSession({label, facts, identity, place}: Session): string {
  return titleOf({...place, label, facts, name: identity.name, machine: '', isRemote: false});
}

const markers = ['blocked', 'failed', 'done', 'working', 'idle'] as const;

/** The most urgent of the states of a window's sessions. An end that was seen counts as idle. */
export function windowState(rows: Pick<Row, 'item' | 'state'>[]): string {
  const states = rows.map((row): string => {
    const kind = openItem(row)?.kind;
    if (kind) return kind === 'note' || kind === 'mail' ? 'done' : kind;
    return row.state === 'done' || row.state === 'failed' ? 'idle' : row.state;
  });
  return markers.find(marker => states.includes(marker)) ?? '';
}

export type JumpOutcome =
  /** `attachCommand` is set where no client was attached to be moved. */
  | {kind: 'moved'; pane: PaneChoice; attachCommand: string | null; notes?: string[]}
  | {kind: 'several'; panes: PaneChoice[]}
  /** The agent can be resumed; `panes` are where it ran, and `notes` say what would differ. */
  | ({kind: 'gone'; panes: PaneChoice[]; notes: string[]} & Pick<Launch, 'bypassFlags' | 'omittedFlags'>)
  | {kind: 'nowhere'; reason: string};

export function toChoice(pane: Pane): PaneChoice {
  return {id: pane.id, socket: pane.socket, label: labelPane(pane), path: pane.path, windowName: pane.windowName};
}
