// The examples of docs/adding-agents.md, and what goes wrong with one's own.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {parse} from 'smol-toml';
import {describeAgent} from '../../dist/agents/described/index.js';
import {agents} from '../../dist/agents/index.js';
import {ScreenRules} from '../../dist/agents/screen.js';
import {parseConfig} from '../../dist/config/config.js';
import {createSession} from '../../dist/core/session.js';
import {Unwatched} from '../../dist/sessions/identity/screen-sessions.js';
import {copyPlugin} from '../support/checkout.js';
import {repo, startDesk} from '../support/desk.js';
import {runDoctor} from '../support/doctor.js';
import {succeed, writeConfig} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {relayChecks} from '../support/relay.js';
import {startScene, untilCounts} from '../support/scenes.js';

const guide = fs.readFileSync(path.join(repo, 'docs/adding-agents.md'), 'utf8');
const example = (heading, language) => new RegExp(`# ${heading}\n[^]*?\`\`\`${language}\n([^]*?)\`\`\``).exec(guide)[1];

/** It shows each line that it is given, as its whole screen. One that starts with ! is a command for it to run. */
const robo = `#!/bin/sh
hook() { printf '{"type":"%s","id":"r1","message":"%s"}' "$1" "$2" | ROBO_HOOK; }
echo "args: $*"
while IFS= read -r line; do
  case $line in !*) eval "\${line#!}" ;; *) printf '\\033[2J\\033[H%s\\n' "$line" ;; esac
done
`;

const startWithRobo = async (t, config) => {
  const scene = await startScene(t);
  const {desk, tmux} = scene;
  const hook = desk.write('hook.sh', example('By its hooks', 'sh'));
  desk.write(path.join(desk.bin, 'robo'), robo.replace('ROBO_HOOK', `sh ${hook}`), {mode: 0o755});
  writeConfig(desk, config);
  const say = async (pane, line) => {
    await tmux.type(pane, line);
    await tmux.keys(pane, 'Enter');
  };
  const rows = async () => (await desk.json('sessions')).map(({name, state, summary}) => [name, state, summary]);
  return {...scene, say, rows};
};

