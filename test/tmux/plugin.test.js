import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {scriptAgent} from '../support/events.js';
import {eventually, until} from '../support/poll.js';
import {signal, untilDead} from '../support/processes.js';
import {
  confirmChoice,
  openInbox,
  pressOnce,
  startScene,
  untilClosed,
  untilCounts,
  untilPublished,
  untilSelected,
} from '../support/scenes.js';

const sourceAgain = (desk, tmux) => desk.run(path.join(repo, 'ainb.tmux'), [], {pane: '%0', tmux});

test('the badge shows before any key, prefix+I lists both events, and Enter lands in another session', async t => {
  const {desk, screen, addAgent} = await startScene(t);
  await screen.until('📥 [I]');
  const [shop, api] = [await addAgent('shop'), await addAgent('api', {agent: 'codex'})];
  await shop.stop('Shipped the cart');
  await api.ask('npm run migrate');
  await screen.until('📥 2 [I]');
  await openInbox(screen, 'must be answered in the pane');
  await screen.until(/npm run migrate[\s\S]*Shipped the cart[\s\S]*enter jump/);
  screen.press('i');
  const text = await screen.until('"session_id"');
  for (const part of [/event +PermissionRequest/, /agent +codex/, /session +api-id/, /cwd +~\/api/])
    t.regex(text, part);
  screen.press('Escape');
  await screen.until('NEEDS YOU');
  screen.press('j');
  await untilSelected(screen, 'Shipped');
  await screen.pressAlone('Enter');
  await eventually(t, screen.pane, shop.pane);
  await untilClosed(screen);
  await screen.until('📥 1 [I]');
  t.deepEqual(desk.sql("SELECT read FROM notifications WHERE raw_event = 'Stop'"), [{read: 1}]);
});

test('the badge is dim at zero and in a warning colour while blocked, and a window shows its state', async t => {
  const {tmux, screen, addAgent} = await startScene(t, {config: 'set -g @ainb-window-marker on'});
  const badgeCell = () => screen.cell(screen.statusLine().indexOf('[I]') + 1, screen.terminal.rows - 1);
  await screen.until('📥 [I]');
  t.truthy(badgeCell().isDim());
  const agent = await addAgent('shop', {session: 'main'});
  await agent.prompt();
  await untilCounts(tmux, {working: 1});
  t.is(await tmux.option('@ainb_working'), '1');
  await agent.ask();
  await screen.until(/!1:sh.*📥 1/);
  t.is(badgeCell().getBgColor(), 3);
  t.deepEqual([await tmux.option('@ainb_unread'), await tmux.option('@ainb_blocked')], ['1', '1']);
  t.deepEqual(
    [await tmux.format('#{@ainb_state}', agent.pane), await tmux.format('#{@ainb_state}', '%0')],
    ['blocked', ''],
  );
});

test('sourcing again changes nothing, and what was in status-right stays whole', async t => {
  const mine = `#(echo mine) 50%% "it's";`;
  const {desk, tmux, screen} = await startScene(t, {config: `set -g status-right "#(echo mine) 50%% \\"it's\\";"`});
  await screen.until(`📥 [I] mine 50% "it's";`);
  const read = async () =>
    [await tmux.run('show-options', '-g'), await tmux.run('list-keys'), await tmux.run('show-hooks', '-g')]
      .join()
      .replace(/^@ainb_counts.*\n/m, '');
  const before = await read();
  t.like(await sourceAgain(desk, tmux), {code: 0, stdout: '', stderr: ''});
  await eventually(t, read, before);
  t.true((await tmux.option('status-right')).endsWith(mine));
});

test('the placeholder, the icon, the key and the hint are the options that they are documented to be', async t => {
  const config = `set -g status-left "<#{ainb_status}>"\nset -g status-right end\nset -g @ainb-icon IN\nset -g @ainb-key i\nset -g @ainb-hint off\nbind a display mine`;
  const {tmux, screen, addAgent} = await startScene(t, {config});
  await screen.until('<>');
  await (await addAgent('shop')).stop();
  await screen.until('<IN 1>');
  t.is(await tmux.option('status-right'), 'end');
  t.regex(await tmux.run('list-keys', '-T', 'prefix', 'a'), /display-message mine/);
  screen.prefix('i');
  await screen.until('All done.');
});

test('a key that is switched off is unbound when the plugin loads again', async t => {
  const {desk, tmux} = await startScene(t);
  await tmux.run('set-option', '-g', '@ainb-next-key', 'off');
  await sourceAgain(desk, tmux);
  t.deepEqual((await tmux.run('list-keys', '-T', 'prefix')).match(/key\.sh \w+/g), ['key.sh back', 'key.sh sidebar']);
});

