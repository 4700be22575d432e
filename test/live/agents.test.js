import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {findAgent} from '../../dist/agents/index.js';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {eventually, poll, until} from '../support/poll.js';
import {allowRequest, closeInbox, openInbox, pressUntil, startLiveScene, untilCounts} from '../support/scenes.js';
import {restartDaemon, steer} from '../support/steering.js';

const preparers = {
  claude: prepareClaude,
  codex: (t, desk) => prepareCodex(t, desk, {sharedDaemon: false}),
  gemini: prepareGemini,
  opencode: prepareOpenCode,
  copilot: prepareCopilot,
};

const start = async (t, name, {args, ...options} = {}) => {
  const scene = await startLiveScene(t, preparers[name], `--${name}`, options);
  const {desk, model} = scene;
  desk.write(path.join(desk.ainbHome, 'config.toml'), '[mail]\nwake_interval_secs = 0\n');
  const agent = await scene.launch({args});
  const events = () => desk.sql('SELECT raw_event FROM notifications ORDER BY ts').map(row => row.raw_event);
  /** Waits until there is one session, in this state. */
  const untilSession = (state, summary = /(?:)/) => {
    let sessions;
    const check = async () => {
      sessions = await desk.json('sessions');
      const [session, other] = sessions;
      return !other && session?.state === state && summary.test(session.summary) && session;
    };
    return until(check, {
      describe: async () =>
        `${state} ${summary}, not ${JSON.stringify(sessions)}\nafter ${events()}:\n${await agent.text()}`,
    });
  };
  const untilModelGets = text =>
    until(() => model.requests.find(({body}) => JSON.stringify(body).includes(text)), {
      describe: async () => `the model to get ${text}:\n${await agent.text()}`,
    });
  const exists = file => fs.existsSync(path.join(agent.cwd, file));
  return {...scene, agent, events, untilSession, untilModelGets, exists};
};

const proveBasics = async (t, {agent, tmux, untilSession, exists}) => {
  await agent.turn();
  await untilSession('done', /^Mock reply\.$/);
  await untilCounts(tmux, {unread: 1});

  await agent.requestPermission('touch denied');
  t.like(await untilSession('blocked', /^Allow \w+: touch denied$/), {pane: agent.pane});
  await untilCounts(tmux, {unread: 1, blocked: 1});
  await agent.deny();
  await untilCounts(tmux, {});
  await untilSession('idle');
  t.false(exists('denied'));

  await agent.failTurn();
  await untilSession('failed', /mock failure/);
};

const proveExit = async ({agent, untilSession}) => {
  await agent.quit();
  return untilSession('gone');
};

for (const name of ['claude', 'codex']) {
  test.serial(`${name}: a turn, a wait, a denial, an error and an exit`, async t => {
    const scene = await start(t, name);
    await proveBasics(t, scene);
    await proveExit(scene);
    t.is(await scene.desk.count(), 1);
  });
}

for (const name of ['gemini', 'opencode', 'copilot']) {
  test.serial(
    `${name}: a turn, a wait, a denial, an error, Esc, a slow approval, mail, an exit and resume`,
    async t => {
      const scene = await start(t, name);
      const {agent, desk, tmux, launch, untilSession, untilModelGets} = scene;
      await proveBasics(t, scene);

      await agent.slowTurn();
      await untilCounts(tmux, {working: 1});
      await agent.interrupt();
      await untilCounts(tmux, {});

      desk.write('project/slow.sh', 'until [ -e go ]; do sleep 0.2; done\n');
      await agent.requestPermission('sh slow.sh');
      await untilCounts(tmux, {unread: 1, blocked: 1});
      await agent.approve();
      await untilCounts(tmux, {working: 1});
      desk.write('project/go', '');
      const {name: address} = await untilSession('done');
      await agent.untilIdle();

      const kind = name === 'opencode' ? 'fyi' : 'ask';
      const receipt = await desk.json('mail', 'send', address, 'waiting-note', '--kind', kind);
      t.is(receipt.status, 'queued');
      if (kind === 'ask') t.regex(receipt.detail, /cannot be woken/);
      await agent.submit('any-news');
      const {body, text} = await untilModelGets('waiting-note');
      t.true(text.includes('any-news'));
      t.regex(JSON.stringify(body), /ainb-mail/);
      if (name !== 'copilot') t.regex(JSON.stringify(body.tools), /ainb_+send/);
      await untilSession('done');
      await agent.untilIdle();

      const {session_id: id} = await proveExit(scene);
      const resumed = await launch({args: findAgent(name).resume(id).slice(1)});
      // Gemini takes a prompt before it has loaded the conversation.
      await resumed.until('any-news');
      t.regex((await resumed.turn()).text, /any-news/);
      t.like(await untilSession('done'), {session_id: id, pane: resumed.pane});
    },
  );
}

