import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {listWindows, startInRepository, succeed} from '../support/lifecycle.js';
import {until} from '../support/poll.js';
import {untilPublished} from '../support/scenes.js';
import {steer, untilModelGets} from '../support/steering.js';

const awkward = `--first "it's" $(touch hacked) \`touch hacked\`; #{pane_id} 漢字\nand a second line`;

/** `choice` is a model and a mode, and `shows` is how the pane, or else a request to the model, tells of both. */
const agents = {
  claude: {
    prepare: prepareClaude,
    config: '[agents.claude]\nstart = ["claude", "--model", "opus", "--permission-mode", "acceptEdits"]\n',
    choice: ['claude-haiku-4-5', 'plan'],
    shows: [/"model":"claude-haiku-4-5"/, /plan mode on/],
  },
  codex: {
    prepare: prepareCodex,
    config: '[agents.codex]\nstart = ["codex", "-m", "other", "-s", "workspace-write"]\n',
    asksFirst: /Hooks need review/,
    choice: ['mock-model-two', 'read-only'],
    shows: [/"model":"mock-model-two"/, /sandbox_mode` is `read-only/],
  },
  gemini: {
    prepare: prepareGemini,
    config: '[agents.gemini]\nstart = ["gemini", "--yolo"]\n',
    takesPrompts: false,
    choice: ['gemini-2.5-pro', 'plan'],
    shows: [/no sandbox +gemini-2.5-pro/, /plan +Shift\+Tab/],
  },
  opencode: {
    prepare: prepareOpenCode,
    config: '[agents.opencode]\nstart = ["opencode", "-m", "mock/none"]\n',
    choice: ['mock/m', 'plan'],
    shows: [/Plan · m mock/],
  },
  copilot: {
    prepare: prepareCopilot,
    config: '[agents.copilot]\nstart = ["copilot", "--experimental", "--autopilot"]\n',
    choice: ['mock-model-two', 'plan'],
    shows: [/"model":"mock-model-two"/, /Plan · /],
  },
};

