// The commands that start, prompt, wait for and finish an agent, where that agent is on a linked host.

import {Problem} from '../../basics/errors';
import type {Entry} from '../../core/entries';
import {isRow, type Row} from '../../core/rows';
import type {Who} from '../../mail/accounts';
import type {Checked, Params, RequestName, Results} from '../../protocol/messages';
import {LinkFailure} from '../../relay/link/failures';
import type {Host} from '../../relay/link/host';
import type {Place} from '../../relay/link/transport';
import {checkMeansOne, findEntry} from '../../sessions/list/lookup';
import type {Uses} from '../parts';
import type {Peer} from '../server';
import type {Routes} from './route';
import {findHost, isAgent, requireHost} from './targets';

type Used = Uses<
  'sessionStore' | 'directory' | 'accounts' | 'mail' | 'overview' | 'relay' | 'marks' | 'waiters' | 'catchUp'
>;
type Target = Place & {row: Row};
type States = Results['await-state'];
type Names =
  | 'start'
  | 'bases'
  | 'plan-finish'
  | 'finish'
  | 'send-prompt'
  | 'withdraw-prompt'
  | 'await-reply'
  | 'await-state'
  | 'last-turns'
  | 'stop-turn'
  | 'give-name';

const mostAskedMs = 30_000;

/** Takes apart the key that `send-prompt` gave. One of this machine's own starts with a bracket, and names no machine. */
function splitKey(whole: string): {machine: string; key: string} {
  const [, machine = '', key = whole] = /^([\w-]+) (.*)$/s.exec(whole) ?? [];
  return {machine, key};
}

