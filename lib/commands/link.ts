import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {Problem} from '../basics/errors';
import {greetingPrefix} from '../protocol/link';
import {paths} from '../system/paths';
import {defineCommand} from './support/command';
import {connect} from './support/connect';
import {whoAmI} from './support/identity';

/** A login over ssh is in no pane, and this machine's tmux may not load the plugin. */
function findDefaultServer(): string {
  try {
    const options = {encoding: 'utf8', stdio: 'pipe', timeout: 3000} as const;
    return execFileSync('tmux', ['list-sessions', '-F', '#{socket_path}'], options).split('\n')[0] ?? '';
  } catch {
    return '';
  }
}

/** The environment for a tmux server that outlasts this connection. With a local `command`, bin/ssh/start.sh has replaced SHELL. */
function describeLogin(): Record<string, string> {
  const variables = {...process.env, SHELL: process.env.AINB_SSH_SHELL ?? process.env.SHELL};
  const isOfConnection = /^(AINB_SSH_.*|SSH_(AUTH_SOCK|CLIENT|CONNECTION|TTY)|TMUX|TMUX_PANE)$/;
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => (value && !isOfConnection.test(name) ? [[name, value]] : [])),
  );
}

export const link = defineCommand({
  usage: 'link',
  summary: 'Serve the machine that has added this one; its daemon runs this over ssh',
  examples: [['ssh devbox .agents-in-a-box/bin/ainb link </dev/null', 'Shows whether a host would greet you']],
  async run() {
    if (fs.existsSync(paths.stopped)) throw new Problem('Its daemon was stopped, until its next event or command.');
    const {client} = await connect();
    const socket = findDefaultServer();
    if (socket) await client.request('register', {socket});
    const greeting = await client.request('link-greet', {who: whoAmI({}), login: describeLogin()}).catch(error => {
      client.close();
      throw error;
    });
    // What the login printed may not have ended its line.
    process.stdout.write(`\n${greetingPrefix}${JSON.stringify(greeting)}\n`);
    const daemon = client.handOver();
    daemon.pipe(process.stdout);
    process.stdin.pipe(daemon);
    for (const [stream, event] of [
      [daemon, 'close'],
      [process.stdin, 'end'],
    ] as const)
      stream.once(event, () => process.stdout.write('', () => process.exit(0)));
  },
});