test('punctuation can be a key, one that is taken is left alone, and a popup shrinks to fit the client', async t => {
  const config = `set -g @ainb-key ';'\nset -g @ainb-next-key '%'\nset -g @ainb-popup-width 100\nset -g @ainb-popup-height 30`;
  const {tmux, screen} = await startScene(t, {config, cols: 80, rows: 24});
  t.regex(await tmux.run('list-keys', '-T', 'prefix', '%'), /split-window/);
  screen.prefix(';');
  await screen.until('No agents yet');
});

test('a stopped daemon shows no count, and a restarted tmux gets the true one', async t => {
  const {desk, tmux, screen} = await startScene(t);
  await scriptAgent(desk, {cwd: '/elsewhere'}).stop();
  await screen.until('📥 1');
  await desk.ainb('daemon', 'stop');
  await screen.until('📥 off');
  t.is(await tmux.format('#{@ainb_unread}#{@ainb_blocked}'), '');
  await tmux.kill();
  await tmux.start();
  t.regex(await (await tmux.attach()).until('📥 1'), /📥 1 \[I\]/);
});

test('after kill -9 of the daemon, changing pane brings the true count back', async t => {
  const {desk, tmux, screen, addAgent} = await startScene(t);
  const agent = await addAgent('shop');
  await agent.ask();
  await untilCounts(tmux, {unread: 1, blocked: 1});
  await eventually(t, () => tmux.format('#{@ainb_state}', agent.pane), 'blocked');
  // This agent has no process, so its end shows only if the daemon has seen its pane. A command makes it look.
  t.like(await desk.json('sessions'), [{pane: agent.pane}]);
  const killed = desk.daemonPid();
  signal(killed, 'SIGKILL');
  await untilDead(killed);
  await tmux.run('kill-pane', '-t', agent.pane);
  screen.prefix('c');
  await untilCounts(tmux, {});
  t.not(desk.daemonPid(), killed);
});

test('the empty inbox connects the agents that it finds with c and Enter, and not before', async t => {
  const {desk, screen} = await startScene(t);
  desk.folder('.codex');
  await openInbox(screen, 'Press c to connect');
  screen.press('c');
  await screen.until('Add our hooks');
  t.is((await desk.run('ls', ['.codex'])).stdout, '');
  await screen.pressAlone('Enter');
  t.regex(await screen.until('Connected: Codex'), /trust/);
  t.regex((await desk.run('ls', ['.codex'])).stdout, /hooks\.json/);
});

test('the cold popup can start the daemon and connect agents too, and gives a failure with its remedy', async t => {
  const {desk, screen} = await startScene(t);
  await desk.ainb('daemon', 'stop');
  const file = desk.write('.codex/hooks.json', '{');
  await openInbox(screen, 'Press c to connect');
  await pressOnce(screen, 'c', 'Add our hooks');
  await confirmChoice(screen, 'not valid JSON');
  t.regex(await screen.until('Fix'), /not valid JSON/);
  desk.write(file, '{}');
  await pressOnce(screen, 'c', 'Add our hooks');
  await confirmChoice(screen, 'Connected: Codex');
});

test('setup connects agents, loads the plugin into the running tmux and starts the daemon', async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux({plugin: false});
  desk.folder('.claude');
  const {code, stdout} = await desk.ainb('setup', {pane: '%0'});
  t.is(code, 0);
  t.regex(stdout, /^.*press prefix\+I\.\n[\s\S]*Changed .*ainb-hooks\/ \(\d+ files\).*\nThe daemon is running/);
  await untilPublished(tmux);
  await until(async () => (await tmux.option('status-right')).includes('@ainb_status'));
});

test('after reattaching, one line tells the news, with agent text kept as text', async t => {
  const {desk, tmux, screen, addAgent} = await startScene(t);
  screen.prefix('d');
  await screen.exited;
  await (await addAgent('web')).stop();
  await (await addAgent('etl')).fail();
  await (await addAgent('#(touch pwned)#[fg=red]%d')).ask();
  const back = await tmux.attach();
  t.regex(
    await back.until('While you were away'),
    /web finished; etl failed; #\(touch pwned\)#\[fg=red\]%d has waited \d+s/,
  );
  t.is((await desk.run('find', [desk.root, '-name', 'pwned'])).stdout, '');
});

test('a title that starts or stops asking for the user is reported once, and a spinner never', async t => {
  const {desk, tmux} = await startScene(t);
  await tmux.run('set-option', '-g', '@ainb_on_title', 'echo #{pane_id} >>~/titles');
  const pane = await tmux.newPane({command: 'exec cat'});
  const [tty, log] = [await tmux.format('#{pane_tty}', pane), desk.write('titles', '')];
  for (const [title, reports] of [
    ['⠋ shop', 0],
    ['[ ! ] Action Required | shop', 1],
    ['[ . ] Action Required | shop', 1],
    ['⠙ shop', 2],
  ]) {
    fs.writeFileSync(tty, `\x1b]0;${title}\x07`);
    await eventually(t, () => tmux.format('#{pane_title}', pane), title);
    await eventually(t, () => fs.readFileSync(log, 'utf8'), `${pane}\n`.repeat(reports));
  }
});