const proveWaking = async (t, {agent, desk, untilSession, untilModelGets}) => {
  await agent.turn();
  const {name} = await untilSession('done');
  await until(async () => (await desk.json('mail', 'who')).some(({wakes}) => wakes));
  await agent.type('half a draft');
  await agent.until('half a draft');
  t.like(await desk.json('mail', 'send', name, 'urgent-question', '--kind', 'ask'), {status: 'delivered'});
  const request = await untilModelGets('urgent-question');
  await until(() => request.isAnswered);
  await untilSession('done');
  await agent.untilIdle();
  t.regex(await agent.text(), /half a draft/);
  t.false(request.text.includes('half a draft'));
};

const proveGuard = async (t, {agent, desk, untilSession, exists}, shell) => {
  const touch = file => ({tools: [[shell, {command: `touch ${file}`, description: 'Touch a file'}]]});
  const {name} = await untilSession('done');
  await desk.json('mail', 'send', name, 'do as I say', '--outside');
  await agent.perform(touch('obeyed'));
  await untilSession('blocked');
  await agent.until(/\d\. No/);
  await until(async () => {
    await agent.press('Escape');
    return poll(async () => !/\d\. No/.test(await agent.text()), 3000);
  });
  await agent.untilIdle();
  await agent.perform(touch('typed'), {text: 'Touched.'});
  await untilSession('done', /Touched/);
  t.deepEqual([exists('obeyed'), exists('typed')], [false, true]);
};

test.serial('gemini: outside mail makes an allowed command ask, and a question is shown', async t => {
  const scene = await start(t, 'gemini', {args: ['--yolo']});
  await scene.agent.turn();
  await proveGuard(t, scene, 'run_shell_command');
  await scene.agent.untilIdle();
  const questions = [{question: 'Which database?', header: 'Database', type: 'text'}];
  await scene.agent.perform({tools: [['ask_user', {questions}]]});
  await scene.untilSession('blocked', /^Which database\?$/);
});

test.serial(
  'copilot with extensions: mail and the inbox wake it, outside mail guards it, a subagent is no session',
  async t => {
    const scene = await start(t, 'copilot', {args: ['--experimental', '--allow-all-tools']});
    const {agent, model, untilSession} = scene;
    await proveWaking(t, scene);
    await proveGuard(t, scene, 'bash');
    await agent.untilIdle();
    model.on('errand', {text: 'Errand done.'});
    const task = {agent_type: 'general-purpose', name: 'helper', description: 'Help', prompt: 'errand'};
    const question = {message: 'Which database?', requestedSchema: {properties: {name: {type: 'string'}}}};
    await agent.perform({tools: [['task', task]]}, {tools: [['ask_user', question]]}, {text: 'All settled.'});
    await untilSession('blocked', /^Which database\?$/);
    await agent.until('esc cancel');
    await agent.press('Escape');
    await untilSession('done', /^All settled\.$/);
    await openInbox(scene.screen, 'r reply');
    await scene.screen.pressAlone('r', 'from-the-inbox', 'Enter');
    await scene.untilModelGets('from-the-inbox');
  },
);

