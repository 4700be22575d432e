import {Problem} from '../../basics/errors';
import {unarchive} from '../../lifecycle/archived-rows';
import {offerBases} from '../../lifecycle/bases';
import {completeFolder} from '../../lifecycle/complete-folder';
import type {FinishOrder} from '../../lifecycle/finisher';
import type {Finished} from '../../protocol/data/archived';
import type {lifecycleRequests} from '../../protocol/requests/lifecycle';
import {checkMeansOne} from '../../sessions/list/lookup';
import {realFolder} from '../../system/files';
import {expandHome} from '../../system/paths';
import {hasAuthority} from '../dispatch/authority';
import type {Asker, Routes} from '../dispatch/route';
import {findLatest, type TargetParts, untilListed} from '../dispatch/targets';
import type {Uses} from '../parts';

type Used = TargetParts &
  Uses<'settings' | 'marks' | 'starter' | 'finisher' | 'restorer' | 'archive' | 'waiters' | 'catchUp'>;

export function lifecycleRoutes(parts: Used): Routes<typeof lifecycleRequests> {
  const {sessionStore, overview, marks, starter, finisher, restorer, archive} = parts;

  /** Runs `finish` if `id` can mean only one agent, and lets the user undo it from the inbox. */
  async function finishUndoably(id: string, {peer, author}: Asker, finish: () => Promise<Finished>): Promise<Finished> {
    // An inbox names the selected row, and a visitor has checked the name among its own rows.
    if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
    const finished = await finish();
    if (!peer.visitor && !author?.isAgent) marks.noteFinish(finished);
    return finished;
  }

  return {
    start: {
      async here(order, {author}) {
        const key = await starter.start(order, author);
        await parts.catchUp();
        return overview.rowOf(findLatest(parts, key));
      },

      async onHost({prompt}, {host, pass}) {
        const {name} = await pass({caller: {}}, {to: 'new-agent', text: prompt});
        return untilListed(parts, host, name);
      },
    },

    bases: ({cwd}) => offerBases(parts.settings.config, realFolder(expandHome(cwd))),

    'complete-folder': ({text}) => completeFolder(text),

    'plan-finish': {
      here: (_, {session}) => finisher.plan(session.key),
      onHost: (_, {host, pass}) => pass().then(plan => ({...plan, title: `${plan.title}@${host.name}`})),
    },

    finish: {
      here: ({id, isDiscarding}, context) =>
        finishUndoably(id, context, () => {
          const {session, author, who} = context;
          if (isDiscarding && author?.isAgent) throw new Problem('An agent may not discard work.', 'Ask the user.');
          const mayRemove: FinishOrder['mayRemove'] = ({authorKey}) => hasAuthority(parts, author, authorKey);
          return finisher.finish({key: session.key, isDiscarding, callerPid: who.pid, mayRemove});
        }),

      onHost: ({id}, context) =>
        finishUndoably(id, context, async () => {
          const {text, title, entryId} = await context.pass();
          return {text, title: `${title}@${context.host.name}`, entryId: `${entryId}@${context.host.name}`};
        }),
    },

    restore: options => restorer.restore(options),

    'forget-lost': ({keys}) => restorer.forget(keys),

    'archive-list': () => archive.list(),

    'archive-restore': {
      here: ({id}) => unarchive(archive, sessionStore, id),

      async onHost(_, {host, pass}) {
        const {text, name} = await pass();
        return {text, name: `${name}@${host.name}`, key: `${name}@${host.name}`};
      },
    },

    'archive-purge': ({id}) => archive.purge(id),
  };
}
