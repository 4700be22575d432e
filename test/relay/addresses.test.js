import test from 'ava';
import {scriptAgent} from '../support/events.js';
import {bodies} from '../support/mail.js';
import {eventually, until} from '../support/poll.js';
import {configureRelay, openBox, request, startMachines, startRedis, untilCheck} from '../support/relay.js';

const rolesOn = async desk => (await request(desk, 'mail-who')).flatMap(({roles}) => roles);

test.serial("mail for another machine's role waits there for its next holder", async t => {
  const [laptop, server] = await startMachines(t, await startRedis(t), 'laptop', 'server');
  const [shop, api, web] = [await openBox(laptop, 'shop'), await openBox(server, 'api'), await openBox(server, 'web')];
  await api.join('role', 'reviewer');
  await eventually(t, () => rolesOn(laptop), ['reviewer']);
  await server.ainb('mail', 'release', 'reviewer', '--sid', api.name);
  await eventually(t, () => rolesOn(laptop), []);
  await shop.send('reviewer', 'look at this');
  await web.join('role', 'reviewer');
  t.deepEqual(bodies(await web.untilShown(1)), ['look at this']);
});

test.serial("a project's mail waits here, and not on a machine that is offline", async t => {
  const [laptop, server] = await startMachines(t, await startRedis(t), 'laptop', 'server');
  await openBox(server, 'api');
  await until(async () => (await request(laptop, 'mail-who')).length === 1);
  await scriptAgent(laptop, {project: 'api'}).end();
  await server.ainb('daemon', 'stop');
  await untilCheck(laptop, 'relay machines', /server offline/);
  await (await openBox(laptop, 'shop')).send('p/api', 'fix the build');
  t.deepEqual(bodies(await (await openBox(laptop, 'api')).untilShown(1)), ['fix the build']);
});

test.serial('a machine that is renamed does not count twice', async t => {
  const redis = await startRedis(t);
  const [laptop, server] = await startMachines(t, redis, 'laptop', 'server');
  const machines = async () => (await request(laptop, 'rows')).map(({machine}) => machine);
  await scriptAgent(server).stop();
  await eventually(t, machines, ['server']);
  configureRelay(server, redis, 'renamed');
  await eventually(t, machines, ['renamed']);
  t.is(await laptop.count(), 1);
});
