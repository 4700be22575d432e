// The model's inputs: keys, the mouse, the daemon's data, and the results of effects.
import type {Diff, FileDiff} from '../../core/changes';
import type {PastEvent} from '../../core/event';
import type {Mail} from '../../core/mail';
import type {JumpOutcome} from '../../core/rows';
import type {ConversationPage} from '../../protocol/data/conversation';
import type {Brief} from '../../protocol/data/landing';
import type {Racer} from '../../protocol/data/races';
import type {BaseOffer, Detail, Snapshot, StartFolder} from '../../protocol/data/snapshot';
import type {RevertPlan, TurnSummary} from '../../protocol/data/turns';
import type {Effect} from './effect';
import type {Plans} from './landing';
import type {Key, Size} from './state';

/** What followed a key in the same read: `itself` if it is held, or `others` as in a paste. */
export type FollowedBy = 'nothing' | 'itself' | 'others';

export type Input = {now: number} & (
  | ({kind: 'key'; followedBy: FollowedBy} & Key)
  | {kind: 'paste'; text: string}
  | {kind: 'click'; column: number; row: number}
  | {kind: 'wheel'; row: number; direction: 1 | -1}
  | {kind: 'resize'; size: Size}
  | News
);

/** Each is a plan, or why there is none: for `paths`, for all of that turn, and for undoing the last revert. */
export type RevertPlans = Record<'chosen' | 'whole' | 'undo', RevertPlan | string> & {
  key: string;
  paths: string[];
  askedAt: number;
};

/** Inputs that do not come from the terminal. */
export type News =
  | {kind: 'tick'}
  /** `closesAt` has passed, and no terminal input is waiting. */
  | {kind: 'quiet'}
  | {kind: 'marked'; label: string}
  | {kind: 'undone'; label: string; key: string; text?: string}
  /** The last thing to undo is a finish, and nothing has been done yet. */
  | {kind: 'undo-asks'; label: string; archiveId: string}
  | {kind: 'finished'; text: string}
  | {kind: 'bases'; of: string; offer: BaseOffer}
  | {kind: 'snapshot'; snapshot: Snapshot}
  | {kind: 'offline'; reason: string}
  | {kind: 'mail'; mails: Mail[]}
  | {kind: 'history'; events: PastEvent[]}
  | {kind: 'detail'; of: string; detail: Detail}
  /** The detail of a marked request, or of the next to mark. */
  | {kind: 'other-detail'; of: string; detail: Detail}
  | {kind: 'screen' | 'said-before'; of: string; text: string}
  | {kind: 'diff' | 'unviewed'; of: string; diff: Diff}
  /** The file with all of its lines, or why there is none. */
  | {kind: 'context'; asked: Extract<Effect, {kind: 'context'}>; whole: FileDiff | string}
  | {kind: 'completions'; of: string; folders: StartFolder[]}
  /** `from` is the requested `before`; empty for the newest page. */
  | {kind: 'conversation'; of: string; from: string; page: ConversationPage}
  | {kind: 'prompted'; key: string; text: string; notice: string}
  | {kind: 'started'; prompt: string; row: {key: string; name: string}; notes?: string[]}
  | ({kind: 'revert-plans'} & RevertPlans)
  | {kind: 'turns'; key: string; askedAt: number; turns: TurnSummary[]}
  | {kind: 'racers'; askedAt: number; racers: Racer[]}
  | ({kind: 'plans'; key: string} & Plans)
  | {kind: 'briefs'; key: string; briefs: Brief[]}
  /** A job has given the terminal back. */
  | {kind: 'returned'}
  | {kind: 'edited'; text: string}
  | {kind: 'jumped'; key: string; outcome: JumpOutcome}
  /** With `diff-changed`, an open diff is out of date. */
  | {kind: 'notice' | 'diff-changed'; text: string}
  | {kind: 'refused'; effect: Effect; text: string}
  | {kind: 'report'; title: string; lines: string[]};
