// Requests that start, finish and restore agents. They come from commands and from the inbox.

import {Problem} from '../../basics/errors';
import {offerBases} from '../../lifecycle/bases';
import type {FinishOrder} from '../../lifecycle/finisher';
import {checkMeansOne} from '../../sessions/list/lookup';
import {realFolder} from '../../system/files';
import {expandHome} from '../../system/paths';
import type {Uses} from '../parts';
import type {Routes} from './route';
import {checkAuthority, findAuthor, findLatest, findTarget, hasAuthority, isAgent, type TargetParts} from './targets';

type Used = TargetParts &
  Uses<'settings' | 'accounts' | 'mail' | 'marks' | 'starter' | 'finisher' | 'restorer' | 'catchUp'>;

export function lifecycleRoutes(
  parts: Used,
): Routes<'start' | 'bases' | 'plan-finish' | 'finish' | 'restore' | 'forget-lost'> {
  const {accounts, overview, starter, finisher, restorer, catchUp} = parts;
  return {
    async start({who, ...order}, peer) {
      await catchUp();
      const key = await starter.start(order, await findAuthor(parts, who, peer));
      await catchUp();
      return overview.rowOf(findLatest(parts, key));
    },

    bases: ({cwd}) => offerBases(parts.settings.config, realFolder(expandHome(cwd))),

    async 'plan-finish'({id}) {
      await catchUp();
      return finisher.plan(findTarget(parts, id).key);
    },

    async finish({who, id, isDiscarding}, peer) {
      await catchUp();
      const author = await findAuthor(parts, who, peer);
      const {key} = findTarget(parts, id);
      // An inbox names the very row that is selected, and a visitor has checked the name among its own rows.
      if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
      checkAuthority(parts, author, key, 'finish');
      if (isDiscarding && author?.isAgent) throw new Problem('An agent may not discard work.', 'Ask the user.');
      const mayRemove: FinishOrder['mayRemove'] = ({authorKey}) => hasAuthority(parts, author, authorKey);
      const finished = await finisher.finish({key, isDiscarding, callerPid: who.pid, mayRemove});
      if (!peer.visitor && !author?.isAgent) parts.marks.noteFinish(finished);
      return finished;
    },

    async restore({who, ...options}) {
      await catchUp();
      if (!options.isDryRun && isAgent(await accounts.whoIs(who)))
        throw new Problem('An agent may not bring back other agents.', 'Ask the user.');
      return restorer.restore(options);
    },

    async 'forget-lost'({who}) {
      if (isAgent(await accounts.whoIs(who))) throw new Problem("That is the user's to decide.");
      return restorer.forget();
    },
  };
}
