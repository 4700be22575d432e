import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {eventually, until} from '../support/poll.js';
import {signal} from '../support/processes.js';
import {openInbox, startScene, untilClosed, untilCounts} from '../support/scenes.js';

const record = 'stty raw -echo; echo RECORDING; exec cat >typed';

/** A blocked agent whose pane writes down every byte that reaches it. */
const startBlocked = async (t, options) => {
  const scene = await startScene(t, options);
  const {tmux, screen, addAgent} = scene;
  const agent = await addAgent('api', {command: record});
  await tmux.untilPane(agent.pane, 'RECORDING');
  await agent.ask();
  await untilCounts(tmux, {unread: 1, blocked: 1});
  const readSettings = async () => [
    await tmux.run('list-keys', '-T', 'root'),
    await tmux.option('assume-paste-time'),
    await tmux.option('@ainb_held'),
  ];
  const settings = await readSettings();
  const typed = () => fs.readFileSync(path.join(agent.cwd, 'typed'), 'utf8');
  /** All that has reached the pane by the time that tmux is as it was. */
  const typedAtLast = async () => {
    await eventually(t, screen.pane, agent.pane);
    await eventually(t, readSettings, settings);
    screen.press('.');
    return (await until(() => typed().endsWith('.') && typed())).slice(0, -1);
  };
  return {...scene, agent, typed, typedAtLast};
};

/** A stall of this process between two keys is a key let go, which is other input. So the scene is then played again. */
const playOnTime = async (t, options, play, triesLeft = 3) => {
  const scene = await startBlocked(t, options);
  await play(scene);
  return scene.screen.lateMs < 200 || triesLeft === 0 ? scene : playOnTime(t, options, play, triesLeft - 1);
};

const ways = {
  'held for 0.7 s': screen => screen.hold('Enter', 700),
  'held for 2 s': screen => screen.hold('Enter', 2000),
  'tapped twice': screen => screen.type(['Enter', 'Enter'], 150),
  'held while ssh stalls': screen => screen.type(['Enter', '\r'.repeat(15)], 350),
};

for (const [way, press] of Object.entries(ways))
  test.serial(`Enter that is ${way} only jumps`, async t => {
    const {screen, typedAtLast} = await playOnTime(t, {}, async ({screen}) => {
      await openInbox(screen, 'enter jump');
      await press(screen);
    });
    await untilClosed(screen);
    t.is(await typedAtLast(), '');
  });

test.serial('after a jump other keys pass at once, and Enter does once it has been let go', async t => {
  const {screen, typed, typedAtLast} = await startBlocked(t);
  await openInbox(screen, 'enter jump');
  screen.press('Enter');
  await untilClosed(screen);
  screen.press('1');
  t.is(await typedAtLast(), '1');
  screen.press('Enter');
  await eventually(t, typed, '1.\r');
});

for (const key of ['a', '#', 'M-a'])
  test.serial(`prefix+${key}, held, types nothing in the pane, and says so`, async t => {
    const config = `unbind -q '${key}'; set -g @ainb-next-key '${key}'`;
    const {screen, typedAtLast} = await playOnTime(t, {config}, async ({screen}) => {
      screen.press('C-b');
      await screen.hold(key, 1200, 'may still be held down');
    });
    await screen.until('may still be held down');
    t.is(await typedAtLast(), '');
  });

for (const [key, milliseconds] of [
  ['C-c', 350],
  ['q', 550],
])
  test.serial(`the ${key} that closed the popup does not go on into the pane below`, async t => {
    const {screen, typedAtLast} = await playOnTime(t, {}, async ({tmux, screen, agent}) => {
      await tmux.run('switch-client', '-t', agent.pane);
      await openInbox(screen, 'enter jump');
      await screen.type([key], milliseconds);
      await screen.type(Array(20).fill(key), 30);
    });
    await untilClosed(screen);
    t.is(await typedAtLast(), '');
  });

test.serial("the user's own binding and paste time outlast a jump, even if the daemon is killed", async t => {
  const {desk, screen, typedAtLast} = await startBlocked(t, {
    config: 'bind -n C-j select-pane -D; set -g assume-paste-time 3',
  });
  await openInbox(screen, 'enter jump');
  screen.press('Enter');
  await untilClosed(screen);
  signal(desk.daemonPid(), 'SIGKILL');
  t.is(await typedAtLast(), '');
});
