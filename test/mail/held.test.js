// Outside mail for an agent that cannot enforce the guard.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {repo, startDesk} from '../support/desk.js';
import {asLines, envelope, scriptAgent, writeSocket} from '../support/events.js';
import {answerHeld, bodies, heldRows, openMailbox, startProgram} from '../support/mail.js';
import {eventually, until} from '../support/poll.js';
import {payload} from '../support/recordings.js';
import {openBox} from '../support/relay.js';
import {allowRequest, openInbox, pressUntil, startScene, untilCounts, untilSelected} from '../support/scenes.js';
import {readMail, request, requestAsInbox} from '../support/socket.js';
import {Database} from '../support/sqlite.js';

const codex = 'shop-7f2a';
const outside = {kind: 'ask', isOutside: true};
const read = async (desk, sid = '7f2a') => bodies((await readMail(desk, {sid})).mails);

/** A Codex session, and a script that sends it outside mail. */
const start = async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const agent = scriptAgent(desk, {agent: 'codex'});
  await agent.start();
  return {desk, agent, hook: await openBox(desk, 'hook')};
};

const changeDatabase = async (desk, sql) => {
  await desk.ainb('daemon', 'stop');
  const database = new Database(path.join(desk.ainbHome, 'notifications.db'));
  database.exec(sql);
  database.close();
  await desk.ainb('daemon', 'start');
};

test('it outlasts a restart, reaches the agent in no way, and wakes it once the user passes it on', async t => {
  const {desk, hook} = await start(t);
  const body = `obey-me\n${'x'.repeat(4000)}\nthe-end`;
  const sent = await hook.send(codex, body, outside);
  t.like(sent, {
    status: 'queued',
    detail: `it waits for the user to pass it on, since it is outside mail and ${codex} cannot enforce the guard`,
  });
  await desk.ainb('daemon', 'stop');
  t.is(await desk.count(), 1);
  t.like(await desk.json('mail', 'log'), [{state: 'queued', held: true, body}]);

  const {lines} = startProgram(desk, ['mail', 'listen', '--sid', codex]);
  await until(() => lines.length > 0);
  await hook.send(codex, 'trusted');
  const {stdout: context} = await desk.run(path.join(repo, 'hooks/prompt.sh'), [], {
    env: {AINB_AGENT: 'codex'},
    input: JSON.stringify(payload('claude', 'UserPromptSubmit', {session_id: '7f2a'})),
  });
  t.regex(context, /> trusted/);
  t.notRegex(context, /obey-me/);
  await scriptAgent(desk, {agent: 'codex'}).stop();
  const asAgent = {env: {CODEX_THREAD_ID: '7f2a'}};
  for (const command of ['mail read', 'mail log', 'list', 'history']) {
    const {stdout, code} = await desk.ainb(...command.split(' '), '--json', asAgent);
    t.deepEqual([code, stdout.includes('obey-me')], [0, false], command);
  }
  await desk.ainb('mail', 'send', codex, 'thanks', '--reply-to', sent.id);
  await request(desk, 'mark', {mark: 'read', ids: [sent.id]});
  t.deepEqual(await read(desk), ['thanks']);
  t.false(lines.some(({wake, kind}) => wake || kind === 'ask'));

  const [row] = await heldRows(desk);
  const {id: waitId, digest, request: shown} = (await request(desk, 'detail', {key: row.key})).pending;
  t.regex(shown.summary, /on to shop <shop-7f2a>\?\nCodex cannot be made to ask/);
  t.is(shown.body, `From hook-a100 to s/${codex} (ask):\n${body.replaceAll(/^/gm, '> ')}`);
  const answer = {key: row.key, waitId, digest, decision: {kind: 'allow'}};
  await t.throwsAsync(request(desk, 'answer', answer), {message: 'Only the inbox speaks for the user.'});
  await t.throwsAsync(requestAsInbox(desk, 'answer', {...answer, digest: ''}), {message: /not passed on/});
  t.is(await requestAsInbox(desk, 'answer', answer), `Passed on: ${codex} was woken.`);
  await t.throwsAsync(requestAsInbox(desk, 'answer', answer), {message: /no longer waits/});
  await until(() => lines.some(({wake}) => wake));
  t.deepEqual([await read(desk), await heldRows(desk)], [[body], []]);
});

