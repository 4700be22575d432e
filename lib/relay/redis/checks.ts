import {formatAge, plural} from '../../basics/text';
import type {OutboxEntry} from '../../store/mail';
import {type Check, fail, ok, warn} from '../../system/check';
import {describeServer} from './credentials';
import {NameTaken} from './name-claim';
import type {RedisTransport} from './transport';

const sameNameMemoryMs = 120_000;
const slowMailMs = 60_000;

function checkConnection({connection, settings}: RedisTransport): Check {
  const server = describeServer(settings);
  if (connection.problem) return fail('relay', `${server}: ${connection.problem.message}`, connection.problem.remedy);
  if (!connection.streams) return warn('relay', `connecting to ${server}`, 'Run `ainb doctor` again in a moment.');
  return ok('relay', `connected to ${server} as ${settings.machine}, owner ${settings.owner}`);
}

function checkAcl({transport: {refusal}, isUnguarded}: RedisTransport): Check[] {
  if (refusal) return [fail('relay ACL', `mail to another owner: ${refusal.message}`, refusal.remedy)];
  const detail = 'this user can write the keys of any owner, so another user may be able to pose as you';
  return isUnguarded ? [warn('relay ACL', detail, 'Give each owner a user with the ACL in docs/relay.md.')] : [];
}

function checkMachines({machines, settings, sameNameHeardAt, connection}: RedisTransport): Check {
  const name = 'relay machines';
  if (connection.problem instanceof NameTaken || performance.now() - sameNameHeardAt < sameNameMemoryMs)
    return fail(name, `another daemon is also called ${settings.machine}`, 'Give each its own relay.machine.');
  const all = machines.all();
  if (all.length === 0)
    return warn(name, 'no other machine has been heard', `Give another the same url, and owner = "${settings.owner}".`);
  const detail = all.map(machine => `${machine.name} ${machine.isOnline ? 'online' : 'offline'}`).join(', ');
  return all.every(({isOnline}) => isOnline)
    ? ok(name, detail)
    : warn(name, detail, 'Run `ainb doctor` on each machine that is offline.');
}

function checkOutbox(outbox: OutboxEntry[]): Check {
  const [oldest] = outbox;
  if (!oldest) return ok('relay outbox', 'empty');
  const ageMs = Date.now() - oldest.ts;
  const machines = [...new Set(outbox.map(({box}) => box.slice(1)))].join(', ');
  const detail = `${plural(outbox.length, 'mail')} for ${machines}, the oldest ${formatAge(ageMs)} old`;
  return ageMs < slowMailMs
    ? ok('relay outbox', detail)
    : warn('relay outbox', detail, 'Mail goes once both machines are connected. Run `ainb doctor` there.');
}

export function checkRelay(relay: RedisTransport, outbox: OutboxEntry[], setAside: string[]): Check[] {
  const detail = `${setAside.length} malformed, the latest: ${setAside.at(-1)}`;
  const fix = 'Update ainb on every machine, and see what else writes to these streams.';
  return [
    checkConnection(relay),
    ...checkAcl(relay),
    checkMachines(relay),
    checkOutbox(outbox),
    setAside.length > 0 ? warn('relay entries', detail, fix) : ok('relay entries', 'none set aside'),
  ];
}