/** `here` answers for any other agent. */
export function scriptRoutesOnHosts(parts: Used, here: Routes<RequestName>): Routes<Names> {
  const {sessionStore, directory, accounts, mail, overview, relay, waiters, catchUp} = parts;
  const {hosts} = relay.links;

  async function findTargets(ids: string[]): Promise<(Target | null)[]> {
    if (hosts.all().length === 0) return ids.map(() => null);
    await catchUp();
    return Promise.all(
      ids.map(async id => {
        const row = await findAnywhere(id);
        const place = isRow(row) && relay.links.placeOf(row);
        return place ? {...place, row} : null;
      }),
    );
  }

  async function findAnywhere(id: string): Promise<Entry | Row> {
    const findListed = (): Entry | Row => findEntry([...overview.localEntries(), ...relay.rows()], id);
    const [name = '', machine = ''] = id.toLowerCase().split('@');
    const host = hosts.get(machine);
    await host?.untilTried();
    if (!host || hosts.hasNameClash(machine)) return findListed();
    try {
      // While its link is down, a host may be listed as Redis knows it, under another name.
      return findRow(host, name) ?? findListed();
    } catch (error) {
      if (!host.isOnline) throw error;
      // Only the host knows which session has taken over from one that is no longer listed, as after /clear.
      const [latest] = await host.call('await-state', {ids: [name], states: [], mostMs: 0});
      return (latest && findRow(host, latest.row.name)) ?? Promise.reject(error);
    }
  }

  function byId<Name extends 'plan-finish' | 'finish' | 'send-prompt' | 'last-turns' | 'stop-turn' | 'give-name'>(
    name: Name,
    there: (target: Target, params: Checked<Name>, peer: Peer) => Promise<Results[Name]>,
  ): (params: Checked<Name>, peer: Peer) => Promise<Results[Name]> {
    return async (params, peer) => {
      const [target] = await findTargets([params.id]);
      return target ? there(target, params, peer) : here[name](params, peer);
    };
  }

  /** Tells the host who asks, since only this machine can know. A prompt is held to mail's limits here, too. */
  async function onBehalfOf<Result>(
    who: Who,
    prompt: {to: string; text: string} | null,
    send: (who: Params<'finish'>['who']) => Promise<Result>,
  ): Promise<Result> {
    const author = await accounts.whoIs(who);
    if (!author) return send({});
    const admitted = prompt && mail.sender.admitPrompt(author, prompt.to, prompt.text);
    const {hop = 1, isOutside = false} = admitted?.author ?? {};
    // After /clear, an agent keeps its say over those that it has started.
    const former = sessionStore
      .sessions()
      .filter(each => each !== author && directory.lastSuccessorOf(each.key)?.key === author.key);
    const keys = [author, ...former].map(({key}) => key);
    const sent = send({afar: {keys, name: author.identity.name, isAgent: isAgent(author), hop, isOutside}});
    const result = await sent.catch(error => {
      admitted?.withdraw();
      throw error;
    });
    if (result === null) admitted?.withdraw();
    return result;
  }

  function findRow({name: machine}: Host, name: string): Row | undefined {
    return hosts.machines.rowsOf(machine).find(({key}) => key === `${name}@${machine}`);
  }

  /** A wait outlasts a link that drops. Null means "not yet". */
  async function patiently<Result>(host: Host, mostMs: number, ask: () => Promise<Result>): Promise<Result | null> {
    if (!host.isOnline)
      return waiters.until(() => host.isOnline || null, Math.min(mostMs, mostAskedMs)).then(() => null);
    return ask().catch(error => (error instanceof LinkFailure ? null : Promise.reject(error)));
  }

  async function awaitState({host, key, row}: Target, {states, mostMs}: Checked<'await-state'>): Promise<States> {
    const [news] = (await patiently(host, mostMs, () => host.call('await-state', {ids: [key], states, mostMs}))) ?? [];
    if (!news) return [{row, isReached: false}];
    return [{row: {...(findRow(host, news.row.name) ?? row), state: news.row.state}, isReached: news.isReached}];
  }

  return {
    async start(params, peer) {
      const {who, machine, caller: _, ...order} = params;
      const host = findHost(parts, machine);
      if (!host) return here.start(params, peer);
      await catchUp();
      const {name} = await onBehalfOf(who, {to: 'new-agent', text: order.prompt}, afar =>
        host.call('start', {...order, who: afar, caller: {}}),
      );
      const row = findRow(host, name) ?? (await waiters.until(() => findRow(host, name) ?? null, 5000));
      if (!row)
        throw new Problem(`${name} was started on ${host.name}, and is not listed yet.`, 'See `ainb sessions`.');
      return row;
    },

    'plan-finish': byId('plan-finish', async ({host, key}) => {
      const plan = await host.call('plan-finish', {id: key});
      return {...plan, title: `${plan.title}@${host.name}`};
    }),

    bases: (params, peer) =>
      findHost(parts, params.machine)?.call('bases', {cwd: params.cwd}) ?? here.bases(params, peer),

    finish: byId('finish', async ({host, key}, {who, id, isDiscarding}, peer) => {
      if (!peer.speaksForUser) checkMeansOne(overview.rows(), id);
      const done = await onBehalfOf(who, null, afar => host.call('finish', {who: afar, id: key, isDiscarding}));
      const finished = {...done, title: `${done.title}@${host.name}`, entryId: `${done.entryId}@${host.name}`};
      if (!isAgent(await accounts.whoIs(who))) parts.marks.noteFinish(finished);
      return finished;
    }),

    'stop-turn': byId('stop-turn', ({host, key}, {who}) =>
      onBehalfOf(who, null, afar => host.call('stop-turn', {who: afar, id: key})),
    ),

    'give-name': byId('give-name', ({host, key}, {who, label}) =>
      onBehalfOf(who, null, afar => host.call('give-name', {who: afar, id: key, label})),
    ),

    'last-turns': byId('last-turns', async ({host, key, row}, {count}) => ({
      ...(await host.call('last-turns', {id: key, count})),
      name: row.name,
    })),

    'send-prompt': byId('send-prompt', async ({host, key, row}, {who, text, isNow, at}) => {
      const atThere = at && at - (hosts.machines.get(host.name)?.shiftMs ?? 0);
      const sent = await onBehalfOf(who, {to: row.name, text}, afar =>
        host.call('send-prompt', {who: afar, id: key, text, isNow, at: atThere}),
      );
      return sent && {...sent, key: `${host.name} ${sent.key}`, name: `${sent.name}@${host.name}`};
    }),

    'withdraw-prompt'(params, peer) {
      const {machine, key} = splitKey(params.key);
      if (!machine) return here['withdraw-prompt'](params, peer);
      const host = requireHost(parts, machine);
      return onBehalfOf(params.who, null, who => host.call('withdraw-prompt', {...params, who, key})).catch(error => {
        // Its own words say that nothing was sent, which would be taken to mean the prompt.
        throw error instanceof LinkFailure ? new Problem(`${host.name} is offline.`, error.remedy) : error;
      });
    },

    'await-reply'(params, peer) {
      const {machine, key} = splitKey(params.key);
      if (!machine) return here['await-reply'](params, peer);
      const host = requireHost(parts, machine);
      return patiently(host, mostAskedMs, () => host.call('await-reply', {...params, key}));
    },

    async 'await-state'(params, peer) {
      const targets = await findTargets(params.ids);
      if (targets.every(target => !target)) return here['await-state'](params, peer);
      const askEach = (mostMs: number): Promise<States>[] =>
        targets.map(async (target, index) =>
          target
            ? awaitState(target, {...params, mostMs})
            : here['await-state']({...params, ids: params.ids.slice(index, index + 1), mostMs}, peer),
        );
      const [index, first] = await Promise.race(
        askEach(params.mostMs).map(async (asked, at) => [at, await asked] as const),
      );
      if (targets.length === 1) return first;
      // The one that had news may have moved on since.
      return (await Promise.all(askEach(0))).with(index, first).flat();
    },
  };
}
