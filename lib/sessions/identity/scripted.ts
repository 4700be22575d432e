// A script may run an agent many times over. Its runs share one item for each pane, and that item expires.
import {type Entry, isSession} from '../../core/entries';
import {closeItem, type Item, openItem} from '../../core/items';
import {allResults, earlierResults, withResults} from '../../core/results';
import type {Session} from '../../core/session';

function openEnd(session: Session): Item | null {
  const item = openItem(session);
  return item?.kind === 'done' || item?.kind === 'failed' ? item : null;
}

/** Runs with the same slot share an item. Outside tmux, as under cron, the slot is the agent, folder and result. */
export function slotOf({identity, place: {reportedPane: pane, cwd}, item}: Session): string {
  return JSON.stringify(pane ? [pane.socket, pane.serverPid, pane.id] : [identity.agent, cwd, item?.kind]);
}

function takeOver(winner: Session, losers: Session[]): Session[] {
  const results = [...losers.flatMap(allResults), ...earlierResults(winner)];
  return [withResults(winner, results), ...losers.map(loser => closeItem(loser, 'over'))];
}

/**
 * Returns the sessions that change because `ended` has a new item. That item takes over the results of earlier runs
 * in its pane, unless one of those failed: a later run's success must not hide that.
 */
export function mergeRuns(ended: Session, all: Session[]): Session[] {
  if (!openEnd(ended) || !(ended.identity.isScripted || ended.place.reportedPane)) return [];
  const slot = slotOf(ended);
  const earlier = all.filter(
    other =>
      other.identity.isScripted &&
      other.key !== ended.key &&
      openEnd(other) &&
      !other.item?.isKept &&
      slotOf(other) === slot,
  );
  const failure =
    ended.identity.isScripted && ended.item?.kind === 'done' && earlier.find(({item}) => item?.kind === 'failed');
  if (failure) return takeOver(failure, [ended]);
  return earlier.length > 0 ? takeOver(ended, earlier) : [];
}

/** `codex exec` exits two seconds after its reply. A person who quits this soon has seen the reply anyway. */
const exitsWithinMs = 5000;

/** Whether an exit at `at` looks scripted, for a run that ended before the daemon could read its arguments. */
export function exitsLikeScript(session: Session, at: number): boolean {
  const {processes, isShared, sandbox} = session.place;
  const end = openEnd(session);
  const wasSeen = isShared || !!sandbox || processes.some(({started}) => started !== '');
  return !wasSeen && !!end && at - end.openedAt < exitsWithinMs;
}

/** When the entry's item closes by itself. `lifeMs` of 0 means never. */
export function expiryOf(entry: Entry, lifeMs: number): number {
  const item = lifeMs > 0 && isSession(entry) && entry.identity.isScripted && openEnd(entry);
  return item && !item.isKept ? item.openedAt + lifeMs : Number.POSITIVE_INFINITY;
}
