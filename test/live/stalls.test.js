// A stall blocks only after a minute, so these tests run side by side.
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {until} from '../support/poll.js';
import {openInbox, startLiveScene, untilCounts} from '../support/scenes.js';

const timeout = 150_000;
const untilBlocked = (tmux, count = 1) =>
  until(async () => (await tmux.option('@ainb_blocked')) === `${count}`, {timeout});
const untilRecovered = async (desk, tmux) => {
  await until(async () => (await tmux.option('@ainb_blocked')) === '0', {timeout});
  await untilCounts(tmux, {unread: 1});
  return (await desk.json('list')).map(({kind, summary}) => [kind, summary]);
};

const refusals = {
  claude: {
    prepare: prepareClaude,
    options: {env: {CLAUDE_CODE_MAX_RETRIES: '15'}},
    step: {status: 500, headers: {'retry-after': '8'}},
    cause: /mock failure/,
  },
  gemini: {prepare: prepareGemini, step: {status: 429}, cause: /Rate limit reached/},
  opencode: {prepare: prepareOpenCode, step: {status: 429, headers: {'retry-after': '15'}}, cause: /mock failure/},
  copilot: {prepare: prepareCopilot, step: {status: 429, headers: {'retry-after': '75'}}, cause: /./},
};

for (const [name, {prepare, options, step, cause}] of Object.entries(refusals)) {
  test(`${name}: a minute of retries needs the user, with the cause, and that clears by itself`, async t => {
    const {desk, tmux, launch, model} = await startLiveScene(t, prepare, `--${name}`, options);
    const agent = await launch();
    const startedAt = Date.now();
    const {prompt} = await agent.perform(step);
    await untilCounts(tmux, {working: 1});
    await untilBlocked(tmux);
    const [item] = await desk.json('list');
    model.on(/task\d+/.exec(prompt)[0], {text: 'Back.'});
    t.true(item.ts - startedAt >= 60_000);
    t.regex(item.summary, /^Stalled for 1m: /);
    t.regex(item.summary, cause);
    t.deepEqual(await untilRecovered(desk, tmux), [['done', 'Back.']]);
  });
}

test('codex: a minute without the network needs the user, and that clears by itself', async t => {
  const {desk, tmux, launch, model} = await startLiveScene(t, prepareCodex, '--codex', {retries: true});
  const codex = await launch();
  model.goOffline();
  await codex.submit('hello');
  await untilBlocked(tmux);
  t.regex(
    (await desk.json('list'))[0].summary,
    /^Stalled for 1m: Reconnecting.* waiting for network \(Connection failed/,
  );
  await model.goOnline();
  t.deepEqual(await untilRecovered(desk, tmux), [['done', 'Mock reply.']]);
});

test('opencode: a long wait for a retry says how long, with a prompt behind it; one that is suspended says so; Esc and fg clear them', async t => {
  const {desk, tmux, screen, launch, model} = await startLiveScene(t, prepareOpenCode, '--opencode');
  const [limited, suspended] = [await launch({cwd: desk.folder('api')}), await launch({cwd: desk.folder('web')})];
  await limited.perform({status: 429, headers: {'retry-after': '3000'}});
  await until(() => model.requests.some(({step}) => step.status));
  await limited.type('are you there');
  await limited.until('are you there');
  await limited.press('End', 'Enter');
  await suspended.slowTurn();
  await suspended.press('C-z');
  await untilBlocked(tmux, 2);
  await openInbox(screen, /api .* Stalled for 1m: mock failure; retrying in 4\dm/);
  t.notRegex(await screen.until(/web .* Stalled for 1m: It is suspended/), /answer in pane/);
  await limited.interrupt();
  await suspended.type('fg\r');
  await untilCounts(tmux, {working: 1});
  model.release();
  await untilCounts(tmux, {unread: 1});
});