test('by its screen alone, an agent is found, counted, started, jumped to and mailed', async t => {
  const {desk, tmux, screen, say, rows} = await startWithRobo(t, example('By its screen', 'toml'));
  const bystander = await tmux.newPane({session: 'work', command: "echo 'Allow? [y/n]'; exec cat"});
  const pane = await tmux.newPane({session: 'work', cwd: desk.folder('shop'), command: `exec ${desk.bin}/robo`});
  const check = async () => (await relayChecks(desk))['robo: screen']?.detail ?? '';
  await until(async () => /no rule matches; the last line is "args:"/.test(await check()));
  await say(pane, 'Thinking (esc to stop)');
  await untilCounts(tmux, {working: 1});
  // The pane has 120 columns, so this wraps in the middle of what the rule matches.
  await say(pane, `rm -r build.${' '.repeat(105)}Allow? [y/n]`);
  await untilCounts(tmux, {unread: 1, blocked: 1});
  t.regex(await check(), /blocked matches "rm -r build/);
  const [[name]] = await rows();
  for (const line of ['kill 4711. Allow? [y/n]', 'kill 1. Allow? [y/n]']) {
    await say(pane, line);
    await eventually(t, rows, [[name, 'blocked', line]]);
  }
  const stored = event => desk.sql(`SELECT summary FROM notifications WHERE raw_event = 'Screen:${event}'`);
  t.is((await stored('blocked')).length, 2);
  await say(pane, 'esc to stop');
  await untilCounts(tmux, {working: 1});
  await say(pane, 'Error: no credit');
  await eventually(t, rows, [[name, 'failed', 'Error: no credit']]);
  await succeed(desk, 'mail', 'send', name, 'hello-robo');
  await say(pane, `!${repo}/bin/ainb mail read`);
  await tmux.untilPane(pane, 'hello-robo');
  await succeed(desk, 'jump', name, '--client', screen.client);
  t.not(await screen.pane(), bystander);
  await tmux.run('kill-pane', '-t', pane);

  const started = await desk.json('new', '--agent', 'robo', '--name', 'one', 'fix it');
  await tmux.untilPane(started.pane, 'args: fix it');
  await say(started.pane, 'esc to stop');
  await until(async () => /working matches/.test(await check()));
  await say(started.pane, 'Ready.');
  t.is(await succeed(desk, 'wait', 'one'), 'one done');
  t.like(await desk.json('list'), [{name: 'one', pane: started.pane, queued: []}, undefined]);
  t.deepEqual(await stored('done'), [{summary: 'Finished'}]);
});

test('a session keeps its name and mail as its description is renamed, removed and given hooks', async t => {
  const rules = "screen = {blocked = 'Allow'}\n";
  const robo = `[agents.robo]\n${rules}`;
  const {desk, say} = await startWithRobo(t, `${robo}[agents.fast]\nstart = ["robo", "--fast"]\n`);
  const {pane} = await desk.json('new', '--agent', 'fast', '--name', 'one');
  const rows = async () => (await desk.json('sessions')).map(row => [row.name, row.agent, row.state, row.unread_mail]);
  await succeed(desk, 'mail', 'send', 'one', 'hello');
  await say(pane, 'Allow?');
  await eventually(t, rows, [['one', 'robo', 'blocked', 1]]);
  for (const [config, agent, state] of [
    [`[agents.bot]\nstart = ["robo"]\n${rules}`, 'bot', 'blocked'],
    [robo, 'robo', 'blocked'],
    ['', 'robo', 'gone'],
    [robo, 'robo', 'blocked'],
    [example('By its hooks', 'toml'), 'robo', 'idle'],
  ]) {
    writeConfig(desk, config);
    await eventually(t, async () => (await rows()).map(row => row.slice(0, 3)), [['one', agent, state]]);
  }
  await say(pane, '!hook approval');
  await eventually(t, rows, [['one', 'robo', 'blocked', 1]]);
});

test('a session with hooks ends with its description, but not while an editor saves the file', t => {
  const session = createSession({key: 'k', agent: 'removed', sessionId: 'r1', name: 'one', cwd: '/', project: ''}, 0);
  session.place.processes = [{pid: 1, started: '1'}];
  const unwatched = new Unwatched();
  const states = now => unwatched.release([session], [], now).map(({turn}) => turn.state);
  t.deepEqual([0, 500, 2500].map(states), [[], [], ['gone']]);
});

test('one that reports only the end of a turn joins its start, and doctor says when no pane runs it', async t => {
  const {desk, say} = await startWithRobo(t, example('By its hooks', 'toml'));
  await succeed(desk, 'daemon', 'start');
  t.like(await runDoctor(t, desk), {
    agents: 'ok: config.toml describes robo',
    'robo: program': 'warn: no pane runs robo',
  });
  const {pane} = await desk.json('new', '--agent', 'robo', '--name', 'one', 'fix it');
  await say(pane, '!hook turn.end Fixed.');
  t.is(await succeed(desk, 'wait', 'one', '--timeout', '30'), 'one done');
  t.like(await desk.json('sessions'), [{name: 'one', session_id: 'r1', queued: []}, undefined]);
});

test('by its hooks it is started, counted and resumed, and its screen tells of Esc', async t => {
  const config = `${example('By its hooks', 'toml')}screen = {working = 'esc to stop'}\n`;
  const {desk, tmux, screen, say, rows} = await startWithRobo(t, config);
  const {pane} = await desk.json('new', '--agent', 'robo', '--name', 'one', 'fix it');
  await say(pane, 'esc to stop');
  await say(pane, '!hook turn.begin; hook approval "May I?"');
  await eventually(t, () => desk.sql("SELECT summary FROM notifications WHERE raw_event = 'approval'"), [
    {summary: 'May I?'},
  ]);
  await say(pane, '!hook turn.end Fixed.');
  await eventually(t, rows, [['one', 'done', 'Fixed.']]);
  t.deepEqual([await succeed(desk, 'last', 'one'), (await desk.json('sessions'))[0].queued], ['Fixed.', []]);
  await say(pane, '!hook turn.begin more');
  await untilCounts(tmux, {working: 1});
  await say(pane, 'Stopped.');
  await eventually(t, rows, [['one', 'idle', 'more']]);
  await say(pane, '!exit');
  await succeed(desk, 'wait', 'one', '--until', 'gone');
  await succeed(desk, 'jump', 'one', '--resume', '--client', screen.client);
  await screen.until('args: --resume r1');
  await eventually(t, rows, [['one', 'idle', 'more']]);
});

test('a slow expression is turned off and named, and events go on being counted', async t => {
  const {desk, tmux, say, addAgent} = await startWithRobo(
    t,
    "[agents.robo]\nscreen = {blocked = '(a+)+b', working = 'busy'}\n",
  );
  const pane = await tmux.newPane({session: 'work', command: `exec ${desk.bin}/robo`});
  await say(pane, `${'a'.repeat(60)} busy`);
  await (await addAgent('shop')).stop();
  await untilCounts(tmux, {unread: 1, working: 1});
  t.regex((await desk.ainb('sessions')).stderr, /agents.robo.screen.blocked is too slow/);
});

test('a wrong key, meaning or expression is named with its line', t => {
  const problem = text => parseConfig(() => Buffer.from(text)).problems.join();
  t.regex(
    problem("[agents.a]\n\nscreen = {blocked = '('}"),
    /line 3: agents.a.screen.blocked must be a regular expression \(Unterminated/,
  );
  t.regex(problem("[agents.a.screen]\nidle = '>'\nworking = 'x*'"), /line 3: .* \(it matches an empty screen/);
  t.regex(
    problem("[agents.a]\nscreen = {bloked = 'x'}"),
    /line 2: agents.a.screen.bloked must be one of the keys blocked/,
  );
  t.regex(
    problem('[agents.a.events]\nb = "done"\n"c.d" = "over"'),
    /line 3: agents.a.events.c.d must be one of started/,
  );
  t.regex(problem('[agents.a]\nprogramm = "a"'), /line 2: .* did you mean program/);
  t.regex(problem('[agents.me]'), /line 1: an agent cannot be called me/);
});

test('the lowest line that any rule matches decides', t => {
  const states = ScreenRules.fromConfig({blocked: '^ask', working: '^busy', idle: '^>$', lines: 4});
  const meanings = {ask: 'blocked', busy: 'working', '>': 'idle'};
  const check = lines => {
    const last = lines
      .filter(line => line.trim())
      .slice(-4)
      .findLast(line => meanings[line]);
    return states.read(lines.join('\n')).state === (meanings[last] ?? null);
  };
  fc.assert(fc.property(fc.array(fc.constantFrom('ask', 'busy', '>', '', '  ', 'text')), check), {seed: 3});
  t.is(states.read('busy\nask me  \n\n').line, 'ask me');
});

test('a rule that reaches down to the input line wins over the rule for that line', t => {
  const states = ScreenRules.fromConfig({failed: '^Error.*\n>', idle: '^>'});
  t.deepEqual(states.read('Error: no credit\n\n> '), {state: 'failed', line: 'Error: no credit'});
  t.is(states.read('Error: no credit\n> again\nDone.\n> ').state, 'idle');
});

test("a script counts under its own name, and somebody's pi.py is not Pi", t => {
  const robo = describeAgent('robo', {});
  const lines = [
    'robo',
    'python3 -u /x/robo.py',
    'sh /x/robo -c',
    'deno run robo.ts',
    'node --import tsx robo.ts',
    'node -r dotenv/config robo.js',
    'python3 -X utf8 robo.py',
    'python3 -m robo',
    'bash -eo pipefail robo',
    'sh /x/Dropbox(Work)/robo',
    'node -r robo other.js',
    'python3 -c robo',
    'sh -c robo',
    'vim robo',
    'robots',
  ];
  t.deepEqual(
    lines.filter(line => robo.roleOf(line.split(' '))),
    lines.slice(0, 10),
  );
  const found = line => agents.find(agent => agent.roleOf(line.split(' ')))?.id;
  t.deepEqual(['node /x/bin/pi', 'python pi.py', 'python qwen.py', 'pi install x'].map(found), [
    'pi',
    undefined,
    undefined,
    undefined,
  ]);
});

const place = desk => ({cwd: desk.home, session_id: 's1'});
const recipes = {
  Droid: desk =>
    [
      ['SessionStart', 'idle'],
      ['UserPromptSubmit', 'working'],
      ['Notification', 'blocked'],
      ['PostToolUse', 'working'],
      ['Stop', 'done'],
      ['SessionEnd', 'gone'],
    ].map(([event, state]) => [event, {hook_event_name: event, ...place(desk)}, state]),
  'Cursor CLI': desk =>
    [
      ['beforeSubmitPrompt', 'working'],
      ['stop', 'idle', 'aborted'],
      ['stop', 'failed', 'error'],
      ['stop', 'done', 'completed'],
      ['sessionEnd', 'gone'],
    ].map(([event, state, status]) => [
      event,
      {hook_event_name: event, conversation_id: 's1', workspace_roots: [desk.home], status},
      state,
    ]),
  Antigravity: desk =>
    [
      ['PreInvocation', 'working'],
      ['Stop', 'idle', 'USER_CANCELED'],
      ['Stop', 'failed', 'error'],
      ['Stop', 'done', 'NO_TOOL_CALL'],
    ].map(([event, state, terminationReason]) => [
      event,
      {conversationId: 's1', workspacePaths: [desk.home], terminationReason},
      state,
    ]),
};

for (const [name, listEvents] of Object.entries(recipes)) {
  test(`the recipe for ${name} reads events of the form that its sources give`, async t => {
    const desk = await startDesk(t);
    writeConfig(desk, example(name, 'toml'));
    await succeed(desk, 'daemon', 'start');
    const file = JSON.parse(example(name, 'json'));
    for (const [event, payload, state] of listEvents(desk)) {
      const [entry] = (file.hooks ?? file.ainb ?? file)[event];
      await desk.run('sh', ['-c', (entry.hooks?.[0] ?? entry).command], {input: JSON.stringify(payload), cwd: '/'});
      t.like(await desk.json('sessions'), [{session_id: 's1', cwd: desk.home, state}, undefined]);
    }
  });
}

test('the recipe for Cursor CLI finds its process under either name, and no other program called agent', t => {
  const {roleOf} = describeAgent('cursor', parse(example('Cursor CLI', 'toml')).agents.cursor);
  const programs = ['/home/dev/.local/bin/agent', '/home/dev/.local/bin/cursor-agent', '/opt/datadog/bin/agent'];
  t.deepEqual(
    programs.map(program => roleOf([program, '--use-system-ca'])),
    ['agent', 'agent', null],
  );
});

test('the example in code builds, installs and is counted', async t => {
  const desk = await startDesk(t);
  const plugin = copyPlugin(desk);
  desk.write(`${plugin}/lib/agents/robo/index.ts`, example('In code', 'ts'));
  const registry = fs.readFileSync(`${plugin}/lib/agents/index.ts`, 'utf8');
  desk.write(
    `${plugin}/lib/agents/index.ts`,
    `import {robo} from './robo';\n${registry.replace('= [claude', '= [robo, claude')}`,
  );
  const ainb = (...args) => desk.run(`${plugin}/bin/ainb`, args);
  t.like(await ainb('install', '--robo'), {code: 0});
  await desk.run(`${desk.home}/.robo/hooks/ainb.sh`, [], {
    input: '{"type": "turn.end", "id": "r1", "message": "Built."}',
  });
  t.like(JSON.parse((await ainb('list', '--json')).stdout), [{agent: 'robo', kind: 'done', summary: 'Built.'}]);
  await ainb('uninstall', '--robo');
  t.false(fs.existsSync(`${desk.home}/.robo`));
});
