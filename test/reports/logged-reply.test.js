import fs from 'node:fs';
import test from 'ava';
import {createCopilotDriver} from '../../dist/agents/copilot/driver.js';
import {createKimiDriver} from '../../dist/agents/kimi/status.js';
import {withPlace} from '../../dist/core/place.js';
import {reduce} from '../../dist/core/reducer.js';
import {turnEnd} from '../../dist/core/signal.js';
import {readPage} from '../../dist/reports/conversation.js';
import {waitForReply} from '../../dist/reports/logged-reply.js';
import {startDesk} from '../support/desk.js';
import {asLines, envelope, writeSocket} from '../support/events.js';
import {newSession} from '../support/replay.js';
import {sessionWith} from '../support/transcripts.js';

const entry = type => (content, at) => ({type, timestamp: new Date(at).toISOString(), data: {content}});
const [prompt, reply] = [entry('user.message'), entry('assistant.message')];

/** The session has had a prompt at `at`, and its hook has ended the turn 100 ms later with no reply. */
const afterHeldEnd = (session, at) => {
  const prompted = reduce(session, {kind: 'prompt', text: 'two', byPerson: true}, {id: 'prompt', at});
  const ended = reduce(prompted, turnEnd('', {isHeld: true}), {id: 'end', at: at + 100});
  return withPlace({...ended, turn: {...ended.turn, lastEventAt: at + 100}}, {processes: [{pid: 1, started: ''}]});
};

test('a reply that reaches the log after its hook is waited for, and the one before does not stand in', async t => {
  const desk = await startDesk(t);
  const now = Date.now();
  const session = sessionWith(desk, 'copilot', [prompt('one', now - 900), reply('First.', now - 800)]);
  const waiting = waitForReply(session, {beganAt: now - 500, endedAt: now});
  for (const late of [[prompt('two', now - 490)], [reply('Second.', now + 3), prompt('three', now + 9)]]) {
    await readPage(session, '', '');
    fs.appendFileSync(session.identity.transcript, asLines(...late));
  }
  t.is(await waiting, 'Second.');
});

test('a reply that never comes is an error', async t => {
  const desk = await startDesk(t);
  const at = Date.now() - 60_000;
  const log = desk.write(
    '.copilot/session-state/7f2a/events.jsonl',
    asLines(prompt('one', at), reply('First.', at + 1)),
  );
  await desk.ainb('daemon', 'start');
  const event = (name, ts) => envelope({agent: 'copilot', raw_event: name, ts, payload: {prompt: 'two'}});
  await writeSocket(desk, asLines(event('userPromptSubmitted', at + 100), event('agentStop', at + 200)));
  await desk.ainb('wait', 'shop-7f2a');
  t.like(await desk.ainb('last', 'shop-7f2a'), {
    code: 1,
    stdout: '',
    stderr: 'ainb: shop-7f2a ended its turn, but no reply to it was found.\nSee its pane.\n',
  });
  fs.appendFileSync(log, asLines(prompt('two', at + 110), reply('Second.', at + 190)));
  t.like(await desk.ainb('last', 'shop-7f2a'), {code: 0, stdout: 'Second.\n'});
});

test('a log that lags does not give a turn the reply of the turn before', async t => {
  const desk = await startDesk(t);
  const at = Date.now();
  const copilot = afterHeldEnd(sessionWith(desk, 'copilot', [prompt('one', at - 90), reply('First.', at - 50)]), at);
  const driver = createCopilotDriver({listeners: {}, schedule: () => {}});
  t.like(await driver.observe(copilot, {now: at + 5000}), {kind: 'turn-end', summary: ''});

  const kimi = afterHeldEnd(newSession({agent: 'kimi', sessionId: 's'}), at);
  kimi.launch.variables = {KIMI_CODE_HOME: desk.home};
  const log = desk.write('sessions/group/s/agents/main/wire.jsonl', asLines({type: 'turn.ended', time: at - 50}));
  const findEnd = () => createKimiDriver({schedule: () => {}}).observe(kimi, {now: at + 200});
  t.is(findEnd(), null);
  fs.appendFileSync(log, asLines({type: 'turn.ended', time: at + 110}));
  t.like(findEnd(), {kind: 'turn-end'});
});
