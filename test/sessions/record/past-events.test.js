import path from 'node:path';
import test from 'ava';
import {name} from '../../../dist/agents/index.js';
import {findPastEvents} from '../../../dist/sessions/record/past-events.js';
import {openTables} from '../../../dist/store/tables.js';
import {startDesk} from '../../support/desk.js';
import {asLines, envelope, writeSocket} from '../../support/events.js';
import {sequence} from '../../support/recordings.js';
import {request} from '../../support/socket.js';

/** The tables are read once the daemon has stored the events and stopped. */
const store = async (t, events) => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const start = Date.now() - 60_000;
  await writeSocket(desk, asLines(...events.map((event, index) => envelope({ts: start + index, ...event}))));
  await request(desk, 'count');
  const printed = await desk.json('history');
  await desk.ainb('daemon', 'stop');
  const tables = openTables(path.join(desk.ainbHome, 'notifications.db'));
  t.teardown(() => tables.close());
  const list = async query =>
    (await findPastEvents(tables, {text: '', agent: '', all: false, limit: 500, ...query}))
      .map(({what}) => what)
      .reverse();
  return {tables, list, printed};
};

test("every agent's events are named in the same words", async t => {
  const agents = ['codex', 'copilot', 'gemini', 'kimi', 'opencode', 'qwen'];
  const events = agents.flatMap(agent =>
    sequence(agent, 'approve')
      // Some recordings have each event twice, under an older hook's name too.
      .filter(({payload, event}) => payload && event !== 'notify' && !(agent === 'copilot' && /^[A-Z]/.test(event)))
      .map(({event = '', payload}) => ({agent, raw_event: name(agent, payload, event).rawEvent, payload})),
  );
  const {list} = await store(t, events);
  for (const agent of agents) t.deepEqual(await list({agent}), ['prompt', 'request', 'reply'], agent);
});

test('one spelling can mean several things, and a payload is read only once', async t => {
  const asking = tool_name => ({
    raw_event: 'PermissionRequest',
    payload: {tool_name, tool_input: {plan: 'a'.repeat(200_000)}},
  });
  const own = raw_event => ({agent: 'ainb', session_id: raw_event, raw_event, payload: {message: 'Hello'}});
  const named = [
    ['started', {raw_event: 'SessionStart'}],
    ['tool', {raw_event: 'PreToolUse'}],
    ['request', asking('Bash')],
    ['question', asking('AskUserQuestion')],
    ['plan', asking('ExitPlanMode')],
    ['subagent', {raw_event: 'Stop', payload: {agent_id: 'helper'}}],
    ['reply', {raw_event: 'Stop'}],
    ['idle', {raw_event: 'Notification:idle_prompt'}],
    ['failed', {raw_event: 'StopFailure'}],
    ['other', {raw_event: 'Unheard'}],
    ['exited', {raw_event: 'SessionEnd'}],
    ['note', own('Note')],
    ['mail', own('Mail')],
  ];
  const {tables, list, printed} = await store(
    t,
    named.map(([, event]) => event),
  );
  const words = named.map(([what]) => what);
  t.deepEqual(await list({all: true}), words);
  tables.events.find = () => t.fail('A payload was read again.');
  t.deepEqual(await list({all: true}), words);
  t.false('what' in printed[0]);
});
