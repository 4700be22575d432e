// What a snapshot offers for a new agent.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import test from 'ava';
import {asLines, scriptAgent} from '../support/events.js';
import {makeRepository, wrapGit} from '../support/git.js';
import {startWithProgram, succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {startScene} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {linkHost} from '../support/ssh.js';

/** Returns a function that gives the latest snapshot. */
const subscribe = (t, desk) => {
  const socket = net.connect(path.join(desk.ainbHome, 'notify.sock'));
  let latest;
  socket.on('error', () => {});
  readline.createInterface({input: socket}).on('line', line => {
    latest = JSON.parse(line).snapshot ?? latest;
  });
  socket.write(asLines({id: 0, request: 'subscribe', params: {isInbox: true}}));
  t.teardown(() => socket.destroy());
  return () => latest;
};

test.serial("before any start, the panes' repositories are offered; then the one that was used last leads", async t => {
  const {desk, tmux, screen, shop, ainb} = await startWithProgram(t);
  const blog = makeRepository(desk, 'blog', {'README.md': ''});
  await tmux.newPane({cwd: path.join(shop.top, 'api')});
  await tmux.run('switch-client', '-c', screen.client, '-t', await tmux.newPane({session: 'work', cwd: blog.top}));
  const snapshot = subscribe(t, desk);
  const folders = () => snapshot()?.folders.map(folder => folder.path);
  await eventually(t, folders, [blog.top, shop.top]);
  await ainb('new');
  await eventually(t, folders, [shop.top, blog.top]);
});

test.serial('a worktree that git has only half made is offered as its repository', async t => {
  const {desk, shop, ainb} = await startWithProgram(t);
  // git writes the worktree's `.git` before the file that names its repository.
  const link = `${shop.top}/.git/worktrees/work/commondir`;
  const pause = `mv ${link} ~/held; until [ -e ~/go ]; do sleep 0.1; done; mv ~/held ${link}`;
  wrapGit(desk, `"$git" "$@" || exit; case "$*" in *'worktree add'*) ${pause};; esac`);
  const starting = ainb('new', '--worktree', 'work');
  await until(() => fs.existsSync(path.join(desk.home, 'held')));
  const {folders} = await until(subscribe(t, desk));
  desk.write('go', '');
  t.like(await starting, {code: 0});
  t.deepEqual(
    folders.map(folder => folder.path),
    [shop.top],
  );
});

test.serial("a host's models, modes, folders and branches are offered, and a choice reaches it", async t => {
  const near = await startScene(t);
  const far = await startWithProgram(t, {program: 'echo "$@"; exec sleep 600', config: '[agents.robo]'});
  await succeed(far.desk, 'install', '--opencode');
  for (const agent of ['claude', 'opencode'])
    await scriptAgent(far.desk, {id: agent, agent}).fire('SessionStart.startup', {model: 'reported'});
  const modes = [{id: 'plan'}, {id: 'ask'}, {id: 'accept-edits'}, undefined];
  const there = subscribe(t, far.desk);
  await eventually(t, () => there()?.launchOffers.claude.models, ['reported', 'fable', 'opus', 'sonnet']);
  t.like(there().launchOffers, {
    claude: {takesModel: true, modes},
    opencode: {takesModel: true, models: []},
    robo: {takesModel: false, models: [], modes: []},
    codex: undefined,
  });

  await linkHost(near.desk, far.desk);
  const here = subscribe(t, near.desk);
  await eventually(t, () => here()?.hosts[0]?.launchOffers, there().launchOffers);
  const machine = 'devbox';
  t.like(await request(near.desk, 'complete-folder', {machine, text: '~/sh'}), [{path: far.shop.top}]);
  const choice = ['--agent', 'claude', '--model', 'opus', '--mode', 'plan', '--json'];
  await succeed(near.desk, 'new', '--machine', machine, '--cwd', '~/shop', '--worktree', 'one', ...choice);
  const {pane} = (await far.desk.json('sessions')).find(({name}) => name === 'one');
  await far.tmux.untilPane(pane, '--model opus --permission-mode plan');
  t.deepEqual((await request(near.desk, 'bases', {machine, cwd: '~/shop'})).taken.sort(), ['main', 'one']);
});
