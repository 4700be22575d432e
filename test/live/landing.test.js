// A task goes from N to merged with nothing but the popup's keys, at 80x24.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {startGitHub} from '../support/github.js';
import {setUpIdentity} from '../support/landing.js';
import {listWindows, startInRepository} from '../support/lifecycle.js';
import {allowRequest, confirmChoice, openInbox, pressOnce, pressUntil, untilSelected} from '../support/scenes.js';
import {untilModelGets} from '../support/steering.js';

const size = {cols: 80, rows: 24};

const startTask = async ({desk, tmux, screen, shop}) => {
  setUpIdentity(desk);
  await tmux.newPane({cwd: shop.top});
  await openInbox(screen, 'N new');
  await pressUntil(screen, 'N', /Project +~\/shop/);
  await pressOnce(screen, 'Write the notes', /Base +main[\s\S]*Branch +write-notes/);
  await confirmChoice(screen, 'Started write-notes');
};

/** Confirms a merge or a push, and goes back to the inbox once it has said `outcome`. */
const runJob = async (screen, outcome) => {
  await confirmChoice(screen, outcome);
  await screen.until('Press Enter');
  await pressOnce(screen, 'Enter', '[Agents]');
};

test.serial('claude: a task is started, checked, corrected and merged', async t => {
  const config = [
    '[projects."~/shop"]\ncheck = "ls tested.txt"\nmerge = "squash"',
    '[agents.claude]\nstart = ["claude", "--permission-mode", "manual"]',
  ].join('\n');
  const scene = await startInRepository(t, prepareClaude, 'claude', {config, ...size});
  const {desk, tmux, screen, shop, model} = scene;
  model.on('notes', {tools: [['Bash', {command: 'cp README.md notes.txt'}]]}, {text: 'Written.'});
  model.on('failing', {tools: [['Bash', {command: 'cp README.md tested.txt'}]]}, {text: 'Mended.'});
  await startTask(scene);
  await screen.until('y allow', {timeout: 90_000});
  await allowRequest(screen);
  await screen.until(/Written\.[\s\S]*T check/);
  await pressOnce(screen, 'T', 't tell agent');
  await pressOnce(screen, 't', '1. Send it');
  await confirmChoice(screen, /Sent to|Queued for/);
  await untilModelGets(model, /> ls: .*tested.txt/);
  await screen.until('y allow');
  await allowRequest(screen);
  await screen.until(/Mended\.[\s\S]*F merge/);

  await pressOnce(screen, 'F', '1. Squash it into main');
  await pressOnce(screen, 'Enter', 'Run the check: ls tested.txt');
  await runJob(screen, /Squashed write-notes into main[\s\S]*Finished shop\/write-notes/);
  t.deepEqual(shop.git('log', '--format=%s').split('\n'), ['Write the notes', 'change']);
  t.deepEqual(fs.readdirSync(shop.top).sort(), ['.git', 'README.md', 'notes.txt', 'tested.txt']);
  t.deepEqual([shop.git('branch', '--format=%(refname:short)'), await desk.json('sessions')], ['main', []]);
  t.false((await listWindows(tmux)).includes('write-notes'));
  await pressUntil(screen, 'u', 'Undo "Finished shop/write-notes"?');
});

test.serial('codex: a task is started, pushed, reviewed, corrected and merged as a pull request', async t => {
  const scene = await startInRepository(t, prepareCodex, 'codex', {hasClock: true, ...size});
  const {desk, screen, shop, model, clock} = scene;
  const github = await startGitHub(desk, shop);
  // Codex asks once, in its pane, whether it may run our hooks.
  const first = await scene.launch({session: 'work'});
  await first.quit();
  const run = command => ({tools: [first.shellCall(command)]});
  model.on('notes', run('cp README.md notes.txt'), {text: 'Written.'});
  model.on('review', run('cp README.md index.txt'), {text: 'Indexed.'});
  const letGitHubBeAsked = () => clock.advanceTo(clock.now() + 31_000);
  await startTask(scene);
  await screen.until('y allow', {timeout: 90_000});
  await allowRequest(screen);
  await screen.until(/Written\.[\s\S]*F merge/);
  await pressOnce(screen, 'F', '2. Open a pull request');
  await pressOnce(screen, '2', 'Push write-notes to origin');
  await runJob(screen, 'Opened pull request #1');
  await screen.until('Pull request #1: open.');

  const [pullRequest] = github.pullRequests;
  pullRequest.reviews = [{state: 'CHANGES_REQUESTED', body: 'Add an index.'}];
  letGitHubBeAsked();
  await screen.until('Pull request #1: changes are requested');
  clock.reset();
  await screen.pressAlone('j');
  await untilSelected(screen, 'Pull request #1');
  await pressOnce(screen, 't', 'reviewer: Add an index.');
  await confirmChoice(screen, /Sent to|Queued for/);
  await untilModelGets(model, /OUTSIDE TEXT.*> reviewer: Add an index\./s);
  await screen.until('y allow');
  await allowRequest(screen);
  await screen.until(/Indexed\.[\s\S]*F merge/);
  await pressOnce(screen, 'F', '2. Push to pull request #1');
  await pressOnce(screen, '2', 'index.txt');
  await runJob(screen, 'Pushed to pull request #1');

  github.merge(pullRequest);
  letGitHubBeAsked();
  await screen.until('F finishes the agent');
  await pressOnce(screen, 'F', 'Pull request #1 is merged. Finish shop/write-notes?');
  await confirmChoice(screen, 'Finished shop/write-notes');
  t.is(github.git('ls-tree', '--name-only', 'main'), 'README.md\nindex.txt\nnotes.txt');
  t.false(fs.existsSync(path.join(desk.home, 'shop.worktrees/write-notes')));
});
