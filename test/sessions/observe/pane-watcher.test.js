import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'ava';
import {findAgent} from '../../../dist/agents/index.js';
import {withPlace} from '../../../dist/core/place.js';
import {withTurn} from '../../../dist/core/session.js';
import {PaneWatcher} from '../../../dist/sessions/observe/pane-watcher.js';
import {newSession} from '../../support/replay.js';
import {repo} from '../../support/repo.js';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ainb-evidence-'));
process.env.COPILOT_HOME = folder;
test.after.always(() => fs.rmSync(folder, {recursive: true}));

const rule = '─'.repeat(40);
const copilotScreen = (footer, above = '') => `${above}\n ~/shop\n${rule}\n❯\n${rule}\n ${footer}\n\n`;
const idleFooter = 'Interactive · Manual Approval · / commands';

const inState = (state, {processes = [{pid: 1, started: '1'}], sessionId = 's', ...turn} = {}) =>
  withPlace(withTurn(newSession({sessionId}), {state, since: 1, ...turn}), {processes});
const heldEnd = {id: 'e', summary: 'Finished', background: true};

/** A watcher of one pane, whose text is what `capture` returns. */
const watch = (pane, capture, schedule) =>
  new PaneWatcher({paneOf: () => pane, tmux: {isSilent: () => false, capture}}, schedule);

/** What a driver makes of a pane that stays the same over two passes. */
const observeTwice = async (
  agentId,
  session,
  {title = '', screen = ''},
  driver = findAgent(agentId).createDriver({}),
) => {
  const watcher = watch({title}, () => screen);
  await driver.observe(session, watcher.observe(session, 5000));
  return driver.observe(session, watcher.observe(session, 5600));
};

for (const [agentId, state, pane, expected] of [
  ['gemini', 'blocked', {title: '◇  Ready (shop)'}, 'seen-idle'],
  ['gemini', 'blocked', {title: '✦  Working… (shop)'}, 'seen-busy'],
  ['gemini', 'blocked', {title: '✋  Action Required (shop)'}],
  ['gemini', 'working', {title: '✋  Action Required (shop)'}, 'wait'],
  ['gemini', 'blocked', {title: 'Gemini CLI (shop)'}],
  ['gemini', 'done', {title: '✦  Working… (shop)'}, 'seen-busy'],
  ['gemini', 'done', {title: 'A title of a later release'}],
  ['copilot', 'blocked', {screen: copilotScreen(idleFooter)}, 'seen-idle'],
  ['copilot', 'blocked', {screen: copilotScreen('◎ Working esc interrupt')}, 'seen-busy'],
  ['copilot', 'working', {screen: copilotScreen(idleFooter, ' ✗ 400 no credit')}, 'fail'],
  ['copilot', 'working', {screen: '│ Do you want to run this command? │\n│ 1. Yes │\n╰───╯\n'}, 'wait'],
  ['copilot', 'working', {screen: copilotScreen('esc again to clear input    mock-model')}, 'seen-idle'],
  ['copilot', 'working', {screen: copilotScreen('A footer of a later release')}],
  ['copilot', 'blocked', {screen: `${idleFooter}\n Do you want to run this command?\n${rule}`}],
]) {
  test(`${agentId}, ${state}: ${JSON.stringify(pane)} means ${expected ?? 'nothing'}`, async t => {
    t.is((await observeTwice(agentId, inState(state), pane))?.kind, expected);
  });
}

for (const agentId of ['gemini', 'copilot']) {
  test(`${agentId}: the screen is not read outside a turn, and nor is a plain script's title`, async t => {
    const pane = {
      get title() {
        return t.fail('The title was read');
      },
    };
    // Only Gemini's title tells of a turn that no hook announces.
    const paneAtRest = agentId === 'gemini' ? {title: '◇  Ready (shop)'} : pane;
    const cases = [
      ...['idle', 'done', 'failed'].map(state => [inState(state), paneAtRest]),
      [inState('blocked', {processes: []}), pane],
    ];
    for (const [session, shown] of cases) {
      const watcher = watch(shown, () => t.fail('The screen was read'));
      t.is(await findAgent(agentId).createDriver({}).observe(session, watcher.observe(session, 5000)), null);
    }
  });
}

