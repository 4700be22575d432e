// Two daemons with one machine name would read each other's mail and replace each other's rows, so only the first gets in.
// The relay's ACL has no SET. But creating a stream's group fails if it exists, which makes just as good a lock.
import {messageOf, Problem} from '../../basics/errors';
import type {MachineAddress} from '../addresses';
import type {RedisConnection} from './client';
import {nameKey} from './keys';

/** `holder` stays the same across restarts of one daemon. The claim lapses `leaseMs` after it was last made. */
export type NameClaim = MachineAddress & {holder: string; leaseMs: number};

export class NameTaken extends Problem {}

function succeeds(call: Promise<unknown>, expected: RegExp): Promise<boolean> {
  return call.then(
    () => true,
    error => (expected.test(messageOf(error)) ? false : Promise.reject(error)),
  );
}

/** Takes the name or keeps it, and returns true if another daemon has asked for it since the last call. */
export async function claimName(redis: RedisConnection, claim: NameClaim): Promise<boolean> {
  const {machine, holder, leaseMs} = claim;
  const key = nameKey(claim);
  const create = (group: string): Promise<boolean> =>
    succeeds(redis.call('XGROUP', 'CREATE', key, group, '$', 'MKSTREAM'), /BUSYGROUP/);
  const isHeld = await succeeds(redis.call('XGROUP', 'SETID', key, holder, '$'), /NOGROUP|key to exist/);
  if (isHeld || ((await create('taken')) && (await create(holder)))) {
    const [, wasWanted] = await Promise.all([
      redis.call('PEXPIRE', key, `${leaseMs}`),
      redis.call<number>('XGROUP', 'DESTROY', key, 'wanted'),
    ]);
    return wasWanted === 1;
  }
  await create('wanted');
  // A daemon that died halfway through its claim has left the key with no expiry.
  await redis.call('PEXPIRE', key, `${leaseMs}`, 'NX');
  throw new NameTaken(
    `another daemon is also called ${machine}, so this one stays off the relay`,
    'Give each its own relay.machine. If the other has stopped, this one joins by itself shortly.',
  );
}