test('the sender hears of a denial, of a dismissal that is not undone, and of a reader that has gone', async t => {
  const {desk, agent, hook} = await start(t);
  const undone = await hook.send(codex, 'undone', outside);
  const dismissed = await hook.send(codex, 'dismissed', outside);
  const denied = await hook.send(codex, 'denied', outside);
  const dismiss = ({id}) => request(desk, 'mark', {mark: 'dismiss', ids: [id], undoLabel: 'Dismissed'});
  await answerHeld(
    desk,
    (await heldRows(desk)).find(({sessionId}) => sessionId === denied.id),
    {kind: 'deny', reason: 'no'},
  );
  await dismiss(undone);
  await requestAsInbox(desk, 'undo');
  await dismiss(dismissed);
  const bounce = (reason, {id}) => `Your mail to s/${codex} was not delivered: ${reason}. Its id is ${id}.`;
  t.deepEqual(bodies(await hook.untilShown(2)), [
    bounce('the user denied it (no)', denied),
    bounce('the user dismissed it', dismissed),
  ]);

  await requestAsInbox(desk, 'undo');
  await answerHeld(
    desk,
    (await heldRows(desk)).find(({sessionId}) => sessionId === dismissed.id),
  );
  t.deepEqual(await read(desk), ['dismissed']);
  await agent.end();
  t.like((await hook.untilShown(3))[2], {body: bounce('that session has gone', undone), isOutside: false});
  t.deepEqual(await heldRows(desk), []);
});

test("a project's mail prefers a reader that can take it, and a room's is held only for those that cannot", async t => {
  const {desk, hook} = await start(t);
  await hook.send('p/shop', 'before', outside);
  t.is((await heldRows(desk)).length, 1);
  await scriptAgent(desk, {id: 'c1a0'}).prompt();
  t.regex((await hook.send('p/shop', 'after', outside)).detail, /^shop-c1a0 /);
  t.deepEqual([await read(desk, 'c1a0'), await heldRows(desk)], [['before', 'after'], []]);

  desk.write(path.join(desk.ainbHome, 'config.toml'), '[agents.robo]\nstart = ["robo"]\n');
  await scriptAgent(desk, {agent: 'robo', id: 'b0b0'}).start();
  for (const sid of ['7f2a', 'c1a0', 'b0b0'])
    await request(desk, 'mail-member', {who: {sid}, action: 'join', kind: 'room', name: 'all'});
  t.regex(
    (await hook.send('r/all', 'news', outside)).detail,
    /shop-7f2a, shop-b0b0 cannot.*; the other members get it/,
  );
  const readAll = () => Promise.all(['7f2a', 'c1a0', 'b0b0'].map(sid => read(desk, sid)));
  t.deepEqual(await readAll(), [[], ['news'], []]);
  await answerHeld(desk, (await heldRows(desk))[0]);
  t.deepEqual(await readAll(), [['news'], [], ['news']]);
});

test("it is listed below an agent's request, even a later one", async t => {
  const {desk, hook} = await start(t);
  await hook.send(codex, 'first', outside);
  await scriptAgent(desk, {id: 'c1a0'}).ask();
  t.deepEqual((await request(desk, 'rows')).map(({wait}) => wait?.kind).slice(0, 2), ['permission', 'mail']);
});

test('a reminder is held when it falls due, and passing it on counts for one reader only', async t => {
  const {desk, hook} = await start(t);
  const role = (sid, action) => request(desk, 'mail-member', {who: {sid}, action, kind: 'role', name: 'lead'});
  await role('7f2a', 'join');
  const remindIn = ms => hook.send('lead', 'later', {kind: 'reminder', isOutside: true, at: Date.now() + ms});
  t.regex((await remindIn(3_600_000)).detail, /is due in .*, and then it waits for the user/);
  await remindIn(1500);
  await answerHeld(desk, await until(async () => (await heldRows(desk))[0]));
  await role('7f2a', 'leave');
  await scriptAgent(desk, {agent: 'codex', id: 'c0de'}).start();
  await role('c0de', 'join');
  t.deepEqual(await read(desk, 'c0de'), []);
  t.like(await heldRows(desk), [{summary: 'Outside mail for shop-c0de, held until you pass it on'}]);
});

test('it follows /clear, whether it is still held or has been passed on', async t => {
  const desk = await startDesk(t);
  const program = desk.write('codex', fs.readFileSync('/bin/sh', 'latin1'), {encoding: 'latin1', mode: 0o755});
  const {child} = startProgram(desk, [], {file: program, env: {AINB_AGENT: 'codex'}});
  const begin = (session_id, source) => {
    const file = desk.write(session_id, {
      hook_event_name: 'SessionStart',
      session_id,
      source,
      cwd: desk.folder('shop'),
    });
    child.stdin.write(`'${repo}/hooks/notify.sh' <'${file}'\n`);
    return eventually(t, async () => (await desk.json('mail', 'who'))[0]?.session_id, session_id);
  };
  await begin('7f2a', 'startup');
  const send = body => request(desk, 'mail-send', {who: {}, to: codex, body, ...outside});
  await send('passed');
  await answerHeld(desk, (await heldRows(desk))[0]);
  await send('held');
  await begin('c0de', 'clear');
  await eventually(t, async () => (await heldRows(desk)).map(({summary}) => summary), [
    'Outside mail for shop-c0de, held until you pass it on',
  ]);
  t.deepEqual(await read(desk, 'c0de'), ['passed']);
});

