import fs from 'node:fs';
import test from 'ava';
import {noFacts} from '../../dist/core/facts.js';
import {FactFiles} from '../../dist/reports/fact-files.js';
import {mergeFacts} from '../../dist/reports/merge-facts.js';
import {startDesk} from '../support/desk.js';
import {asLines} from '../support/events.js';
import {sessionWith} from '../support/transcripts.js';

const readFacts = async (session, files = new FactFiles()) =>
  (await files.readNews(session)).reduce(mergeFacts, noFacts);

test('an unchanged file is not read again, and a line that was half written is', async t => {
  const session = sessionWith(await startDesk(t), 'claude');
  const files = new FactFiles();
  t.like(await readFacts(session, files), {title: 'My name', isTitleChosen: true});
  t.deepEqual(await files.readNews(session), []);
  fs.appendFileSync(session.identity.transcript, '{"type":"custom-title","customTi');
  t.deepEqual(await files.readNews(session), [{}]);
  fs.appendFileSync(session.identity.transcript, 'tle":"Later"}\n');
  t.like(await readFacts(session, files), {title: 'Later'});
});

test("codex: a thread's second name is the user's, and another thread's name is not its own", async t => {
  const desk = await startDesk(t);
  const session = sessionWith(desk, 'codex');
  const names = [
    {id: 's', thread_name: 'Made up'},
    {id: 'other', thread_name: 'Other'},
  ];
  desk.write('session_index.jsonl', asLines(...names));
  t.deepEqual(await readFacts(session), {...noFacts, title: 'Made up'});
  desk.write('session_index.jsonl', asLines(...names, {id: 's', thread_name: 'Mine'}, names[1]));
  t.like(await readFacts(session), {title: 'Mine', isTitleChosen: true});
});

test('copilot: a name is read in each of the ways that YAML writes it', async t => {
  const desk = await startDesk(t);
  const session = sessionWith(desk, 'copilot');
  for (const value of ["it's 語", "'it''s 語'", '"it\'s \\u8a9e"', "|-\n  it's 語\n  and more"]) {
    desk.write('session-state/s/workspace.yaml', `client_name: github/cli\nname: ${value}\nuser_named: false\n`);
    t.deepEqual(await readFacts(session), {...noFacts, title: "it's 語", model: 'mock-model', contextPercent: 0});
  }
});

test("copilot: the limit is the fullest quota that has one, and a subagent's usage is not the session's", async t => {
  const record = usage => ({
    type: 'session.usage_record',
    data: {usage: {interactionType: 'conversation-agent', maxPromptTokens: 1000, ...usage}},
  });
  const quotaSnapshots = {
    chat: {isUnlimitedEntitlement: true, remainingPercentage: 0},
    premium: {remainingPercentage: 25, resetDate: '2030-01-01T00:00:00Z'},
  };
  const entries = [record({inputTokens: 100, quotaSnapshots}), {...record({inputTokens: 900}), agentId: 'a1'}];
  t.like(await readFacts(sessionWith(await startDesk(t), 'copilot', entries)), {
    contextPercent: 10,
    limit: {percent: 75, resetsAt: Date.UTC(2030, 0)},
  });
});