test('one look, or a look just after a hook, is no evidence', async t => {
  const pane = {title: '◇  Ready (shop)'};
  const session = inState('working');
  t.is(await findAgent('gemini').createDriver({}).observe(session, watch(pane).observe(session, 5000)), null);
  t.is(await observeTwice('gemini', inState('working', {lastEventAt: 4900}), pane), null);
});

test('a pane that changes with no hook asks for its second look', async t => {
  const delays = [];
  const pane = {title: '✦  Working… (shop)'};
  const watcher = watch(pane, null, delayMs => delays.push(delayMs));
  const session = inState('working');
  const observe = now => findAgent('gemini').createDriver({}).observe(session, watcher.observe(session, now));
  for (const now of [5000, 5600]) await observe(now);
  t.deepEqual(delays, []);
  pane.title = '◇  Ready (shop)';
  t.is(await observe(9000), null);
  t.deepEqual(await observe(9000 + delays[0]), {kind: 'seen-idle'});
});

test("gemini: without a transcript, an empty reply is a failure only if the screen's last word is an error", async t => {
  const error = '✕ [API Error: {"error":{"message":"no\n  credit"}}]\n';
  const settle = screen => observeTwice('gemini', inState('working', {heldEnd}), {screen});
  t.deepEqual(await settle(` > one\n${error} >   Type your message`), {kind: 'fail', summary: 'no credit'});
  t.deepEqual(await settle(`${error} > two\n >   Type your message`), {kind: 'seen-idle'});
});

test('copilot: a turn ends without its log, and doctor is told', async t => {
  const driver = findAgent('copilot').createDriver({});
  t.like(await observeTwice('copilot', inState('working', {heldEnd}), {}, driver), {
    kind: 'turn-end',
    isHeld: false,
  });
  t.like(driver.checks(), [{name: 'copilot: session log', status: 'warn'}]);
});

test('copilot: a request that the log shows unanswered outweighs a footer that still says it works', async t => {
  const log = path.join(folder, 'session-state/slow/events.jsonl');
  fs.mkdirSync(path.dirname(log), {recursive: true});
  const append = type =>
    fs.appendFileSync(log, `${JSON.stringify({type, data: {requestId: 'r'}, timestamp: new Date(100)})}\n`);
  const session = inState('blocked', {sessionId: 'slow', waits: [{kind: 'permission'}]});
  append('permission.requested');
  t.is(await observeTwice('copilot', session, {screen: copilotScreen('◎ Working esc interrupt')}), null);
  append('permission.completed');
  t.deepEqual(await observeTwice('copilot', session, {}), {kind: 'seen-busy'});
});

const says = id => ({type: 'assistant.message', agentId: id, data: {parentToolCallId: `call-${id}`}});
const notifies = agentId => ({type: 'system.notification', data: {kind: {agentId}}});
const returns = (toolCallId, content = '') => ({
  type: 'tool.execution_complete',
  data: {toolCallId, result: {content}},
});
const starts = (id, executionMode) => ({
  type: 'subagent.started',
  agentId: id,
  data: {toolCallId: `call-${id}`, executionMode},
});
const completes = (id, data) => ({type: 'subagent.completed', agentId: id, data: {toolCallId: `call-${id}`, ...data}});

