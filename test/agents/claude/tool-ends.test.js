import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {compareNames} from '../../../dist/ingest/spool-reader.js';
import {parseSpoolFile} from '../../../dist/protocol/spool-file.js';
import {scriptModule} from '../../support/claude-module.js';
import {startDesk} from '../../support/desk.js';
import {noAutostart, scriptAgent} from '../../support/events.js';
import {eventually} from '../../support/poll.js';

const session = {env: {CLAUDE_PID: `${process.pid}`, CLAUDE_CODE_SESSION_ATTENDED: '1'}};

const start = async (t, options) => {
  const desk = await startDesk(t, {env: noAutostart, ...options});
  await desk.ainb('install', '--claude');
  await desk.ainb('daemon', 'stop');
  const spool = desk.folder('.agents-in-a-box/spool');
  const readSpool = () =>
    fs
      .readdirSync(spool)
      .sort(compareNames)
      .map(name => parseSpoolFile(fs.readFileSync(path.join(spool, name))));
  return {desk, readSpool, inside: await scriptModule(desk, session)};
};

test('the module writes what the hook writes, and starts one process for each session', async t => {
  const {desk, inside, readSpool} = await start(t, {homeName: "o'brien é"});
  const fields = {tool_response: 'a\0end\n"é"'};
  await scriptAgent(desk, session).fire('PostToolUse.Bash', fields);
  t.is(await inside.fire('PostToolUse.Bash', fields), 'passed on');
  await inside.fire('PostToolBatch');
  const [hooked, written, batch] = readSpool();
  t.deepEqual(written, {...hooked, fields: {...hooked.fields, cwd: desk.folder('shop')}});
  t.is(JSON.parse(batch.body).hook_event_name, 'PostToolBatch');
  t.is(inside.runs.length, 1);
  await inside.fire('PostToolBatch', {session_id: 'cleared'});
  t.is(inside.runs.length, 2);
});

test('an event that may not be written goes through the hook', async t => {
  const {inside, readSpool} = await start(t);
  inside.api.fs.write = () => Promise.reject(new Error('over 4 MiB'));
  await inside.fire('PostToolUse.Bash', {tool_response: 'x'.repeat(5 << 20)});
  const [{body, fields, isComplete}] = readSpool();
  t.deepEqual([JSON.parse(body).tool_response.length, fields.agent, isComplete], [5 << 20, 'claude', true]);
});

test('a session that outlives an uninstall writes nothing, and goes on', async t => {
  const {desk, inside, readSpool} = await start(t);
  await inside.fire('PostToolBatch');
  fs.rmSync(path.join(desk.ainbHome, 'hooks/notify.sh'));
  t.is(await inside.fire('PostToolBatch'), 'passed on');
  t.is(readSpool().length, 1);
});

test('the end of a call closes its request, though no other event follows', async t => {
  const {desk, inside} = await start(t);
  await desk.ainb('daemon', 'start');
  await scriptAgent(desk, session).ask();
  t.is(await desk.count(), 1);
  await inside.fire('PostToolUse.Bash', {tool_input: {command: 'touch a.txt'}});
  await eventually(t, () => desk.sql("SELECT 1 FROM notifications WHERE raw_event = 'PostToolUse'").length, 1);
  t.is(await desk.count(), 0);
});
