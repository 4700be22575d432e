import fs from 'node:fs';
import path from 'node:path';
import {scriptAgent} from './events.js';
import {makeRepository} from './git.js';
import {startScene} from './scenes.js';
import {request} from './socket.js';

export const listWindows = async tmux => (await tmux.run('list-windows', '-a', '-F', '#{window_name}')).split('\n');

/** Returns what a command prints, and throws unless it exits 0. */
export const succeed = async (desk, ...args) => {
  const {code, stdout, stderr} = await desk.ainb(...args);
  if (code !== 0) throw new Error(`ainb ${JSON.stringify(args)} exited with ${code}:\n${stderr}${stdout}`);
  return stdout.trim();
};

/** `program` is shell code that stands in for Claude Code, and is given the prompt after `--`. */
export const startWithProgram = async (t, {program = 'exec sleep 600', config = '', ...options} = {}) => {
  const scene = await startScene(t, options);
  const {desk} = scene;
  const file = desk.write('agent.sh', `#!/bin/sh\n${program}\n`, {mode: 0o755});
  writeConfig(desk, `[agents.claude]\nstart = [${JSON.stringify(file)}]\n${config}`);
  await succeed(desk, 'install', '--claude');
  const shop = makeRepository(desk, 'shop', {'README.md': 'A shop.\n', '.gitignore': 'cache/\n', 'api/main.js': ''});
  return {...scene, shop, ainb: (...args) => desk.ainb(...args, {cwd: shop.top})};
};

export const writeConfig = (desk, text) => desk.write(path.join(desk.ainbHome, 'config.toml'), text);

/** A scene with a real agent CLI installed, and the repository ~/shop, which that agent trusts. */
export const startInRepository = async (t, prepare, name, {config = '', options, isTrusted = true, ...size} = {}) => {
  const scene = await startScene(t, size);
  const {desk} = scene;
  const cli = await prepare(t, desk, options);
  writeConfig(desk, config);
  await succeed(desk, 'install', `--${name}`);
  const shop = makeRepository(desk, 'shop', {'README.md': 'A shop.\n'});
  if (isTrusted) cli.trust(shop.top);
  return {...scene, ...cli, shop};
};

/** Its `claude` notes how it was run, and goes on until the file `quit` is in its folder. */
export const startRestorable = async t => {
  const {desk, tmux} = await startScene(t);
  const program = '#!/bin/sh\necho "$(basename "$PWD") $*" >>~/resumed\nuntil [ -e quit ]; do sleep 0.2; done\n';
  desk.write(path.join(desk.bin, 'claude'), program, {mode: 0o755});
  const addAgent = async project => {
    const pane = await tmux.newPane({session: 'work', cwd: desk.folder(project)});
    const agent = scriptAgent(desk, {id: `${project}-id`, project, pane});
    await agent.prompt();
    await agent.stop();
    await request(desk, 'rows');
    return {...agent, pane};
  };
  const file = path.join(desk.home, 'resumed');
  const resumed = () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n').sort() : []);
  return {desk, tmux, addAgent, resumed};
};

/** Makes it the shell of new windows, with tmux's own default command: a login shell. */
export const useShell = async (desk, tmux, shell) => {
  // zsh would offer to write this, and fish would read every manual page.
  fs.appendFileSync(path.join(desk.home, '.zshrc'), '');
  desk.folder('.local/share/fish/generated_completions');
  desk.folder('.cache/fish/generated_completions');
  await tmux.run('set', '-g', 'default-shell', (await desk.run('sh', ['-c', `command -v ${shell}`])).stdout.trim());
  await tmux.run('set', '-gu', 'default-command');
};
