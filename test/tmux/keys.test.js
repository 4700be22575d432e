// Keys through a real tmux at its default options, where Esc is held back for `escape-time`.
import test from 'ava';
import {askFor, endWaitingHooks} from '../support/events.js';
import {startListeningSession} from '../support/listening.js';
import {openInbox, pressUntil, startScene, untilCounts} from '../support/scenes.js';

/** Each answer is `none` unless a key gave another. */
const startAsking = async (t, count, options) => {
  const scene = await startScene(t, {cols: 80, rows: 24, ...options});
  const asked = [];
  for (let index = 0; index < count; index++) {
    asked.push(askFor(scene.desk, `make part-${index}`, `id${index}`));
    await untilCounts(scene.tmux, {unread: index + 1, blocked: index + 1});
  }
  await openInbox(scene.screen, 'y allow');
  const answers = async () => {
    await endWaitingHooks(scene.desk);
    return Promise.all(asked);
  };
  return {...scene, asked, answers};
};

test('Esc cancels y, even where tmux joins it to the Enter that follows', async t => {
  const {screen, answers} = await startAsking(t, 1);
  await screen.type(['y', 'Escape'], 80);
  await screen.until('Cleared 1 mark');
  await pressUntil(screen, 'y', 'enter confirm');
  screen.press('M-Enter');
  await screen.until('Cleared 1 mark');
  t.deepEqual(await answers(), ['none']);
});

test('a line with a stall in it, and a pasted y and Enter, decide nothing', async t => {
  const {screen, answers} = await startAsking(t, 1);
  await screen.type('y', 420);
  await screen.type('arn install\r', 40);
  await screen.until('looked like typing');
  screen.press('\x1b[200~y\r\x1b[201~');
  await pressUntil(screen, 'Right', 'Mark to allow');
  await screen.pressAlone('Escape');
  await screen.until('y allow');
  screen.press('y\r');
  await screen.until('as in a paste');
  t.deepEqual(await answers(), ['none']);
});

test.serial('y marks several, Enter allows them, and a held Ctrl-Y allows one', async t => {
  const {screen, asked, answers} = await startAsking(t, 5);
  for (const count of [1, 2]) {
    await screen.until(new RegExp(`Allow Bash: *│\\n│ ▌ make part-${count - 1}`));
    await screen.pressAlone('y');
    await screen.until(`enter confirm (allows ${count}`);
  }
  await screen.pressAlone('Enter');
  await screen.until('Allowed 2 requests');
  await screen.until(/Allow Bash: *│\n│ ▌ make part-2/);
  await screen.pressAlone('C-u');
  await screen.hold('C-y', 1200);
  await asked[2];
  t.deepEqual(await answers(), ['allow', 'allow', 'allow', 'none', 'none']);
});

test('a mark goes when its request is answered elsewhere, and the others are still allowed', async t => {
  const {tmux, screen, answers} = await startAsking(t, 2);
  await pressUntil(screen, 'y', 'allows 1');
  await pressUntil(screen, 'y', 'allows 2');
  const other = await tmux.attach({cols: 80, rows: 24});
  await openInbox(other, 'y allow');
  await pressUntil(other, 'n', 'reason (optional)');
  await pressUntil(other, 'Enter', 'Denied');
  await screen.until('allows 1');
  await pressUntil(screen, 'Enter', 'Allowed');
  t.deepEqual(await answers(), ['deny', 'allow']);
});

test('what a line began by dismissing or undoing is taken back, and leaves the history as it was', async t => {
  const {tmux, screen} = await startAsking(t, 2);
  await screen.pressAlone('s');
  await screen.until('Snoozed');
  for (const [line, taken] of [
    ['de', '"Dismissed'],
    ['ue', 'the undo'],
    ['*e', 'the pin'],
  ]) {
    await pressUntil(screen, 'Right', 'Mark to allow');
    await screen.pressAlone('Escape');
    await screen.until('y allow');
    await screen.type(line, 20);
    await screen.until(`That looked like typing, so ${taken}`);
    await untilCounts(tmux, {unread: 1, blocked: 1});
  }
  await pressUntil(screen, 'u', 'Undone: Snoozed');
  await untilCounts(tmux, {unread: 2, blocked: 2});
  t.notRegex(screen.text(), /pinned/);
});

test('a Cyrillic keyboard allows with the key in the place of y', async t => {
  const {screen, asked} = await startAsking(t, 1);
  await pressUntil(screen, 'н', 'enter confirm');
  await screen.pressAlone('Enter');
  t.is(await asked[0], 'allow');
});

test('with extended keys, Shift+Enter breaks the line in the prompt box', async t => {
  const {desk, screen} = await startScene(t, {config: 'set -s extended-keys on'});
  const {inbox} = await startListeningSession(t, desk);
  await openInbox(screen, 'r prompt');
  await screen.pressAlone('r', 'first');
  screen.press('\x1b[13;2u');
  await screen.pressAlone('second', 'Enter');
  t.like(await inbox.untilRow(({queued}) => queued.length > 0), {queued: [{text: 'first\nsecond'}]});
});
