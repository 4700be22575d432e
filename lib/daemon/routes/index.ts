import * as v from 'valibot';
import {Problem} from '../../basics/errors';
import type {Checked, RequestName} from '../../protocol/messages';
import {requestSchemas} from '../../protocol/messages';
import type {Parts} from '../parts';
import type {Peer, ServerHandlers} from '../server';
import {alertRoutes} from './alerts';
import {archiveRoutes} from './archive';
import {daemonRoutes} from './daemon';
import {inboxRoutes} from './inbox';
import {jumpRoutes} from './jumps';
import {labelRoutes} from './labels';
import {lifecycleRoutes} from './lifecycle';
import {linkRoutes} from './links';
import {mailRoutes} from './mail';
import {readingRoutes} from './reading';
import type {Routes} from './route';
import {scriptRoutes} from './scripts';
import {scriptRoutesOnHosts} from './scripts-on-hosts';
import {hostRoutes} from './to-hosts';

function isRequestName(name: unknown): name is RequestName {
  return typeof name === 'string' && Object.hasOwn(requestSchemas, name);
}

function dispatch<Name extends RequestName>(
  routes: Routes<RequestName>,
  name: Name,
  params: unknown,
  peer: Peer,
): unknown {
  const result = v.safeParse(requestSchemas[name], params ?? {});
  if (!result.success) throw new Problem(`${v.getDotPath(result.issues[0])}: ${result.issues[0].message}`, '', 2);
  return routes[name](result.output as Checked<Name>, peer);
}

/** Returns the function that answers each request that comes over the socket. */
export function routeRequests(parts: Parts): ServerHandlers['onRequest'] {
  const here: Routes<RequestName> = {
    ...daemonRoutes(parts),
    ...readingRoutes(parts),
    ...inboxRoutes(parts),
    ...labelRoutes(parts),
    ...jumpRoutes(parts),
    ...lifecycleRoutes(parts),
    ...archiveRoutes(parts),
    ...scriptRoutes(parts),
    ...mailRoutes(parts),
    ...alertRoutes(parts),
    ...linkRoutes(parts, (name, params, peer) => answer(here, name, params, peer)),
  };
  const anywhere: Routes<RequestName> = {...here, ...hostRoutes(parts, here), ...scriptRoutesOnHosts(parts, here)};
  return (name, params, peer) => answer(anywhere, name, params, peer);
}

async function answer(routes: Routes<RequestName>, name: unknown, params: unknown, peer: Peer): Promise<unknown> {
  if (!isRequestName(name))
    throw new Problem('The daemon knows no such request.', 'Run `ainb daemon start` to update it.');
  return dispatch(routes, name, params, peer);
}
