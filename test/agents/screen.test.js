import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {agents, findAgent} from '../../dist/agents/index.js';
import {ScreenRules} from '../../dist/agents/screen.js';
import {parseConfig} from '../../dist/config/config.js';
import {judgeScreen} from '../../dist/sessions/observe/screen-states.js';
import {repo} from '../support/repo.js';

const folderOf = agent => path.join(repo, 'test/recordings', agent, 'screens');
const read = (agent, name) => fs.readFileSync(path.join(folderOf(agent), `${name}.txt`), 'utf8');

const titles = {
  claude: {
    'api-key': 'Detected a custom API key',
    bypass: 'Accept Bypass Permissions mode?',
    login: 'Select login method',
    'mcp-server': 'New MCP server found',
    permission: 'Do you want to proceed?',
    'settings-error': 'Settings Error',
    theme: 'Choose the text style',
    'trust-worktree': 'Trust this repository?',
    trust: 'Trust this folder?',
  },
  codex: {
    hooks: 'Hooks need review',
    login: 'Sign in to Codex',
    'permission-narrow': 'Would you like to run the following command?',
    permission: 'Would you like to run the following command?',
    trust: 'Trust this folder?',
  },
  gemini: {
    login: 'Sign in to Gemini CLI',
    'trust-narrow': 'Do you trust the files in this folder?',
    permission: 'Allow execution of [Shell]?',
    trust: 'Do you trust the files in this folder?',
  },
  opencode: {permission: 'Permission required'},
  copilot: {
    'in-use': 'Session in use',
    'trust-narrow': 'Do you trust the files in this folder?',
    login: 'Please use /login to sign in',
    permission: 'Do you want to run this command?',
    trust: 'Do you trust the files in this folder?',
  },
  // Its extension tells of every other dialog.
  pi: {trust: 'Trust project folder?'},
  qwen: {permission: "Allow execution of: 'touch'?", trust: 'Do you trust this folder?'},
  kimi: {permission: 'Needs your permission', trust: 'Trust this folder?'},
};

for (const {id, screen: rules} of agents) {
  const names = fs.readdirSync(folderOf(id)).map(file => path.parse(file).name);

  test(`${id}: each recorded dialog is named, and no other screen is taken for one`, t => {
    const found = names.map(name => [name, rules.findDialog(read(id, name), true)]).filter(([, title]) => title);
    t.deepEqual(Object.fromEntries(found), titles[id]);
    t.is(rules.findDialog(read(id, 'permission'), false), '');
    t.true(rules.showsInputBox(read(id, 'ready')));
  });

  test(`${id}: a dialog or a retry that is quoted above the input box is no evidence`, t => {
    for (const name of names) {
      const quoted = read(id, name).replaceAll(/^/gm, '  ') + read(id, 'ready');
      t.is(rules.findDialog(quoted, true), '', name);
      t.is(rules.findRetry(quoted, 0), null, name);
    }
  });
}

test('a retry gives its cause, and its time where the screen has one', t => {
  const retry = (agent, change = text => text) => findAgent(agent).screen.findRetry(change(read(agent, 'retry')), 0);
  t.deepEqual(retry('claude'), {cause: '500 mock failure', retryAt: 7000});
  t.is(retry('claude', text => text.replace('in 7s', 'in 2m 5s')).retryAt, 125_000);
  t.deepEqual(retry('gemini'), {cause: 'Rate limit reached', retryAt: 5000});
  t.regex(retry('codex').cause, /^Reconnecting\.\.\. \(We’re currently experiencing high demand/);
});

test('each recorded retry is noticed, also in a pane of 40 columns, and nothing else is', t => {
  for (const {id, screen: rules} of agents)
    for (const name of fs.readdirSync(folderOf(id)).map(file => path.parse(file).name))
      t.is(!!rules.findRetry(read(id, name), 0), name.startsWith('retry'), `${id} ${name}`);
});

test('whatever lines a screen is made of, a shell prompt below them ends any dialog', t => {
  for (const {id, screen: rules} of agents) {
    const lines = Object.keys(titles[id]).flatMap(name => read(id, name).split('\n'));
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.constantFrom(...lines), fc.string()), {maxLength: 60, size: 'max'}), chosen => {
        const screen = chosen.join('\n');
        t.is(rules.findDialog(`${screen}\nKilled\n$ `, true), '');
      }),
      {seed: 5, numRuns: 200},
    );
  }
});

test("a pane that matches no rule ends a hook's request only if it showed that request", t => {
  const turn = {state: 'blocked', since: 5000, summary: 'May I?', lastEventAt: 6000, waits: [{since: 6000}]};
  const facts = {hasHooks: true, knowsWorking: true};
  const judge = askedAt =>
    judgeScreen(turn, {state: null, line: '', since: 7000, workedAt: 6100, askedAt}, facts, 9000);
  t.deepEqual([0, 5900, 6100].map(judge), [null, null, 'idle']);
});

test('a rule that is slow in one pane is turned off, although it is fast in another', t => {
  const states = ScreenRules.fromConfig({blocked: '(a+)+b'});
  for (const pane of [1, 2, 1, 2, 1]) states.read(pane === 1 ? 'a'.repeat(60) : 'fast', pane);
  t.deepEqual(states.slowRules, ['blocked']);
});

test('a rule may name a Unicode class, or have a needless escape', t => {
  const states = ScreenRules.fromConfig({working: '^\\p{L}+…', idle: '^\\>'});
  t.deepEqual([states.read('Überlegen…').state, states.read('> ').state], ['working', 'idle']);
  const {problems} = parseConfig(() => Buffer.from("[agents.a]\nscreen = {idle = '\\p{L}\\>'}"));
  t.regex(problems.join(), /line 2: .*Invalid escape/);
});
