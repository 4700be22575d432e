import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {startDesk} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {succeed, writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {findFreePort} from '../support/relay.js';
import {configureSsh, giveLauncher, serveSsh, startSshAgent, untilMachine} from '../support/ssh.js';
import {steer} from '../support/steering.js';

/** At this level sshd logs each request. */
const verbose = {isDirect: true, sshdSettings: {LogLevel: 'DEBUG1'}};
const lentTo = ({log}) => [...new Set(log().match(/auth-agent-req|x11-req|tcpip-forward|tun@openssh/g))].sort();
const count = ({log}, text) => log().split(text).length - 1;
const isListening = async (desk, port) => (await desk.run('ss', ['-ltn'])).stdout.includes(`:${port} `);
const masterSettings = desk => ['ControlMaster auto', `ControlPath ${desk.folder('masters')}/%n`];
const listMasters = desk => fs.readdirSync(desk.folder('masters'));

/** A login of the user's own, which lasts until its input ends. */
const logIn = async (desk, host) => {
  const ssh = spawn('ssh', [host, 'echo in; exec cat'], {env: desk.env});
  await once(ssh.stdout, 'data');
  return ssh;
};

/** A laptop with tmux and an ssh-agent, and the host devbox with one agent in a pane. */
const startPair = async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  Object.assign(near.env, (await startSshAgent(near, 'agent')).env, {DISPLAY: ':77'});
  const [tmux, farTmux] = await Promise.all([near.startTmux(), far.startTmux({plugin: false})]);
  const screen = await tmux.attach();
  const pane = await farTmux.newPane({cwd: far.folder('shop'), command: 'echo this-is-shop; exec cat'});
  await scriptAgent(far, {pane}).prompt();
  giveLauncher(far);
  const host = await serveSsh(near, far, 'devbox', verbose);
  const jump = async () => {
    const before = await farTmux.run('list-clients', '-F', '#{client_pid}');
    await untilMachine(near, 'online');
    await steer(near).untilRow(row => row.pane);
    await succeed(near, 'jump', 'shop-7f2a@devbox', {pane: await screen.pane()});
    await until(async () => !['', before].includes(await farTmux.run('list-clients', '-F', '#{client_pid}')), {
      describe: () => `the jump to attach:\n${screen.text()}`,
    });
  };
  return {near, host, jump};
};

test('a link and a jump forward only what config.toml asks for, and nothing to a jump host', async t => {
  const {near, host, jump} = await startPair(t);
  const bastion = await serveSsh(near, await startDesk(t), 'bastion', verbose);
  const [local, dynamic, remote] = [await findFreePort(), await findFreePort(), await findFreePort()];
  const included = near.write(
    '.ssh/lending',
    [
      ...['ForwardAgent yes', 'ForwardX11 yes', 'ForwardX11Trusted yes', `RemoteForward ${remote} 127.0.0.1:1`],
      ...[`LocalForward ${local} 127.0.0.1:1`, `DynamicForward ${dynamic}`, 'PermitLocalCommand yes'],
      ...[`LocalCommand touch ${near.home}/ran`, ...masterSettings(near)],
    ].join('\n'),
  );
  configureSsh(
    near,
    `Include ${included}`,
    'Match originalhost devbox',
    'ProxyCommand ssh bastion -A busybox nc %h %p',
    ...['StdinNull yes', 'SessionType none', 'ForkAfterAuthentication yes', 'RemoteCommand top', 'RequestTTY force'],
  );
  await succeed(near, 'machine', 'add', 'devbox');
  await jump();
  t.deepEqual([lentTo(host), lentTo(bastion), listMasters(near)], [[], [], []]);
  t.deepEqual([await isListening(near, local), await isListening(near, dynamic)], [false, false]);
  t.false(fs.existsSync(path.join(near.home, 'ran')));

  const reconfigure = async text => {
    writeConfig(near, `[machines.devbox]\n${text}\n`);
    await succeed(near, 'machine', 'list');
  };
  await reconfigure('command = ["/bin/sh", "-c", "ssh devbox \\"$0\\""]\nconnect = ["ssh", "-At", "devbox"]');
  t.deepEqual(lentTo(host), []);
  await jump();
  t.deepEqual(lentTo(host), ['auth-agent-req']);

  await reconfigure('ssh = "devbox"\nforward = ["agent", "ports", "x11"]');
  t.deepEqual([count(host, 'request auth-agent-req'), await isListening(near, local)], [1, false]);
  await jump();
  t.deepEqual([count(host, 'request auth-agent-req'), await isListening(near, local)], [2, true]);
  t.deepEqual(lentTo(host), ['auth-agent-req', 'tcpip-forward', 'x11-req']);
  t.deepEqual([lentTo(bastion), listMasters(near)], [[], []]);
});

