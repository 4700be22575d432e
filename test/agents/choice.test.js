import test from 'ava';
import {checkChoice, inheritChoice, readChoice, withChoice} from '../../dist/agents/choice.js';
import {flagsToReplay, readFlags} from '../../dist/agents/flags.js';
import {agents, findAgent} from '../../dist/agents/index.js';
import {forkCommand, startCommand} from '../../dist/agents/launch.js';

const choose = (agent, line, choice) =>
  withChoice(findAgent(agent), line.split(' '), {model: '', mode: '', ...choice})?.join(' ');

test("a choice replaces the configured flags under any of their names, and stays in front of the prompt's words", t => {
  const both = {model: 'big', mode: 'plan'};
  t.is(
    choose('claude', 'claude --model=opus --dangerously-skip-permissions --ide -- {prompt}', both),
    'claude --ide --model big --permission-mode plan -- {prompt}',
  );
  t.is(
    choose('gemini', 'gemini -y -m pro -i {prompt} -d', both),
    'gemini --model big --approval-mode plan -i {prompt} -d',
  );
  t.is(choose('codex', 'codex -mo3 -sworkspace-write', {mode: 'read-only'}), 'codex -mo3 --sandbox read-only');
  t.is(choose('codex', 'codex -mo3 --yolo', {model: 'big'}), 'codex --yolo --model big');
  t.is(choose('kimi', 'kimi --auto -m k2 --plan', both), 'kimi --model big --plan');
});

test('the flags of a program that only runs the agent are left alone', t => {
  t.is(
    choose('gemini', 'npx -y @google/gemini-cli@latest -y', {mode: 'ask'}),
    'npx -y @google/gemini-cli@latest --approval-mode default',
  );
  t.is(
    choose('codex', 'docker run --name codex -m 2g box codex -m o3 --add-dir /src/codex', {model: 'big'}),
    'docker run --name codex -m 2g box codex --add-dir /src/codex --model big',
  );
  t.is(choose('claude', '~/bin/mine --model opus', {model: 'big'}), '~/bin/mine --model big');
  t.is(withChoice(findAgent('claude'), ['sh', '-c', 'claude --ide'], {model: 'big', mode: ''}), null);
});

test('a model is one argument, and never a flag or something that is filled in', t => {
  const claude = findAgent('claude');
  for (const model of [
    '--dangerously-skip-permissions',
    '-p',
    ' -p',
    '~/x',
    'a{prompt}',
    'a\nb',
    'a\0',
    'x'.repeat(201),
  ])
    t.throws(() => checkChoice(claude, {model, mode: ''}), {message: /cannot name a model/});
  for (const model of ['opus[1m]', 'openrouter/x/y:high', 'a --yolo $(b)']) {
    const choice = {model, mode: ''};
    checkChoice(claude, choice);
    const command = startCommand(claude.launch, withChoice(claude, ['claude'], choice), 'do it');
    t.deepEqual(command, ['claude', '--model', model, '--', 'do it']);
  }
});

test('every choice is stored, and a resume replays it unless it lets the agent act unasked', t => {
  for (const agent of agents)
    for (const {id: mode} of agent.launch.modes?.offered ?? [{id: ''}]) {
      const {launch} = agent;
      const stored = readFlags(launch, withChoice(agent, [agent.program], {model: 'big', mode}).slice(1));
      const lowered = {'accept-edits': 'ask', 'workspace-write': 'read-only'}[mode] ?? mode;
      t.deepEqual(readChoice(launch, flagsToReplay(launch, stored, true)), {model: 'big', mode});
      t.deepEqual(readChoice(launch, flagsToReplay(launch, stored, false)), {model: 'big', mode: lowered});
    }
});

test("a fork keeps the other agent's choice, and gets no wider mode from the configured command", t => {
  const fork = (id, configured, args) => {
    const agent = findAgent(id);
    const {launch} = agent;
    const stored = readFlags(launch, args.split(' '));
    const {mode} = readChoice(launch, flagsToReplay(launch, stored, true));
    const from = {flags: flagsToReplay(launch, stored, false), mode, words: []};
    const usual = configured.split(' ');
    return forkCommand(launch, withChoice(agent, usual, inheritChoice(agent, usual, from)), from, '/x').join(' ');
  };
  t.is(fork('codex', 'codex -m o3 --yolo', '-m big -s read-only'), 'codex --model big --sandbox read-only');
  t.is(fork('gemini', 'gemini -y', '--approval-mode auto_edit'), 'gemini --approval-mode default');
  const accepting = '--permission-mode acceptEdits';
  t.is(fork('claude', `claude ${accepting}`, accepting), `claude ${accepting}`);
});
