import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {scriptAgent} from '../../support/events.js';
import {eventually} from '../../support/poll.js';
import {startScene} from '../../support/scenes.js';

/** Two panes, each with a process that speaks for the same conversation. */
const startTwo = async t => {
  const {desk, tmux} = await startScene(t);
  const open = async () => {
    const pane = await tmux.newPane();
    const pid = await tmux.format('#{pane_pid}', pane);
    const agent = scriptAgent(desk, {pane, env: {CLAUDE_PID: pid}});
    await agent.start();
    await desk.count();
    return {...agent, pane, pid};
  };
  const rows = async () => (await desk.json('sessions')).map(({state, pane}) => [state, pane]);
  return {desk, tmux, open, rows, first: await open(), second: await open()};
};

test('each process has its own turn, and once both have quit, one row is left to resume', async t => {
  const {open, rows, first, second} = await startTwo(t);
  await first.ask();
  await second.prompt();
  t.deepEqual(await rows(), [
    ['blocked', first.pane],
    ['working', second.pane],
  ]);
  await second.end();
  t.deepEqual(await rows(), [['blocked', first.pane]]);

  const third = await open();
  await first.end();
  await third.end();
  t.deepEqual(await rows(), [['gone', third.pane]]);
  const fourth = await open();
  t.deepEqual(await rows(), [['idle', fourth.pane]]);
});

test('outside mail that one of them reads guards both, until a person prompts either', async t => {
  const {desk, first, second} = await startTwo(t);
  const {name} = (await desk.json('sessions')).find(({pane}) => pane === first.pane);
  await desk.ainb('mail', 'send', `s/${name}`, 'from the web', '--outside');
  await desk.ainb('mail', 'read', '--sid', name);
  const guards = () =>
    fs
      .readdirSync(path.join(desk.ainbHome, 'flags'))
      .filter(name => name !== 'mail')
      .sort();
  await eventually(t, guards, [`guard.${first.pid}`, `guard.${second.pid}`].sort());
  await second.prompt();
  await eventually(t, guards, []);
});
