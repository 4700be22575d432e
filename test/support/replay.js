import {countSessions} from '../../dist/core/items.js';
import {reduce} from '../../dist/core/reducer.js';
import {createSession} from '../../dist/core/session.js';
import {judge} from '../../dist/hosts/claude/session-file.js';
import {findHost, interpret, name} from '../../dist/hosts/index.js';
import {sequence} from './recordings.js';

export const newSession = (fields = {}) =>
  createSession(
    {key: 'k', agent: 'claude', sessionId: 's', name: 'shop-s', cwd: '/shop', project: 'shop', ...fields},
    0,
  );

export const applySignals = (signals, session = newSession()) =>
  signals.reduce((current, signal, index) => reduce(current, signal, {id: `e${index}`, at: index}), session);

export const outcomeOf = sessions => `${sessions.map(({state}) => state).join()} ${countSessions(sessions).unread}`;

/** What the person recording saw in Claude Code's session file. */
const readObservation = action => {
  const [, status, waitingFor = ''] = /PID\.json=\{'status': '(\w+)'(?:, 'waitingFor': '([^']*)')?/.exec(action) ?? [];
  return status && {status, waitingFor};
};

/** An end that is held for the link to explain gets the pass that it would get in the daemon, with no pane to read. */
const settle = async session => {
  if (!session.held) return session;
  const now = session.lastEventAt + 2000;
  const signal = await findHost(session.agent).link({}).observe(session, {now, pane: null});
  return signal ? reduce(session, signal, {id: 'settled', at: now}) : session;
};

/** Replays a recording through a host's parser and the reducer. Gives the sessions' states, then the count. */
export const replay = async (host, recording) => {
  const sessions = new Map();
  for (const [index, line] of sequence(host, recording).entries()) {
    const at = line.t_ms ?? line.ms;
    const file = line.action && readObservation(line.action);
    for (const [id, session] of file ? sessions : []) {
      const signal = judge(session, {...file, statusUpdatedAt: at - 300}, at);
      if (signal) sessions.set(id, reduce(session, signal, {id: `seen${index}`, at}));
    }
    if (!line.payload) continue;
    const {rawEvent, sessionId} = name(host, line.payload, line.event === 'notify' ? '' : (line.event ?? ''));
    const signal = interpret(host, rawEvent, line.payload);
    if (signal.kind === 'telemetry' && !sessions.has(sessionId)) continue;
    const session = sessions.get(sessionId) ?? newSession({agent: host, sessionId});
    sessions.set(sessionId, {...reduce(session, signal, {id: `e${index}`, at}), lastEventAt: at});
  }
  return outcomeOf(await Promise.all([...sessions.values()].map(settle))).trim();
};