for (const [name, {prepare, config, asksFirst, takesPrompts = true, choice, shows}] of Object.entries(agents)) {
  test.serial(
    `${name}: it is started in a worktree, scripted, restored after tmux is killed, and finished`,
    async t => {
      const {desk, tmux, model, shop, findIn} = await startInRepository(t, prepare, name, {config});
      const run = (...args) => succeed(desk, ...args, {cwd: shop.top});
      const top = path.join(desk.home, 'shop.worktrees/fix-it');
      model.on('first', {text: 'The first reply.'});

      const checkChoice = async agent => {
        for (const sign of shows)
          await until(async () => sign.test(`${await agent.text()}${JSON.stringify(model.requests.at(-1).body)}`), {
            describe: () => agent.text(),
          });
      };

      const chosen = ['--agent', name, '--model', choice[0], '--mode', choice[1]];
      const started = JSON.parse(await run('new', ...chosen, '--worktree', 'fix/it', '--json', '--', awkward));
      t.like(started, {name: 'fix-it', agent: name, cwd: top, branch: 'fix/it'});
      t.true((await listWindows(tmux)).includes('fix-it'));
      if (asksFirst) {
        t.is(await run('wait', 'fix-it'), 'fix-it blocked');
        t.regex((await desk.json('list'))[0].summary, asksFirst);
        await (await findIn(started.pane)).untilStarted();
      }
      t.is(await run('wait', 'fix-it', '--timeout', '120'), 'fix-it done');
      t.is(await run('last', 'fix-it'), 'The first reply.');
      t.true(model.requests[0].text.includes(awkward));
      await checkChoice(await findIn(started.pane));
      t.like(await desk.json('sessions'), [
        {name: 'fix-it', pane: started.pane, connected: true, queued: []},
        undefined,
      ]);

      if (takesPrompts) {
        model.on('second', {text: 'The second reply.', hold: true});
        model.on('third', {text: 'The third reply.'});
        const second = run('prompt', 'fix-it', '/tmp/shot.png comes second', '--wait');
        await untilModelGets(model, /\/tmp\/shot.png comes second$/m);
        const third = run('prompt', 'fix-it', '--wait', '--', '-third');
        await until(async () => (await desk.json('sessions'))[0].queued.length === 1);
        model.release();
        t.deepEqual(await Promise.all([second, third]), ['The second reply.', 'The third reply.']);

        model.on('fourth', {text: 'The fourth reply.', hold: true});
        model.on('fifth', {text: 'The fifth reply.'});
        const fourth = run('prompt', 'fix-it', 'fourth', '--wait');
        await untilModelGets(model, 'fourth');
        const fifth = run('prompt', 'fix-it', '/tmp/fifth', '--now', '--wait');
        await steer(desk).untilRow(({queued, prompt}) => queued.length > 0 || prompt.endsWith('/tmp/fifth'));
        model.release();
        t.is(await fifth, 'The fifth reply.');
        // Some agents end the turn first, and others carry it on.
        t.regex(await fourth, /^The (fourth|fifth) reply\.$/);

        model.on('sixth', {hold: true});
        const sixth = desk.ainb('prompt', 'fix-it', 'sixth', '--wait');
        await untilModelGets(model, 'sixth');
        t.regex(await run('interrupt', 'fix-it'), /^Interrupted/);
        t.like(await sixth, {code: 1, stdout: '', stderr: 'ainb: fix-it was interrupted before it replied.\n'});
      } else {
        t.regex((await desk.ainb('prompt', 'fix-it', 'second')).stderr, /Gemini CLI takes no prompt from outside/);
      }

      const [{session_id: id}] = await desk.json('sessions');
      await tmux.kill();
      await run('wait', 'fix-it', '--until', 'gone');
      await tmux.start();
      await untilPublished(tmux);
      const [restored, again] = (await Promise.all([desk.json('restore'), desk.json('restore')])).flat();
      t.like(restored, {name: 'fix-it', session_id: id, cwd: top, problem: null});
      t.is(again, undefined);
      t.deepEqual((await listWindows(tmux)).slice(1), ['fix-it']);
      const agent = await findIn(restored.pane);
      await agent.until('reply.');
      await agent.untilIdle();
      t.true((await agent.turn()).text.includes('The first reply.'));
      t.is(await run('wait', 'fix-it', '--until', 'done'), 'fix-it done');
      await checkChoice(agent);

      t.regex(await run('finish', 'fix-it'), /closed its pane, archived ~\/shop.worktrees\/fix-it and the branch/);
      t.deepEqual([await desk.json('sessions'), await desk.count(), (await listWindows(tmux)).length], [[], 0, 1]);
      t.false(fs.existsSync(path.dirname(top)));
    },
  );
}

test.serial('gemini: a first prompt that starts with a path reaches the model', async t => {
  const {desk, model, shop} = await startInRepository(t, prepareGemini, 'gemini');
  await succeed(desk, 'new', '--agent', 'gemini', '--name', 'one', '/tmp/shot.png shows the bug', {cwd: shop.top});
  await untilModelGets(model, '/tmp/shot.png shows the bug');
  t.is(await succeed(desk, 'wait', 'one'), 'one done');
});

test.serial('codex: two that are restored in one folder keep their panes at their next prompt', async t => {
  const {desk, tmux, shop, findIn} = await startInRepository(t, prepareCodex, 'codex');
  const run = (...args) => succeed(desk, ...args, {cwd: shop.top});
  const first = JSON.parse(await run('new', '--agent', 'codex', '--name', 'one', '--json', 'hello'));
  await (await findIn(first.pane)).untilStarted();
  await run('wait', 'one', '--until', 'done');
  await run('new', '--agent', 'codex', '--name', 'two', 'hello again');
  await run('wait', 'two', '--until', 'done');
  await tmux.kill();
  await run('wait', 'one', 'two', '--until', 'gone');
  await tmux.start();
  await untilPublished(tmux);
  const panesOf = rows => Object.fromEntries(rows.map(({name, pane}) => [name, pane]));
  const panes = panesOf(await desk.json('restore'));
  for (const pane of Object.values(panes)) await (await findIn(pane)).until('Mock reply.');
  await run('wait', 'one', 'two', '--until', 'idle,done');
  t.is(await run('prompt', 'one', 'go on', '--wait'), 'Mock reply.');
  t.deepEqual(panesOf(await desk.json('sessions')), panes);
});
