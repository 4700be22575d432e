import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {lendSqlite} from '../support/checkout.js';
import {repo, startDesk} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {succeed, writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {findByHome, readProc} from '../support/processes.js';
import {relayChecks} from '../support/relay.js';
import {openInbox, startScene} from '../support/scenes.js';
import {giveLauncher, linkHost, serveSsh, startSshAgent, untilMachine} from '../support/ssh.js';

const readConfig = desk => fs.readFileSync(path.join(desk.ainbHome, 'config.toml'), 'utf8');
const links = desk =>
  findByHome(desk.root).filter(pid => /main.js\0link|^\/usr\/bin\/ssh\0/.test(readProc(pid, 'cmdline')));

test.serial('add and remove keep the rest of the config, forward nothing, and leave no process', async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  const own = '\ufeff# Mine.\r\n[mail]\r\nwake_interval_secs = 5 # short\r\n';
  writeConfig(near, own);
  giveLauncher(far);
  far.write('.bashrc', "printf 'Welcome, with no line end'\n");
  await scriptAgent(far).stop();
  await serveSsh(near, far, 'box.example.com');
  const sshConfig = 'LocalForward 45871 127.0.0.1:1\nRemoteCommand tmux attach\nRequestTTY force\n';
  fs.appendFileSync(path.join(near.home, '.ssh/config'), sshConfig);

  t.is(await succeed(near, 'machine', 'add', 'box.example.com'), 'box is linked, with 1 session.');
  t.is(await succeed(near, 'machine', 'add', 'box.example.com'), 'box is linked, with 1 session.');
  t.is(readConfig(near), `${own}\r\n[machines.box]\r\nssh = "box.example.com"\r\n`);
  t.notRegex((await near.run('ss', ['-ltn'])).stdout, /45871/);
  t.like(await near.json('machine', 'list'), [{name: 'box', state: 'online', sessions: 1, via: 'ssh box.example.com'}]);
  t.like(await near.json('list'), [{name: 'shop-7f2a@box', kind: 'done', pane: null}]);

  const refusal = async (...args) => (await near.ainb('machine', ...args)).stderr;
  t.regex(
    await refusal('add', 'box.example.com', '--name', 'twin'),
    /twin is the same machine as box.\nNothing was added/,
  );
  t.regex(await refusal('add', 'other', '--name', 'box'), /Another machine is called box/);
  t.regex(await refusal('add', '--', '-oProxyCommand=touch'), /is not a host/);
  t.regex(await refusal('add', 'self', '--', 'sh', '-c'), /self is this very machine/);
  t.regex(await refusal('add', 'lost', '--', 'no-such-program'), /no-such-program cannot be run/);
  t.regex(await refusal('remove', 'twin'), /No machine is called "twin"/);

  await succeed(near, 'machine', 'remove', 'box');
  t.deepEqual([readConfig(near), await near.count(), await near.json('sessions')], [own, 0, []]);
  await eventually(t, () => [...links(near), ...links(far)], []);
});

test.serial('at a terminal, ssh asks about a new key, and ainb offers to set itself up', async t => {
  const {desk: near, tmux} = await startScene(t);
  const far = await startDesk(t);
  const {knownHosts} = await serveSsh(near, far, 'devbox', {isKnown: false});
  fs.symlinkSync(path.join(repo, 'node_modules'), path.join(far.home, 'node_modules'));
  lendSqlite(path.join(far.ainbHome, 'plugin'));
  far.folder('.claude');
  t.regex(
    (await near.ainb('machine', 'add', 'devbox')).stderr,
    /host key for devbox is not known \(Host key verification failed\)/,
  );
  t.false(fs.existsSync(knownHosts));

  const add = `'${repo}/bin/ainb' machine add devbox`;
  const pane = await tmux.newPane({command: `PATH='${near.env.PATH}'; ${add}; clear; ${add}; exec cat`});
  await tmux.untilPane(pane, 'continue connecting');
  await tmux.keys(pane, 'yes', 'Enter');
  await tmux.untilPane(pane, '[y/N]');
  await tmux.keys(pane, 'Enter');
  await until(async () => !(await tmux.run('capture-pane', '-p', '-t', pane)).includes('continue connecting'));
  await tmux.untilPane(pane, '[y/N]');
  t.false(fs.existsSync(path.join(far.ainbHome, 'plugin/bin')));
  await tmux.keys(pane, 'y', 'Enter');
  await tmux.untilPane(pane, 'devbox is linked');
  t.deepEqual(JSON.parse(fs.readFileSync(path.join(far.ainbHome, 'install.json'))).agents, ['claude']);
});

