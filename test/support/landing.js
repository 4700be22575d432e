import fs from 'node:fs';
import path from 'node:path';
import {startDesk} from './desk.js';
import {scriptAgent} from './events.js';
import {makeRepository, openCheckout} from './git.js';
import {writeConfig} from './lifecycle.js';
import {startScene} from './scenes.js';
import {request} from './socket.js';

export const numbered = (changes = {}) =>
  Array.from({length: 30}, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');

export const setUpIdentity = desk => desk.write('.gitconfig', '[user]\nname = Dev\nemail = dev@example.com\n');

export const writeHook = ({top}, name, code) =>
  fs.writeFileSync(path.join(top, '.git/hooks', name), `#!/bin/sh\n${code}\n`, {mode: 0o755});

/** The repository ~/shop, and `addAgent`, which makes a worktree by hand and ends a scripted agent's turn in it. */
export const openShop = (desk, tmux) => {
  setUpIdentity(desk);
  const shop = makeRepository(desk, 'shop', {'cart.js': numbered(), 'README.md': 'A shop.\n', '.gitignore': '*.log\n'});
  const rowOf = async id => (await request(desk, 'rows')).find(({sessionId}) => sessionId === id);
  const startIn = async (checkout, id, {prompt = 'Fix the cart total', env} = {}) => {
    const pane = await tmux?.newPane({session: 'work', cwd: checkout.top});
    const agent = scriptAgent(desk, {id, cwd: checkout.top, pane, env});
    if (!desk.daemonPid()) await desk.ainb('daemon', 'start');
    await agent.prompt(prompt);
    await agent.stop();
    const {name, key} = await rowOf(id);
    const landing = async () => (await rowOf(id)).landing;
    return {...agent, ...checkout, name, key, pane, landing};
  };
  const addAgent = (branch, {from = [], id = branch, ...options} = {}) => {
    const top = path.join(desk.home, `trees/${id}`);
    shop.git('worktree', 'add', '-q', '-b', branch, top, ...from);
    return startIn(openCheckout(desk, top), id, options);
  };
  const configure = async (project, rest = '') => {
    writeConfig(desk, `[projects."~/shop"]\n${project}\n${rest}`);
    // This request reads the config at once.
    if (desk.daemonPid()) await request(desk, 'machines');
  };
  return {desk, shop, addAgent, startIn, configure, mainTip: () => shop.git('rev-parse', 'main')};
};

/** With no tmux. */
export const startShop = async (t, options) => openShop(await startDesk(t, options));

export const startShopScene = async (t, options) => {
  const scene = await startScene(t, options);
  return {...scene, ...openShop(scene.desk, scene.tmux)};
};

/** All that the user can tell of a checkout's uncommitted work. */
export const describeWork = ({git}) => [
  git('status', '--porcelain'),
  git('diff'),
  git('diff', '--cached'),
  git('stash', 'list'),
];

/** An agent with two commits and uncommitted files, whose base has moved on. */
export const startWithWork = async t => {
  const scene = await startShop(t);
  const agent = await scene.addAgent('fix');
  for (const text of ['one', 'two']) {
    agent.write({'cart.js': numbered({3: text})});
    agent.git('commit', '-qam', `Step ${text}`, '--author=Agent <agent@example.com>');
  }
  agent.write({'new file.js': 'new\n', 'README.md': 'Edited.\n', 'debug.log': 'ignored'});
  scene.shop.commit({'cart.js': numbered({20: 'user'})});
  return {...scene, agent};
};
