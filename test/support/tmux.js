import path from 'node:path';
import {until, untilText} from './poll.js';
import {isAlive, signal, untilDead} from './processes.js';
import {repo} from './repo.js';
import {openScreen} from './screen.js';

export const quote = word => `'${word.replaceAll("'", String.raw`'\''`)}'`;

// A login shell, which is tmux's default, would reset PATH.
const BASE_CONFIG = ['set -g default-shell /bin/sh', 'set -g default-command "exec /bin/sh"'];

export class TmuxServer {
  #desk;
  #sessionIds = new Map();

  constructor(desk, {name, config = '', plugin = true}) {
    this.#desk = desk;
    this.socket = path.join(desk.env.TMUX_TMPDIR, name);
    const loadPlugin = plugin ? `run-shell "${quote(path.join(repo, 'ainb.tmux'))}"` : '';
    this.configFile = desk.write(`${this.socket}.conf`, [...BASE_CONFIG, config, loadPlugin, ''].join('\n'));
  }

  #call(args) {
    return this.#desk.run('tmux', ['-u', '-S', this.socket, '-f', this.configFile, ...args]);
  }

  async run(...args) {
    const {stdout, stderr, code} = await this.#call(args.map(String));
    if (code !== 0) throw new Error(`\`tmux ${args.join(' ')}\` exited with ${code}: ${stderr}`);
    return stdout.trim();
  }

  async start() {
    this.#sessionIds.clear();
    this.pid = Number(await this.run('new-session', '-d', '-s', 'main', '-x', 120, '-y', 36, '-P', '-F', '#{pid}'));
  }

  async kill() {
    if (!this.pid || !isAlive(this.pid)) return;
    // A signal works even when a test has removed the socket or stopped the server.
    signal(this.pid, 'SIGTERM');
    signal(this.pid, 'SIGCONT');
    await untilDead(this.pid);
    this.pid = undefined;
  }

  format(format, target) {
    return this.run('display-message', '-p', ...(target ? ['-t', target] : []), format);
  }

  /** A global option's value; '' when it is not set. */
  option(name) {
    return this.run('show-options', '-gqv', name);
  }

  async newPane({session = 'main', cwd = this.#desk.home, command, env = {}} = {}) {
    const {code} = await this.#call(['has-session', '-t', `=${session}`]);
    const create = code === 0 ? ['new-window', '-t', `=${session}:`] : ['new-session', '-s', session, '-x120', '-y36'];
    const variables = Object.entries(env).flatMap(([name, value]) => ['-e', `${name}=${value}`]);
    const options = ['-d', '-P', '-F', '#{pane_id} #{session_id}', '-c', cwd.replaceAll('#', '##'), ...variables];
    const [pane, sessionId] = (await this.run(...create, ...options, ...[command ?? []].flat())).split(' $');
    this.#sessionIds.set(pane, sessionId);
    return pane;
  }

  paneEnv(pane) {
    return {TMUX: `${this.socket},${this.pid},${this.#sessionIds.get(pane) ?? 0}`, TMUX_PANE: pane};
  }

  capture(pane) {
    return this.run('capture-pane', '-p', '-J', '-t', pane);
  }

  untilPane(pane, pattern, options) {
    return untilText(() => this.capture(pane), pattern, options);
  }

  keys(pane, ...keys) {
    return this.run('send-keys', '-t', pane, ...keys);
  }

  type(pane, text) {
    // tmux takes an argument's last semicolon for the end of the command.
    return this.run('send-keys', '-t', pane, '-l', '--', text.replace(/;$/, '\\;'));
  }

  async paste(pane, text) {
    await this.run('set-buffer', '-b', pane, '--', text);
    await this.run('paste-buffer', '-dp', '-b', pane, '-t', pane);
  }

  async #readClient(pid, format) {
    const lines = (await this.run('list-clients', '-F', `#{client_pid} ${format}`)).split('\n');
    return lines.find(line => line.startsWith(`${pid} `))?.slice(`${pid} `.length);
  }

  async attach({session = 'main', ...options} = {}) {
    const screen = openScreen(this.#desk, 'tmux', ['-u', '-S', this.socket, 'attach', '-t', session], options);
    const describe = () => `tmux to attach:\n${screen.text()}`;
    screen.client = await until(() => this.#readClient(screen.pid, '#{client_name}'), {describe});
    screen.pane = () => this.#readClient(screen.pid, '#{pane_id}');
    // Keys sent before tmux has taken over the terminal would be lost.
    await until(() => screen.terminal.buffer.active.type === 'alternate', {describe});
    return screen;
  }
}
