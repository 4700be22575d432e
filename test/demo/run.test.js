import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {repo, startDesk} from '../support/desk.js';
import {eventually, until} from '../support/poll.js';
import {findByHome, isAlive, listDescendants, signal} from '../support/processes.js';
import {allowRequest, closeInbox, confirmChoice, openInbox, pressOnce, pressUntil} from '../support/scenes.js';
import {openScreen} from '../support/screen.js';

const ainb = path.join(repo, 'bin/ainb');
const badge = /📥 \d+ \[I]/;

const startDemo = async t => {
  const desk = await startDesk(t);
  const screen = openScreen(desk, ainb, ['demo']);
  await screen.until(badge);
  await screen.until('[Agents]');
  return {desk, screen};
};

// The demo's home is inside the desk's temporary folder. The desk's own home must stay empty.
const leftovers = desk => ({
  processes: findByHome(desk.env.TMPDIR),
  files: [desk.env.TMPDIR, desk.env.TMUX_TMPDIR, desk.home].flatMap(folder => fs.readdirSync(folder)),
});
const nothing = {processes: [], files: []};

test('the demo opens on its fifteen agents, y lets one go on, and detaching leaves nothing', async t => {
  const {desk, screen} = await startDemo(t);
  await screen.until('y allow');
  const text = await screen.until('docs/main');
  t.is(screen.lines().filter(line => /^│. [!?✗✓●○] \w+\//.test(line)).length, 15, text);
  t.regex(text, /api\/fix-auth +claude +Allow Bash: npm run migrate.* 12m/);
  t.regex(text, /squash-history +claude +▲ deletes, force push +Allow Bash: rm/);
  t.notRegex(text, /answer in pane/);

  await allowRequest(screen, 'Allowed Bash');
  await screen.pressAlone('/', 'fix-auth', 'Enter');
  await screen.until(/> . api\/fix-auth/);
  await closeInbox(screen, 'Enter');
  await screen.until('Accepted from the inbox');
  await screen.until('✓ Migrated staging');

  screen.prefix('d');
  t.is(await screen.exited, 0);
  await eventually(t, () => leftovers(desk), nothing);
});

test('a comment on the diff is queued as a draft that outlives the popup, and reaches the agent after its turn', async t => {
  const {screen} = await startDemo(t);
  await screen.until(/4 files \+34 -7[\s\S]*r prompt/);
  await screen.pressAlone('v');
  await screen.until(/You.*\n.*Move sessions[\s\S]*Bash: npm test/);
  await screen.pressAlone('q', 'D');
  await screen.until('+CREATE TABLE tokens');
  await screen.pressAlone('Enter', 'j', 'c', 'add "an" index', 'Enter');
  await screen.until('Added to the next prompt');
  await closeInbox(screen, 'C-c');
  await openInbox(screen, '[draft]');
  await pressOnce(screen, 'r', 'enter queue');
  await confirmChoice(screen, '[1 queued] Allow');
  t.notRegex(screen.text(), /\[draft/);
  await pressUntil(screen, 'Y', 'npm run migrate *');
  await pressUntil(screen, 'Enter', 'Allowed Bash');
  await screen.pressAlone('/', 'fix-auth', 'Enter');
  await screen.until('You queued: migrations/0042_token_table.sql:1: add "an" index');
});

test("an agent's work is merged, and its neighbour is then behind", async t => {
  const {screen} = await startDemo(t);
  await screen.until('4 files +34 -7');
  t.notRegex(screen.text(), /merged/);
  await screen.pressAlone('/', 'rate-limits', 'Enter');
  await screen.until('F merge');
  await pressOnce(screen, 'F', '1. Merge it into master');
  await pressOnce(screen, 'Enter', 'Commit 4 files');
  await confirmChoice(screen, /Merged rate-limits into master[\s\S]*Finished api\/rate-limits[\s\S]*Press Enter/);
  await pressOnce(screen, 'Enter', '[Agents]');
  await pressOnce(screen, 'Escape', '1 behind master');
});

test('the form completes a project and starts an agent there, twice with one prompt', async t => {
  const {screen} = await startDemo(t);
  await screen.until('y allow');
  for (const branch of ['say-hi', 'say-hi-2']) {
    await pressOnce(screen, 'N', 'New agent');
    await screen.pressAlone('Say "hi"', 'Tab', '~/SRC/se');
    await screen.until('~/src/search-main');
    await pressOnce(screen, 'Tab', /Project +~\/src\/search /);
    await pressOnce(screen, 'Enter', '> Prompt');
    await screen.until(new RegExp(`Base +master.*\\n.*Branch +${branch} `));
    await confirmChoice(screen, `Started ${branch}.`);
    await screen.until(new RegExp(`✓ search/${branch} .*I am scripted`));
  }
  t.regex(await screen.until('You asked'), /You asked: Say "hi"/);
});

test('a review shows a failed command and coloured code, unfolds context, and takes the reply out of the count', async t => {
  const {screen} = await startDemo(t);
  await screen.pressAlone('/', 'rate-limits', 'Enter');
  await screen.until('1 done');
  await pressOnce(screen, 'v', /✗ Bash: npm test +exit 1/);
  await pressOnce(screen, 'Enter', /exit 1: Bash: npm test[\s\S]*AssertionError/);
  await screen.pressAlone('q', 'q', 'D');
  await screen.until('9 unchanged lines');
  const row = screen.lines().findIndex(line => line.includes('import {createServer}'));
  await eventually(t, () => screen.cell(screen.lines()[row].indexOf('import'), row).getFgColor(), 5);
  await pressOnce(screen, '+', 'The load balancer asks');
  // Until the viewed marks have been read, m asks to be pressed again.
  await pressUntil(screen, 'm', /server\.ts +✓/);
  await pressOnce(screen, 'q', '1 idle');
});

test('a denial reaches the pane with its reason', async t => {
  const {screen} = await startDemo(t);
  await screen.until('n deny');
  await pressUntil(screen, 'n', 'reason (optional)');
  await screen.pressAlone('not before the backup', 'Enter');
  await screen.until('Denied Bash');
  await screen.pressAlone('/', 'fix-auth', 'Enter');
  t.regex(await screen.until('└ not before the backup'), /Denied from the inbox/);
});

for (const name of ['SIGHUP', 'SIGINT', 'SIGTERM']) {
  test.serial(`${name} with the inbox open leaves nothing`, async t => {
    const {desk, screen} = await startDemo(t);
    signal(screen.pid, name);
    await screen.exited;
    await eventually(t, () => leftovers(desk), nothing);
  });
}

test.serial('Ctrl-C while it starts leaves nothing', async t => {
  const desk = await startDesk(t);
  const screen = openScreen(desk, ainb, ['demo']);
  await until(() => fs.readdirSync(desk.env.TMPDIR).length > 0);
  screen.press('C-c');
  await screen.exited;
  await eventually(t, () => leftovers(desk), nothing);
});

test.serial("inside the user's tmux it has its own prefix, and closing its terminal ends only the demo", async t => {
  const desk = await startDesk(t);
  const tmux = await desk.startTmux();
  const screen = await tmux.attach();
  await screen.until('📥 [I]');
  const daemon = await until(() => desk.daemonPid());
  const pane = await tmux.newPane({command: [ainb, 'demo']});
  await tmux.run('select-window', '-t', pane);
  await screen.until('api/fix-auth');
  screen.press('q');
  await screen.until('Ctrl-g I');
  screen.press('C-g', 'I');
  await screen.until('api/fix-auth');
  const [demo] = listDescendants(tmux.pid).filter(({command}) => command.endsWith('main.js demo'));

  await tmux.run('kill-pane', '-t', pane);
  await eventually(t, () => isAlive(demo.pid), false);
  await eventually(t, () => findByHome(desk.env.TMPDIR), []);
  t.deepEqual(fs.readdirSync(desk.env.TMPDIR), []);
  t.true(isAlive(daemon));
  t.deepEqual(await desk.json('sessions'), []);
});

test('without a terminal it says so', async t => {
  const desk = await startDesk(t);
  const {code, stderr} = await desk.ainb('demo');
  t.is(code, 1);
  t.regex(stderr, /needs a terminal/);
  await eventually(t, () => leftovers(desk), nothing);
});
