import test from 'ava';
import {findAgent} from '../../dist/agents/index.js';
import {chooseShell} from '../../dist/shell/agent-pane.js';
import {planResume} from '../../dist/shell/resume-flags.js';

const plan = (agent, flags, definition) =>
  planResume(
    findAgent(agent).launch,
    {agent, program: agent, flags: flags.split(' ').filter(Boolean), words: ['ID']},
    definition,
  );

test('a flag that the definition always adds is not given again, and any other is', t => {
  const flags = '--model o3 --sandbox read-only';
  for (const [definition, args] of [
    ["alias codex='codex --model o3'", '--sandbox read-only ID'],
    ['codex () \n{ \n    command ~/bin/codex --sandbox=read-only "$@"\n}', '--model o3 ID'],
    ["alias codex='codex --model other'", `${flags} ID`],
    [
      'codex () { if [ -d x ]; then command codex --sandbox read-only "$@"; else command codex "$@"; fi; }',
      `${flags} ID`,
    ],
  ])
    t.deepEqual(plan('codex', flags, definition), {args: args.split(' '), unwanted: []});
});

test('a definition that skips permissions is passed over, unless the resume has that flag too', t => {
  const definition = "alias gemini='apt-get -y update; gemini --yolo'";
  t.deepEqual(plan('gemini', '', definition), {args: ['ID'], unwanted: ['--yolo']});
  t.deepEqual(plan('gemini', '--yolo', definition), {args: ['ID'], unwanted: []});
});

test("tmux's default command names the shell, and whether it logs in", t => {
  const choose = command => Object.values(chooseShell(command)).join();
  t.deepEqual(['', '"${SHELL}"', 'reattach-to-user-namespace -l /bin/zsh', 'exec fish', 'htop'].map(choose), [
    ',true',
    ',false',
    '/bin/zsh,true',
    'fish,false',
    ',true',
  ]);
});
