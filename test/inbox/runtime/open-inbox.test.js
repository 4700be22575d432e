import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo} from '../../support/desk.js';
import {endWaitingHooks, writeSocket} from '../../support/events.js';
import {eventually, until} from '../../support/poll.js';
import {listDescendants, signal} from '../../support/processes.js';
import {payload} from '../../support/recordings.js';
import {
  allowRequest,
  closeInbox,
  openInbox,
  pressUntil,
  startScene,
  untilCounts,
  untilSelected,
} from '../../support/scenes.js';
import {openScreen} from '../../support/screen.js';

const ainb = path.join(repo, 'bin/ainb');

const startWithThree = async (t, options) => {
  const scene = await startScene(t, options);
  const [api, web, etl] = [
    await scene.addAgent('api'),
    await scene.addAgent('web', {agent: 'codex'}),
    await scene.addAgent('etl'),
  ];
  await api.prompt('Move the tokens');
  await api.ask('npm run migrate');
  await web.stop('Shipped the cart');
  await etl.stop('Backfilled');
  await untilCounts(scene.tmux, {unread: 3, blocked: 1});
  return {...scene, api, web, etl};
};

test('the keys that move, filter, change view and show help', async t => {
  const {screen} = await startWithThree(t);
  await openInbox(screen, 'You asked: Move the tokens');
  for (const [key, project] of [
    ['j', 'web'],
    ['Down', 'etl'],
    ['k', 'web'],
    ['Up', 'api'],
    ['G', 'etl'],
    ['g', 'api'],
    ['PageDown', 'etl'],
    ['PageUp', 'api'],
  ]) {
    screen.press(key);
    await untilSelected(screen, project);
  }
  screen.press('/', 'cart', 'Enter');
  await screen.untilGone('NEEDS YOU');
  screen.press('Escape');
  await screen.until('NEEDS YOU');
  screen.press('p', 'p');
  await screen.until('codex only');
  await screen.untilGone('Backfilled');
  screen.press('p', 'Tab');
  await screen.until('No mail yet');
  screen.press('Tab');
  t.notRegex(await screen.until('i event'), /session_id/);
  screen.press('i');
  await screen.until('"session_id": "etl-id"');
  screen.press('G');
  await screen.until('"last_assistant_message": "Backfilled"');
  screen.press('q', 'a');
  await screen.until('[History] all');
  screen.press('?');
  await screen.until('Help: history');
  screen.press('x');
  await closeInbox(screen);
  await openInbox(screen);
  await closeInbox(screen, 'Escape');
});

test('the keys that dismiss, snooze, mark, mute and undo change the count', async t => {
  const {desk, tmux, screen} = await startWithThree(t);
  await openInbox(screen, 'Shipped');
  const expect = async (keys, counts, project) => {
    await screen.pressAlone(...keys);
    await untilCounts(tmux, counts);
    const summary = counts.blocked ? '1 needs you' : '';
    await screen.until(
      new RegExp(
        `${summary}[ ·]*${counts.unread > (counts.blocked ?? 0) ? `${counts.unread - (counts.blocked ?? 0)} done` : '2 idle'}`,
      ),
    );
    if (project) await untilSelected(screen, project);
  };
  const all = {unread: 3, blocked: 1};
  await expect(['j', 'd'], {unread: 2, blocked: 1}, 'etl');
  await expect(['u'], all, 'web');
  await expect(['s'], {unread: 2, blocked: 1});
  await screen.until('Snoozed for 30m');
  await expect(['u'], all, 'web');
  // The row counts down, so after exactly 30 minutes' snooze it would say 30m for less than a second.
  await expect(['S', '30m59s', 'Enter'], {unread: 2, blocked: 1});
  await screen.until('snoozed 30m');
  await expect(['u'], all, 'web');
  await expect(['U'], {unread: 2, blocked: 1});
  await expect(['U'], all);
  await expect(['C', 'Enter'], {unread: 0});
  await expect(['u'], all);
  await screen.pressAlone('M');
  await screen.until('[muted]');
  t.like(
    (await desk.json('sessions')).filter(({muted}) => muted),
    [{project: 'web'}],
  );
  await expect(['S', '1h', 'Enter'], {unread: 2, blocked: 1});
});

for (const warm of [true, false])
  test(`in a ${warm ? 'warm' : 'cold'} popup the wheel moves from the first frame on, a click selects, and a second jumps`, async t => {
    const {screen, etl} = await startWithThree(t, {config: 'set -g mouse on', settings: `[inbox]\nwarm = ${warm}\n`});
    let line = -1;
    const watching = screen.onData(() => {
      if (line !== -1) return;
      line = screen.lines().findIndex(text => text.includes('Backfilled'));
      if (line !== -1) screen.wheel('down', 30, line);
    });
    await openInbox(screen, 'Backfilled');
    await untilSelected(screen, 'web');
    watching.dispose();
    screen.click(30, line);
    await untilSelected(screen, 'etl');
    screen.click(31, line);
    await eventually(t, screen.pane, etl.pane);
  });

test('the preview is live and in colour, and new items arrive by themselves', async t => {
  const {desk, screen, addAgent} = await startScene(t);
  const command = String.raw`echo before; until [ -e go ]; do sleep 0.1; done; printf '\033[35mPURPLE\n'; sh`;
  await (await addAgent('api', {command})).prompt();
  await openInbox(screen, 'before');
  desk.write('api/go', '');
  await screen.until('PURPLE');
  const line = screen.lines().findIndex(text => text.includes('PURPLE'));
  t.is(screen.cell(screen.lines()[line].indexOf('PURPLE'), line).getFgColor(), 5);
  await (await addAgent('web')).ask();
  await screen.until('NEEDS YOU');
  await untilSelected(screen, 'api');
});

