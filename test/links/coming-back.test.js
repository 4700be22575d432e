import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {endedAgent} from '../support/events.js';
import {succeed, writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {findByHome, killAll} from '../support/processes.js';
import {untilPublished} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {giveLauncher, linkHost, serveSsh, startSshAgent, untilMachine} from '../support/ssh.js';

test('an agent starts on a host whose tmux began after the link, and after a reboot with no tmux', async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  const program = far.write(path.join(far.bin, 'claude'), '#!/bin/sh\nexec sleep 600\n', {mode: 0o755});
  writeConfig(far, `[agents.claude]\nstart = [${JSON.stringify(program)}]\n`);
  await succeed(far, 'install', '--claude');
  const {sshd, network} = await linkHost(near, far);
  const tmux = async (...words) => (await far.run('tmux', words)).stdout.trim();
  const windows = () => tmux('list-windows', '-a', '-F', '#{session_name} #{window_name}');
  const start = name => succeed(near, 'new', '--machine', 'devbox', '--cwd', '~', '--name', name);
  const reboot = async () => {
    network.isDown = true;
    await killAll(() => findByHome(far.root).filter(pid => pid !== sshd.pid));
    await untilMachine(near, 'offline');
    network.isDown = false;
    await succeed(near, 'machine', 'list');
    await untilMachine(near, 'online');
  };

  await tmux('new-session', '-d', '-s', 'mine');
  t.is(await start('first'), 'first@devbox');
  t.regex(await windows(), /^mine first$/m);

  await reboot();
  t.deepEqual(await Promise.all([start('second'), start('third')]), ['second@devbox', 'third@devbox']);
  t.regex(await windows(), /^0 second$/m);
  t.is(await tmux('list-sessions', '-F', '#{session_name}'), '0');
  t.notRegex(await tmux('show-environment', '-g'), /SSH_CONNECTION|AINB_SSH/);

  await endedAgent(far);
  await tmux('kill-server');
  await until(async () => (await near.json('sessions')).some(({state}) => state === 'gone'));
  await near.ainb('jump', 'shop-7f2a@devbox', '--resume');
  t.regex(await windows(), /shop/);
});

test('a link comes back with the ssh-agent of a new login, and tries each key once', async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  giveLauncher(far);
  const {network, log} = await serveSsh(near, far, 'devbox');
  const key = path.join(near.home, 'key');
  fs.renameSync(path.join(near.home, '.ssh/id'), key);
  const logIn = async (name, ...keys) => {
    const agent = await startSshAgent(near, name);
    for (const each of keys) await agent.add(each);
    Object.assign(near.env, agent.env);
    return agent;
  };
  const logOut = async (agent, signal) => {
    await agent.stop(signal);
    network.cut();
    return until(async () => (await request(near, 'machines'))[0].problem?.match(/.*refused.*/)?.[0]);
  };
  const first = await logIn('first', key);
  const tmux = await near.startTmux();
  await untilPublished(tmux);
  await succeed(near, 'machine', 'add', 'devbox');

  t.regex(await logOut(first, 'SIGTERM'), /no ssh-agent is running/);
  const second = await logIn('second', key);
  await tmux.attach();
  await untilMachine(near, 'online');

  // A killed agent leaves its socket behind. The next one has the wrong key at first.
  await logOut(second, 'SIGKILL');
  const third = await logIn('third', path.join(far.home, '.ssh/host'));
  await tmux.attach();
  const countRefusals = () => log().match(/closed by authenticating user/g).length;
  await eventually(t, countRefusals, 3);
  await third.add(key);
  await untilMachine(near, 'online');
  t.is(countRefusals(), 3);
});
