// Each test shows a text in the inbox and through `cat`, and compares what tmux has in the two panes.
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {askFor, scriptAgent} from '../support/events.js';
import {startListeningSession} from '../support/listening.js';
import {eventually} from '../support/poll.js';
import {samples} from '../support/scripts.js';
import {quote} from '../support/tmux.js';

const sentences = Object.entries(samples).map(([script, words]) => `${script} ${words} end`);
/** Keys that follow one another more quickly are taken for typing that was meant for another pane. */
const PAUSE = 1000;

const start = async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux({plugin: false});
  // Where tmux 3.3 puts a joiner depends on how its reads fall, and it keeps the blank that the inbox gives to a loose one.
  const isLoose = (await tmux.format('#{version}')).startsWith('3.3');
  const read = async pane => (await tmux.capture(pane)).replace(/\u200d ?/g, joiner => (isLoose ? '' : joiner));
  const open = async (command, columns) => {
    const pane = await tmux.newPane({command});
    await tmux.run('resize-window', '-t', pane, '-x', columns, '-y', 120);
    return pane;
  };
  const cat = async lines => {
    const file = desk.write('text', lines.join('\n'));
    const pane = await tmux.newPane({command: `cat ${quote(file)}; exec cat`});
    await eventually(t, async () => (await read(pane)).match(/ end/g)?.length, lines.length);
    return {pane, lines: (await read(pane)).split(/ *\n/)};
  };
  const openInbox = (columns = 120) => open(`exec ${quote(path.join(repo, 'bin/ainb'))} inbox`, columns);
  const untilShown = (pane, lines) =>
    eventually(t, async () => {
      const screen = await read(pane);
      return lines.filter(line => !screen.includes(line));
    }, []);
  return {desk, tmux, read, cat, openInbox, untilShown};
};

test('a reply reads as in a pane, also across styles and over another reply', async t => {
  const {desk, read, cat, openInbox, untilShown} = await start(t);
  const agent = scriptAgent(desk);
  await agent.stop(sentences.map(() => '漢x'.repeat(30)).join('\n'));
  const inbox = await openInbox();
  await untilShown(inbox, ['漢x'.repeat(30)]);
  await agent.stop(sentences.map(sentence => sentence.replace(/ end$/, ' **end**')).join('\n'));
  const {lines} = await cat(sentences);
  const reply = async () => {
    const shown = (await read(inbox)).split('\n').map(line => line.trim());
    const first = shown.findIndex(line => line.startsWith('latin'));
    return shown.slice(first, first + lines.length);
  };
  await eventually(t, reply, lines);
});

test('the summary of a row reads as in a pane', async t => {
  const {desk, cat, openInbox, untilShown} = await start(t);
  for (const [index, sentence] of sentences.entries()) await scriptAgent(desk, {id: `id${index}`}).stop(sentence);
  const {lines} = await cat(sentences);
  // Only in a row do two blanks come before the text.
  await untilShown(
    await openInbox(),
    lines.map(line => `  ${line} `),
  );
});

test('a request that wraps loses no letter', async t => {
  const {desk, tmux, read, cat, openInbox} = await start(t);
  // Without blanks each line is filled to the edge. The joiner follows a cell that holds all it can.
  const parts = [...sentences, `e${'\u0301'.repeat(10)}\u200d; end`];
  const squeeze = text => text.replace(/\s/g, '');
  await scriptAgent(desk).start();
  const inbox = await openInbox();
  askFor(desk, `${parts.map(part => part.replace(/(?<!\u200d) /g, '_')).join('')}%`);
  const {lines} = await cat(parts);
  const request = async () => squeeze(/^ ▌ latin.*%/ms.exec(await read(inbox))?.[0] ?? '').replace(/[_▌]/g, '');
  for (const columns of [120, 61, 44]) {
    await tmux.run('resize-window', '-t', inbox, '-x', columns);
    await tmux.untilPane(inbox, new RegExp(`^─{${columns}}$`, 'm'));
    await eventually(t, request, `${squeeze(lines.join(''))}%`);
  }
});

test('the box reads as a pane does, and its cursor is where the text ends', async t => {
  const {desk, tmux, cat, openInbox, untilShown} = await start(t);
  await startListeningSession(t, desk);
  const inbox = await openInbox();
  await tmux.untilPane(inbox, 'r prompt');
  await delay(PAUSE);
  await tmux.keys(inbox, 'r');
  await eventually(t, () => tmux.format('#{cursor_flag}', inbox), '1');
  await delay(PAUSE);
  const typed = [...sentences, `${samples.tamil} ❤\ufe0f 👍🏽 ✌ end`];
  await tmux.paste(inbox, typed.join('\n'));
  const {pane, lines} = await cat(typed);
  await untilShown(inbox, lines);
  const cursorOf = async target => Number(await tmux.format('#{cursor_x}', target));
  const end = (await cursorOf(pane)) + 1;
  await eventually(t, () => cursorOf(inbox), end);
  await tmux.keys(inbox, 'M-b');
  await eventually(t, () => cursorOf(inbox), end - 'end'.length);
  await untilShown(inbox, lines);
});
