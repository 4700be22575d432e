// What the inbox's model is told: keys and the mouse, the daemon's news, and how its effects ended.
import type {Diff} from '../../core/changes';
import type {PastEvent} from '../../core/event';
import type {Mail} from '../../core/mail';
import type {JumpOutcome} from '../../core/rows';
import type {ConversationPage} from '../../protocol/data/conversation';
import type {BaseOffer, Detail, FinishPlan, Snapshot} from '../../protocol/data/snapshot';
import type {Effect} from './effect';
import type {Size} from './state';

/** What came after a key in the same read: only more of `itself`, as from a key that is held, or `others`, as in a paste. */
export type FollowedBy = 'nothing' | 'itself' | 'others';

export type Input = {now: number} & (
  | {kind: 'key'; name: string; isText: boolean; followedBy: FollowedBy}
  | {kind: 'paste'; text: string}
  | {kind: 'click'; column: number; row: number}
  | {kind: 'wheel'; row: number; direction: 1 | -1}
  | {kind: 'resize'; size: Size}
  | News
);

/** The inputs that the runtime timestamps as they arrive. */
export type News =
  | {kind: 'tick'}
  /** All that the terminal has sent has been read, and `closesAt` has come. */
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
  /** That of a marked request, or of the next one to mark. */
  | {kind: 'other-detail'; of: string; detail: Detail}
  | {kind: 'screen'; of: string; text: string}
  | {kind: 'said-before'; of: string; text: string}
  | {kind: 'diff'; of: string; diff: Diff}
  /** `from` is the `before` that was asked for; it is empty for the newest page. */
  | {kind: 'conversation'; of: string; from: string; page: ConversationPage}
  | {kind: 'prompted'; key: string; text: string; notice: string}
  | {kind: 'started'; prompt: string; row: {key: string; name: string}}
  | {kind: 'finish-plan'; key: string; plan: FinishPlan}
  /** What came back from the user's editor. */
  | {kind: 'edited'; text: string}
  | {kind: 'jumped'; key: string; outcome: JumpOutcome}
  | {kind: 'notice'; text: string}
  /** An effect could not be carried out. */
  | {kind: 'refused'; effect: Effect; text: string}
  | {kind: 'report'; title: string; lines: string[]};
