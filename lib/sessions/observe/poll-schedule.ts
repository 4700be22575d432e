// When the tracker's next pass is due. A pass starts tmux, so passes are frequent only after a change, or while a change
// could go unnoticed.
import {type Drivers, lagMs} from '../../agents/agent';
import {type Entry, isSession, stateOf} from '../../core/entries';
import {openItem} from '../../core/items';
import type {Client, Pane} from '../../core/panes';
import {isSamePane} from '../../core/place';
import {isInTurn, type Session, type Stall} from '../../core/session';
import {stallBlocksAfterMs} from '../../core/stalls';
import type {Change} from '../record/session-store';
import type {Locator} from './locator';

export const frequentMs = 600;
/** A title usually changes about this long after the hook that ends a turn. */
const titleDrawnMs = 80;
/** Catches the user's move to a pane where tmux's hooks would not report it. */
const slowMs = 5000;
/** The longest gap between passes, and so the longest delay in noticing a retry. A retry counts only after a minute. */
export const slowestMs = 20_000;
/** After a change, passes stay frequent for this long, since evidence that contradicts a hook can be that late. */
export const afterChangeMs = 2500;
/** A countdown that was read off a screen may be this far out. */
const beforeRetryMs = 5000;
const never = Number.POSITIVE_INFINITY;

export type PollScheduleParts = {
  locator: Locator;
  drivers: Drivers;
  /** Whether a hook of ours keeps the session's dialog from showing. */
  hidesDialog: (session: Session) => boolean;
};

/** The parts of a turn that evidence is compared with. */
function outlineOf(entry: Entry): string {
  if (!isSession(entry)) return stateOf(entry);
  const {state, waits, subagents, heldEnd, stall} = entry.turn;
  return [state, waits.at(-1)?.id, subagents.length, heldEnd?.id, heldEnd?.isUnconfirmed, stall?.since].join();
}

/** A new, revived or removed entry counts as moved. */
export function hasMoved({before, after}: Change): boolean {
  if (!before || !after || (stateOf(before) === 'gone') !== (stateOf(after) === 'gone')) return true;
  return (['reportedPane', 'processes'] as const).some(field => before.place[field] !== after.place[field]);
}

export function needsPass(change: Change): boolean {
  const {before, after} = change;
  return !before || !after || hasMoved(change) || outlineOf(before) !== outlineOf(after) || before.item !== after.item;
}

/** The pane of an end that the user has not seen yet, even if that end is snoozed. */
export function unseenPaneOf(entry: Entry, locator: Locator): Pane | null {
  const kind = entry.item?.closed === null && entry.item.kind;
  return kind === 'done' || kind === 'failed' ? locator.surePaneOf(entry) : null;
}

/** Only the screen tells that a retry has succeeded. */
function stallDueInMs({since, retryAt}: Stall, now: number): number {
  const untilBlocking = since + stallBlocksAfterMs - now;
  return Math.max(
    frequentMs,
    Math.min((retryAt ?? 0) - beforeRetryMs - now, untilBlocking > 0 ? untilBlocking : never),
  );
}

export class PollSchedule {
  readonly #parts: PollScheduleParts;
  #changedAt = -never;
  #frequentUntil = 0;

  constructor(parts: PollScheduleParts) {
    this.#parts = parts;
  }

  noteChange(): void {
    this.#changedAt = performance.now();
    this.#frequentUntil = this.#changedAt + afterChangeMs;
  }

  /** Screens and logs are ignored just after a hook, so a hook that closely follows a state change extends fast polling. */
  noteEvent(): void {
    const now = performance.now();
    if (now - this.#changedAt < afterChangeMs) this.#frequentUntil = now + afterChangeMs;
  }

  /** The logs and terminals that show a change with no hook. Esc, Yes and No show as input on a terminal. */
  filesToWatch(entries: Entry[]): string[] {
    const {locator, drivers} = this.#parts;
    return entries.flatMap(entry => {
      const unseen = unseenPaneOf(entry, locator);
      const terminals = unseen ? [unseen.tty, ...this.#clientsOn(unseen).map(({name}) => name)] : [];
      if (!isSession(entry) || !(isInTurn(entry) || entry.turn.background.length > 0)) return terminals;
      const log = drivers.get(entry.identity.agent)?.evidenceFile?.(entry) ?? '';
      return [...terminals, log, (isInTurn(entry) && locator.paneOf(entry)?.tty) || ''];
    });
  }

  /** The logs whose next write may begin or end a turn. They are watched, and not polled. */
  logsAtTurnEdge(sessions: Session[]): string[] {
    return sessions.flatMap(session => {
      const driver = this.#parts.drivers.get(session.identity.agent);
      const isAtEdge = isInTurn(session) ? session.turn.heldEnd : driver?.startsSilently;
      return (isAtEdge && session.identity.kind === 'hooked' && driver?.evidenceFile?.(session)) || [];
    });
  }

  /** Infinite while nothing is working, blocked or unread. */
  nextPassInMs(entries: Entry[]): number {
    const awaitsTitle = entries.some(entry => isSession(entry) && this.#awaitsTitle(entry));
    if (awaitsTitle && performance.now() - this.#changedAt < lagMs) return titleDrawnMs;
    if (performance.now() < this.#frequentUntil) return frequentMs;
    const netMs = Math.min(Math.max(performance.now() - this.#changedAt, afterChangeMs), slowestMs);
    return entries.reduce((soonest, entry) => {
      const unseen = unseenPaneOf(entry, this.#parts.locator);
      const forEnd = unseen ? Math.min(netMs, this.#endDueInMs(entry, unseen)) : never;
      const forTurn = isSession(entry) && isInTurn(entry) ? Math.min(netMs, this.#turnDueInMs(entry)) : never;
      return Math.min(soonest, forEnd, forTurn);
    }, never);
  }

  #awaitsTitle({identity, turn}: Session): boolean {
    return !!turn.heldEnd?.isUnconfirmed && !!this.#parts.drivers.get(identity.agent)?.readsTitle;
  }

  #clientsOn(pane: Pane): Client[] {
    return this.#parts.locator.tmux.clients.filter(client => isSamePane(client.pane, pane));
  }

  /** tmux's hooks report the user's moves while the count is above zero. */
  #areMovesReported(entry: Entry, pane: Pane): boolean {
    return !!openItem(entry) && this.#parts.locator.tmux.runsOurHooks(pane.socket);
  }

  #endDueInMs(entry: Entry, pane: Pane): number {
    if (this.#clientsOn(pane).some(({name}) => !name.startsWith('/dev/'))) return frequentMs;
    return this.#areMovesReported(entry, pane) ? never : slowMs;
  }

  #turnDueInMs(session: Session): number {
    const {locator, drivers, hidesDialog} = this.#parts;
    const {identity, place, turn} = session;
    const pane = locator.paneOf(session);
    const driver = drivers.get(identity.agent);
    const mayChangeUnnoticed =
      (identity.kind === 'stand-in' && turn.state === 'working') ||
      (place.sandbox && place.reportedPane && place.processes.length === 0) ||
      (pane && driver?.readsTitle && !locator.tmux.runsOurHooks(pane.socket)) ||
      (pane && this.#awaitsTitle(session)) ||
      (pane && driver?.dependsOnScreen?.(session)) ||
      (hidesDialog(session) && !(pane && this.#areMovesReported(session, pane)));
    if (mayChangeUnnoticed) return frequentMs;
    if (!turn.stall) return never;
    // A suspended agent never retries.
    return stallDueInMs(locator.isSuspended(session) ? {...turn.stall, retryAt: never} : turn.stall, Date.now());
  }
}
