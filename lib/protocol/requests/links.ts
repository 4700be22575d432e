// The requests that open and run a link, and the one that lists this machine's hosts.
import * as v from 'valibot';
import {relayName} from '../../config/relay-settings';
import type {Greeting, MachineStatus} from '../link';
import {local, nothing, option, request, text} from './declare';

const machineName = v.pipe(v.string(), v.regex(relayName));
const fromVisitor = {access: 'visitor', catchUp: []} as const;

export const linkRequests = {
  machines: request({
    access: 'anyone',
    catchUp: [],
    params: {sshAgent: text, mayRetry: option},
    result: local<MachineStatus[]>(),
  }),
  /** `login` is the environment of `ainb link`. */
  'link-greet': request({
    access: {refuseAgents: 'A link speaks for the user, so an agent may not open one.'},
    catchUp: ['events', 'agents'],
    params: {login: v.record(v.string(), v.string())},
    result: local<Greeting>(),
  }),
  /** `machine` and `identity` are the visitor's, and `calledAs` is the visitor's name for this machine. */
  'link-open': request({
    access: 'anyone',
    catchUp: [],
    params: {machine: machineName, identity: text, calledAs: machineName},
    result: nothing,
  }),
  /** The result is the host's time. */
  'link-ping': request({access: 'anyone', catchUp: [], result: local<number>()}),
  'link-tell': request({access: 'anyone', catchUp: [], params: {message: v.unknown()}, result: nothing}),
  /** Carries a request that may cross a link. The host refuses it after `notAfter`. */
  'link-call': request({
    ...fromVisitor,
    params: {request: text, params: v.unknown(), notAfter: v.optional(v.number())},
    result: local<unknown>(),
  }),
  'link-look': request({...fromVisitor, link: 'reading', result: nothing}),
  /** `pid` is the tmux client that a jump from this visitor has attached. */
  'link-attach': request({access: 'anyone', catchUp: [], params: {identity: text, pid: v.number()}, result: nothing}),
};