test('no hop becomes a master, however it is reached', async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  giveLauncher(far);
  await serveSsh(near, far, 'devbox', verbose);
  const outer = await serveSsh(near, await startDesk(t), 'outer', verbose);
  await serveSsh(near, await startDesk(t), 'inner', verbose);
  const ssh = `/usr/bin/ssh -F ${near.home}/.ssh/config`;
  const script = near.write('proxy', '#!/bin/sh\nexec ssh -o ControlMaster=yes -W "$1" outer\n', {mode: 0o755});
  const ways = [
    {config: ['ProxyJump outer,inner', 'Host *', 'ControlPersist 10m']},
    {config: ['ProxyJump inner', 'Host inner', 'ProxyJump outer', 'ControlMaster autoask']},
    {config: [`ProxyCommand ${ssh} -M -W %h:%p outer`]},
    {config: [`ProxyCommand ${script} %h:%p`]},
    {config: [], command: ['--', ...ssh.split(' '), '-J', 'outer', 'devbox']},
  ];
  for (const {config, command = []} of ways) {
    const undo = configureSsh(near, 'Host devbox', ...config, 'Host *', ...masterSettings(near));
    const logins = count(outer, 'Accepted publickey');
    await succeed(near, 'machine', 'add', 'devbox', ...command);
    t.true(count(outer, 'Accepted publickey') > logins);
    t.deepEqual(listMasters(near), [], config.join());
    await succeed(near, 'machine', 'remove', 'devbox');
    undo();
  }
});

test("the user's master is left free to end, and is used only where nothing else gets in", async t => {
  const {near, host, jump} = await startPair(t);
  configureSsh(near, 'ForwardAgent yes', ...masterSettings(near));
  const own = await logIn(near, 'devbox');
  await succeed(near, 'machine', 'add', 'devbox');
  await jump();
  own.stdin.end();
  await eventually(t, () => own.exitCode, 0);
  await succeed(near, 'machine', 'remove', 'devbox');

  // As with a second factor, the user has got in by a means that the link lacks.
  const master = await logIn(near, 'devbox');
  fs.rmSync(path.join(near.home, '.ssh/id'));
  t.regex(await succeed(near, 'machine', 'add', 'devbox'), /devbox is linked/);
  const refusals = count(host, 'closed by authenticating user');
  await jump();
  t.is(count(host, 'closed by authenticating user'), refusals);
  t.is(count(host, 'request auth-agent-req'), 2, "only the user's two logins");
  await succeed(near, 'machine', 'remove', 'devbox');
  master.stdin.write('still there');
  t.is(String(await once(master.stdout, 'data')), 'still there');
});

test('a jump host with a second factor and a long banner is passed over the master that the user keeps', async t => {
  const [near, far, bastion] = [await startDesk(t), await startDesk(t), await startDesk(t)];
  giveLauncher(far);
  await serveSsh(near, far, 'devbox');
  const Banner = bastion.write('banner', 'Authorised use only.\n'.repeat(500));
  await serveSsh(near, bastion, 'bastion', {sshdSettings: {Banner}});
  configureSsh(near, ...masterSettings(near), 'Host devbox', 'ProxyJump bastion');
  await logIn(near, 'bastion');
  bastion.write('.ssh/authorized_keys', '');
  t.regex(await succeed(near, 'machine', 'add', 'devbox'), /devbox is linked/);
  t.deepEqual(listMasters(near), ['bastion']);
});

test("ssh's refusals are given in its words, with the remedy", async t => {
  const near = await startDesk(t);
  await serveSsh(near, await startDesk(t), 'devbox', verbose);
  await serveSsh(near, await startDesk(t), 'locked', {takesKey: false});
  await serveSsh(near, await startDesk(t), 'closed', {sshdSettings: {AllowTcpForwarding: 'no'}});
  await serveSsh(near, await startDesk(t), 'impatient', {takesKey: false, sshdSettings: {MaxAuthTries: 1}});
  const refusals = {
    'ProxyJump locked': /refused.*\(\S+ Permission denied \(publickey.*\n.*ssh-add/,
    'ProxyJump locked\nHost *\nLogLevel QUIET': /refused.*Permission denied.*\n.*ssh-add/,
    'ProxyJump closed': /administratively prohibited.*\n.*AllowTcpForwarding/,
    'ProxyJump impatient': /Too many authentication failures.*\n.*IdentitiesOnly/,
    'ProxyJump 127.0.0.1:1': /port 1: Connection refused.*\nCheck that you can log in/,
    'HostKeyAlgorithms rsa-sha2-512': /no matching host key type.*\nChange your ssh config/,
    'UseKeychain yes': /line 2: Bad configuration option: usekeychain.*\nChange your ssh config/,
  };
  for (const [line, refusal] of Object.entries(refusals)) {
    // With ControlPersist, ssh would discard what a jump host's ssh prints.
    const undo = configureSsh(near, 'Host devbox', line, 'ControlPersist 1m', ...masterSettings(near));
    t.regex((await near.ainb('machine', 'add', 'devbox')).stderr, refusal);
    undo();
  }
});

test("an ssh from before OpenSSH 8.7 links, and the user's IgnoreUnknown still holds", async t => {
  const [near, far] = [await startDesk(t), await startDesk(t)];
  giveLauncher(far);
  await serveSsh(near, far, 'devbox');
  configureSsh(near, 'IgnoreUnknown UseKeychain', 'UseKeychain yes', 'RemoteCommand top');
  const wrapper = path.join(near.bin, 'ssh');
  const refuseNewer = 'case $* in *StdinNull* | *SessionType* | *ForkAfterAuth*) exit 255 ;; esac';
  fs.writeFileSync(wrapper, fs.readFileSync(wrapper, 'utf8').replace('\n', `\n${refuseNewer}\n`));
  t.regex(await succeed(near, 'machine', 'add', 'devbox'), /devbox is linked/);
});
