import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'ava';

process.env.AINB_HOME = fs.mkdtempSync(path.join(os.tmpdir(), 'ainb-starts-'));
test.after.always(() => fs.rmSync(process.env.AINB_HOME, {recursive: true}));

test('a long first turn is taken for silence only if the agent would have reported its start', async t => {
  // The paths are fixed as the modules load.
  const {configureAgents} = await import('../../dist/agents/index.js');
  const {createSession, withTurn} = await import('../../dist/core/session.js');
  const {followStarts} = await import('../../dist/lifecycle/start-watch.js');
  fs.mkdirSync(path.join(process.env.AINB_HOME, 'starts'));
  fs.writeFileSync(path.join(process.env.AINB_HOME, 'starts/one'), 'running\n');
  const pane = {socket: '/s', serverPid: 1, id: '%1'};
  const stateAfterAMinute = events => {
    configureAgents({robo: {events}});
    const names = {agent: 'robo', sessionId: '', name: 'one', key: 'one', cwd: '/', project: ''};
    const started = withTurn(createSession(names, Date.now() - 60_000, 'stand-in'), {state: 'working'});
    let session = {...started, start: {id: 'one', stage: 'running', pane}};
    const store = {
      live: () => [session],
      put: changed => {
        session = changed;
      },
    };
    followStarts(store, {agentProcesses: [{agent: 'robo', args: [], pane}]}, new Set());
    return session.turn.state;
  };
  t.deepEqual([{end: 'done'}, {begin: 'working', end: 'done'}].map(stateAfterAMinute), ['working', 'idle']);
});
