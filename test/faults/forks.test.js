// Node forks before it runs each hook or tool, and until then the child looks just like the agent.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {endedAgent} from '../support/events.js';
import {eventually} from '../support/poll.js';
import {startScene} from '../support/scenes.js';

test('a resumed session stays with its agent, and does not move to a child that is only forked', async t => {
  const {desk, tmux} = await startScene(t);
  const earlier = await endedAgent(desk);
  // A shell under Node's name can stay in that state, in a subshell.
  const script = desk.write('bin/claude', 'read -r line; (echo forked; read -r line); read -r line');
  const node = path.join(desk.folder('fake'), 'node');
  fs.symlinkSync('/bin/sh', node);
  const pane = await tmux.newPane({command: [node, script, '--resume', earlier.id]});
  const pid = Number(await tmux.format('#{pane_pid}', pane));
  const read = async () => {
    const [{state}] = await desk.json('sessions');
    return {state, ...desk.sql("SELECT session ->> '$.place.processes[0].pid' AS pid FROM ainb_sessions")[0]};
  };
  await eventually(t, read, {state: 'idle', pid});
  await tmux.keys(pane, 'Enter');
  await tmux.untilPane(pane, 'forked');
  t.deepEqual(await read(), {state: 'idle', pid});
});