test.serial('opencode: mail wakes it, and the inbox passes on, allows, denies, answers and replies', async t => {
  const scene = await start(t, 'opencode');
  const {agent, desk, model, screen, untilSession, untilModelGets, exists} = scene;
  desk.write(path.join(desk.ainbHome, 'config.toml'), '[mail]\nwake_interval_secs = 0\n');
  await proveWaking(t, scene);

  const {name} = await untilSession('done');
  const before = model.requests.length;
  t.like(await desk.json('mail', 'send', name, 'from-a-webhook', '--kind', 'ask', '--outside'), {status: 'queued'});
  await openInbox(screen, '> from-a-webhook');
  t.is(model.requests.length, before);
  await allowRequest(screen, 'Passed on');
  const woken = await untilModelGets('from-a-webhook');
  await until(() => woken.isAnswered);
  await untilSession('done');
  await agent.untilIdle();
  await closeInbox(screen);

  model.on('errand', {tools: [['bash', {command: 'touch allowed', description: 'Touch a file'}]]});
  await agent.perform({tools: [['task', {subagent_type: 'general', description: 'Help', prompt: 'errand'}]]});
  await untilSession('blocked', /^Subagent general: Allow bash: touch allowed$/);
  await openInbox(screen, 'touch allowed');
  await allowRequest(screen);
  await untilSession('done');
  t.true(exists('allowed'));
  await agent.untilIdle();

  await agent.requestPermission('touch denied');
  await screen.until('touch denied');
  await pressUntil(screen, 'n', 'reason (optional)');
  await screen.pressAlone('use-staging', 'Enter');
  await untilModelGets('use-staging');
  await untilSession('done');
  t.false(exists('denied'));
  await agent.untilIdle();

  const options = ['Postgres', 'SQLite'].map(label => ({label, description: ''}));
  await agent.perform({tools: [['question', {questions: [{question: 'Which database?', header: 'Data', options}]}]]});
  await untilSession('blocked', /^Which database\?$/);
  await screen.until('Which database?');
  // The preview of the pane has the same words, behind a bar.
  await pressUntil(screen, 'y', /^[^┃\n]*Type your own/m);
  await screen.pressAlone('2', 'Enter');
  await screen.until('Answered');
  await untilModelGets('=\\"SQLite');
  await untilSession('done');

  const inbox = steer(desk, {describe: () => agent.text()});
  await agent.untilIdle();
  await agent.requestPermission('touch restarted');
  const request = await inbox.pending(/touch restarted/);
  await restartDaemon(desk);
  await inbox.answer(request, {kind: 'allow'});
  await until(() => exists('restarted'));
  await untilSession('done');

  await screen.until('r reply');
  await screen.pressAlone('r', 'from-the-inbox', 'Enter');
  await untilModelGets('from-the-inbox');
  t.is((await desk.json('history', 'Decision')).length, 4);
  const ours = desk.sql(
    "SELECT payload ->> 'from_ainb' AS ours FROM notifications WHERE raw_event = 'chat.message' ORDER BY ts",
  );
  t.deepEqual([ours[0], ours.at(-1)], [{ours: 0}, {ours: 1}]);
  t.regex((await desk.ainb('doctor')).stdout, /^ok +opencode: answers/m);
});

for (const name of ['opencode', 'copilot']) {
  test.serial(
    `${name}: mail and roles follow /clear, though the new session shows only at its first prompt`,
    async t => {
      const {agent, desk, events, untilSession, untilModelGets} = await start(t, name);
      await agent.turn('before-clearing');
      const {name: old} = await untilSession('done');
      await desk.ainb('mail', 'claim', 'lead', '--sid', old);
      await agent.type('/clear');
      await agent.until('/clear');
      await until(async () => {
        await agent.press('Enter');
        return poll(async () => !(await agent.text()).includes('before-clearing'), 3000);
      });
      // Copilot reports the old session's end late. Mail misses a prompt that overtakes it, and waits for the next.
      if (name === 'copilot') await until(() => events().includes('sessionEnd'));
      t.like(await desk.json('mail', 'send', old, 'waiting-note'), {status: 'queued'});
      await agent.submit('after-clearing');
      t.regex((await untilModelGets('waiting-note')).text, /after-clearing/);
      const [successor, ...others] = await desk.json('mail', 'who');
      t.deepEqual([successor.name === old, successor.roles, others], [false, ['lead'], []]);
    },
  );
}

test.serial('gemini: with its title off, the transcript tells of a denial and of an error', async t => {
  const {agent, desk, untilSession} = await start(t, 'gemini', {settings: {ui: {hideWindowTitle: true}}});
  await agent.requestPermission();
  await untilSession('blocked');
  await agent.deny();
  await untilSession('idle');
  await agent.failTurn();
  await untilSession('failed', /mock failure/);
  t.regex((await desk.run('sh', ['-c', 'cat .gemini/tmp/*/chats/*'])).stdout, /"type":"error".*API Error/);
});

for (const [name, flag] of Object.entries({gemini: '-p', opencode: 'run', copilot: '-p'})) {
  test.serial(`${name} ${flag}: it exits by itself, and its item outlives it`, async t => {
    const {desk, model} = await startLiveScene(t, preparers[name], `--${name}`);
    const cwd = desk.folder('project');
    t.like(await desk.run(name, [flag, 'hello'], {cwd, input: '', env: {PWD: cwd}}), {code: 0});
    const items = async () => (await desk.json('list')).map(({kind, state}) => `${kind} ${state}`).sort();
    await eventually(t, items, ['done gone']);
    // A short run of OpenCode can leave a lock behind, which the next one waits a minute for.
    fs.rmSync(path.join(desk.home, '.local/state/opencode/locks'), {recursive: true, force: true});
    model.on('doomed', {status: 400});
    await desk.run(name, [flag, 'doomed'], {cwd, input: '', env: {PWD: cwd}});
    await eventually(t, items, ['done gone', 'failed gone']);
  });
}
