// A stall blocks only after a minute, so these tests move the daemon's clock through most of that minute.
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {until} from '../support/poll.js';
import {openInbox, startLiveScene, untilCounts} from '../support/scenes.js';

const timeout = 150_000;
/** Waits for `count` stalls with this `cause`, then makes the oldest 50 s old. The daemon must notice the minute's end. */
const skipMostOfMinute = async (desk, clock, {count = 1, cause = /./} = {}) => {
  const readStalls = () =>
    desk.sql('SELECT session FROM ainb_sessions').flatMap(({session}) => JSON.parse(session).turn?.stall ?? []);
  const stalls = await until(
    () => {
      const found = readStalls().filter(stall => cause.test(stall.cause));
      return found.length >= count && found;
    },
    {timeout},
  );
  clock.advanceTo(Math.min(...stalls.map(({since}) => since)) + 50_000);
};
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
    const {desk, tmux, clock, launch, model} = await startLiveScene(t, prepare, `--${name}`, {
      ...options,
      hasClock: true,
    });
    const agent = await launch();
    const startedAt = Date.now();
    const {prompt} = await agent.perform(step);
    await untilCounts(tmux, {working: 1});
    // Claude Code names the cause only after several attempts.
    await skipMostOfMinute(desk, clock, {cause});
    await untilBlocked(tmux);
    const [item] = await desk.json('list');
    clock.reset();
    model.on(/task\d+/.exec(prompt)[0], {text: 'Back.'});
    t.true(item.ts - startedAt >= 60_000);
    t.regex(item.summary, /^Stalled for 1m: /);
    t.regex(item.summary, cause);
    t.deepEqual(await untilRecovered(desk, tmux), [['done', 'Back.']]);
  });
}

test('codex: a minute without the network needs the user, and that clears by itself', async t => {
  const {desk, tmux, clock, launch, model} = await startLiveScene(t, prepareCodex, '--codex', {
    retries: true,
    hasClock: true,
  });
  const codex = await launch();
  model.goOffline();
  await codex.submit('hello');
  await skipMostOfMinute(desk, clock);
  await untilBlocked(tmux);
  t.regex(
    (await desk.json('list'))[0].summary,
    /^Stalled for 1m: Reconnecting.* waiting for network \(Connection failed/,
  );
  clock.reset();
  await model.goOnline();
  t.deepEqual(await untilRecovered(desk, tmux), [['done', 'Mock reply.']]);
});

test('opencode: a long wait for a retry says how long, with a prompt behind it; one that is suspended says so; Esc and fg clear them', async t => {
  const {desk, tmux, screen, clock, launch, model} = await startLiveScene(t, prepareOpenCode, '--opencode', {
    hasClock: true,
  });
  const [limited, suspended] = [await launch({cwd: desk.folder('api')}), await launch({cwd: desk.folder('web')})];
  await limited.perform({status: 429, headers: {'retry-after': '3000'}});
  await until(() => model.requests.some(({step}) => step.status));
  await limited.type('are you there');
  await limited.until('are you there');
  await limited.press('End', 'Enter');
  await suspended.slowTurn();
  await suspended.press('C-z');
  await skipMostOfMinute(desk, clock, {count: 2});
  await untilBlocked(tmux, 2);
  await openInbox(screen, /api .* Stalled for 1m: mock failure; retrying in 4\dm/);
  t.notRegex(await screen.until(/web .* Stalled for 1m: It is suspended/), /answer in pane/);
  clock.reset();
  await limited.interrupt();
  await suspended.type('fg\r');
  await untilCounts(tmux, {working: 1});
  model.release();
  await untilCounts(tmux, {unread: 1});
});
