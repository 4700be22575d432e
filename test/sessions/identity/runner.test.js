// The hook names a pid namespace that the daemon cannot see into, as it does from a virtual machine.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {formatSpoolFile} from '../../../dist/protocol/spool-file.js';
import {states} from '../../support/events.js';
import {payload} from '../../support/recordings.js';
import {startScene, untilCounts} from '../../support/scenes.js';

test('an agent that cannot be seen is not gone for that, but is once its pane is back at the shell', async t => {
  const {desk, tmux} = await startScene(t);
  const pane = await tmux.newPane();
  await tmux.type(pane, "sh -c 'echo in$((1))side; read -r line; :'\r");
  await tmux.untilPane(pane, 'in1side');
  // Outside the sandbox, no process has this pid.
  const fields = {agent: 'claude', tmux: tmux.paneEnv(pane).TMUX, pane, pidspace: 'pid:[7]', CLAUDE_PID: '4000000'};
  const event = JSON.stringify(payload('claude', 'PermissionRequest.Bash'));
  fs.mkdirSync(path.join(desk.ainbHome, 'spool'), {recursive: true});
  fs.writeFileSync(path.join(desk.ainbHome, 'spool/1.0'), formatSpoolFile(fields, Buffer.from(event)));
  await untilCounts(tmux, {unread: 1, blocked: 1});
  t.like(await desk.json('sessions'), [{state: 'blocked', pane}]);
  await tmux.keys(pane, 'Enter');
  await untilCounts(tmux, {});
  t.deepEqual(await states(desk), {project: 'gone'});
});
