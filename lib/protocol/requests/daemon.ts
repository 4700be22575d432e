// Requests about the daemon itself: its status, the tmux servers that it serves, and the checks of `ainb doctor`.
import * as v from 'valibot';
import type {Build} from '../../system/build';
import type {Check} from '../../system/check';
import type {Snapshot} from '../data/snapshot';
import {local, nothing, option, request, text} from './declare';

type Status = Pick<Snapshot, 'counts' | 'problems'> & {pid: number; build: Build; fault: string};

export const daemonRequests = {
  status: request({access: 'anyone', catchUp: [], result: local<Status>()}),
  /** The result says why that tmux server cannot show this daemon's count, if it cannot. */
  register: request({
    access: 'anyone',
    catchUp: [],
    params: {socket: v.pipe(v.string(), v.startsWith('/')), program: text, sshAgent: text},
    result: local<{cause: string; remedy: string} | null>(),
  }),
  /** The result is what to tell the user, if anything. */
  'toggle-sidebar': request({
    access: 'anyone',
    catchUp: [],
    params: {socket: v.pipe(v.string(), v.startsWith('/'))},
    result: local<string>(),
  }),
  subscribe: request({access: 'anyone', catchUp: [], params: {isInbox: option}, result: nothing}),
  checks: request({
    access: 'anyone',
    catchUp: ['events', 'agents'],
    params: {sshAgent: text},
    result: local<Check[]>(),
  }),
  'forget-probes': request({access: 'anyone', catchUp: [], result: nothing}),
};
