import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo} from '../../support/desk.js';
import {startListeningSession} from '../../support/listening.js';
import {eventually, until} from '../../support/poll.js';
import {signal} from '../../support/processes.js';
import {
  closeInbox,
  confirmChoice,
  openInbox,
  pressOnce,
  pressUntil,
  startScene,
  untilClosed,
  untilSelected,
} from '../../support/scenes.js';
import {openScreen} from '../../support/screen.js';

const reply =
  '## Done\n\n| File | Tests |\n|---|--:|\n| a.ts | 12 |\n\nSee [it](http://x) \x1b]52;c;eA==\x07#(touch pwned)';

const startWithReply = async (t, options) => {
  const scene = await startScene(t, options);
  const api = await scene.addAgent('api');
  await api.stop(reply);
  return {...scene, api};
};

const cursorLine = screen => {
  const {cursorX, cursorY} = screen.terminal.buffer.active;
  return screen.terminal.buffer.active.getLine(cursorY).translateToString(true, 0, cursorX);
};

test('a reply is drawn as markdown, and b copies it as text', async t => {
  const {tmux, screen} = await startWithReply(t, {config: 'set -g set-clipboard on'});
  await openInbox(screen, /a\.ts │ +12/);
  await screen.until('See it (http://x) ^[]52');
  t.false(screen.raw().includes('\x1b]52'));
  await pressOnce(screen, 'b', 'Enter confirms.');
  await confirmChoice(screen, "Copied the reply (7 lines) to tmux's buffer");
  const copied = reply.replace('\x1b', '^[').replace('\x07', '^G');
  t.is(await tmux.run('show-buffer'), copied);
  const setsClipboard = !/^3\.[23]a?$/.test(await tmux.format('#{version}'));
  await eventually(t, () => screen.raw().includes(Buffer.from(copied).toString('base64')), setsClipboard);
});

test('a name and a pin outlive the daemon, and commands take the name', async t => {
  const {desk, tmux, screen, api} = await startWithReply(t);
  await tmux.run('rename-window', '-t', api.pane, 'hotfix');
  await openInbox(screen, 'hotfix');
  await screen.pressAlone('R', '請求 #{pid}', 'Left');
  await until(() => cursorLine(screen).endsWith('請求 #{pid'));
  await screen.pressAlone('Enter');
  await untilSelected(screen, '請求 #{pid}');
  await screen.pressAlone('*');
  await screen.until('[pinned]');
  await closeInbox(screen);
  signal(desk.daemonPid(), 'SIGKILL');
  t.like(await desk.json('sessions'), [{title: '請求 #{pid}', pinned: true}]);
  await desk.ainb('jump', '請求 #{PID}');
  await eventually(t, screen.pane, api.pane);
});

test('keys follow the config while the inbox is open, and a wrong one is named with its line', async t => {
  const {desk, screen} = await startWithReply(t);
  await openInbox(screen, 'd dismiss');
  const write = text => fs.writeFileSync(path.join(desk.ainbHome, 'config.toml'), text);
  write('[inbox.keys]\ndismis = "e"\n');
  await screen.until('line 2: [inbox.keys] has no action dismis');
  write('\ufeff[inbox.keys]\r\ndismiss = ["Ctrl+E", "e"]\r\n');
  await screen.until('ctrl-e dismiss');
  await screen.pressAlone('C-e');
  await screen.until('Dismissed');
  t.is(await desk.count(), 0);
});

for (const warm of [true, false])
  test(`a ${warm ? 'warm' : 'cold'} popup runs the user's editor on its terminal, and goes on with the text`, async t => {
    const {desk, tmux, screen} = await startWithReply(t);
    fs.writeFileSync(path.join(desk.ainbHome, 'config.toml'), `[inbox]\nwarm = ${warm}\n`);
    const script =
      'echo "editing $(cat "$2")"; read -r line </dev/tty; [ "$line" != no ] && printf "\\357\\273\\277%s\\r\\n" "$1 $line" >"$2"';
    await tmux.run('set-environment', '-g', 'EDITOR', `sh ${desk.write('editor.sh', script)} flag`);
    await openInbox(screen, 'enter jump');
    await screen.pressAlone('R', 'old', 'C-g');
    await screen.until('editing old');
    screen.press('new', 'Enter');
    await screen.until(': flag new');
    screen.press('C-g');
    await screen.until('editing flag new');
    screen.press('no', 'Enter');
    await screen.until('the text is as it was');
    await screen.pressAlone('Enter');
    await untilSelected(screen, 'flag new');
    screen.press('Escape');
    await untilClosed(screen);
    t.deepEqual(
      fs.readdirSync(desk.ainbHome).filter(name => name.startsWith('editing')),
      [],
    );
  });

test('two inboxes share a draft, and one that closes as it sends leaves none behind', async t => {
  const {desk, inbox} = await startListeningSession(t);
  const [writer, sender] = [1, 2].map(() => openScreen(desk, path.join(repo, 'bin/ainb'), ['inbox']));
  for (const screen of [writer, sender]) await screen.until('r prompt');
  writer.press('r');
  await writer.until('keep draft');
  writer.press('\x1b[200~deploy it\x1b[201~');
  await writer.until('deploy it');
  writer.press('Escape');
  await sender.until('[draft]');
  sender.press('r');
  await sender.until('deploy it');
  signal(desk.daemonPid(), 'SIGSTOP');
  await pressUntil(sender, 'Enter', /q quit/);
  sender.press('C-c');
  signal(desk.daemonPid(), 'SIGCONT');
  await writer.until('[1 queued]');
  await writer.untilGone('[draft]');
  t.like(await inbox.row(), {queued: [{text: 'deploy it'}]});
});
