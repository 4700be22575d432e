// The one path of every request, whether it comes from an inbox, a command, the phone or a visitor:
// validate, catch up, find the target, check authority, and then run it here or pass it to the target's host.
import * as v from 'valibot';
import {Problem} from '../../basics/errors';
import {isRequestName, type Requests, requests} from '../../protocol/messages';
import type {CatchUp, Request} from '../../protocol/requests/declare';
import type {Uses} from '../parts';
import type {Peer, ServerHandlers} from '../server';
import {
  type AuthorityParts,
  type Clues,
  checkAuthor,
  checkPeer,
  findAsker,
  needsAuthor,
  unidentified,
} from './authority';
import {passToHost} from './pass-to-host';
import type {Routes} from './route';
import {type Address, findTarget, followOnHost, type TargetParts} from './targets';

type Used = TargetParts & AuthorityParts & Uses<'intake' | 'tracker'>;

/** route.ts ties each handler's types to its request. The dispatcher treats all requests alike. */
type Handler = (params: unknown, context: object) => unknown;
type AnyRoute = Handler | {here: Handler; onHost: Handler};
type AnyRequest = Request<v.GenericSchema<unknown, Address & Clues>>;

export function createDispatch(parts: Used, routes: Routes<Requests>): ServerHandlers['onRequest'] {
  const catchUpOn: Record<CatchUp, () => Promise<unknown>> = {
    events: () => parts.intake.drain(),
    'recent-events': () => parts.intake.drainBriefly(),
    panes: () => parts.tracker.refresh(false),
    agents: () => parts.tracker.refresh(true),
  };

  // A request with nothing to await runs at once, so the requests that follow `subscribe` or `link-open` see its effect.
  return async (name: unknown, given: unknown, peer: Peer) => {
    if (!isRequestName(name))
      throw new Problem('The daemon knows no such request.', 'Run `ainb daemon start` to update it.');
    const {params: schema, access, catchUp, target: kind} = requests[name] as AnyRequest;
    const parsed = v.safeParse(schema, given ?? {});
    if (!parsed.success) throw new Problem(`${v.getDotPath(parsed.issues[0])}: ${parsed.issues[0].message}`, '', 2);
    const params = parsed.output;
    checkPeer(access, params, peer);

    for (const each of catchUp) await catchUpOn[each]();
    const asker = needsAuthor(access, params) ? await findAsker(parts, params, peer) : unidentified(params, peer);
    if (params.id && kind !== 'machine' && !peer.visitor) params.id = await followOnHost(parts, params.id);
    // Nothing is awaited from here to the handler, so the session that it gets is the current one.
    const target = findTarget(parts, kind, params, peer);
    checkAuthor(parts, access, asker.author, target.session);

    const route = routes[name] as AnyRoute;
    const {here, onHost} = typeof route === 'function' ? {here: route, onHost: undefined} : route;
    const context = {...asker, ...target};
    if (!target.host) return (await here(params, context)) ?? null;
    const pass = passToHost(parts, target.host, name, {...params, ...target.address}, asker);
    return onHost ? onHost(params, {...context, pass}) : pass();
  };
}