for (const [index, [name, entries, goesOn]] of [
  ['has fired no hook yet', [starts('a1', 'background'), returns('call-a1', 'agent_id: a1')], true],
  ['ended before its call returned', [starts('a1', 'background'), says('a1'), returns('call-a1', 'a1')], true],
  ['failed without a word, and was reported', [starts('a1', 'background'), notifies('a1')], false],
  ['failed without a word in the foreground', [starts('a1', 'sync'), returns('call-a1')], false],
  ['has ended', [returns('call-a1', 'agent_id: a1'), says('a1'), completes('a1')], true],
  ['has ended, though the log lags', [says('a1')], true],
  ['was read while it still ran', [says('a1'), returns('read', 'agent_id: a1'), says('a1')], true],
  ['waits behind the report of another', [says('a1'), says('b2'), notifies('a1'), returns('read', 'a1')], true],
  ['was reported', [says('a1'), completes('a1'), notifies('a1')], false],
  ['was read', [says('a1'), completes('a1'), returns('read', 'agent_id: a1')], false],
  ['ran in the foreground', [says('a1'), completes('a1'), returns('call-a1')], false],
  ['was stopped', [says('a1'), completes('a1', {cancelled: true})], false],
  ['belongs to an earlier prompt', [says('a1'), {type: 'user.message'}], false],
].entries()) {
  test(`copilot: a turn ${goesOn ? 'waits ten seconds for' : 'ends with'} a subagent that ${name}`, async t => {
    const sessionId = `subagent-${index}`;
    const log = path.join(folder, 'session-state', sessionId, 'events.jsonl');
    fs.mkdirSync(path.dirname(log), {recursive: true});
    fs.writeFileSync(log, entries.map(entry => `${JSON.stringify(entry)}\n`).join(''));
    const driver = findAgent('copilot').createDriver({schedule() {}});
    const see = async (end, lastEventAt) => {
      const session = inState('working', {sessionId, heldEnd: end, lastEventAt});
      return (await observeTwice('copilot', session, {screen: copilotScreen(idleFooter)}, driver))?.kind;
    };
    // The first end is Copilot's own, and the second that of its last subagent.
    const ends = [heldEnd, {...heldEnd, background: false, isUnconfirmed: true}];
    const seeAll = lastEventAt => Promise.all(ends.map(end => see(end, lastEventAt)));
    t.deepEqual(await seeAll(0), goesOn ? [undefined, undefined] : ['turn-end', 'seen-idle']);
    t.deepEqual(await seeAll(-5000), ['turn-end', 'seen-idle']);
  });
}

test('copilot: a stall lasts until more of a reply has come', async t => {
  const driver = findAgent('copilot').createDriver({});
  const session = inState('working', {stall: {cause: 'limit', retryAt: null, since: 1}});
  const see = async (received, now) => {
    const watcher = watch({}, () => copilotScreen(`● Working · ${received} esc esc interrupt    mock-model`));
    return (await driver.observe(session, watcher.observe(session, now))).kind;
  };
  t.deepEqual(
    [await see('18 B', 5000), await see('18 B', 500_000), await see('1.2 KiB', 501_000)],
    ['stall', 'stall', 'stall-end'],
  );
});

test('a pane is captured once in a pass, however often its driver reads it', async t => {
  let captures = 0;
  const watcher = watch({}, () => {
    captures++;
    return copilotScreen(idleFooter, ' ✗ 400 no credit');
  });
  const session = inState('working');
  const driver = findAgent('copilot').createDriver({});
  await driver.observe(session, watcher.observe(session, 5000));
  t.like(await driver.observe(session, watcher.observe(session, 5600)), {kind: 'fail'});
  t.is(captures, 2);
});

test('a retry is looked for every five seconds, and is over once two captures in a row lack it', async t => {
  const read = name => fs.readFileSync(path.join(repo, `test/recordings/claude/screens/${name}.txt`), 'utf8');
  const screens = ['ready', 'retry', 'ready', 'ready'].map(read);
  const watcher = watch({}, () => screens.shift());
  const find = async (session, now) => (await watcher.findRetry(session, watcher.observe(session, now)))?.kind;
  const working = inState('working');
  for (const now of [4000, 5000, 9000]) t.is(await find(working, now), undefined);
  t.is(await find(working, 10_000), 'stall');
  const stalled = inState('working', {stall: {cause: 'limit', retryAt: null, since: 10_000}});
  t.deepEqual([await find(stalled, 10_600), await find(stalled, 11_200)], [undefined, 'stall-end']);
});