test('escape sequences, markup and formats stay text, and wide characters keep the columns', async t => {
  const {desk, screen, addAgent} = await startScene(t);
  await (await addAgent('api')).ask('\x1b[2J ^rred %s #(touch pwned) \u202eevil');
  await (await addAgent('日本語')).stop('完了 ✅ 👍 done');
  await openInbox(screen, '完了');
  await screen.until('^[[2J ^rred %s #(touch pwned) <U+202E>evil');
  const borderOf = word => {
    const line = screen.lines().findIndex(each => each.includes(word));
    return Array.from({length: 120}, (_, column) => screen.cell(column, line).getChars()).lastIndexOf('│');
  };
  t.is(borderOf('完了'), borderOf('NEEDS YOU'));
  t.is((await desk.run('find', [desk.root, '-name', 'pwned'])).stdout, '');
});

test('y and n reach a waiting hook; nothing else does, and a paste is not a key', async t => {
  const {desk, screen} = await startScene(t);
  const ask = command =>
    desk.run(path.join(repo, 'hooks/ask.sh'), [], {
      env: {AINB_AGENT: 'claude'},
      input: JSON.stringify(payload('claude', 'PermissionRequest.Bash', {tool_input: {command}})),
    });
  const first = ask('make one');
  await openInbox(screen, 'y allow');
  const [{id, name}] = await desk.json('list');
  const forged = {id: 1, request: 'answer', params: {key: name, waitId: id, decision: {kind: 'allow'}}};
  t.regex(await writeSocket(desk, JSON.stringify(forged)), /Only the inbox/);
  await pressUntil(screen, 'n', 'reason (optional)');
  await screen.pressAlone('\x1b[200~why\ry\x1b[201~');
  await screen.until('why y');
  screen.press('Enter');
  t.deepEqual(JSON.parse((await first).stdout).hookSpecificOutput.decision, {behavior: 'deny', message: 'why\ny'});
  const second = ask('make two');
  await screen.until(/make two[\s\S]*y allow/);
  await allowRequest(screen);
  t.deepEqual(JSON.parse((await second).stdout).hookSpecificOutput.decision, {behavior: 'allow'});
  screen.press('Tab', 'Tab');
  await screen.until(/request +Allowed Bash: make two/);
  screen.press('Tab');
  const third = ask('make three');
  await screen.until(/make three[\s\S]*y allow/);
  await desk.ainb('daemon', 'stop');
  await screen.until('Offline');
  await desk.ainb('daemon', 'start');
  await screen.untilGone('Offline');
  await allowRequest(screen, 'Allowed Bash: make three');
  t.deepEqual(JSON.parse((await third).stdout).hookSpecificOutput.decision, {behavior: 'allow'});
  t.deepEqual(fs.readdirSync(path.join(desk.ainbHome, 'replies')), []);
});

test('in a plain terminal it stays open after a jump, resizes without clearing, and outlives a restart of the daemon', async t => {
  const {desk, screen: client, api} = await startWithThree(t);
  const screen = openScreen(desk, ainb, ['inbox'], {cols: 60, rows: 15, env: {NO_COLOR: '1'}});
  await screen.until('npm run migrate');
  const drawn = screen.raw().length;
  screen.press('Enter');
  await eventually(t, client.pane, api.pane);
  screen.resize(250, 70);
  await until(() => screen.lines()[69].includes('q quit'));
  await desk.ainb('daemon', 'stop');
  await screen.until('Offline');
  await desk.ainb('daemon', 'start');
  await screen.untilGone('Offline');
  t.false(screen.raw().slice(drawn).includes('\x1b[2J'));
  t.notRegex(screen.raw(), /\[[\d;]*\b3[0-7]\b[\d;]*m/);
});

for (const ending of ['q', 'C-c', 'SIGTERM']) {
  test(`the terminal is restored after ${ending}`, async t => {
    const {desk} = await startScene(t);
    const screen = openScreen(desk, 'sh', [
      '-c',
      'echo kept; before=$(stty -g); "$0" inbox; [ "$(stty -g)" = "$before" ] && echo restored; read -r _',
      ainb,
    ]);
    await screen.until('No agents yet');
    if (ending === 'SIGTERM') signal(listDescendants(screen.pid)[0].pid, ending);
    else screen.press(ending);
    t.regex(await screen.until('restored'), /^kept/);
    t.is(screen.terminal.buffer.active.type, 'normal');
    t.like(screen.terminal.modes, {mouseTrackingMode: 'none', bracketedPasteMode: false, wraparoundMode: true});
  });
}

test.serial(
  'at 80x24, shell lines that are typed or pasted into the list do nothing, and undo outlives the popup',
  async t => {
    const {desk, tmux, screen} = await startScene(t, {cols: 80, rows: 24});
    const hook = desk.run(path.join(repo, 'hooks/ask.sh'), [], {
      env: {AINB_AGENT: 'claude'},
      input: JSON.stringify(payload('claude', 'PermissionRequest.Bash')),
    });
    await openInbox(screen, 'y allow');
    await screen.pressAlone('yarn install\r');
    await screen.type('yarn add d\r', 40);
    await screen.until('looked like typing');
    await pressUntil(screen, 'd', 'Dismissed');
    await untilCounts(tmux, {});
    await closeInbox(screen);
    await openInbox(screen, 'y allow');
    screen.press('u');
    await untilCounts(tmux, {unread: 1, blocked: 1});
    await endWaitingHooks(desk);
    t.is((await hook).stdout, '');
  },
);
