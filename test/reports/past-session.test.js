import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {sessionKey} from '../../dist/core/session.js';
import {startDesk} from '../support/desk.js';
import {asLines, scriptAgent} from '../support/events.js';
import {request} from '../support/socket.js';
import {Database} from '../support/sqlite.js';
import {claudeEntry} from '../support/transcripts.js';

test("an event in History leads to its session's conversation, also once that session is forgotten", async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const replies = Array.from({length: 70}, (_, index) => `n${index}`);
  const transcript = desk.write('old.jsonl', asLines(...replies.map(text => claudeEntry('assistant', text))));
  const [old, next] = ['old', 'next'].map(id => scriptAgent(desk, {id}));
  await old.fire('SessionStart.startup', {transcript_path: transcript});
  await old.fire('Stop', {transcript_path: transcript, last_assistant_message: 'needle'});
  await old.fire('SessionEnd.other', {transcript_path: transcript, reason: 'clear'});
  await old.fire('Stop', {hook_event_name: 'SubagentStop', agent_id: 'sub', transcript_path: 'other.jsonl'});
  await next.fire('SessionStart.startup', {source: 'clear'});
  const listed = async () => (await request(desk, 'rows')).map(({sessionId}) => sessionId);
  t.deepEqual(await listed(), ['next']);

  const [event] = await request(desk, 'history', {text: 'needle', limit: 1});
  const key = sessionKey(event.agent, event.session_id, event.cwd);
  const read = async () => {
    const last = await request(desk, 'conversation', {key});
    const first = await request(desk, 'conversation', {key, before: last.before});
    return [...first.messages, ...last.messages].map(({text}) => text);
  };
  t.deepEqual(await read(), replies);

  await desk.ainb('daemon', 'stop');
  const database = new Database(path.join(desk.ainbHome, 'notifications.db'));
  t.is(database.prepare('DELETE FROM ainb_sessions WHERE key = ?').run(key).changes, 1);
  database.close();
  await desk.ainb('daemon', 'start');
  t.deepEqual(await read(), replies);
  t.deepEqual(await listed(), ['next']);

  const problem = async of => (await request(desk, 'conversation', {key: of})).problem;
  fs.rmSync(transcript);
  t.regex(await problem(key), /was deleted: .*old\.jsonl is missing/);
  for (const other of [sessionKey('claude', 'unknown', ''), sessionKey('claude', '', '/'), '[1,', ''])
    t.regex(await problem(other), /^No conversation is known/);
});
