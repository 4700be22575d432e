import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {findByHome, hasProc, isAlive, killAll, runProgram, signal} from './processes.js';
import {repo} from './repo.js';
import {takeSeat} from './seats.js';
import {Database} from './sqlite.js';
import {TmuxServer} from './tmux.js';

export {repo};

const makeFolder = (...parts) => {
  const folder = path.join(...parts);
  fs.mkdirSync(folder, {recursive: true});
  return folder;
};

const findTmuxFolder = () =>
  process.env.PATH.split(path.delimiter).find(folder => fs.existsSync(path.join(folder, 'tmux')));

const splitOptions = args => (typeof args.at(-1) === 'object' ? [args.slice(0, -1), args.at(-1)] : [args, {}]);

const roots = [];

// A test that fails midway can leave a loop running, which may start a program after the test's teardown.
process.on('exit', () => {
  for (let pids = findByHome(...roots); pids.length > 0; pids = findByHome(...roots))
    for (const pid of pids) signal(pid, 'SIGKILL');
  for (const root of roots) fs.rmSync(root, {recursive: true, force: true});
});

/** One user's machine: a scratch home, an environment built from nothing, and private tmux servers. */
class Desk {
  #servers = [];
  #cleanups = [];
  #isClosed = false;
  /** What each `ainb` command that failed has said. */
  refusals = [];
  /** The words that go before each command, for a desk in a namespace of its own. */
  enter = () => [];

  constructor({env, homeName = 'home', tmuxPath = process.env.AINB_TEST_TMUX}) {
    // A socket's path may hold only about 100 bytes.
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ainb-')));
    roots.push(this.root);
    this.home = makeFolder(this.root, homeName);
    this.bin = makeFolder(this.root, 'bin');
    if (tmuxPath) this.link('tmux', path.resolve(tmuxPath));
    if (process.env.AINB_TEST_GIT) this.link('git', path.resolve(process.env.AINB_TEST_GIT));
    const folders = [this.bin, path.dirname(process.execPath), findTmuxFolder(), '/usr/bin', '/bin'];
    this.env = {
      HOME: this.home,
      PATH: [...new Set(folders.filter(Boolean))].join(path.delimiter),
      LANG: 'C.UTF-8',
      TERM: 'xterm-256color',
      SHELL: '/bin/sh',
      TMUX_TMPDIR: makeFolder(this.root, 'tmux'),
      TMPDIR: makeFolder(this.root, 'tmp'),
      ...env,
    };
    this.ainbHome = this.env.AINB_HOME ?? path.join(this.home, '.agents-in-a-box');
  }

  get tmux() {
    return this.#servers[0];
  }

  folder(name) {
    return makeFolder(this.home, name);
  }

  /** Writes a file, relative to the home folder, and returns its path. An object is written as JSON. */
  write(name, content, options) {
    const file = path.resolve(this.home, name);
    makeFolder(path.dirname(file));
    fs.writeFileSync(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`, options);
    return file;
  }

  /** Runs `script` in place of a program, even one that `link` has put there. */
  wrap(name, script) {
    fs.rmSync(path.join(this.bin, name), {force: true});
    this.write(path.join(this.bin, name), `#!/bin/sh\n${script}\n`, {mode: 0o755});
  }

  /** Puts a program first on PATH, for processes that already run too. */
  link(name, target) {
    fs.symlinkSync(target, path.join(this.bin, name));
  }

  /** With `pane`, the program runs as if in that pane. An undefined value in `env` unsets the variable. */
  run(file, args = [], {input, env, cwd = this.home, pane, tmux = this.tmux} = {}) {
    if (this.#isClosed) return Promise.reject(new Error(`${file} was run after its test had ended.`));
    const [program, ...words] = [...this.enter(cwd), file, ...args];
    return runProgram(program, words, {input, cwd, env: {...this.env, ...(pane && tmux.paneEnv(pane)), ...env}});
  }

  async ainb(...argsAndOptions) {
    const [args, options] = splitOptions(argsAndOptions);
    const result = await this.run(path.join(repo, 'bin/ainb'), args, options);
    if (result.code !== 0) this.refusals.push(`ainb ${args[0]} exited with ${result.code}: ${result.stderr}`);
    return result;
  }

  async #output(args, options = {}) {
    const {stdout, stderr, code} = await this.ainb(...args, options);
    if (code !== 0) throw new Error(`\`ainb ${args.join(' ')}\` exited with ${code}:\n${stderr}${stdout}`);
    return stdout;
  }

  async json(...argsAndOptions) {
    const [args, options] = splitOptions(argsAndOptions);
    return JSON.parse(await this.#output([...args, '--json'], options));
  }

  async count() {
    return Number.parseInt(await this.#output(['count']), 10);
  }

  hook(agent, payload, {env, ...options} = {}) {
    const input = typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);
    return this.run(path.join(repo, 'hooks/notify.sh'), [], {...options, input, env: {AINB_AGENT: agent, ...env}});
  }

  sql(query, ...params) {
    const file = path.join(this.ainbHome, 'notifications.db');
    if (!fs.existsSync(file)) return [];
    const database = new Database(file, {readonly: true});
    try {
      return database.prepare(query).all(...params);
    } catch (error) {
      if (error.message.startsWith('no such table')) return [];
      throw error;
    } finally {
      database.close();
    }
  }

  /** The pid in notify.pid, alive or not; undefined without one. */
  daemonPid() {
    try {
      return Number.parseInt(fs.readFileSync(path.join(this.ainbHome, 'notify.pid'), 'utf8'), 10) || undefined;
    } catch (error) {
      if (error.code === 'ENOENT') return undefined;
      throw error;
    }
  }

  async startTmux({name = `server${this.#servers.length}`, ...options} = {}) {
    const server = new TmuxServer(this, {name, ...options});
    this.#servers.push(server);
    await server.start();
    return server;
  }

  onClose(cleanup) {
    this.#cleanups.push(cleanup);
  }

  #findLeftovers() {
    if (hasProc) return findByHome(this.root);
    const pid = this.daemonPid();
    return pid && pid !== process.pid && isAlive(pid) ? [pid] : [];
  }

  async close() {
    // Whatever fails to stop in good order is killed next.
    await Promise.allSettled(this.#servers.map(server => server.kill()));
    await Promise.allSettled(this.#cleanups.map(async cleanup => cleanup()));
    this.#isClosed = true;
    // A scan of /proc can miss a process that is forking or calling exec, and that process can start a daemon.
    do {
      await killAll(() => this.#findLeftovers());
      await fs.promises.rm(this.root, {recursive: true, force: true, maxRetries: 3});
    } while (this.#findLeftovers().length > 0 || fs.existsSync(this.root));
  }
}

export const startDesk = async (t, options = {}) => {
  await takeSeat(t);
  const desk = new Desk(options);
  t.teardown(() => {
    // An assertion on an exit code does not show its cause.
    if (t.passed === false) for (const refusal of desk.refusals.slice(-2)) t.log(refusal.slice(0, 500));
    return desk.close();
  });
  return desk;
};