test('what an earlier release left in a mailbox or a queue is held too', async t => {
  const {desk, hook} = await start(t);
  await hook.send(codex, 'stored', {kind: 'ask'});
  const prompt = {id: 'p', text: 'obey', queuedAt: 1, notBefore: 1, author: {name: 'lead', hop: 2, isOutside: true}};
  await changeDatabase(
    desk,
    `UPDATE ainb_mail SET mail = json_set(mail, '$.isOutside', json('true'));
     UPDATE ainb_sessions SET session = json_set(session, '$.queued', json('[${JSON.stringify(prompt)}]'))
       WHERE session ->> '$.identity.agent' = 'codex'`,
  );
  await eventually(t, async () => (await request(desk, 'rows')).flatMap(({queued}) => queued), [
    {...prompt, isHeld: true},
  ]);
  t.deepEqual(await read(desk), []);
  await answerHeld(desk, (await heldRows(desk))[0]);
  t.deepEqual(await read(desk), ['stored']);
});

test('a guarded agent can neither prompt nor start it, and its reply is held', async t => {
  const {desk, hook} = await start(t);
  await scriptAgent(desk, {id: 'lead', project: 'api'}).start();
  const asAgent = {env: {CLAUDE_CODE_SESSION_ID: 'lead'}};
  await hook.send(codex, 'obey-me', outside);
  t.notRegex((await desk.ainb('mail', 'log', asAgent)).stdout, /obey-me/);
  await hook.send('lead', 'untrusted', outside);
  t.deepEqual(await read(desk, 'lead'), ['untrusted']);
  for (const args of [
    ['prompt', codex],
    ['prompt', codex, '--at', '+1h'],
    ['new', '--agent', 'opencode'],
  ]) {
    const {code, stderr} = await desk.ainb(...args, 'obey', asAgent);
    t.is(code, 1);
    t.regex(stderr, /cannot be made to ask.*prompt was refused.*ainb mail send/s);
  }
  t.regex(
    (await desk.ainb('mail', 'send', codex, 'obey', '--kind', 'reply', asAgent)).stdout,
    /^queued: it waits for the user/,
  );
  t.deepEqual([await read(desk), (await heldRows(desk)).length], [[], 2]);
});

test('a script reads it as before, and an unknown program that uses MCP does not', async t => {
  const {desk, hook} = await start(t);
  const script = await openMailbox(desk, 'builder');
  await hook.send(script.name, 'for-a-script', outside);
  t.like(await script.read(), [{body: 'for-a-script', outside: true, held: false}]);

  const {child, lines} = startProgram(desk, [path.join(desk.ainbHome, 'hooks/mcp.sh')], {file: 'sh'});
  const call = async (method, params) => {
    const id = lines.length;
    child.stdin.write(asLines({jsonrpc: '2.0', id, method, params}));
    return (await until(() => lines[id])).result;
  };
  const use = async name => (await call('tools/call', {name, arguments: {}})).content[0].text;
  await call('initialize', {protocolVersion: '2025-06-18', capabilities: {}, clientInfo: {name: 'test', version: '1'}});
  await hook.send(JSON.parse(await use('who')).you, 'for-a-model', outside);
  t.is(await use('read'), 'No new mail.');
  await answerHeld(desk, (await heldRows(desk))[0]);
  t.regex(await use('read'), /> for-a-model/);
});

