import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import {repo} from './desk.js';
import {succeed} from './lifecycle.js';
import {until} from './poll.js';
import {findFreePort, update} from './relay.js';
import {request} from './socket.js';

const makeKey = async (desk, name) => {
  const file = path.join(desk.folder('.ssh'), name);
  if (!fs.existsSync(file)) await desk.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file]);
  return {file, text: fs.readFileSync(`${file}.pub`, 'utf8')};
};

/** As root, sshd switches to a user of its own, which a user namespace does not have. There it runs as the real user. */
const asRealUser = () => {
  const uid = Number(fs.readFileSync('/proc/self/uid_map', 'utf8').trim().split(/\s+/)[1]) || process.getuid();
  if (uid === 0) fs.mkdirSync('/run/sshd', {recursive: true, mode: 0o755});
  if (uid === process.getuid()) return {words: [], user: os.userInfo().username};
  const user = new RegExp(`^([^:]+):[^:]*:${uid}:`, 'm').exec(fs.readFileSync('/etc/passwd', 'utf8'))[1];
  return {words: ['unshare', `--map-user=${uid}`], user};
};

/** The network between ssh and sshd, which can be cut or frozen. */
const startNetwork = async (desk, sshdPort) => {
  const sockets = new Set();
  let held = null;
  const network = {
    isDown: false,
    /** Sees each packet before it passes. */
    onPacket: () => {},
    freeze() {
      held ??= [];
    },
    thaw() {
      for (const pass of held.splice(0)) pass();
      held = null;
    },
    cut() {
      for (const socket of sockets) socket.destroy();
    },
  };
  const carry = (from, to, direction) => {
    const pass = step => (held ? held.push(step) : step());
    sockets.add(from.setNoDelay().on('error', () => {}));
    from.on('data', packet => {
      network.onPacket(direction, packet.length);
      pass(() => to.write(packet));
    });
    from.on('close', () => {
      sockets.delete(from);
      pass(() => to.end());
    });
  };
  const server = net.createServer(near => {
    if (network.isDown) return near.destroy();
    const far = net.connect(sshdPort, '127.0.0.1');
    carry(near, far, 'out');
    carry(far, near, 'back');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  desk.onClose(() => [server.close(), network.cut()]);
  return Object.assign(network, {port: server.address().port});
};

/** ssh finds its config through the password database, and not through HOME. */
const giveSsh = desk => {
  if (fs.existsSync(path.join(desk.bin, 'ssh'))) return;
  const config = desk.write('.ssh/config', '');
  desk.write(path.join(desk.bin, 'ssh'), `#!/bin/sh\nexec /usr/bin/ssh -F '${config}' "$@"\n`, {mode: 0o755});
  fs.appendFileSync(path.join(desk.home, '.profile'), `PATH='${desk.bin}':$PATH\n`);
};

export const giveLauncher = desk =>
  desk.write(path.join(desk.ainbHome, 'bin/ainb'), `#!/bin/sh\nexec '${repo}/bin/ainb' "$@"\n`, {mode: 0o700});

/** Runs a real sshd whose logins land in the desk `far`, and tells the ssh of the desk `near` of it, as the host `name`. */
export const serveSsh = async (near, far, name, options = {}) => {
  const {isKnown = true, takesKey = true, isDirect = false, sshdSettings} = options;
  const [hostKey, userKey, sshdPort] = [await makeKey(far, 'host'), await makeKey(near, 'id'), await findFreePort()];
  const {words, user} = asRealUser();
  const authorized = far.write('.ssh/authorized_keys', takesKey ? userKey.text : '');
  const settings = {
    ListenAddress: `127.0.0.1:${sshdPort}`,
    HostKey: hostKey.file,
    AuthorizedKeysFile: authorized,
    SetEnv: Object.entries(far.env)
      .map(([variable, value]) => `"${variable}=${value}"`)
      .join(' '),
    ...{PidFile: 'none', StrictModes: 'no', UsePAM: 'no', PermitUserRC: 'no', PrintMotd: 'no', PrintLastLog: 'no'},
    ...sshdSettings,
  };
  const config = far.write(
    '.ssh/sshd_config',
    Object.entries(settings)
      .map(pair => `${pair.join(' ')}\n`)
      .join(''),
  );
  const [program, ...args] = [...words, '/usr/sbin/sshd', '-D', '-e', '-f', config];
  const sshd = spawn(program, args, {env: far.env, stdio: ['ignore', 'ignore', 'pipe']});
  let log = '';
  sshd.stderr.on('data', text => {
    log += text;
  });
  far.onClose(() => [sshd.kill('SIGKILL'), sshd.stderr.destroy()]);
  await until(() => log.includes('Server listening'), {describe: () => `sshd to listen:\n${log}`});

  const network = isDirect ? {port: sshdPort} : await startNetwork(far, sshdPort);
  const knownHosts = path.join(near.home, '.ssh/known_hosts');
  giveSsh(near);
  if (isKnown) fs.appendFileSync(knownHosts, `[127.0.0.1]:${network.port} ${hostKey.text}`);
  const entry = [
    `Host ${name}`,
    'HostName 127.0.0.1',
    `Port ${network.port}`,
    `User ${user}`,
    `IdentityFile ${userKey.file}`,
  ];
  const files = [`UserKnownHostsFile ${knownHosts}`, 'GlobalKnownHostsFile /dev/null', 'IdentitiesOnly yes', ''];
  fs.appendFileSync(path.join(near.home, '.ssh/config'), [...entry, ...files].join('\n'));
  return {network, knownHosts, sshd, log: () => log, takeKey: () => fs.writeFileSync(authorized, userKey.text)};
};

/** Puts lines at the top of the desk's ssh config, where they win. Returns a function that takes them out again. */
export const configureSsh = (desk, ...lines) => {
  const file = path.join(desk.home, '.ssh/config');
  const before = fs.readFileSync(file, 'utf8');
  fs.writeFileSync(file, [...lines, before].join('\n'));
  return () => fs.writeFileSync(file, before);
};

/** Starts an ssh-agent with no keys. `add` loads a key from a file. */
export const startSshAgent = async (desk, name) => {
  const env = {SSH_AUTH_SOCK: path.join(desk.root, name)};
  const agent = spawn('ssh-agent', ['-D', '-a', env.SSH_AUTH_SOCK], {env: desk.env, stdio: 'ignore'});
  desk.onClose(() => agent.kill('SIGKILL'));
  await until(async () => (await desk.run('ssh-add', ['-l'], {env})).code === 1);
  const stop = signal => agent.kill(signal) && once(agent, 'exit');
  return {env, stop, add: file => desk.run('ssh-add', [file], {env})};
};

/** Links `far` to `near`, as the user would. */
export const linkHost = async (near, far, name = 'devbox', options = {}) => {
  if (!fs.existsSync(path.join(far.ainbHome, 'bin/ainb'))) giveLauncher(far);
  const served = await serveSsh(near, far, name, options);
  await succeed(near, 'machine', 'add', name);
  return served;
};

/** It does not make the daemon try again. */
export const untilMachine = (desk, state, name = 'devbox') => {
  const read = async () => (await request(desk, 'machines').catch(() => [])).find(each => each.name === name);
  return until(async () => (await read())?.state === state, {
    describe: async () => `${name} to be ${state}: ${JSON.stringify(await read())}`,
  });
};

export const details = {
  ...{key: 'k', alertsAt: null, prompt: '', cause: '', lastEventId: '', wait: null, otherWaits: [], background: []},
  ...{earlierResults: 0, unreadMail: 0, pane: null, isConnected: true, isStandIn: false, turnId: '', queued: []},
  ...{
    canAnswer: true,
    canPrompt: false,
    canQueue: false,
    canSteer: false,
    canInterrupt: false,
    label: '',
    isPinned: false,
    race: '',
  },
  facts: {title: null, isTitleChosen: false, model: null, contextPercent: null, costUsd: null, limit: null},
  ...{activity: null, base: null, changes: null, hasConversation: false},
};

/** What a host sends of one row. */
export const rowUpdate = (fields = {}, more = {}) => {
  const whole = update();
  return {...whole, changed: [{...whole.changed[0], ...fields, details: {...details, ...more}}]};
};
