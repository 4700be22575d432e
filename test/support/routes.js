// The daemon's real parts and routes in the test's own process, with no socket, daemon or tmux server.
import './scratch-home.js';
import fs from 'node:fs';
import path from 'node:path';
import {wireDaemon} from '../../dist/daemon/wire.js';
import {ownEvent} from '../../dist/protocol/envelope.js';
import {openTables} from '../../dist/store/tables.js';
import {paths} from '../../dist/system/paths.js';
import {payload} from './recordings.js';

for (const name of Object.keys(process.env)) if (!['HOME', 'PATH'].includes(name)) delete process.env[name];
fs.mkdirSync(paths.spool, {recursive: true});

export const wireRoutes = t => {
  const folder = fs.mkdtempSync(path.join(process.env.HOME, 'state-'));
  const parts = wireDaemon(openTables(path.join(folder, 'notifications.db')), () => {});
  t.teardown(() => {
    for (const part of [parts.intake, parts.tracker, parts.alerts, parts.relay.links]) part.close();
  });
  const from = fields => {
    const peer = {send() {}, isBehind: () => false, onClose: listener => t.teardown(listener), close() {}, ...fields};
    return (name, params) => parts.dispatch(name, params, peer);
  };

  /** Starts a Claude Code session. `who` makes a request as that agent. */
  const addAgent = (project, sessionId) => {
    const cwd = path.join(folder, project);
    const fire = (name, fields) => {
      const data = payload('claude', name, {session_id: sessionId, cwd, ...fields});
      parts.recorder.record([ownEvent({agent: 'claude', sessionId, cwd, project}, data.hook_event_name, data)]);
    };
    fire('SessionStart.startup');
    const session = () => parts.sessionStore.sessions().find(({identity}) => identity.sessionId === sessionId);
    return {key: session().key, name: session().identity.name, who: {sid: sessionId}, session, fire};
  };

  return {
    parts,
    addAgent,
    connect: from,
    command: from({}),
    inbox: from({speaksForUser: true}),
    visitor: from({speaksForUser: true, visitor: 'laptop'}),
  };
};
