import path from 'node:path';
import {startDaemonWithClock} from './clock.js';
import {startDesk} from './desk.js';
import {scriptAgent} from './events.js';
import {matches, poll, until} from './poll.js';
import {listDescendants} from './processes.js';

/**
 * A desk with the plugin loaded and a client attached to the session "main". `config` is tmux's, `settings` is ours.
 * With `hasClock`, the scene's `clock` moves the daemon's time.
 */
export const startScene = async (t, {desk: deskOptions, config, settings, hasClock, ...attachOptions} = {}) => {
  const desk = await startDesk(t, deskOptions);
  if (settings) desk.write(path.join(desk.ainbHome, 'config.toml'), settings);
  const clock = hasClock ? await startDaemonWithClock(desk) : undefined;
  const tmux = await desk.startTmux({config});
  const screen = await tmux.attach(attachOptions);
  await untilPublished(tmux);
  // The daemon publishes before the plugin's start has ended, and that would start another if a test killed this one.
  await until(() => !listDescendants(tmux.pid).some(({command}) => command.includes('bootstrap.sh')));
  const addAgent = async (project, {session = 'work', command, ...options} = {}) => {
    const pane = await tmux.newPane({session, cwd: desk.folder(project), command});
    return {pane, ...scriptAgent(desk, {id: `${project}-id`, project, pane, ...options})};
  };
  return {desk, tmux, screen, clock, addAgent};
};

export const untilPublished = tmux => until(() => tmux.option('@ainb_counts'), {timeout: 60_000});

export const openInbox = async (screen, expected = '[Agents]') => {
  screen.prefix('I');
  return screen.until(expected);
};

// The list is erased before tmux takes the frame away, and until then keys go to the popup. tmux 3.2 draws no title.
export const untilClosed = screen => screen.untilGone(/╭─ Inbox ─|┌─{20,}┐/);

export const closeInbox = async (screen, key = 'q') => {
  if (key === 'Enter') await screen.pressAlone(key);
  else screen.press(key);
  return untilClosed(screen);
};

const selectedLine = screen => screen.lines().find(line => /(^|│)> . /.test(line)) ?? '';

export const untilSelected = (screen, text) =>
  until(() => selectedLine(screen).includes(text), {describe: () => `${text} to be selected:\n${screen.text()}`});

/** The inbox refuses a key for a request that has only just replaced another, so the key is pressed until it is taken. */
export const pressUntil = async (screen, key, outcome) => {
  await screen.pressAlone(key);
  // A key that has only been slow must not be pressed again, so the last look comes straight before the next press.
  const lookOrPress = async () => (await poll(() => matches(screen.text(), outcome), 2500)) || screen.press(key);
  return until(lookOrPress, {describe: () => `${key} to give ${outcome}:\n${screen.text()}`});
};

/** For a menu that waits for git, where a second press would be a stray key. */
export const pressOnce = async (screen, key, outcome) => {
  await screen.pressAlone(key);
  await screen.until(outcome);
};

/** Presses Enter, and again if the test's even pace has looked like typing. */
export const confirmChoice = async (screen, outcome) => {
  const isAsked = () => screen.text().includes('Enter again confirms');
  await screen.pressAlone('Enter');
  await until(() => isAsked() || matches(screen.text(), outcome), {describe: () => `${outcome}:\n${screen.text()}`});
  if (isAsked()) await screen.pressAlone('Enter');
  await screen.until(outcome);
};

/** Marks the selected request with y, and allows it with Enter. */
export const allowRequest = async (screen, outcome = 'Allowed') => {
  await pressUntil(screen, 'y', 'enter confirm');
  await pressUntil(screen, 'Enter', outcome);
};

/** A scene with a real agent CLI, installed by `ainb install`. */
export const startLiveScene = async (t, prepare, flag, {hasClock, ...options} = {}) => {
  const scene = await startScene(t, {hasClock});
  const cli = await prepare(t, scene.desk, options);
  const {code, stderr} = await scene.desk.ainb('install', flag);
  if (code !== 0) throw new Error(stderr);
  return {...scene, ...cli, launch: launchOptions => cli.launch({session: 'work', ...launchOptions})};
};

/** Waits on the published options, which unlike a command do not make the daemon look. */
export const untilCounts = (tmux, {unread = 0, blocked = 0, working = 0}) =>
  until(async () => (await tmux.option('@ainb_counts')) === `${unread} ${blocked} ${working}`, {
    describe: async () => `counts ${unread} ${blocked} ${working}, not ${await tmux.option('@ainb_counts')}`,
  });
