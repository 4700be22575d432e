// What the model asks the runtime to do. The rules on keys use `weightOf`, so they cover any new action.
import type {DiffScope} from '../../core/changes';
import type {Mark} from '../../core/items';
import type {PaneChoice} from '../../core/rows';
import type {Decision} from '../../core/signal';
import type {Job} from '../../protocol/data/landing';
import type {Params, RequestName} from '../../protocol/messages';

export type DaemonRequest = {[Name in RequestName]: {name: Name; params: Params<Name>}}[RequestName];

export type Answer = {kind: 'answer'; key: string; waitId: string; digest?: string; decision: Decision};

type StartText = 'cwd' | 'agent' | 'prompt' | 'branch' | 'base' | 'model' | 'mode';

export type Effect =
  | {kind: 'quit'}
  /** A result that is a string is shown as a notice. */
  | ({kind: 'request'; reverse?: DaemonRequest} & DaemonRequest)
  | {kind: 'jump'; key: string; pane?: PaneChoice; resume?: boolean; bypass?: boolean; dropFlags?: boolean}
  /** One that `isQuiet` shows no notice. */
  | {kind: 'mark'; mark: Mark; ids: string[]; until?: number; undoLabel: string; isQuiet?: boolean}
  /** A finish is undone only with its `archiveId`. */
  | {kind: 'undo'; archiveId?: string}
  /** Reverses `act`, whose key was not meant. */
  | {kind: 'take-back'; act: Effect; why: 'text' | 'repeat'}
  | Answer
  | {kind: 'answers'; answers: Answer[]; names: string[]}
  | {kind: 'prompt'; key: string; text: string; isNow: boolean}
  | {kind: 'plan-finish' | 'plan-tell'; key: string}
  /** `askedAt` is the time of the key, by which the answer tells whether the user still waits for it. */
  | {kind: 'plan-fork' | 'plan-race'; key: string; askedAt: number}
  | {kind: 'plan-revert'; key: string; turn: number; paths: string[]; askedAt: number}
  /** Fetches a file of the diff `of`, to show `lines` unchanged lines around each change. */
  | {kind: 'context'; of: string; key: string; scope: DiffScope; turn: number; path: string; lines: number}
  | {kind: 'explain-lines'; key: string; path: string; lines: string[]}
  /** It only shows the user more, so it needs no Enter. */
  | {kind: 'unmark-viewed'; key: string}
  | {kind: 'keep-racer'; key: string}
  | {kind: 'fork'; key: string; turn: number; agent: string; dropFlags: boolean; prompt: string}
  /** Gives the terminal to a job, until that has ended. */
  | {kind: 'job'; key: string; job: Job}
  | {kind: 'finish'; key: string; isDiscarding: boolean}
  | ({kind: 'start'; machine?: string; isBranchSuggested: boolean} & Record<StartText, string>)
  | {kind: 'restore'; keys: string[]; bypass: boolean; dropFlags?: boolean}
  | {kind: 'copy'; text: string; what: string}
  /** Opens the box's text in the user's editor. */
  | {kind: 'editor'}
  | {kind: 'mail'; to: string; replyTo: string; body: string}
  | {kind: 'connect'};

type Reversible = Extract<Effect, {kind: 'request'}> & {reverse: DaemonRequest};
export type Undoable = Extract<Effect, {kind: 'mark' | 'undo' | 'take-back'}> | Reversible;

/** With a `reverse`, a letter sends the request at once. Without one, it needs Enter. */
export function sendRequest(request: DaemonRequest, reverse?: DaemonRequest): Effect {
  return {kind: 'request', ...request, ...(reverse && {reverse})};
}

/** Any key may cause an `undoable` effect. A `final` one needs Enter, or a key that text cannot contain. */
export function weightOf(effect: Effect): 'none' | 'undoable' | 'jump' | 'final' {
  switch (effect.kind) {
    case 'quit':
    case 'editor':
    case 'plan-finish':
    case 'plan-tell':
    case 'plan-fork':
    case 'plan-race':
    case 'plan-revert':
    case 'context':
    case 'explain-lines':
    case 'unmark-viewed':
    case 'take-back':
      return 'none';
    case 'mark':
      return 'undoable';
    case 'request':
      return effect.reverse ? 'undoable' : 'final';
    case 'undo':
      return effect.archiveId ? 'final' : 'undoable';
    case 'jump':
      return effect.resume ? 'final' : 'jump';
    case 'job':
      return effect.job.kind === 'shell' || effect.job.kind === 'editor' ? 'jump' : 'final';
    default:
      return 'final';
  }
}

/** After a letter, such an effect waits for a pause, since the letter may start a typed line. See closing.ts. */
export function waitsForPause(effect: Effect): boolean {
  if (effect.kind === 'request') return effect.name === 'check';
  return effect.kind === 'quit' || (effect.kind === 'job' && !isFinal(effect));
}

export function isFinal(effect: Effect): boolean {
  return weightOf(effect) === 'final';
}

/** A heavy effect cannot be taken back if its key was text or a repeat. */
export function isHeavy(effect: Effect): boolean {
  return isFinal(effect) || weightOf(effect) === 'jump';
}

export function hasActs(effects: Effect[]): boolean {
  return effects.some(effect => weightOf(effect) !== 'none');
}

export function isUndoable(effect: Effect): effect is Undoable {
  return ['mark', 'undo', 'take-back'].includes(effect.kind) || 'reverse' in effect;
}
