import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {checkFork} from '../support/forks.js';
import {startInRepository, succeed} from '../support/lifecycle.js';
import {until} from '../support/poll.js';
import {confirmChoice, openInbox, pressOnce} from '../support/scenes.js';
import {untilModelGets} from '../support/steering.js';

for (const [name, prepare, options] of [
  ['claude', prepareClaude, {isOwnMeans: true}],
  ['codex', prepareCodex, {isOwnMeans: true, asksFirst: true}],
  ['opencode', prepareOpenCode, {}],
  ['gemini', prepareGemini, {}],
  ['copilot', prepareCopilot, {}],
])
  test.serial(`${name}: a fork has its files and its conversation`, t => checkFork(t, prepare, name, options));

test.serial('gemini: with no prompt, a fork loads the conversation by itself', t =>
  checkFork(t, prepareGemini, 'gemini', {isOwnMeans: true, isTypedLater: true}),
);

const allowingCopies = '[agents.claude]\nstart = ["claude", "--allowedTools", "Bash(cp:*)", "--", "{prompt}"]\n';
const copy = name => ({tools: [['Bash', {command: `cp README.md ${name}`}]]});

test.serial("claude: a shell command's work is taken back after /clear, and the next prompt says so", async t => {
  const {desk, model, shop, launch} = await startInRepository(t, prepareClaude, 'claude');
  shop.write({'notes.txt': 'good work\n'});
  const agent = await launch({cwd: shop.top, args: ['--allowedTools', 'Bash(cp:*)']});
  model.on('overwrite', {text: 'About to.', hold: true, ...copy('notes.txt')}, {text: 'Overwritten.'});
  await agent.submit('overwrite');
  await untilModelGets(model, 'overwrite');
  const [{name, session_id: id}] = await desk.json('sessions');
  await desk.json('turns', name);
  model.release();
  await succeed(desk, 'wait', name);
  await agent.submit('/clear');
  await until(async () => (await desk.json('sessions')).some(({session_id}) => session_id !== id));
  t.regex(await succeed(desk, 'revert', name), /^Took back 1 file of turn 1: notes\.txt/);
  t.is(fs.readFileSync(path.join(shop.top, 'notes.txt'), 'utf8'), 'good work\n');
  await agent.submit('and now');
  await untilModelGets(model, /reverted the changes of your turn 1/);
});

test.serial(
  'claude and opencode race from the popup, are compared, and the one that is not kept can come back',
  async t => {
    const config = `[projects."~/shop"]\ncheck = "ls notes.txt"\n${allowingCopies}`;
    const scene = await startInRepository(t, prepareClaude, 'claude', {config, cols: 80, rows: 24});
    const {desk, tmux, screen, shop, model} = scene;
    const other = await prepareOpenCode(t, desk);
    await succeed(desk, 'install', '--opencode');
    model.on('notes', copy('notes.txt'), {text: 'Written.'});
    other.model.on('notes', {hold: true});
    await tmux.newPane({cwd: shop.top});
    await openInbox(screen, 'N new');
    await pressOnce(screen, 'N', /Project +~\/shop/);
    await screen.pressAlone('Write the notes', 'Tab', 'Tab', 'claude, opencode');
    await pressOnce(screen, 'Enter', /> Prompt[\s\S]*a race[\s\S]*Branch +write-notes/);
    await confirmChoice(screen, 'It races write-notes-opencode');
    await untilModelGets(other.model, 'notes');
    await screen.until(/DONE.*\n.*\[race] Written\..*\n.*\[race]/, {timeout: 90_000});
    await succeed(desk, 'check', 'write-notes-claude');
    await pressOnce(
      screen,
      '=',
      /1\. claude +done +1 file \+1 -0 +passed +\d+.*\$.*\n.*2\. opencode +working +none +- /,
    );
    await pressOnce(screen, '1', '2. Keep it, and discard the others');
    await pressOnce(screen, '2', '> 2.');
    await confirmChoice(screen, 'Kept shop/write-notes-claude, and moved shop/write-notes-opencode');
    t.like(await desk.json('sessions'), [{name: 'write-notes-claude'}, undefined]);
    await succeed(desk, 'archive', 'restore', 'write-notes-opencode');
    t.like(await desk.json('race', 'write-notes-claude'), [
      {changes: {files: 1}, check: 'passed'},
      {agent: 'opencode'},
    ]);

    other.model.on('take over', {text: 'Taken over.'});
    await succeed(desk, 'fork', 'write-notes-claude', '--agent', 'opencode');
    await untilModelGets(other.model, /> Write the notes[\s\S]*> Bash: cp README.md notes.txt[\s\S]*> Written\./);
  },
);