test.serial(
  'a refused login, a changed key and another release each get a line in the inbox and in doctor',
  async t => {
    const {desk: near, screen} = await startScene(t);
    const far = await startDesk(t);
    const {takeKey, knownHosts, log} = await serveSsh(near, far, 'devbox', {takesKey: false});
    writeConfig(near, '[machines.devbox]\nssh = "devbox"\n');
    const expectLine = async (status, pattern) => {
      const check = (await relayChecks(near))['machine devbox'];
      t.is(check.status, status);
      t.regex(check.detail, pattern);
      await screen.until(pattern);
    };
    await untilMachine(near, 'offline');
    await openInbox(screen, 'The login to devbox was refused');
    t.like(await near.ainb('sessions'), {code: 0, stderr: ''});
    t.is(log().match(/closed by authenticating user/g).length, 1);
    await expectLine('fail', /login to devbox was refused/);

    takeKey();
    await expectLine('fail', /devbox does not have ainb/);
    const launcher = path.join(far.ainbHome, 'bin/ainb');
    far.write(launcher, `#!/bin/sh\necho 'ainb: There is no command "link". Did you mean list?' >&2; exit 2`, {
      mode: 0o700,
    });
    await expectLine('fail', /devbox runs another release of ainb,/);
    far.write(launcher, `#!/bin/sh\necho 'ainb-link {"protocol": 99, "version": "9.0.0"}'; exec cat`);
    await expectLine('fail', /devbox runs another release of ainb \(9.0.0\)/);

    const known = fs.readFileSync(knownHosts, 'utf8');
    fs.writeFileSync(knownHosts, `${known.split(' ')[0]} ${fs.readFileSync(path.join(near.home, '.ssh/id.pub'))}`);
    await expectLine('fail', /host key for devbox has changed/);
    fs.writeFileSync(knownHosts, known);
    giveLauncher(far);
    t.like((await relayChecks(near))['machine devbox'], {status: 'ok'});
    await screen.untilGone('devbox');
  },
);

test.serial(
  'a key in ssh-agent is found although the daemon began without it, and an agent cannot open a link',
  async t => {
    const [near, far] = [await startDesk(t), await startDesk(t)];
    await near.ainb('daemon', 'start');
    giveLauncher(far);
    await serveSsh(near, far, 'devbox');
    const {env, add} = await startSshAgent(near, 'agent');
    const key = path.join(near.home, '.ssh/id');
    await add(key);
    fs.rmSync(key);
    t.regex(
      (await near.ainb('machine', 'add', 'devbox')).stderr,
      /no ssh-agent is running \(\S+ Permission denied \(publickey/,
    );
    t.regex(await succeed(near, 'machine', 'add', 'devbox', {env}), /is linked/);

    await scriptAgent(far).prompt();
    const asAgent = await far.ainb('link', {env: {CLAUDE_CODE_SESSION_ID: '7f2a'}});
    t.like(asAgent, {
      code: 1,
      stdout: '',
      stderr: 'ainb: A link speaks for the user, so an agent may not open one.\nAsk the user.\n',
    });
  },
);

test.serial('a command serves as ssh does, and stopping the daemon ends its links', async t => {
  const [near, far, box] = [await startDesk(t), await startDesk(t), await startDesk(t)];
  await linkHost(near, far);
  giveLauncher(box);
  await scriptAgent(box).ask();
  const environment = Object.entries(box.env).map(pair => pair.join('='));
  await succeed(near, 'machine', 'add', 'box', '--', 'env', '-i', ...environment, 'sh', '-c');
  t.like(await near.json('list'), [{name: 'shop-7f2a@box', kind: 'blocked'}]);
  await succeed(near, 'daemon', 'stop');
  await eventually(t, () => [near, far, box].flatMap(links), []);
  t.is(await near.count(), 1);
});
