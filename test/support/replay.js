import {judge} from '../../dist/agents/claude/session-file.js';
import {findAgent, interpret, name} from '../../dist/agents/index.js';
import {statusOf} from '../../dist/core/entries.js';
import {countRows} from '../../dist/core/items.js';
import {reduce} from '../../dist/core/reducer.js';
import {createSession, withTurn} from '../../dist/core/session.js';
import {sequence} from './recordings.js';

export const newSession = (fields = {}) =>
  createSession(
    {key: 'k', agent: 'claude', sessionId: 's', name: 'shop-s', cwd: '/shop', project: 'shop', ...fields},
    0,
  );

export const applySignals = (signals, session = newSession()) =>
  signals.reduce((current, signal, index) => reduce(current, signal, {id: `e${index}`, at: index}), session);

export const outcomeOf = sessions =>
  `${sessions.map(({turn}) => turn.state).join()} ${countRows(sessions.map(statusOf)).unread}`;

/** What the person recording saw in Claude Code's session file. */
const readObservation = action => {
  const [, status, waitingFor = ''] = /PID\.json=\{'status': '(\w+)'(?:, 'waitingFor': '([^']*)')?/.exec(action) ?? [];
  return status && {status, waitingFor};
};

/** An end that is held for the driver to explain gets the pass that it would get in the daemon, with no pane to read. */
const settle = async session => {
  if (!session.turn.heldEnd) return session;
  const now = session.turn.lastEventAt + 2000;
  const signal = await findAgent(session.identity.agent)
    .createDriver({schedule: () => {}})
    .observe(session, {now, pane: null});
  return signal ? reduce(session, signal, {id: 'settled', at: now}) : session;
};

/** Replays a recording through an agent's parser and the reducer. Returns the sessions' states, then the count. */
export const replay = async (agentId, recording) => {
  const sessions = new Map();
  for (const [index, line] of sequence(agentId, recording).entries()) {
    const at = line.t_ms ?? line.ms;
    const file = line.action && readObservation(line.action);
    for (const [id, session] of file ? sessions : []) {
      const signal = judge(session, {...file, statusUpdatedAt: at - 300}, at);
      if (signal) sessions.set(id, reduce(session, signal, {id: `seen${index}`, at}));
    }
    if (!line.payload) continue;
    const {rawEvent, sessionId} = name(agentId, line.payload, line.event === 'notify' ? '' : (line.event ?? ''));
    const signal = interpret(agentId, rawEvent, line.payload);
    if (signal.kind === 'telemetry' && !sessions.has(sessionId)) continue;
    const session = sessions.get(sessionId) ?? newSession({agent: agentId, sessionId});
    sessions.set(sessionId, withTurn(reduce(session, signal, {id: `e${index}`, at}), {lastEventAt: at}));
  }
  return outcomeOf(await Promise.all([...sessions.values()].map(settle))).trim();
};
