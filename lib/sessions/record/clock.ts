import {type Entry, isSession} from '../../core/entries';
import {withTurn} from '../../core/session';

/** An event's own time may be this far ahead of ours. */
export const clockSlackMs = 60_000;

/**
 * After the clock is set back, an entry's times lie in the future, so no evidence or key press would count as newer.
 * This moves them to the present. A snooze keeps its wall-clock time.
 */
export function bringToPresent(entry: Entry, now: number): Entry {
  if (!isSession(entry) || Math.max(entry.turn.lastEventAt, entry.turn.since) <= now + clockSlackMs) return entry;
  const {item, turn} = entry;
  const times = {
    since: Math.min(turn.since, now),
    lastEventAt: Math.min(turn.lastEventAt, now),
    waits: turn.waits.map(wait => ({...wait, since: Math.min(wait.since, now)})),
    stall: turn.stall && {...turn.stall, since: Math.min(turn.stall.since, now)},
  };
  const moved = item && item.openedAt > now ? {...item, openedAt: now, ...(item.alertsAt && {alertsAt: now})} : item;
  return withTurn({...entry, item: moved}, times);
}
