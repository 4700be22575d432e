import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../../support/desk.js';
import {scriptAgent} from '../../support/events.js';
import {eventually, until} from '../../support/poll.js';
import {
  configureRelay,
  passwordOf,
  relayChecks,
  request,
  startMachine,
  startRedis,
  startSteadyMachines,
  untilCheck,
  untilOnline,
} from '../../support/relay.js';

test.serial('the client library is loaded only once there is a [relay], which needs no restart', async t => {
  const redis = await startRedis(t);
  const desk = await startDesk(t);
  const report = path.join(desk.home, 'modules');
  const spy = desk.write(
    'spy.cjs',
    `process.on('SIGUSR2', () => require('fs').writeFileSync(${JSON.stringify(report)}, Object.keys(require.cache).join()))`,
  );
  void desk.run(process.execPath, ['--require', spy, path.join(repo, 'dist/daemon/main.js')]);
  await until(() => request(desk, 'status').catch(() => false));
  const modules = async () => {
    desk.write(report, '');
    process.kill(desk.daemonPid(), 'SIGUSR2');
    return until(() => fs.readFileSync(report, 'utf8'));
  };
  t.is((await relayChecks(desk)).relay, undefined);
  t.notRegex(await modules(), /node_modules\/@?redis/);
  configureRelay(desk, redis, 'laptop');
  await untilCheck(desk, 'relay', /^connected/);
  t.regex(await modules(), /node_modules\/@?redis/);
  desk.write(path.join(desk.ainbHome, 'config.toml'), '');
  await eventually(t, async () => (await redis.call('admin', 'CLIENT', 'LIST')).includes('user=red'), false);
});

test.serial('TLS needs a certificate that is trusted', async t => {
  const redis = await startRedis(t, {tls: true});
  const desk = await startDesk(t);
  configureRelay(desk, redis, 'laptop');
  await desk.ainb('daemon', 'start');
  await untilCheck(desk, 'relay', /TLS failed/);
  t.regex((await relayChecks(desk)).relay.fix, /ca_file/);
  configureRelay(desk, redis, 'laptop', {ca_file: redis.certificate});
  await startMachine(t, redis, 'server', {ca_file: redis.certificate, url: `${redis.url('red')}/0`});
  await untilOnline(desk, 'server');
});

test.serial('the password may come from the environment, and shows nowhere', async t => {
  const redis = await startRedis(t);
  const desk = await startDesk(t);
  const config = path.join(desk.ainbHome, 'config.toml');
  const password = passwordOf('red');
  const said = [];
  const doctor = async () => {
    const {stdout, stderr} = await desk.ainb('doctor');
    said.push(stdout, stderr);
    return stdout;
  };
  configureRelay(desk, redis, 'laptop', {password_file: undefined});
  const seen = desk.write('environment', '');
  fs.appendFileSync(config, `[alerts]\ndesktop = false\ncommand = "env >${seen}"\n`);
  await desk.ainb('daemon', 'start');
  await untilCheck(desk, 'relay', /password/);
  t.regex(await doctor(), /FAIL {2}relay: .*started without AINB_RELAY_PASSWORD\n.*password_file/);

  await desk.ainb('daemon', 'stop');
  await desk.ainb('daemon', 'start', {env: {AINB_RELAY_PASSWORD: password}});
  await untilCheck(desk, 'relay', /^connected/);
  await scriptAgent(desk).ask();
  said.push(await until(() => fs.readFileSync(seen, 'utf8')));
  await desk.ainb('daemon', 'stop');

  configureRelay(desk, redis, 'laptop', {password_file: undefined, url: redis.url(`red:${password}x`)});
  await desk.ainb('daemon', 'start');
  await untilCheck(desk, 'relay', /refused the user or the password/);
  await doctor();
  for (const line of [`url = "http://red:${password}@host"`, `url = redis://red:${password}@host`]) {
    desk.write(config, `[relay]\n${line}\n`);
    t.regex(await doctor(), /config.toml line 2/);
  }
  said.push(fs.readFileSync(path.join(desk.ainbHome, 'notify.log'), 'utf8'));
  t.false(said.join('\n').includes(password));
});

test.serial('doctor names a missing key, an ACL that refuses, and one that is too wide', async t => {
  const redis = await startRedis(t);
  const desk = await startMachine(t, redis, 'laptop');
  configureRelay(desk, redis, undefined);
  await untilCheck(desk, 'relay', /has no valid machine/);
  const as = user => ({url: redis.url(`${user}:${passwordOf(user)}`), password_file: undefined});
  configureRelay(desk, redis, 'laptop', as('blue'));
  await untilCheck(desk, 'relay', /the ACL refused/);
  t.like((await relayChecks(desk)).relay, {status: 'fail'});
  configureRelay(desk, redis, 'laptop', {...as('admin'), public: ['me']});
  await untilCheck(desk, 'relay ACL', /can write the keys of any owner/);
  t.notRegex((await relayChecks(desk))['relay machines'].detail, /another daemon/);
});

test.serial('a second machine with the same name is refused until the first has gone, and both say why', async t => {
  const redis = await startRedis(t);
  const [first, server] = await startSteadyMachines(t, redis, 'laptop', 'server');
  const second = await startDesk(t);
  configureRelay(second, redis, 'laptop');
  for (const [desk, project] of [
    [first, 'api'],
    [second, 'web'],
  ])
    await scriptAgent(desk, {project}).stop();
  await second.ainb('daemon', 'start');
  await untilCheck(second, 'relay', /another daemon is also called laptop, so this one stays off the relay/);
  await untilCheck(first, 'relay machines', /another daemon is also called laptop/);
  t.regex((await second.ainb('list')).stderr, /also called laptop.*relay\.machine/);
  const projects = async () => (await server.json('list')).map(({project}) => project);
  await eventually(t, projects, ['api']);
  await first.ainb('daemon', 'stop');
  await eventually(t, projects, ['web']);
});

test.serial(
  'a user with no password logs in as that user, and one that an open server lacks as its default',
  async t => {
    const [strict, open] = [await startRedis(t), await startRedis(t, {isOpen: true})];
    await strict.call('admin', 'ACL', 'SETUSER', 'red', 'nopass');
    await startMachine(t, strict, 'laptop', {password_file: undefined});
    t.regex(await strict.call('admin', 'CLIENT', 'LIST'), /user=red/);
    await startMachine(t, open, 'laptop', {password_file: undefined, owner: 'green'});
    t.regex(await open.call('admin', 'CLIENT', 'LIST'), /user=default/);
  },
);
