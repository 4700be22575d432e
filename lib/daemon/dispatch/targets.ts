// Finds the session, row or machine that a request is about, here or on a linked host.
import {Problem} from '../../basics/errors';
import {splitMachine} from '../../basics/names';
import {nearMatches} from '../../basics/text';
import {type Entry, isSession} from '../../core/entries';
import {isRow, type Row} from '../../core/rows';
import type {Session} from '../../core/session';
import type {Target} from '../../protocol/requests/declare';
import type {Host} from '../../relay/link/host';
import {findEntry} from '../../sessions/list/lookup';
import type {Uses} from '../parts';
import type {Peer} from '../server';

export type TargetParts = Uses<'sessionStore' | 'directory' | 'overview' | 'relay'>;
export type Address = {key?: string; id?: string | null; machine?: string};

/** A target here has a `key` or a `session`. A target on a `host` has the `address` by which the host knows it. */
export type Found = {key?: string; session?: Session; host?: Host; address?: Address; row?: Row};

function notListed(): never {
  throw new Problem('That session is no longer listed.');
}

/** The session itself, or its successor, as after its first hook or `/clear`. */
export function findLatest({directory}: Uses<'directory'>, key: string): Session {
  return directory.lastSuccessorOf(key) ?? notListed();
}

export function findListed({overview, relay}: TargetParts, id: string): Entry | Row {
  return findEntry([...overview.localEntries(), ...relay.rows()], id);
}

export function findHostRow({relay}: Uses<'relay'>, {name: machine}: Host, name: string): Row | undefined {
  return relay.links.hosts.machines.rowsOf(machine).find(({key}) => key === `${name}@${machine}`);
}

export function requireSession(parts: TargetParts, found: Entry | Row, id: string): Session {
  if (isRow(found))
    throw new Problem(`${found.name} is on another machine.`, 'Run this there, or link it with `ainb machine add`.');
  if (!isSession(found)) throw new Problem(`"${id}" is a ${found.kind}, and not an agent.`);
  if (found.identity.kind === 'placeholder')
    throw new Problem(`${found.identity.name} has fired no hook yet.`, found.turn.summary);
  return findLatest(parts, found.key);
}

function findById(parts: TargetParts, id: string): Entry | Row {
  const {hosts} = parts.relay.links;
  const {name, machine} = splitMachine(id.toLowerCase());
  const host = !hosts.hasNameClash(machine) && hosts.get(machine);
  // While its link is down, a host's rows may be listed under the name that Redis has for it.
  return (host && findHostRow(parts, host, name)) || findListed(parts, id);
}

/** If `id` is an unlisted `NAME@MACHINE`, returns the name of its successor, which only that host knows. */
export async function followOnHost(parts: TargetParts, id: string): Promise<string> {
  const {hosts} = parts.relay.links;
  const {name, machine} = splitMachine(id.toLowerCase());
  const host = hosts.get(machine);
  await host?.untilTried();
  if (!host?.isOnline || hosts.hasNameClash(machine)) return id;
  try {
    findById(parts, id);
    return id;
  } catch {
    const {row} = await host.call('await-state', {id: name, states: [], timeoutMs: 0});
    return findHostRow(parts, host, row.name)?.key ?? id;
  }
}

/** An `id` that ends in `@MACHINE` names the machine too. An empty name means this machine. */
function findMachine({relay}: TargetParts, {machine = '', id}: Address): Found {
  const {hosts} = relay.links;
  const ofId = splitMachine(id ?? '');
  const hostOfId = hosts.get(ofId.machine.toLowerCase());
  if (hostOfId) return {host: hostOfId, address: {machine: '', id: ofId.name}};
  if (machine === '' || machine.toLowerCase() === relay.ownName) return {};
  const host = hosts.get(machine.toLowerCase());
  if (host) return {host, address: {machine: ''}};
  const names = hosts.all().map(({name}) => name);
  const [near] = nearMatches(machine, names);
  const remedy = near ? `Did you mean ${near}?` : 'See `ainb machine list`.';
  throw new Problem(`No linked machine is called "${machine}".`, remedy, 2);
}

/** A visitor's request stays on this machine, and never reaches this machine's own hosts. */
export function findTarget(parts: TargetParts, kind: Target, address: Address, {visitor}: Peer): Found {
  if (kind === 'none') return {};
  if (kind === 'machine') return visitor ? {} : findMachine(parts, address);
  const {key = '', id} = address;
  const isById = key === '' && (!!id || kind === 'session');
  const found = isById ? findById(parts, id ?? '') : parts.relay.findRow(key);
  const onHost = found && isRow(found) && !visitor && parts.relay.links.findOnHost(found);
  if (onHost) return {host: onHost.host, row: found, address: isById ? {id: onHost.key} : {key: onHost.key}};
  if (kind === 'row') return {key: found?.key ?? key};
  return {session: found ? requireSession(parts, found, id || key) : (parts.sessionStore.session(key) ?? notListed())};
}

/** The row of an agent that has just been started on a host. */
export async function untilListed(parts: TargetParts & Uses<'waiters'>, host: Host, name: string): Promise<Row> {
  const row = await parts.waiters.until(() => findHostRow(parts, host, name) ?? null, 5000);
  if (row) return row;
  throw new Problem(`${name} was started on ${host.name}, and is not listed yet.`, 'See `ainb sessions`.');
}
