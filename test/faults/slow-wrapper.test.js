import {spawn} from 'node:child_process';
import {once} from 'node:events';
import test from 'ava';
import {watchProcesses} from '../../dist/sessions/observe/newcomers.js';
import {startDesk} from '../support/desk.js';
import {isAlive} from '../support/processes.js';

test('a shell that turns into an agent after a long time is still noticed', async t => {
  const desk = await startDesk(t);
  desk.link('claude', '/bin/sh');
  const shell = spawn('/bin/sh', ['-c', "sh -c 'echo $$; read -r _'; exec claude -c 'echo; read -r _'"], {
    env: desk.env,
  });
  const child = Number(await once(shell.stdout, 'data'));
  const hasNewcomer = watchProcesses(() => [shell.pid, child].filter(isAlive));
  t.false(Array.from({length: 20}, hasNewcomer).some(Boolean));
  shell.stdin.write('\n');
  await once(shell.stdout, 'data');
  t.true(hasNewcomer());
});