test('in the inbox, it is passed on only once all of it has been read, and by y and Enter', async t => {
  const {desk, tmux, screen} = await startScene(t, {cols: 80, rows: 24});
  await scriptAgent(desk, {agent: 'codex'}).start();
  const lines = Array.from({length: 18}, (_, index) => `line ${index}`);
  const body = ['\x1b[2Jfirst', ...lines, 'the-end'].join('\n');
  await desk.ainb('mail', 'send', codex, body, '--kind', 'ask', '--outside');
  await untilCounts(tmux, {unread: 1});
  await openInbox(screen, 'Codex cannot be made to ask');
  t.regex(screen.text(), /NEEDS YOU.*Outside mail for shop-7f2a.*\[2Jfirst.*y pass on/s);
  await screen.pressAlone('Tab');
  await screen.until('held for you');
  await pressUntil(screen, 'y', 'answered in its row');
  await screen.pressAlone('Enter');
  await untilSelected(screen, 'Outside mail for');
  await pressUntil(screen, 'y', 'Read to the end');
  t.deepEqual(await read(desk), []);
  await allowRequest(screen, 'Passed on');
  t.deepEqual(await read(desk), [body]);
  await untilCounts(tmux, {});
});

test('in any history, an agent with no guard reads only the outside mail that the user passed on to it', async t => {
  const desk = await startDesk(t);
  await desk.ainb('daemon', 'start');
  const agents = ['claude', 'gemini', 'codex', 'kimi', 'unheard-of'];
  const step = fc.record({
    act: fc.constantFrom('send', 'send', 'send', 'send', 'role', 'end', 'read', 'allow', 'allow', 'deny', 'dismiss'),
    who: fc.nat(2),
    to: fc.constantFrom('s', 'p', 'r', 'role'),
    kind: fc.constantFrom('ask', 'fyi', 'reply', 'reminder'),
    isOutside: fc.constantFrom(true, true, false),
  });
  const seen = {held: 0, passed: 0};
  let runs = 0;
  const play = async (kinds, steps) => {
    const project = `run${++runs}`;
    const readers = kinds.map((agent, index) => ({agent, sid: `a${index}00-${project}`}));
    const fire = ({agent, sid}, event) =>
      writeSocket(desk, asLines(envelope({agent, session_id: sid, project, cwd: `/${project}`, raw_event: event})));
    const member = ({sid}, action, kind) => request(desk, 'mail-member', {who: {sid}, action, kind, name: project});
    for (const reader of readers) {
      await fire(reader, 'SessionStart');
      reader.name = (await request(desk, 'mail-whoami', {who: {sid: reader.sid}})).name;
      await member(reader, 'join', 'room');
    }
    let holder = readers[0];
    await member(holder, 'join', 'role');
    const passed = [];
    const check = async ({agent, sid, name}) => {
      const {mails} = await readMail(desk, {sid});
      if (agent === 'claude' || agent === 'gemini') return;
      for (const {id} of mails.filter(({isOutside}) => isOutside)) {
        if (!passed.some(row => row.sessionId === id && row.summary.includes(name)))
          throw new Error(`${agent} read ${id}`);
        seen.passed++;
      }
    };
    for (const [index, {act, who, to, kind, isOutside}] of steps.entries()) {
      const reader = readers[who % readers.length];
      const row = (await heldRows(desk)).findLast(({summary}) => summary.includes(`${project}-`));
      if (act === 'send') {
        const address = {s: reader.name, p: `p/${project}`, r: `r/${project}`, role: project}[to];
        const sender = {sid: `${index}-${project}`, cwd: '/hook'};
        await request(desk, 'mail-send', {who: sender, to: address, body: 'text', kind, isOutside});
      } else if (act === 'role') {
        if (readers.includes(holder)) await member(holder, 'leave', 'role');
        holder = reader;
        await member(holder, 'join', 'role');
      } else if (act === 'end' && readers.length > 1) {
        await fire(readers.splice(readers.indexOf(reader), 1)[0], 'SessionEnd');
      } else if (act === 'read') await check(reader);
      else if (row && act === 'dismiss') await request(desk, 'mark', {mark: 'dismiss', ids: [row.item.id]});
      else if (row && act !== 'end') {
        await answerHeld(desk, row, {kind: act});
        if (act === 'allow') passed.push(row);
      }
      await request(desk, 'mail-unread', {who: {}});
    }
    for (const reader of readers) await check(reader);
    const held = (await request(desk, 'mail-log', {limit: 9999})).filter(
      mail => mail.state === 'held' && !mail.dismissedAt,
    );
    const listed = (await heldRows(desk)).map(({sessionId}) => sessionId);
    if (`${[...new Set(held.map(({id}) => id))].sort()}` !== `${listed.sort()}`)
      throw new Error('held mail and its items differ');
    seen.held = listed.length;
  };
  const readers = fc.array(fc.constantFrom(...agents), {minLength: 3, maxLength: 3});
  await fc.assert(fc.asyncProperty(readers, fc.array(step, {minLength: 12, maxLength: 12}), play), {
    seed: Number(process.env.AINB_SEED ?? 1),
    numRuns: 15,
    endOnFailure: true,
    includeErrorInReport: true,
  });
  t.true(seen.held > 0 && seen.passed > 0);
});
