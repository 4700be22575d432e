// What `ainb machine list`, `ainb doctor` and the inbox say of the links.

import {explain, Problem} from '../../basics/errors';
import {plural} from '../../basics/text';
import type {MachineStatus} from '../../protocol/link';
import {type Check, fail, ok, warn} from '../../system/check';
import {describeWay} from './commands';
import {LinkFailure} from './failures';
import type {Host} from './host';
import type {Hosts} from './hosts';

function failureOf(hosts: Hosts, {name, failure}: Host): LinkFailure | null {
  const remedy = 'Link this one under another name, with --name.';
  return hosts.hasNameClash(name)
    ? new LinkFailure('refused', `Another machine is called ${name} on Redis.`, remedy)
    : failure;
}

/** It is linked, but does not take in what its agents do. */
function faultOf({name, about}: Host): Problem | null {
  if (!about?.storageFault) return null;
  const cause = `${name} cannot store events (${about.storageFault}), so its rows may be out of date.`;
  return new Problem(cause, 'Run `ainb doctor` there.');
}

function statusOf(hosts: Hosts, host: Host): MachineStatus {
  const {name, target, isOnline, greeting} = host;
  const failure = failureOf(hosts, host);
  const problem = failure ?? faultOf(host);
  return {
    name,
    via: describeWay(target),
    state: failure ? 'offline' : isOnline ? 'online' : 'connecting',
    version: greeting?.version ?? null,
    sessions: hosts.machines.rowsOf(name).filter(({kind, state}) => kind === 'session' && state !== 'gone').length,
    problem: problem?.message ?? null,
    fix: problem?.remedy ?? null,
  };
}

export function listHosts(hosts: Hosts): MachineStatus[] {
  return hosts.all().map(host => statusOf(hosts, host));
}

export function checkHosts(hosts: Hosts): Check[] {
  return hosts.all().map(host => {
    const {name, via, sessions} = statusOf(hosts, host);
    const failure = failureOf(hosts, host);
    const title = `machine ${name}`;
    if (failure) return (failure.kind === 'unreachable' ? warn : fail)(title, failure.message, failure.remedy);
    const fault = faultOf(host);
    if (fault) return fail(title, fault.message, fault.remedy);
    return host.isOnline
      ? ok(title, `linked by ${via}, with ${plural(sessions, 'session')}`)
      : warn(title, `connecting by ${via}`, 'Run `ainb doctor` again in a moment.');
  });
}

/** An outage passes, and the rows say offline. So it gets a line only if there are no rows to say that. */
export function describeFailures(hosts: Hosts): string[] {
  return hosts.all().flatMap(host => {
    const failure = failureOf(hosts, host);
    const isShownByRows = failure?.kind === 'unreachable' && hosts.machines.rowsOf(host.name).length > 0;
    const problem = failure ?? faultOf(host);
    return problem && !isShownByRows ? explain(problem) : [];
  });
}
