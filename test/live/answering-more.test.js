// Requests that no dialog of an ordinary session shows, and those of Copilot, which takes its answers through extensions.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {repo} from '../support/desk.js';
import {eventually, until} from '../support/poll.js';
import {startLiveScene} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {restartDaemon, steer, untilModelGets} from '../support/steering.js';

const exists = (agent, name) => fs.existsSync(path.join(agent.cwd, name));
const addServer = desk => {
  const box = {type: 'local', command: 'node', args: [path.join(repo, 'test/support/asking-server.cjs')], tools: ['*']};
  desk.write('.copilot/mcp-config.json', {mcpServers: {box}});
};

test.serial('copilot: a question, a plan and a form are answered, and a permission names the opt-in', async t => {
  const {desk, launch, model} = await startLiveScene(t, prepareCopilot, '--copilot');
  addServer(desk);
  const copilot = await launch({args: ['--experimental', '--plan']});
  const inbox = steer(desk, {describe: () => copilot.text()});
  const properties = {
    database: {type: 'string', oneOf: [{const: 'pg', title: 'Postgres'}]},
    extras: {type: 'array', items: {type: 'string', enum: ['Redis', 'Kafka', 'S3']}},
    replicas: {type: 'integer'},
  };
  const plan = summary => ({
    tools: [['exit_plan_mode', {summary, actions: ['interactive'], recommendedAction: 'interactive'}]],
  });
  const ask = message => ({tools: [['ask_user', {message, requestedSchema: {properties}}]]});
  model.on('mode_changed_notice', {tools: [['box-ask', {}]]}, ask('Again?'));
  model.on('stop-asking', {tools: [copilot.shellCall('touch a')]});
  await copilot.perform(ask('Which stack?'), plan('First plan'), plan('Second plan'));

  const question = await inbox.pending(/Which stack/);
  t.like(question.request.questions, [{options: [{label: 'Postgres'}]}, {isMultiple: true}, {id: 'replicas'}]);
  const answers = {database: ['Postgres'], extras: ['Redis', 'S3'], replicas: ['many']};
  await t.throwsAsync(inbox.answer(question, {kind: 'answers', answers}), {message: /takes a whole number/});
  await inbox.answer(question, {kind: 'answers', answers: {...answers, replicas: ['37']}});
  await untilModelGets(model, /pg[\s\S]*Redis, S3[\s\S]*37/);
  await inbox.answer(await inbox.pending(/First plan/), {kind: 'deny', reason: 'too-vague'});
  await untilModelGets(model, /too-vague/);
  const second = await inbox.pending(/Second plan/);
  await restartDaemon(desk);
  await inbox.answer(second, {kind: 'allow'});

  const form = await inbox.pending(/^box asks: Which colour/);
  t.like(await desk.json('sessions'), [{pane: copilot.pane}]);
  await inbox.answer(form, {kind: 'answers', answers: {colour: ['teal']}});
  await untilModelGets(model, /Noted/);
  await inbox.answer(await inbox.pending(/Again/), {kind: 'deny', reason: 'stop-asking'});
  const {key} = await inbox.untilRow(({wait}) => wait?.kind === 'permission');
  t.regex((await request(desk, 'detail', {key})).pending.obstacle, /ainb install --copilot-permissions/);

  await copilot.deny();
  await copilot.untilIdle();
  await copilot.perform(ask('Once more?'));
  await copilot.until('enter accept');
  await inbox.interrupt((await inbox.untilRow(({canAnswer}) => canAnswer)).turnId);
  await copilot.untilIdle();
  t.like(await inbox.row(), {state: 'idle'});
});

