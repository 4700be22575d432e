import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {loadCommands} from '../../dist/commands/index.js';
import {nameOf} from '../../dist/commands/support/command.js';
import {makePages} from '../manual/pages.js';
import {repo, startDesk} from '../support/desk.js';

test('the reference and the manual page are current (npm run manual), and the page renders', async t => {
  for (const [name, text] of Object.entries(await makePages()))
    t.is(fs.readFileSync(path.join(repo, name), 'utf8'), text);
  const desk = await startDesk(t);
  const {stdout, stderr} = await desk.run('groff', [
    '-man',
    '-ww',
    '-Tascii',
    '-P-cbou',
    path.join(repo, 'docs/ainb.1'),
  ]);
  t.is(stderr, '');
  t.regex(stdout, /ainb mail send <to> <text\.\.\.>/);
});

test('each command can be loaded alone, by its name', async t => {
  for (const command of await loadCommands())
    t.deepEqual((await loadCommands(nameOf(command))).map(nameOf), [nameOf(command)]);
});

test('--help has examples and --version the version, and neither starts anything', async t => {
  const desk = await startDesk(t);
  for (const args of [['--help'], ['jump', '-h'], ['mail', 'listen', '--help']])
    t.regex((await desk.ainb(...args)).stdout, /Examples:\n +ainb /);
  t.is(
    (await desk.ainb('--version')).stdout,
    `${JSON.parse(fs.readFileSync(path.join(repo, 'package.json'))).version}\n`,
  );
  t.false(fs.existsSync(desk.ainbHome));
});

const completers = {
  bash: 'eval "$(ainb completion bash)"; COMP_WORDS=(ainb mail send --k); COMP_CWORD=3; _ainb; echo "${COMPREPLY[@]}"',
  zsh: 'compdef() { :; }; compadd() { echo "$@"; }; eval "$(ainb completion zsh)"; words=(ainb mail send --k); CURRENT=4; _ainb',
  fish: 'ainb completion fish | source; complete -C "ainb mail send --k"',
};

for (const [shell, script] of Object.entries(completers)) {
  test(`${shell} completes a subcommand's flag`, async t => {
    const desk = await startDesk(t);
    desk.link('ainb', path.join(repo, 'bin/ainb'));
    const {stdout, stderr} = await desk.run(shell, ['-c', script]);
    t.regex(stdout, /--kind/, stderr);
  });
}
