import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import {payload} from './recordings.js';
import {repo} from './repo.js';

/** A plain script that speaks for one session, with real recorded payloads, through the real hook. */
export const scriptAgent = (
  desk,
  {id = '7f2a', project = 'shop', agent = 'claude', cwd = desk.folder(project), ...options} = {},
) => {
  const fire = (name, fields) => desk.hook(agent, payload('claude', name, {session_id: id, cwd, ...fields}), options);
  return {
    id,
    cwd,
    fire,
    start: () => fire('SessionStart.startup'),
    prompt: (prompt = 'hello') => fire('UserPromptSubmit', {prompt}),
    ask: (command = 'touch a.txt') => fire('PermissionRequest.Bash', {tool_input: {command}}),
    stop: (message = 'All done.') => fire('Stop', {last_assistant_message: message}),
    fail: () => fire('StopFailure.rate_limit'),
    end: () => fire('SessionEnd.other'),
  };
};

/**
 * A session named shop-7f2a that has ended, for a test that runs a program which resumes it. Every daemon sees every
 * process on the machine, so no other test may have a session with its id.
 */
export const endedAgent = async desk => {
  const agent = scriptAgent(desk, {id: `7f2a-${randomUUID()}`});
  await agent.start();
  await agent.end();
  return agent;
};

export const envelope = (fields = {}) => ({
  protocol_version: 1,
  agent: 'claude',
  raw_event: 'Stop',
  session_id: '7f2a',
  cwd: '/home/dev/shop',
  project: 'shop',
  ts: Date.now(),
  payload: {},
  ...fields,
});

export const asLines = (...values) => values.map(value => `${JSON.stringify(value)}\n`).join('');

/** Writes to the daemon's socket and closes. Resolves to whatever came back. */
export const writeSocket = (desk, bytes) =>
  new Promise((resolve, reject) => {
    let reply = '';
    const socket = net.connect(path.join(desk.ainbHome, 'notify.sock'), () => socket.end(bytes));
    socket.on('data', chunk => {
      reply += chunk;
    });
    socket.on('error', reject).on('close', () => resolve(reply));
  });

export const rowCount = desk => desk.sql('SELECT count(*) AS n FROM notifications')[0]?.n ?? 0;

/** Each session's state, by project. */
export const states = async desk =>
  Object.fromEntries((await desk.json('sessions')).map(({project, state}) => [project, state]));

export const noAutostart = {AINB_AUTOSTART: '0'};

/** Runs the hook that waits for an answer, and resolves with the decision that it gives the agent, if any. */
export const askToUse = (desk, tool_name, tool_input, id = '7f2a') => {
  const fields = {hook_event_name: 'PermissionRequest', tool_name, tool_input};
  const input = JSON.stringify({...fields, session_id: id, cwd: desk.folder('shop')});
  const hook = desk.run(path.join(repo, 'hooks/ask.sh'), [], {env: {AINB_AGENT: 'claude'}, input});
  return hook.then(({stdout}) => (stdout.trim() ? JSON.parse(stdout).hookSpecificOutput.decision : undefined));
};

export const askFor = (desk, command, id) =>
  askToUse(desk, 'Bash', {command}, id).then(decision => decision?.behavior ?? 'none');

export const countDecisions = desk =>
  desk.sql("SELECT raw_event FROM notifications WHERE raw_event LIKE 'Decision:%'").length;

/** Ends every waiting hook with no answer. A hook would outlive the daemon alone, but not the loss of its pipe. */
export const endWaitingHooks = async desk => {
  await desk.ainb('daemon', 'stop');
  fs.rmSync(path.join(desk.ainbHome, 'replies'), {recursive: true, force: true});
};
