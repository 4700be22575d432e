import {spawn} from 'node:child_process';
import {randomInt} from 'node:crypto';
import dgram from 'node:dgram';
import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {createClient} from '@redis/client';
import {repo, startDesk} from './desk.js';
import {until} from './poll.js';
import {readMail, request} from './socket.js';

export {request};

/**
 * A server may bind its port seconds later, or again after a restart. So the port is below those that the system hands out, and the
 * UDP port of the same number is held until this process ends, which keeps other test files from choosing it.
 */
export const findFreePort = async () => {
  const port = randomInt(20_000, 32_000);
  const [claim, server] = [dgram.createSocket('udp4').unref(), net.createServer()];
  try {
    await once(claim.bind(port, '127.0.0.1'), 'listening');
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    claim.close();
    if (error.code !== 'EADDRINUSE') throw error;
    return findFreePort();
  }
  await once(server.close(), 'close');
  return port;
};

export const passwordOf = owner => `${owner}-s3cret`;

const documentedAcl = owner =>
  /user OWNER .*/
    .exec(fs.readFileSync(path.join(repo, 'docs/relay.md'), 'utf8'))[0]
    .replaceAll('OWNER', owner)
    .replace('PASSWORD', passwordOf(owner));

const makeCertificate = async desk => {
  const [key, certificate] = ['key.pem', 'certificate.pem'].map(name => path.join(desk.home, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test';
  const files = ['-keyout', key, '-out', certificate];
  await desk.run('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1', ...files]);
  return {key, certificate};
};

/** A real server on loopback, with its append-only file on. The owners "red" and "blue" have the ACL of the docs. */
export const startRedis = async (t, {tls = false, isOpen = false} = {}) => {
  const desk = await startDesk(t);
  const port = await findFreePort();
  const users = [
    `user default ${isOpen ? 'on nopass ~* +@all' : 'off'}`,
    `user admin on >${passwordOf('admin')} ~* +@all`,
  ];
  const acl = desk.write('users.acl', [...users, documentedAcl('red'), documentedAcl('blue'), ''].join('\n'));
  const {key, certificate} = tls ? await makeCertificate(desk) : {};
  const secure = {
    port: 0,
    'tls-port': port,
    'tls-cert-file': certificate,
    'tls-key-file': key,
    'tls-auth-clients': 'no',
  };
  const options = {bind: '127.0.0.1', dir: desk.home, appendonly: 'yes', aclfile: acl, ...(tls ? secure : {port})};
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  let child;
  const redis = {
    certificate,
    url: owner => `redis${tls ? 's' : ''}://${owner}@127.0.0.1:${port}`,
    async start() {
      let output = '';
      child = spawn('redis-server', args, {env: desk.env});
      child.stdout.on('data', text => {
        output += text;
      });
      await until(() => output.includes('Ready to accept'), {describe: () => `Redis to start:\n${output}`});
    },
    async kill() {
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
    loseData: () => fs.rmSync(path.join(desk.home, 'appendonlydir'), {recursive: true}),
    async call(username, ...words) {
      const socket = {host: '127.0.0.1', port, reconnectStrategy: false};
      const client = await createClient({RESP: 2, socket, username, password: passwordOf(username)}).connect();
      return client.sendCommand(words).finally(() => client.destroy());
    },
    add: (owner, stream, value) => redis.call(owner, 'XADD', stream, '*', 'ainb1', JSON.stringify(value)),
  };
  desk.onClose(() => child.kill('SIGKILL'));
  await redis.start();
  return redis;
};

export const relayChecks = async desk =>
  Object.fromEntries((await request(desk, 'checks')).map(check => [check.name, check]));

/** An undefined setting is left out. */
export const configureRelay = (desk, redis, machine, {owner = 'red', ...settings} = {}) => {
  const passwordFile = desk.write('password', `${passwordOf(owner)}\n`);
  const all = {url: redis.url(owner), machine, owner, password_file: passwordFile, heartbeat_secs: 0.5, ...settings};
  const lines = Object.entries(all).flatMap(([name, value]) =>
    value === undefined ? [] : `${name} = ${JSON.stringify(value)}\n`,
  );
  desk.write(path.join(desk.ainbHome, 'config.toml'), `[mail]\nwake_interval_secs = 0\n[relay]\n${lines.join('')}`);
};

export const untilCheck = (desk, name, pattern) =>
  until(async () => pattern.test((await relayChecks(desk))[name]?.detail), {
    timeout: 60_000,
    describe: async () => `${name} to match ${pattern}: ${JSON.stringify(await relayChecks(desk))}`,
  });

export const joinRelay = async (desk, redis, machine, settings) => {
  configureRelay(desk, redis, machine, settings);
  await desk.ainb('daemon', 'start');
  await untilCheck(desk, 'relay', /^connected/);
  return desk;
};

export const startMachine = async (t, redis, machine, settings) =>
  joinRelay(await startDesk(t), redis, machine, settings);

export const untilOnline = (desk, ...machines) =>
  Promise.all(machines.map(machine => untilCheck(desk, 'relay machines', new RegExp(`\\b${machine} online`))));

const startTogether = async (t, redis, names, settings) => {
  const desks = await Promise.all(names.map(name => startMachine(t, redis, name, settings)));
  await Promise.all(desks.map((desk, index) => untilOnline(desk, ...names.toSpliced(index, 1))));
  return desks;
};

/** Machines of one owner, each of which has heard the others. */
export const startMachines = (t, redis, ...names) => startTogether(t, redis, names);

/** The same, with a slower heartbeat: a stall of a few seconds leaves each online, and its name its own. */
export const startSteadyMachines = (t, redis, ...names) => startTogether(t, redis, names, {heartbeat_secs: 3});

/** A mailbox that is driven through the socket. */
export const openBox = async (desk, project) => {
  const who = {sid: `a100-${project}`, cwd: desk.folder(project)};
  const mails = [];
  return {
    name: (await request(desk, 'mail-whoami', {who})).name,
    send: (to, body, fields) => request(desk, 'mail-send', {who, to, body, kind: 'fyi', ...fields}),
    join: (kind, name) => request(desk, 'mail-member', {who, action: 'join', kind, name}),
    /** All that it has been shown so far. */
    async shown() {
      mails.push(...(await readMail(desk, who)).mails);
      return mails;
    },
    untilShown(count) {
      return until(async () => (await this.shown()).length >= count && mails, {
        describe: () => `${count} mails, not ${JSON.stringify(mails)}`,
      });
    },
  };
};

let serial = 0;

export const letter = fields => {
  const id = `letter${String(++serial).padStart(4, '0')}`;
  const text = {from: 'api-a100', to: 's/shop-a100', kind: 'fyi', body: 'hello', isOutside: false};
  return {type: 'mail', machine: 'far', id, thread: id, hop: 1, ...text, ...fields};
};

/** What a machine whose clock says `now` would publish about one session that has been blocked for two minutes. */
export const update = ({now = Date.now(), name = 'api-1', ...fields} = {}) => {
  const since = now - 120_000;
  const summary = 'Allow Bash: make';
  const item = {id: `item-${name}`, kind: 'blocked', summary, openedAt: since, closed: null, isRead: false};
  const place = {cwd: '/srv/api', project: 'api', repository: null, branch: null, worktree: null};
  const session = {name, agent: 'claude', sessionId: name, ...place, state: 'blocked', since, summary, isMuted: false};
  const changed = [{...session, wait: 'permission', item: {...item, snoozedUntil: null}, contact: null}];
  const run = {machine: 'far', run: 'run00001', serial: 1, now, beatMs: 60_000};
  return {type: 'update', ...run, isWhole: true, changed, removed: [], appliedMarks: [], ...fields};
};
