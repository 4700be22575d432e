import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {describeAgent} from '../../dist/agents/described/index.js';
import {flagsToReplay, readFlags, readSharedFlags} from '../../dist/agents/flags.js';
import {agents, configureAgents, findAgent, findDescriptionProblems} from '../../dist/agents/index.js';
import {startCommand} from '../../dist/agents/launch.js';
import {findAgentProcesses} from '../../dist/agents/processes.js';
import {ownArguments} from '../../dist/agents/programs.js';
import {repo} from '../support/repo.js';

const read = (agent, ...args) => readFlags(findAgent(agent).launch, args);

test("the hook and the manual name each of an agent's variables", t => {
  const [hook, manual] = ['hooks/notify.sh', 'docs/agents.md'].map(file =>
    fs.readFileSync(path.join(repo, file), 'utf8'),
  );
  for (const name of agents.flatMap(({launch}) => launch.variables))
    t.true(hook.includes(`"${name}=$${name}"`) && manual.includes(`\`${name}\``), name);
});

test('flags are kept, asked about or left out by their values too, and a prompt is none of them', t => {
  t.deepEqual(
    read('claude', 'fix it', '--permission-mode=plan', '--add-dir', 'a', 'b c', '--settings', '{"a":1}', '--model'),
    {
      flags: ['--permission-mode=plan', '--add-dir', 'a', 'b c'],
      bypassFlags: [],
      omittedFlags: ['--settings', '--model'],
    },
  );
  t.deepEqual(read('claude', '--permission-mode', 'bypassPermissions', '--', '--model', 'x'), {
    flags: [],
    bypassFlags: ['--permission-mode', 'bypassPermissions'],
    omittedFlags: [],
  });
  t.deepEqual(
    read('codex', '-c', 'model=o3', '-c', 'approval_policy=never', '-s', 'danger-full-access', '--worktree'),
    {
      flags: ['-c', 'model=o3'],
      bypassFlags: ['-s', 'danger-full-access'],
      omittedFlags: ['-c'],
    },
  );
});

test('empty and attached values are kept, and a rule that may hold a secret is not', t => {
  t.deepEqual(read('claude', '--setting-sources', '', 'a prompt', '--tools', '').flags, [
    '--setting-sources',
    '',
    '--tools',
    '',
  ]);
  t.like(read('codex', '-sread-only', '-anever'), {flags: ['-sread-only'], bypassFlags: ['-anever']});
  t.deepEqual(read('claude', '--allowedTools', 'Bash(curl -H "Token: x":*)'), {
    flags: [],
    bypassFlags: [],
    omittedFlags: ['--allowedTools'],
  });
});

test("codex: a folder's name is no subcommand", t => {
  t.true(findAgent('codex').isScripted({args: ['-C', 'api', 'exec', 'go']}));
});

test('whatever the arguments were, the command that resumes without asking bypasses nothing', t => {
  for (const {launch: rules, resume} of agents) {
    const names = rules.flags.flatMap(rule => rule.names.split(' '));
    const word = fc.constantFrom(
      ...names,
      ...names.map(name => `${name}=yolo`),
      'plan',
      'never',
      '{"key":"secret"}',
      '--token',
      '--',
    );
    fc.assert(
      fc.property(fc.array(word, {maxLength: 12}), args => {
        const stored = readFlags(rules, args);
        const replayed = [...flagsToReplay(rules, stored, false), ...resume('id').slice(1)];
        const again = readFlags(rules, replayed);
        t.like(again, {bypassFlags: [], omittedFlags: []});
        t.deepEqual(again.flags.slice(0, stored.flags.length), stored.flags);
        t.false(replayed.includes('--token'));
      }),
      {seed: 7, numRuns: 300},
    );
  }
});

test('a flag that is not known is named, and nothing that may be its value is stored', t => {
  const name = fc.stringMatching(/^--x[a-z-]{1,12}$/);
  const spelling = fc.constantFrom(
    flag => [flag, 'a-secret'],
    flag => [`${flag}=a-secret`],
  );
  for (const {launch: rules} of agents)
    fc.assert(
      fc.property(name, spelling, (flag, spell) => {
        t.deepEqual(readFlags(rules, [...spell(flag), '-Za-secret', 'a prompt', '- a list']), {
          flags: [],
          bypassFlags: [],
          omittedFlags: [flag, '-Z'],
        });
      }),
      {seed: 7, numRuns: 30},
    );
});

