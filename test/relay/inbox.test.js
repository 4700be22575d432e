import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {signal, untilDead} from '../support/processes.js';
import {joinRelay, request, startMachine, startMachines, startRedis, update} from '../support/relay.js';
import {openInbox, startScene, untilCounts} from '../support/scenes.js';

const counts = desks => () => Promise.all(desks.map(desk => request(desk, 'count')));

test.serial(
  'a blocked agent raises the badge elsewhere, cannot be answered there, and is dismissed everywhere',
  async t => {
    const redis = await startRedis(t);
    const {desk, tmux, screen} = await startScene(t);
    const [server, third] = await startMachines(t, redis, 'server', 'third');
    await joinRelay(desk, redis, 'laptop');
    const agent = scriptAgent(server);
    await agent.prompt(`${'Move the tokens. '.repeat(30)}end-of-prompt`);
    await untilCounts(tmux, {working: 1});
    await agent.ask(`npm run migrate ${'--step '.repeat(60)}end-of-command`);
    await screen.until('📥 1');
    t.like(await desk.json('sessions'), [{name: 'shop-7f2a@server', machine: 'server', state: 'blocked', pane: null}]);
    t.like(await desk.json('mail', 'who'), [{name: 'shop-7f2a@server', machine: 'server'}]);
    const feed = JSON.stringify(await redis.call('admin', 'XRANGE', 'ainb:red:feed', '-', '+'));
    t.regex(feed, /npm run migrate/);
    t.notRegex(feed, /end-of-prompt|end-of-command|transcript/);

    await openInbox(screen, /shop +@server .*npm run migrate/);
    screen.press('y');
    await screen.until('Redis carries only summaries and mail from server; Enter connects');
    await screen.pressAlone('r');
    await screen.until('from server; m sends mail');
    await screen.pressAlone('d');
    await eventually(t, counts([desk, server, third]), [0, 0, 0]);
    await screen.pressAlone('u');
    await eventually(t, counts([desk, server, third]), [1, 1, 1]);
    await third.ainb('snooze', 'shop-7f2a@server', '1h');
    await eventually(t, counts([desk, server, third]), [0, 0, 0]);
    await agent.stop();
    await eventually(t, counts([desk, server, third]), [1, 1, 1]);
    await third.ainb('read', '--all');
    await eventually(t, counts([desk, server, third]), [0, 0, 0]);
  },
);

test.serial('a silent machine is offline, its blocked items stop counting, and a mark waits for it', async t => {
  const redis = await startRedis(t);
  const [laptop, server] = await startMachines(t, redis, 'laptop', 'server');
  await scriptAgent(server, {id: 'aaaa', project: 'api'}).ask();
  await scriptAgent(server, {id: 'bbbb', project: 'web'}).stop();
  await eventually(t, counts([laptop]), [2]);
  const pid = server.daemonPid();
  signal(pid, 'SIGKILL');
  await untilDead(pid);
  await eventually(t, counts([laptop]), [1]);
  t.regex((await laptop.ainb('sessions')).stdout, /api-aaaa@server +offline/);
  await laptop.ainb('dismiss', 'web-bbbb@server');
  await laptop.ainb('daemon', 'stop');
  t.is(await laptop.count(), 0);
  t.like(await laptop.json('sessions'), [{offline: true}, {offline: true}]);
  await server.ainb('daemon', 'start');
  await eventually(t, counts([laptop, server]), [1, 1]);
  t.like(await laptop.json('list'), [{name: 'api-aaaa@server', offline: false}]);
});

test.serial('clocks that differ by minutes change neither ages nor liveness', async t => {
  const redis = await startRedis(t);
  const laptop = await startMachine(t, redis, 'laptop');
  await redis.add('red', 'ainb:red:feed', update({machine: 'slow', now: Date.now() - 900_000}));
  await redis.add('red', 'ainb:red:feed', update({machine: 'fast', now: Date.now() + 900_000}));
  await eventually(t, counts([laptop]), [2]);
  const minutes = (await laptop.json('list')).map(({ts}) => Math.round((Date.now() - ts) / 60_000));
  t.deepEqual(minutes, [2, 2]);
  await redis.add('red', 'ainb:red:feed', update({machine: 'fast', now: Date.now() + 900_000, beatMs: 100}));
  await eventually(t, counts([laptop]), [1]);
});

test.serial('Enter on a remote row lands on its pane, in one window for the machine', async t => {
  const redis = await startRedis(t);
  const near = await startScene(t);
  const far = await startScene(t);
  await joinRelay(near.desk, redis, 'laptop');
  await joinRelay(far.desk, redis, 'server');
  far.desk.write(path.join(far.desk.ainbHome, 'bin/ainb'), `#!/bin/sh\nexec '${repo}/bin/ainb' "$@"\n`, {mode: 0o700});
  // Like ssh, the stand-in gives its last argument to a shell in the other machine's environment.
  const calls = near.desk.write('calls', '');
  const environment = Object.entries(far.desk.env).map(([name, value]) => `'${name}=${value}'`);
  const script = [
    '#!/bin/sh',
    'case " $* " in *" -V "*) exit ;; esac',
    `echo "$*" >>'${calls}'`,
    'shift $(($# - 1))',
    `exec env -i ${environment.join(' ')} sh -c "$1"`,
  ].join('\n');
  const ssh = near.desk.write(path.join(near.desk.bin, 'ssh'), script, {mode: 0o700});
  near.desk.write('.profile', `PATH='${near.desk.bin}':$PATH\n`);
  const {stdout} = await near.desk.run('sh', ['-lc', 'command -v ssh']);
  if (stdout.trim() !== ssh) throw new Error(`A login shell finds ${stdout}, and not the stand-in.`);

  const api = await far.addAgent('api', {command: 'echo this-is-api; exec sh'});
  const web = await far.addAgent('web', {command: 'echo this-is-web; exec sh'});
  await api.ask();
  await web.stop();
  await untilCounts(near.tmux, {unread: 2, blocked: 1});
  const [origin, farOrigin] = [await near.screen.pane(), await far.screen.pane()];
  await openInbox(near.screen, '@server');
  near.screen.press('Enter');
  await near.screen.until('this-is-api');
  const pane = await near.screen.pane();
  await near.desk.ainb('next', '--client', near.screen.client);
  await near.screen.until('this-is-web');
  t.deepEqual([await near.screen.pane(), await far.screen.pane()], [pane, farOrigin]);
  t.deepEqual(fs.readFileSync(calls, 'utf8').match(/(?<=ClearAllForwardings=yes -t -a .*) server .*/g), [
    ' server ~/.agents-in-a-box/bin/ainb jump --attach api-apii',
    ' server ~/.agents-in-a-box/bin/ainb jump --attach web-webi',
  ]);
  await untilCounts(near.tmux, {unread: 1, blocked: 1});
  await near.desk.ainb('back', '--client', near.screen.client);
  await until(async () => (await near.screen.pane()) === origin);
});
