// Beside envelopes, the socket takes {"id", "request", "params"} lines, and answers {"id", "result"} or {"id", "error"}.
import type * as v from 'valibot';
import type {Snapshot} from './data/snapshot';
import {alertRequests} from './requests/alerts';
import {daemonRequests} from './requests/daemon';
import {forkRequests} from './requests/forks';
import {jumpRequests} from './requests/jumps';
import {labelRequests} from './requests/labels';
import {landingRequests} from './requests/landing';
import {lifecycleRequests} from './requests/lifecycle';
import {linkRequests} from './requests/links';
import {mailRequests} from './requests/mail';
import {readingRequests} from './requests/reading';
import {steeringRequests} from './requests/steering';
import {turnRequests} from './requests/turns';
import {waitingRequests} from './requests/waiting';

export const requests = {
  ...daemonRequests,
  ...readingRequests,
  ...steeringRequests,
  ...waitingRequests,
  ...labelRequests,
  ...lifecycleRequests,
  ...landingRequests,
  ...turnRequests,
  ...forkRequests,
  ...jumpRequests,
  ...mailRequests,
  ...linkRequests,
  ...alertRequests,
};

export type Requests = typeof requests;
export type RequestName = keyof Requests;
/** A request's parameters as a client writes them, and as its handler gets them. */
export type Params<Name extends RequestName> = v.InferInput<Requests[Name]['params']>;
export type Checked<Name extends RequestName> = v.InferOutput<Requests[Name]['params']>;
export type Results = {[Name in RequestName]: v.InferOutput<Requests[Name]['result']>};
export type HostResult<Name extends RequestName> = v.InferOutput<Requests[Name]['hostResult']>;
export type Status = Results['status'];

export function isRequestName(name: unknown): name is RequestName {
  return typeof name === 'string' && Object.hasOwn(requests, name);
}

export type Push = {push: 'snapshot'; snapshot: Snapshot};
export type Reply = {id: unknown; result?: unknown; error?: {cause: string; remedy: string; exitCode: number}};
