import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../basics/errors';
import {build} from '../system/build';
import {readProcess} from '../system/processes';
import {describeNewAgent, startAgent} from './agent';
import {createSandbox, runAinb, runIn, runTmuxIn, type Sandbox} from './sandbox';
import {scenario} from './scenario';
import {removeSandbox} from './teardown';

const scripts = path.join(build.root, 'tmux/demo');

function checkRequirements(): void {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Problem('The demo needs a terminal.', 'Run `ainb demo` in one, with no pipe or redirection.');
  }
  const {error, stdout} = spawnSync('tmux', ['-V'], {encoding: 'utf8'});
  if (error || /^tmux ([012]\.|3\.[01](?!\d))/.test(stdout)) {
    const found = error ? 'none was found' : `this is ${stdout.trim()}`;
    throw new Problem(`The demo needs tmux 3.2 or later, and ${found}.`, 'Install it, and run `ainb demo` again.');
  }
}

async function startServer(sandbox: Sandbox): Promise<void> {
  const size = ['-x', `${process.stdout.columns || 80}`, '-y', `${process.stdout.rows || 24}`];
  const session = ['new-session', '-d', '-s', 'demo', '-n', 'guide', ...size, '-P', '-F', '#{pid}'];
  const guide = ['/bin/sh', path.join(scripts, 'guide.sh')];
  const pid = Number(await runTmuxIn(sandbox, '-f', path.join(scripts, 'tmux.conf'), ...session, ...guide));
  sandbox.server = readProcess(pid);
  sandbox.env.TMUX = `${sandbox.socket},${pid},0`;
}

function writeConfig(sandbox: Sandbox, theme: string): void {
  // The scripted agents must not raise alerts on the user's desktop.
  const sections = ['[alerts]\ndesktop = false\n', `[inbox]\ntheme = "${theme}"\n`, describeNewAgent(sandbox)];
  fs.writeFileSync(path.join(sandbox.ainbHome, 'config.toml'), sections.join('\n'));
}

/** Returns the name of a file with the command of the inbox's key. In a hook, an open popup would hold up every other hook. */
async function writeOpening(sandbox: Sandbox): Promise<string> {
  const file = path.join(sandbox.home, '.open-inbox.conf');
  const keys = await runTmuxIn(sandbox, 'list-keys', '-T', 'prefix');
  fs.writeFileSync(file, `${/if-shell .*tmux\/popup\.sh.*/.exec(keys)?.[0] ?? ''}\n`);
  return path.basename(file);
}

async function attach(sandbox: Sandbox, ended: AbortSignal): Promise<void> {
  const {socket, env, home} = sandbox;
  const commands = ['attach-session', '-t', '=demo', ';', 'source-file', await writeOpening(sandbox)];
  if (ended.aborted) return;
  // Unless it is told, tmux may round a theme to 256 colours.
  const colours = /^(truecolor|24bit)$/.test(env.COLORTERM ?? '') ? ['-T', 'RGB'] : [];
  const client = spawn('tmux', [...colours, '-S', socket, ...commands], {
    cwd: home,
    env: {...env, TMUX: undefined},
    stdio: 'inherit',
  });
  ended.addEventListener('abort', () => client.kill());
  const [code] = await once(client, 'exit');
  if (code !== 0 && !ended.aborted) process.exitCode = 1;
}

/** Returns false if a signal ended it, and true if the user left. */
export async function runDemo(theme: string): Promise<boolean> {
  checkRequirements();
  // A signal only asks for the end. The step in progress finishes, so that whatever it starts can be found and ended.
  const ending = new AbortController();
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM']) process.on(signal, () => ending.abort());
  const sandbox = createSandbox();
  const steps = [
    () => writeConfig(sandbox, theme),
    () => startServer(sandbox),
    () => runAinb(sandbox, 'daemon', 'start'),
    ...scenario.map(agent => () => startAgent(sandbox, agent)),
    () => runIn(sandbox, path.join(build.root, 'ainb.tmux')),
    () => attach(sandbox, ending.signal),
  ];
  try {
    for (const step of steps) if (!ending.signal.aborted) await step();
  } finally {
    await removeSandbox(sandbox);
  }
  return !ending.signal.aborted;
}