test('a mode that is not replayed gives way to the safe one, and not to whatever the settings allow', t => {
  const replay = (agent, ...args) => flagsToReplay(findAgent(agent).launch, read(agent, ...args), false);
  t.deepEqual(replay('codex', '-sworkspace-write'), ['-s', 'read-only']);
  t.deepEqual(replay('claude', '--permission-mode=acceptEdits'), ['--permission-mode', 'manual']);
  t.deepEqual(replay('qwen', '--approval-mode', 'yolo'), []);
});

test("of several processes that may be a session's, flags are replayed only if all agree", t => {
  const {launch} = findAgent('codex');
  const limited = ['-s', 'read-only'];
  t.like(readSharedFlags(launch, [limited, [...limited, 'a prompt']]), {flags: limited, omittedFlags: []});
  t.like(readSharedFlags(launch, [limited, ['--yolo']]), {bypassFlags: [], omittedFlags: ['-s', '--yolo']});
});

test("an interpreter's flags, and those of a described resume and first prompt, are not named", t => {
  const {launch} = describeAgent('robo', {start: ['robo', '--task', '{prompt}'], resume: ['robo', '--id={session}']});
  const argv = ['/bin/agent', '--use-system-ca', '/robo/index.js', '--task', 'go', '--id=1', '--read-only'];
  t.deepEqual(readFlags(launch, ownArguments(argv)).omittedFlags, ['--read-only']);
  t.deepEqual(ownArguments(['node', '--expose-gc', 'cli.js', '-y']), ['-y']);
});

test('qwen: a prompt with no flag makes a run scripted', t => {
  const isScripted = line => findAgent('qwen').isScripted({args: line.split(' '), parentArgs: [], isAttended: true});
  const lines = ['hello', '-y hello', '-m big -- hello', '-m big', '--resume abc', '-i hello', '--new-flag value'];
  t.deepEqual(lines.filter(isScripted), lines.slice(0, 3));
});

test('a subcommand makes a run scripted, and the same word as a value does not', t => {
  const isScripted = (agent, ...args) => findAgent(agent).isScripted({args, parentArgs: [], isAttended: true});
  t.true(isScripted('codex', '-m', 'gpt', 'exec', 'hello'));
  t.false(isScripted('codex', '--profile', 'review'));
  t.false(isScripted('opencode', '--agent', 'run'));
});

test('its program is also the one that starts it, unless that one runs others too', t => {
  const isFound = (start, line = start) => !!describeAgent('helper', {start: start.split(' ')}).roleOf(line.split(' '));
  t.true(isFound('/x/robo --fast', 'robo') && isFound('python3 robo.py') && isFound('robo', 'helper'));
  const indirect = ['npx -y robo', 'cargo run', 'sh -c robo', 'node cli.js'];
  t.deepEqual(
    indirect.filter(start => isFound(start)),
    [],
  );
});

test('~ is the home folder in program, start and resume', t => {
  const file = path.join(os.homedir(), 'bin/robo');
  const agent = describeAgent('a', {program: '~/bin/robo', start: ['~/bin/robo'], resume: ['~/bin/robo', '-c']});
  t.deepEqual([['sh', file], ['robo'], ['/x/robo']].map(agent.roleOf), ['agent', 'agent', null]);
  t.deepEqual(startCommand(agent.launch, agent.start, '~/x y'), [file, '~/x y']);
  t.deepEqual(agent.resume('r1'), [file, '-c']);
});

test('with no prompt, no flag takes another word in its place', t => {
  const start = line => startCommand(describeAgent('robo', {}).launch, line.split(' '), '').join(' ');
  for (const line of ['robo --message {prompt} --yes', 'robo --task={prompt} --yes', 'robo --yes {prompt}'])
    t.is(start(line), 'robo --yes');
  t.throws(() => start('robo --task {prompt} --yes'), {message: /--task might take --yes/});
});

test("a process is one agent's, and rules that are therefore not used are named", async t => {
  const screen = {working: 'busy'};
  configureAgents({robo: {screen}, fast: {program: 'robo', screen}, opus: {program: 'claude'}});
  const problems = findDescriptionProblems();
  const all = ['robo', 'claude'].map((name, index) => ({pid: 2 ** 23 + index, parent: 0, started: '1', argv: [name]}));
  t.deepEqual(
    (await findAgentProcesses([], all)).map(({agent}) => agent),
    ['claude', 'robo'],
  );
  t.is(problems.length, 1);
  t.regex(problems[0], /robo counts as robo, so agents.fast.screen is not used/);
});
