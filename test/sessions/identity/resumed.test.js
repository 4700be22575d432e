import test from 'ava';
import {endedAgent, scriptAgent} from '../../support/events.js';
import {eventually, until} from '../../support/poll.js';
import {listDescendants, signal, untilDead} from '../../support/processes.js';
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
    const earlier = await endedAgent(desk);
    const pane = await tmux.newPane({
      command: [process.execPath, desk.write('bin/claude', launcher), '--resume', earlier.id],
    });
    const rows = async () => (await desk.json('sessions')).map(each => [each.name, each.state, each.pane]);
    await eventually(t, rows, [['shop-7f2a', 'idle', pane]]);
    await tmux.keys(pane, 'Enter');
    await tmux.untilPane(pane, 'child runs');
    const [, child] = listDescendants(Number(await tmux.format('#{pane_pid}', pane)));
    if (hasHook) await scriptAgent(desk, {id: earlier.id, pane, env: {CLAUDE_PID: `${child.pid}`}}).start();
    await eventually(t, rows, [['shop-7f2a', 'idle', pane]]);
  });
}

for (const hasHook of [true, false]) {
  test(`a launcher that outlives its child, ${hasHook ? 'which fired hooks' : 'which fired none'}, is not the session coming back`, async t => {
    const {desk, tmux, screen} = await startScene(t);
    const earlier = await endedAgent(desk);
    const lingering = desk.write('bin/claude', `${launcher} setInterval(() => {}, 1e6);`);
    const pane = await tmux.newPane({command: [process.execPath, lingering, '--resume', earlier.id]});
    const state = async () => (await desk.json('sessions')).find(({name}) => name === 'shop-7f2a').state;
    await tmux.keys(pane, 'Enter');
    await tmux.untilPane(pane, 'child runs');
    const [, child] = listDescendants(Number(await tmux.format('#{pane_pid}', pane)));
    const resumed = scriptAgent(desk, {id: earlier.id, pane, env: {CLAUDE_PID: `${child.pid}`}});
    if (hasHook) await resumed.start();
    await eventually(t, state, 'idle');

    if (hasHook) await resumed.end();
    signal(child.pid, 'SIGKILL');
    await untilDead(child.pid);
    await until(async () => (await state()) === 'gone');
    desk.write(`${desk.bin}/claude`, '#!/bin/sh\necho "resumed with $*"; exec cat', {mode: 0o755});
    t.like(await desk.ainb('jump', 'shop-7f2a', '--resume', '--client', screen.client), {code: 0, stderr: ''});
    await screen.until('resumed with --resume 7f2a-');
  });
}
