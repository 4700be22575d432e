import {spawn} from 'node:child_process';
import {once} from 'node:events';
import test from 'ava';
import {hasExited} from '../../dist/sessions/observe/locator.js';
import {eventually} from '../support/poll.js';

test('a killed agent has exited between passes too, even if its parent never collects it', async t => {
  const parent = spawn('sh', ['-c', 'tail -f /dev/null & echo $!; exec cat'], {env: {PATH: process.env.PATH}});
  t.teardown(() => parent.kill());
  const pid = Number(`${await once(parent.stdout, 'data')}`);
  parent.stdin.write('cat runs\n');
  await once(parent.stdout, 'data');
  const session = {place: {processes: [{pid}]}};
  const before = hasExited(session);
  process.kill(pid, 'SIGKILL');
  t.false(before);
  await eventually(t, () => hasExited(session), true);
  t.true(process.kill(pid, 0), 'its pid is still taken');
});
