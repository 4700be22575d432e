import {Problem} from '../../basics/errors';
import {isRow, type Row} from '../../core/rows';
import type {Session} from '../../core/session';
import {judgePrompt, stateForScripts} from '../../protocol/data/waiting';
import type {Awaited, waitingRequests} from '../../protocol/requests/waiting';
import {LinkFailure} from '../../relay/link/failures';
import type {Host} from '../../relay/link/host';
import {readLastTurns, readReply} from '../../reports/replies';
import type {Routes} from '../dispatch/route';
import {findHostRow, findLatest, findListed, requireSession, type TargetParts} from '../dispatch/targets';
import type {Uses} from '../parts';

type Used = TargetParts & Uses<'drivers' | 'waiters' | 'resumer' | 'dispatch'>;

export function waitingRoutes(parts: Used): Routes<typeof waitingRequests> {
  const {sessionStore, drivers, waiters, overview, relay, resumer, dispatch} = parts;

  /** With some agents, what looks like the end of a turn proves a moment later to be a question. */
  function isSettled(session: Session): boolean {
    const settlesInMs = drivers.get(session.identity.agent)?.endSettlesInMs?.(session) ?? 0;
    return session.turn.state !== 'done' || Date.now() - session.turn.since >= settlesInMs;
  }

  function readRow(found: Session | Row): Row {
    if (isRow(found)) return relay.findRow(found.key) ?? {...found, state: 'gone'};
    const session = findLatest(parts, found.key);
    const state = isSettled(session) && !resumer.isOnItsWay(session) ? stateForScripts(session, Date.now()) : 'working';
    return {...overview.rowOf(session), state};
  }

  /** Gives null in place of an error while the link is down, so that a script's wait outlasts the outage. */
  async function passIfOnline<Result>(
    host: Host,
    pass: () => Promise<Result>,
    timeoutMs?: number,
  ): Promise<Result | null> {
    if (!host.isOnline) return waiters.until(() => host.isOnline || null, timeoutMs).then(() => null);
    return pass().catch(error => (error instanceof LinkFailure ? null : Promise.reject(error)));
  }

  return {
    'await-state': {
      async here({id, states, timeoutMs}, {key}) {
        const listed = findListed(parts, key);
        const found = isRow(listed) ? listed : requireSession(parts, listed, id);
        const judge = (row: Row): Awaited => ({row, isReached: states.includes(row.state)});
        const findNews = (): Row | null => {
          const row = readRow(found);
          return states.includes(row.state) || row.state === 'gone' ? row : null;
        };
        return judge((await waiters.until(findNews, timeoutMs)) ?? readRow(found));
      },

      async onHost({timeoutMs}, {host, row, pass}) {
        const news = await passIfOnline(host, pass, timeoutMs);
        if (!news) return {row, isReached: false};
        return {...news, row: {...(findHostRow(parts, host, news.row.name) ?? row), state: news.row.state}};
      },
    },

    async 'await-states'({ids, states, timeoutMs}, {peer}) {
      const ask = (id: string, ms: number): Promise<Awaited> =>
        dispatch('await-state', {id, states, timeoutMs: ms}, peer);
      // A session that has reached a state counts as such, even if it moves on before the others are read.
      const news = new Map<string, Awaited>();
      await Promise.race(ids.map(async id => news.set(id, await ask(id, timeoutMs))));
      return Promise.all(ids.map(id => news.get(id) ?? ask(id, 0)));
    },

    'await-reply': {
      async here({key, promptId}) {
        const findEnd = (): {session: Session; eventId: string} | null => {
          const first = sessionStore.session(key);
          const session = first?.outcomes.some(each => each.promptId === promptId) ? first : findLatest(parts, key);
          const outcome = isSettled(session) ? judgePrompt(session, promptId, Date.now()) : null;
          return outcome && {session, eventId: outcome.eventId};
        };
        const end = await waiters.until(findEnd);
        return end && {reply: await readReply(sessionStore.tables.events, end.session, end.eventId)};
      },

      onHost: (_, {host, pass}) => passIfOnline(host, pass),
    },

    'last-turns': {
      async here({count}, {session}) {
        const {name} = session.identity;
        const {turns, isOutdated} = await readLastTurns(sessionStore.tables.events, session, count);
        if (turns.length === 0) throw new Problem(`${name} has no reply yet; it is ${session.turn.state}.`);
        return {turns, isOutdated, name, state: stateForScripts(session, Date.now())};
      },

      onHost: async (_, {row, pass}) => ({...(await pass()), name: row.name}),
    },
  };
}