test.serial('copilot: with consent, permissions are allowed, denied, and allowed for good', async t => {
  const {desk, launch, model} = await startLiveScene(t, prepareCopilot, '--copilot-permissions');
  const box = {type: 'local', command: 'sh', args: [`${desk.ainbHome}/hooks/mcp.sh`], tools: ['*']};
  desk.write('.copilot/mcp-config.json', {mcpServers: {box}});
  const copilot = await launch({args: ['--experimental'], asNewcomer: true});
  await eventually(
    t,
    async () => (await desk.json('list')).map(({summary}) => summary),
    ['Extension "user:ainb-permissions" wants elevated permissions'],
    {timeout: 60_000},
  );
  await copilot.press('Enter');
  await copilot.untilStarted();
  const inbox = steer(desk, {describe: () => copilot.text()});
  const run = command => ({tools: [copilot.shellCall(command)]});
  const create = name => ({tools: [['create', {path: path.join(copilot.cwd, name), file_text: `text of ${name}\n`}]]});
  const mail = text => ({tools: [['box-send', {to: 'me', text}]]});
  const view = {tools: [['view', {path: desk.write('outside', 'far-away')}]]};
  await copilot.perform(
    run('touch once'),
    run('touch denied'),
    run('touch a'),
    run('touch b'),
    create('c'),
    create('d'),
    view,
    mail('first'),
    mail('second'),
    run('mkdir e'),
  );

  const first = await inbox.pending(/touch once/);
  await restartDaemon(desk);
  await inbox.answer(first, {kind: 'allow'});
  await inbox.answer(await inbox.pending(/touch denied/), {kind: 'deny', reason: 'use-staging'});
  await untilModelGets(model, /use-staging/);
  await inbox.allowWider(/touch a/, /touch, saved/);
  t.regex((await inbox.pending(/Edit file/)).request.body, /^\+text of c$/m);
  await inbox.allowWider(/Edit file/, /edits, this session/);
  await inbox.answer(await inbox.pending(/outside/), {kind: 'allow'});
  await untilModelGets(model, /far-away/);
  t.regex((await inbox.pending(/send/)).request.body, /first/);
  await inbox.allowWider(/send/, /this session/);
  const last = await inbox.pending(/mkdir e/);
  await copilot.approve();
  await t.throwsAsync(inbox.answer(last, {kind: 'deny', reason: ''}));
  await inbox.untilRow(({state}) => state === 'done');
  t.deepEqual(fs.readdirSync(copilot.cwd), ['a', 'b', 'c', 'd', 'e', 'once']);
  t.regex(fs.readFileSync(path.join(desk.home, '.copilot/permissions-config.json'), 'utf8'), /project[\s\S]*"touch"/);
});

test.serial(
  'claude: a subagent is answered until the user goes to its pane, and so is a background session',
  async t => {
    const {desk, launch, model} = await startLiveScene(t, prepareClaude, '--claude');
    const claude = await launch();
    const inbox = steer(desk, {describe: () => claude.text()});
    const run = command => ({tools: [claude.shellCall(command)]});
    model.on(
      'errand',
      run('touch first'),
      run('git init -q sub'),
      run('git init -q sub'),
      run('touch second'),
      run('touch third'),
    );
    await claude.perform({
      tools: [['Agent', {description: 'sub', prompt: 'errand', subagent_type: 'general-purpose'}]],
    });
    const first = await inbox.pending(/^Subagent general-purpose: .*touch first/);
    await restartDaemon(desk);
    await inbox.answer(first, {kind: 'allow'});
    await inbox.allowWider(/git init/, /git init/);
    await inbox.pending(/touch second/);
    await restartDaemon(desk);
    await desk.ainb('jump', (await inbox.row()).name);
    await claude.until(/touch second[\s\S]*Do you want/);
    t.false((await inbox.row()).canAnswer);
    await claude.approve();
    await claude.until(/touch third[\s\S]*Do you want/);
    await claude.approve();
    await until(() => exists(claude, 'third'));
    await inbox.untilRow(({state}) => state === 'done');
    await claude.untilIdle();

    const {sessionId} = await inbox.row();
    await claude.press('Left');
    // Claude Code starts a spare worker first. If that were listed, it would get the prompt.
    await inbox.untilRow(row => row.sessionId !== sessionId && row.canPrompt);
    model.on('away', run('touch background'), run('touch opened'));
    await inbox.prompt('away', 'queue');
    const inBackground = await inbox.pending(/touch background/);
    await restartDaemon(desk);
    await inbox.answer(inBackground, {kind: 'allow'});
    await inbox.pending(/touch opened/);
    await claude.press('Enter');
    await claude.until(/touch opened[\s\S]*Do you want/);
    await claude.approve();
    await until(() => exists(claude, 'opened'));
    t.true(exists(claude, 'background'));
  },
);
