import {explain, Problem} from '../../basics/errors';
import {countSinceBase} from '../../changes/checkout';
import {titleOfSession} from '../../core/rows';
import {isInTurn, type Session} from '../../core/session';
import {listRacers, startRace} from '../../lifecycle/races';
import type {Finished} from '../../protocol/data/archived';
import type {Racer} from '../../protocol/data/races';
import type {forkRequests} from '../../protocol/requests/forks';
import {checkMeansOne} from '../../sessions/list/lookup';
import type {Asker, Routes} from '../dispatch/route';
import {findLatest, type TargetParts, untilListed} from '../dispatch/targets';
import type {Uses} from '../parts';
import {ownPeer} from '../server';
import {describeLanding, type LandingParts} from '../wire-landing';

type Used = TargetParts &
  LandingParts &
  Uses<
    'changes' | 'turns' | 'reports' | 'marks' | 'starter' | 'forker' | 'finisher' | 'waiters' | 'catchUp' | 'dispatch'
  >;

type Kept = {text: string; entries: Omit<Finished, 'text'>[]};

const stopsWithinMs = 10_000;

export function forkRoutes(parts: Used): Routes<typeof forkRequests> {
  const {sessionStore, overview, changes, turns, marks, starter, forker, finisher, waiters} = parts;

  async function describeRacer(session: Session): Promise<Racer> {
    const {identity, turn, facts} = session;
    const top = changes.findCheckout(session)?.top;
    const [count, all] = await Promise.all([
      top ? countSinceBase(top).catch(() => null) : null,
      turns.list(session).catch(() => []),
      top && parts.branches.survey(top).catch(() => {}),
    ]);
    const {check, isChecking} = describeLanding(parts, session);
    const result = check && (check.isStale ? 'stale' : check.hasPassed ? 'passed' : 'failed');
    const workedMs = all.reduce((sum, {promptAt, endAt}) => sum + Math.max(0, (endAt ?? Date.now()) - promptAt), 0);
    return {
      name: identity.name,
      agent: identity.agent,
      state: turn.state,
      changes: count,
      check: isChecking ? 'running' : result,
      workedMs: all.length > 0 ? workedMs : null,
      costUsd: facts.costUsd,
    };
  }

  /** One that still works is interrupted first, where it can be. */
  async function discard({key}: Session, callerPid: number): Promise<Finished> {
    const isBusy = (): boolean =>
      [sessionStore.session(key)].some(each => each && isInTurn(each) && each.identity.kind !== 'stand-in');
    if (isBusy())
      await parts.dispatch('interrupt', {key}, ownPeer).then(
        () => waiters.until(() => !isBusy() || null, stopsWithinMs),
        () => {},
      );
    return finisher.finish({key, isDiscarding: true, callerPid, mayRemove: () => true});
  }

  async function keep(session: Session, callerPid: number): Promise<Kept> {
    const entries: Finished[] = [];
    const failures: string[] = [];
    for (const other of listRacers(sessionStore, session).filter(({key}) => key !== session.key))
      await discard(other, callerPid).then(
        finished => entries.push(finished),
        error => failures.push(explain(error)),
      );
    if (entries.length === 0) throw new Problem(`None was discarded. ${failures.join(' ')}`);
    const discarded = `Kept ${titleOfSession(session)}, and moved ${entries.map(({title}) => title).join(', ')} to the archive.`;
    return {text: [discarded, ...failures].join(' '), entries};
  }

  /** The user can undo each from the inbox. */
  async function keepUndoably(id: string, {peer}: Asker, run: () => Promise<Kept>): Promise<Kept> {
    if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
    const kept = await run();
    if (!peer.visitor) for (const entry of kept.entries) marks.noteFinish({...entry, text: ''});
    return kept;
  }

  return {
    fork: {
      async here(order, {session, author}) {
        const {key, notes} = await forker.fork(session, order, author);
        await parts.catchUp();
        return {row: overview.rowOf(findLatest(parts, key)), notes};
      },

      async onHost({prompt}, {host, pass}) {
        const {row, notes} = await pass({caller: {}}, {to: 'new-agent', text: prompt});
        return {row: await untilListed(parts, host, row.name), notes};
      },
    },

    'start-race': {
      async here(order, {author}) {
        const keys = await startRace(starter, order, author);
        await parts.catchUp();
        return keys.map(key => overview.rowOf(findLatest(parts, key)));
      },

      async onHost({prompt}, {host, pass}) {
        const started = await pass({caller: {}}, {to: 'new-agent', text: prompt});
        return Promise.all(started.map(({name}) => untilListed(parts, host, name)));
      },
    },

    'compare-race': {
      async here(_, {session}) {
        await parts.reports.refresh();
        return Promise.all(listRacers(sessionStore, session).map(describeRacer));
      },

      onHost: async (_, {host, pass}) => (await pass()).map(racer => ({...racer, name: `${racer.name}@${host.name}`})),
    },

    'keep-racer': {
      here: ({id}, context) => keepUndoably(id, context, () => keep(context.session, context.who.pid)),

      onHost: ({id}, context) =>
        keepUndoably(id, context, async () => {
          const {text, entries} = await context.pass();
          const onHost = (name: string): string => `${name}@${context.host.name}`;
          return {text, entries: entries.map(({title, entryId}) => ({title: onHost(title), entryId: onHost(entryId)}))};
        }),
    },
  };
}
