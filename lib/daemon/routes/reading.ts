import {isWorkedIn} from '../../alerts/rules';
import {describeDetail, describeRemote} from '../../control/detail';
import {isSession} from '../../core/entries';
import type {readingRequests} from '../../protocol/requests/reading';
import {LinkFailure} from '../../relay/link/failures';
import {findPastEvents} from '../../sessions/record/past-events';
import {lookAtWork} from '../after-commit';
import type {Routes} from '../dispatch/route';
import type {Uses} from '../parts';

type Used = Uses<
  | 'sessionStore'
  | 'locator'
  | 'controls'
  | 'relay'
  | 'overview'
  | 'reports'
  | 'changes'
  | 'diffs'
  | 'branches'
  | 'pullRequests'
>;

export function readingRoutes(parts: Used): Routes<typeof readingRequests> {
  const {sessionStore, locator, relay, overview, reports, diffs} = parts;
  return {
    async count() {
      await relay.links.hosts.untilTried();
      return overview.counts().unread;
    },

    async rows() {
      await relay.links.hosts.untilTried();
      parts.branches.doubtChecked();
      await Promise.all([lookAtWork(parts), relay.links.look()]);
      return overview.rows();
    },

    history: query => findPastEvents(sessionStore.tables, query),

    detail: {
      here({eventId}, {key}) {
        const overRedis = relay.findRow(key);
        return overRedis ? describeRemote(overRedis) : describeDetail(parts, key, eventId);
      },

      onHost: (_, {row, pass}) =>
        pass().catch(error =>
          error instanceof LinkFailure ? describeRemote(relay.findRow(row.key) ?? row) : Promise.reject(error),
        ),
    },

    conversation: ({before, search}, {key}) => reports.conversation(key, before, search, true),

    'said-before': (_, {key}) => reports.saidBefore(key),

    diff: (order, {key}) => diffs.diff(key, order),

    screen(_, {key}) {
      const entry = overview.localEntries().find(each => each.key === key);
      const pane = entry && locator.paneOf(entry);
      return pane ? locator.tmux.capture(pane, 'coloured') : '';
    },

    'is-watched'(_, {key}) {
      const entry = sessionStore.entry(key);
      return isSession(entry) && isWorkedIn(locator.surePaneOf(entry), locator.tmux.clients, Date.now());
    },
  };
}
