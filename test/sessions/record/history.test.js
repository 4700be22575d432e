import path from 'node:path';
import test from 'ava';
import {name} from '../../../dist/agents/index.js';
import {startDesk} from '../../support/desk.js';
import {asLines, envelope, writeSocket} from '../../support/events.js';
import {sequence} from '../../support/recordings.js';
import {request} from '../../support/socket.js';
import {Database} from '../../support/sqlite.js';

const startDaemon = async (t, config = '') => {
  const desk = await startDesk(t);
  desk.write(path.join(desk.ainbHome, 'config.toml'), config);
  await desk.ainb('daemon', 'start');
  let ts = Date.now() - 60_000;
  const send = async (...events) => {
    await writeSocket(desk, asLines(...events.map(event => envelope({ts: ts++, ...event}))));
    await request(desk, 'count');
  };
  const listed = async (text = '') =>
    (await request(desk, 'history', {text, limit: 100})).map(({summary}) => summary).reverse();
  return {desk, send, listed};
};

const prompt = text => ({raw_event: 'UserPromptSubmit', payload: {prompt: text}});
const bash = (event, command) => ({raw_event: event, payload: {tool_name: 'Bash', tool_input: {command}}});
const stop = text => ({raw_event: 'Stop', payload: {last_assistant_message: text}});
const askReminder = {raw_event: 'Notification:permission_prompt'};
const endReminder = {raw_event: 'Notification:idle_prompt'};

const decide = (desk, kind, message) => {
  const [{id}] = desk.sql("SELECT id FROM notifications WHERE raw_event = 'PermissionRequest' ORDER BY ts DESC");
  return {raw_event: `Decision:${kind}`, payload: {message, wait_id: id}};
};

test('prompts, replies and each request once with its outcome, also from an earlier release', async t => {
  const {desk, send, listed} = await startDaemon(t);
  await send(prompt('Ship it'));
  t.deepEqual([await listed(), await request(desk, 'count')], [['Ship it'], 0]);
  await send(askReminder, bash('PermissionRequest', 'make'), askReminder, askReminder);
  t.deepEqual(await listed(), ['Ship it', 'Allow Bash: make']);
  await send(decide(desk, 'deny', 'Denied Bash: make (too slow)'), askReminder, bash('PermissionRequest', 'make'));
  await send(bash('PostToolUse', 'make'), bash('PermissionRequest', 'push'), stop('Shipped'), endReminder, endReminder);
  await send(prompt('<task-notification>done'), endReminder, endReminder);
  const expected = [
    'Ship it',
    'Denied Bash: make (too slow)',
    'Allowed Bash: make',
    'Closed in the pane: Bash: push',
    'Shipped',
    'Waiting for your input',
  ];
  t.deepEqual(await listed(), expected);
  t.deepEqual(await listed('Decision slow'), [expected[1]]);
  const all = await desk.json('history', '--all');
  t.is(all.length, 16);
  t.deepEqual(Object.keys((await desk.json('history'))[0]).sort(), Object.keys(all[0]).sort());

  await desk.ainb('daemon', 'stop');
  new Database(path.join(desk.ainbHome, 'notifications.db'))
    .exec(
      `DROP TRIGGER ainb_history_delete; DROP TABLE ainb_history; DROP TRIGGER ainb_tool_events_delete;
       DROP TABLE ainb_tool_events; DROP TABLE ainb_tool_total; PRAGMA user_version = 3;
       DELETE FROM ainb_values WHERE name = 'history-is-behind'`,
    )
    .close();
  t.deepEqual(await desk.json('history', '--all'), all);
  t.deepEqual(await listed(), expected);
});

test("what was chosen in the pane is read from each agent's recorded events", async t => {
  const {send, listed} = await startDaemon(t);
  for (const [agent, recording, ...expected] of [
    ['claude', 'hook-two-tools', 'Allowed Bash: touch p1', 'Allowed Bash: touch p2', 'Tool finished.'],
    ['claude', 'permission-deny-with-feedback', 'Not run as asked: Bash: touch c.txt', 'Mock reply.'],
    ['claude', 'ask-user-question', 'Answered: Which database?', 'Tool finished.'],
    ['claude', 'idle-prompt', 'Mock reply.'],
    ['codex', 'approve', 'Allowed Bash: touch approved.txt', 'Mock reply 8.'],
    ['codex', 'deny-esc', 'Interrupted: Bash: touch approved.txt'],
    ['gemini', 'approve', 'Allowed shell: touch approved.txt', 'Mock reply 10.'],
    ['opencode', 'deny', 'Denied bash: touch approved.txt'],
  ]) {
    const project = `${agent}~${recording}~`;
    const events = sequence(agent, recording)
      .filter(({payload}) => payload)
      .map(({event = '', payload}) => {
        const {rawEvent} = name(agent, payload, event === 'notify' ? '' : event);
        return {agent, project, session_id: project, raw_event: rawEvent, payload};
      });
    await send(...events);
    t.deepEqual((await listed(project)).slice(1), expected, project);
  }
});

test('past the row cap a prompt outlasts tool events, and then goes in its turn', async t => {
  const {desk, send, listed} = await startDaemon(t, '[notifyd]\nmax_rows = 3\n');
  await send(prompt('first'), stop('one'));
  for (const command of ['a', 'b', 'c']) await send(bash('PreToolUse', command));
  t.deepEqual(await listed(), ['first', 'one']);
  await send(prompt('second'), stop('two'));
  t.deepEqual(await listed(), ['one', 'second', 'two']);
  t.is(desk.sql('SELECT * FROM ainb_history').length, 3);
});
