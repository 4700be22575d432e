import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import readline from 'node:readline';
import {startDesk} from './desk.js';
import {succeed, writeConfig} from './lifecycle.js';
import {until} from './poll.js';
import {findProgramOnPath} from './processes.js';
import {findFreePort, relayChecks, request} from './relay.js';

/**
 * A real server on loopback, with its default limits. As the docs say, the user "dev" has the topics `agents*`, the user "hosts" may
 * only write alerts and read answers, and anyone may write to `agents-answers`. With `isOpen` it has no users at all, as by default.
 */
export const startNtfy = async (t, {flags = [], isOpen = false} = {}) => {
  const desk = await startDesk(t);
  const root = `http://127.0.0.1:${await findFreePort()}`;
  const program = findProgramOnPath('ntfy');
  const env = {
    NTFY_CONFIG_FILE: desk.write('server.yml', ''),
    ...(!isOpen && {NTFY_AUTH_FILE: desk.write('users.db', ''), NTFY_AUTH_DEFAULT_ACCESS: 'deny-all'}),
    NTFY_CACHE_FILE: path.join(desk.home, 'cache.db'),
    NTFY_PASSWORD: 'dummy',
  };
  const run = async (...args) => {
    const {code, stdout, stderr} = await desk.run(program, args, {env});
    if (code !== 0) throw new Error(stderr);
    return stdout + stderr;
  };
  const addUser = async (name, ...grants) => {
    await run('user', 'add', name);
    for (const grant of grants) await run('access', name, ...grant);
    return /tk_\w+/.exec(await run('token', 'add', name))[0];
  };
  const token = isOpen ? '' : await addUser('dev', ['agents*', 'read-write']);
  if (!isOpen) await run('access', 'everyone', 'agents-answers', 'write-only');
  const heard = new Map();
  /** One subscription, as a phone has: polling would use up the server's limit on requests. */
  const subscribe = async () => {
    const headers = token ? {authorization: `Bearer ${token}`} : {};
    const [response] = await once(
      http.get(`${root}/agents/json?since=all`, {headers}).on('error', () => {}),
      'response',
    );
    const lines = readline.createInterface({input: response}).on('error', () => {});
    lines.on('line', line => {
      const message = JSON.parse(line);
      if (message.event === 'message') heard.set(message.id, message);
    });
  };
  let child;
  const ntfy = {
    token,
    addHostsUser: () => addUser('hosts', ['agents', 'write-only'], ['agents-answers', 'read-only']),
    url: `${root}/agents`,
    access: (...args) => run('access', ...args),
    async start() {
      const args = ['serve', '--listen-http', root.slice(7), ...flags];
      child = spawn(program, args, {env: {...desk.env, ...env}, stdio: 'ignore'});
      await until(() =>
        fetch(`${root}/v1/health`).then(
          ({ok}) => ok,
          () => false,
        ),
      );
      await subscribe();
    },
    async kill() {
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
    /** All that the phone has got. */
    messages: () => [...heard.values()],
    untilMessage(pattern) {
      return until(() => this.messages().findLast(({message}) => pattern.test(message)), {
        describe: () => `${pattern} among ${JSON.stringify(this.messages())}`,
      });
    },
  };
  await ntfy.start();
  return ntfy;
};

/** As ntfy's docs say of its apps: the request that the action describes, with POST by default, and nothing added. */
export const press = async ({actions}, label) => {
  const {url, method = 'POST', headers, body} = actions.find(each => each.label === label && each.action === 'http');
  const response = await fetch(url, {method, headers, body});
  if (!response.ok) throw new Error(await response.text());
};

/** Sets the desk's `[alerts]`, and keeps the machines that it links to. */
export const configure = (desk, ntfy, {token = ntfy.token, afterSecs = 0, more = 'ntfy_answers = true'} = {}) => {
  const file = path.join(desk.ainbHome, 'config.toml');
  const [machines = ''] = /^\[machines.*/ms.exec(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '') ?? [];
  const phone = `ntfy_url = "${ntfy.url}"\nntfy_token = "${token}"\nntfy_after_secs = ${afterSecs}`;
  writeConfig(desk, `[alerts]\ndesktop = false\n${phone}\n${more}\n${machines}`);
};

export const startWithPhone = async (t, options, serverOptions) => {
  const [ntfy, desk] = [await startNtfy(t, serverOptions), await startDesk(t)];
  configure(desk, ntfy, options);
  await succeed(desk, 'daemon', 'start');
  return {ntfy, desk};
};

/** `doctor`'s checks, with the config as it now is. Each call makes a request of the server, so none is polled. */
export const checksOf = async desk => {
  await request(desk, 'machines');
  return relayChecks(desk);
};
