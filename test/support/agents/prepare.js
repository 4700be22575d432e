import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {repo} from '../repo.js';
import {quote} from '../tmux.js';
import {Agent} from './agent.js';

export const DUMMY_KEY = 'dummy-key-for-the-mock-model';

export const requireLoopbackOnly = () => {
  const addresses = Object.values(os.networkInterfaces()).flat();
  if (addresses.length > 0 && addresses.every(({internal}) => internal)) return;
  throw new Error(
    'Agent CLIs try the network whatever their settings say, so they run only where loopback is the one interface.\n' +
      "Run this under `unshare -rn sh -c 'ip link set lo up; …'`.",
  );
};

const findPinned = name => {
  const file = path.join(repo, 'test/agent-clis/node_modules/.bin', name);
  if (!fs.existsSync(file)) throw new Error(`The pinned ${name} is not installed. Run \`npm ci\` in test/agent-clis.`);
  return fs.realpathSync(file);
};

/** For the CLIs that need a later Node than the project does. */
const addOnNode24 = (desk, name) => {
  const file = path.join(repo, 'test/agent-clis/node-24/node_modules/.bin', name);
  if (!process.env.AINB_TEST_NODE || !fs.existsSync(file))
    throw new Error(`${name} needs \`npm ci\` in test/agent-clis/node-24, and Node 24 as AINB_TEST_NODE.`);
  const script = `#!/bin/sh\nexec ${quote(process.env.AINB_TEST_NODE)} ${quote(file)} "$@"\n`;
  desk.write(path.join(desk.bin, name), script, {mode: 0o755});
};

/** Puts the CLI that `cli` describes on the desk's PATH, and returns {model, env, launch, findIn, trust}. */
export const prepareCli = async (desk, cli, {model, env, trust, afterStart}) => {
  if (cli.needsNode24) addOnNode24(desk, cli.name);
  else desk.link(cli.name, findPinned(cli.name));
  // Windows that the product opens need these too. A server that starts later inherits them.
  Object.assign(desk.env, env);
  for (const [name, value] of Object.entries(env)) await desk.tmux?.run('set-environment', '-g', name, value);

  /** `prefix` is a command that runs the agent. With `asNewcomer`, the folder is not trusted, and no screen is waited for. */
  const launch = async (options = {}) => {
    const {cwd = desk.folder('project'), session, args = [], env, tmux = desk.tmux, prefix = [], asNewcomer} = options;
    if (!asNewcomer) trust?.(cwd);
    const pane = await tmux.newPane({session, cwd, env: {PS1: '$ ', ...env}});
    // bash drops the PS1 that it is handed.
    await tmux.untilPane(pane, /[$#]/);
    await tmux.type(pane, [...prefix, cli.name, ...(cli.args ?? []), ...args].map(quote).join(' '));
    await tmux.keys(pane, 'Enter');
    const agent = new Agent({cli, tmux, pane, cwd, model, shellPid: Number(await tmux.format('#{pane_pid}', pane))});
    if (asNewcomer) return agent;
    await agent.untilStarted();
    await afterStart?.();
    return agent;
  };

  /** For an agent that the product has started in `pane`. */
  const findIn = async pane => {
    const {tmux} = desk;
    return new Agent({cli, tmux, pane, model, shellPid: Number(await tmux.format('#{pane_pid}', pane))});
  };

  return {model, env, launch, findIn, trust: cwd => trust?.(cwd)};
};
