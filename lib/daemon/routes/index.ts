import type {Requests} from '../../protocol/messages';
import type {Routes} from '../dispatch/route';
import type {Parts} from '../parts';
import {alertRoutes} from './alerts';
import {daemonRoutes} from './daemon';
import {forkRoutes} from './forks';
import {jumpRoutes} from './jumps';
import {labelRoutes} from './labels';
import {landingRoutes} from './landing';
import {lifecycleRoutes} from './lifecycle';
import {linkRoutes} from './links';
import {mailRoutes} from './mail';
import {readingRoutes} from './reading';
import {steeringRoutes} from './steering';
import {turnRoutes} from './turns';
import {waitingRoutes} from './waiting';

/** Each file here has the handlers for the file of the same name in protocol/requests/. */
export function createRoutes(parts: Parts): Routes<Requests> {
  return {
    ...daemonRoutes(parts),
    ...readingRoutes(parts),
    ...steeringRoutes(parts),
    ...waitingRoutes(parts),
    ...labelRoutes(parts),
    ...lifecycleRoutes(parts),
    ...landingRoutes(parts),
    ...turnRoutes(parts),
    ...forkRoutes(parts),
    ...jumpRoutes(parts),
    ...mailRoutes(parts),
    ...linkRoutes(parts),
    ...alertRoutes(parts),
  };
}
