import test from 'ava';
import {scriptAgent} from '../../support/events.js';
import {eventually} from '../../support/poll.js';
import {listDescendants} from '../../support/processes.js';
import {startScene} from '../../support/scenes.js';

// Like a package's launcher, it starts a second one, and that the real program: here, once it is sent a line.
const launcher = `
const start = STAGE => require('node:child_process').fork(__filename, process.argv.slice(2), {env: {STAGE}});
if (process.env.STAGE === 'real') console.log('child runs'), setInterval(() => {}, 1e6);
else if (process.env.STAGE) start('real');
else process.stdin.once('data', () => start('second'));
`;

for (const hasHook of [true, false]) {
  test(`a session that was resumed in a launcher moves to its child, ${hasHook ? 'at' : 'with no'} hook`, async t => {
    const {desk, tmux} = await startScene(t);
    const earlier = scriptAgent(desk);
    await earlier.start();
    await earlier.end();
    const pane = await tmux.newPane({
      command: [process.execPath, desk.write('bin/claude', launcher), '--resume', earlier.id],
    });
    const rows = async () => (await desk.json('sessions')).map(each => [each.name, each.state, each.pane]);
    await eventually(t, rows, [['shop-7f2a', 'idle', pane]]);
    await tmux.keys(pane, 'Enter');
    await tmux.untilPane(pane, 'child runs');
    const [, child] = listDescendants(Number(await tmux.format('#{pane_pid}', pane)));
    if (hasHook) await scriptAgent(desk, {pane, env: {CLAUDE_PID: `${child.pid}`}}).start();
    await eventually(t, rows, [['shop-7f2a', 'idle', pane]]);
  });
}
