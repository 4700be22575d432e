import '../../support/scratch-home.js';
import test from 'ava';
import fc from 'fast-check';
import {loadCommands} from '../../../dist/commands/index.js';
import {runAmong} from '../../../dist/commands/support/parser.js';
import {startDesk} from '../../support/desk.js';

/** Returns the words and flags that the command would run with. */
const parse = async args => {
  let given;
  const run = (words, flags) => {
    given = {words, flags};
  };
  const noting = entry => (entry.commands ? {...entry, commands: entry.commands.map(noting)} : {...entry, run});
  await runAmong((await loadCommands()).map(noting), args);
  return given;
};

test('a flag in the middle of a text is refused, with a remedy', async t => {
  const desk = await startDesk(t);
  for (const line of [
    'prompt a explain the --now flag',
    'prompt a explain the --help flag',
    'prompt a use git checkout -- file',
    'new explain the --name flag please',
    'new why does --worktree=x fail',
    'mail send a what does -h do',
    'mail --kind ask send a the --no-json flag',
    'notify the --version is wrong',
    'notify run ls -lh',
    'rename a my --help desk',
    'history the --all flag',
    'run true checkout -- file',
    'machine add box true --name box sh',
  ]) {
    const {code, stdout, stderr} = await desk.ainb(...line.split(' '));
    t.deepEqual([code, stdout], [2, ''], line);
    t.regex(stderr, /so nothing was done\.\n.*`--` before/, line);
  }
});

test('flags work before and after the whole text, and between the ids of a list', async t => {
  for (const [line, words, flags] of [
    ['prompt a fix it --now --wait', 'a fix it', {now: true, wait: true}],
    ['prompt --at +1h a --json fix it', 'a fix it', {at: '+1h', json: true}],
    ['prompt a --wait -- explain the --now flag', 'a explain the --now flag', {wait: true}],
    ['prompt a --wait false alarm', 'a false alarm', {wait: true}],
    ['prompt a go from -1 to 5 - or --- so --no-wait', 'a go from -1 to 5 - or --- so', {wait: false}],
    ['new fix it --worktree --base main', 'fix it', {worktree: '', base: 'main'}],
    ['new --name review --worktree -', '-', {name: 'review', worktree: ''}],
    ['mail send a --kind ask is it in --at=+1h', 'a is it in', {kind: 'ask', at: '+1h'}],
    ['history --limit 5 a b --agent codex', 'a b', {limit: 5, agent: 'codex'}],
    ['wait a --any b --timeout 5 c', 'a b c', {any: true}],
    ['dismiss a --no-all b', 'a b', {all: false}],
  ])
    t.like(await parse(line.split(' ')), {words: [...words.split(' '), undefined], flags}, line);
});

test('a command that takes any number of words takes a list, or says what they are', async t => {
  const open = (await loadCommands())
    .flatMap(entry => entry.commands ?? entry)
    .filter(({usage}) => usage.includes('…'));
  t.deepEqual(
    open.filter(({endsIn}) => !endsIn).map(({usage}) => usage),
    ['wait <name…>', 'revert <name> [path…]', 'restore [name…]', 'read [id…]', 'dismiss [id…]'],
  );
});

test('a text arrives whole or is refused, and after -- it always arrives', async t => {
  const starts = fc.constantFrom(['prompt', 'a'], ['new'], ['mail', 'send', 'a'], ['notify'], ['history'], ['run']);
  const flags = ['--now', '--json', '--no-json', '--at', '--at=1', '--name', '--worktree', '--kind', '--help', '-h'];
  const odd = ['--version', '-lh', '--', '-', '---', '-1', '-1x', '- a b', 'true', 'false', 'help', 'word', ''];
  const middles = fc.array(fc.oneof(fc.constantFrom(...flags, ...odd), fc.string()), {maxLength: 3});
  const check = async (start, middle) => {
    const text = ['first', ...middle, 'next', 'last'];
    const whole = [...start.filter(word => word === 'a'), ...text];
    t.deepEqual((await parse([...start, '--', ...text])).words, whole);
    const {words, exitCode} = await parse([...start, ...text]).catch(error => error);
    t.deepEqual(words ?? exitCode, words ? whole : 2);
  };
  await fc.assert(fc.asyncProperty(starts, middles, check), {seed: 1, numRuns: 150});
});
