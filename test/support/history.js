import fs from 'node:fs';
import path from 'node:path';
import {startDesk} from './desk.js';
import {scriptAgent} from './events.js';
import {makeRepository} from './git.js';
import {numbered} from './landing.js';
import {until} from './poll.js';
import {request} from './socket.js';

/** Returns once a file that is written next is newer than all that has happened. The clock of files is coarser than ours. */
export const untilClockMoves = desk => {
  const now = Date.now();
  return until(() => fs.statSync(desk.write('clock', 'tick')).ctimeMs > now + 1, {isEager: true});
};

/** A scripted agent in a checkout. `turn` gives it a prompt, has it do `work` or write those files, and ends the turn. */
export const addTurnTaker = async (desk, checkout, {id = '7f2a', cwd = checkout.top, pane} = {}) => {
  const agent = scriptAgent(desk, {id, cwd, pane});
  const key = JSON.stringify(['claude', id]);
  if (!desk.daemonPid()) await desk.ainb('daemon', 'start');
  await agent.start();
  const {name} = (await request(desk, 'rows')).find(row => row.key === key);
  const turns = () => request(desk, 'turns', {key});
  /** Returns once the daemon has taken its snapshots. It asks for a turn that is not there, which costs it nothing. */
  const settle = () => request(desk, 'diff', {key, scope: 'turn', turn: 1e9});
  const begin = async prompt => {
    await agent.prompt(prompt);
    await settle();
    await untilClockMoves(desk);
  };
  const turn = async (prompt, work = {}) => {
    await begin(prompt);
    if (typeof work === 'function') await work();
    else checkout.write(work);
    await agent.stop(`Did: ${prompt}`);
    await settle();
  };
  return {
    ...agent,
    key,
    name,
    turns,
    settle,
    begin,
    turn,
    diff: (scope, more) => request(desk, 'diff', {key, scope, ...more}),
  };
};

export const makeShop = desk =>
  makeRepository(desk, 'shop', {'cart.js': numbered(), 'README.md': 'A shop.\n', '.gitignore': '*.log\n'});

export const startWithTurns = async (t, options) => {
  const desk = await startDesk(t, options);
  const shop = makeShop(desk);
  const read = name => fs.readFileSync(path.join(shop.top, name), 'utf8');
  return {desk, shop, read, agent: await addTurnTaker(desk, shop)};
};

/** Each file and link below a folder, with its mode and bytes. git's own folder is left out. */
export const describeFiles = (root, folder = '') =>
  Object.fromEntries(
    fs.readdirSync(path.join(root, folder), {withFileTypes: true}).flatMap(entry => {
      const name = path.join(folder, entry.name);
      const file = path.join(root, name);
      if (name === '.git') return [];
      if (entry.isDirectory()) return Object.entries(describeFiles(root, name));
      if (entry.isSymbolicLink()) return [[name, `link ${fs.readlinkSync(file)}`]];
      return [[name, `${(fs.statSync(file).mode & 0o777).toString(8)} ${fs.readFileSync(file, 'latin1')}`]];
    }),
  );

/** All of git's own folder, times included. */
export const describeGitFolder = ({top}) =>
  fs
    .readdirSync(path.join(top, '.git'), {recursive: true})
    .sort()
    .map(name => `${name} ${fs.statSync(path.join(top, '.git', name)).mtimeMs}`);
