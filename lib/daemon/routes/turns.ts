import {listSome, plural} from '../../basics/text';
import {showName} from '../../git/names';
import type {turnRequests} from '../../protocol/requests/turns';
import {checkMeansOne} from '../../sessions/list/lookup';
import {markViewed, unmarkViewed} from '../../turns/viewed';
import type {Routes} from '../dispatch/route';
import type {Uses} from '../parts';

type Used = Uses<'overview' | 'changes' | 'turns' | 'diffs' | 'reverter' | 'branches'>;

export function turnRoutes({overview, changes, turns, diffs, reverter, branches}: Used): Routes<typeof turnRequests> {
  return {
    turns: (_, {session}) => turns.list(session),

    async patch(order, {session}) {
      const {bytes, leftOut, problems} = await diffs.patch(session, order);
      return {base64: bytes.toString('base64'), leftOut: leftOut.map(showName), problems};
    },

    'explain-lines': ({path, lines}, {session}) => diffs.explain(session, path, lines),

    async 'mark-viewed'({files}, {session}) {
      const stale = await markViewed(
        await diffs.placeOf(session),
        new Map(files.map(file => [file.path, file.version])),
      );
      if (stale.length > 0) return `Not marked, as it has changed since it was shown: ${listSome(stale)}.`;
      return `Marked as viewed: ${listSome(files.map(({path}) => path))}.`;
    },

    async 'unmark-viewed'({paths}, {session}) {
      const count = await unmarkViewed(changes.requireCheckout(session.key).top, paths);
      return count > 0 ? `Took back the mark of ${plural(count, 'file')}.` : 'There is no mark to take back.';
    },

    'plan-revert': {
      here({id, ...order}, {session, peer}) {
        if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
        return reverter.plan(session, order);
      },

      async onHost({id}, {host, pass, peer}) {
        if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
        const plan = await pass();
        return {...plan, title: `${plan.title}@${host.name}`};
      },
    },

    async revert(order, {session}) {
      const text = await reverter.revert(session, order, order.digest);
      // The files have changed, and no event says so.
      changes.stir(session.key);
      await branches.survey(changes.requireCheckout(session.key).top).catch(() => {});
      return text;
    },
  };
}
