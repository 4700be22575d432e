import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {eventually, until} from '../support/poll.js';
import {startLiveScene} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {reportTokens} from '../support/usage.js';

const command = 'touch begun; until [ -e go ]; do sleep 0.1; done; echo broken; exit 3';
const closing = 'Shall I **deploy** it?';
const resetsAt = (Math.floor(Date.now() / 1000) + 3600) * 1000;
const unreported = {title: null, isTitleChosen: false, contextPercent: null, costUsd: null, limit: null};
const renamed = {title: 'Billing: fix', isTitleChosen: true};
const rename = agent => agent.submit(`/rename ${renamed.title}`);

const agents = {
  claude: {
    prepare: prepareClaude,
    // Only a subscription has usage limits, and it logs in with a token in place of a key.
    options: {env: {ANTHROPIC_MODEL: 'claude-haiku-4-5', ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy'}},
    call: ['Bash', {command}],
    headers: {
      'anthropic-ratelimit-unified-status': 'allowed',
      'anthropic-ratelimit-unified-5h-utilization': '0.42',
      'anthropic-ratelimit-unified-5h-reset': `${resetsAt / 1000}`,
    },
    // Two requests, each of 64,000 tokens at $1 a million and 5 at $5.
    facts: {model: 'claude-haiku-4-5', contextPercent: 32, costUsd: 0.128, limit: {percent: 42, resetsAt}},
    rename,
  },
  codex: {
    prepare: prepareCodex,
    call: ['exec_command', {cmd: command, sandbox_permissions: 'require_escalated', yield_time_ms: 30_000}],
    headers: {
      'x-codex-primary-used-percent': '12',
      'x-codex-secondary-used-percent': '42',
      'x-codex-secondary-reset-at': `${resetsAt / 1000}`,
    },
    facts: {title: 'Mock title', model: 'mock-model', contextPercent: 25, limit: {percent: 42, resetsAt}},
    rename,
  },
  gemini: {
    prepare: prepareGemini,
    call: ['run_shell_command', {command}],
    facts: {model: 'gemini-2.5-flash'},
    // Its hook joins all that the model said in the turn.
    opening: 'I will wait for it.\n',
  },
  opencode: {
    prepare: prepareOpenCode,
    models: {m: {limit: {context: 256_000, output: 1000}, cost: {input: 2, output: 0}}},
    call: ['bash', {command, description: 'Wait'}],
    facts: {title: 'Mock title', model: 'm', contextPercent: 25, costUsd: 0.256},
    async rename(agent) {
      await agent.press('C-r');
      await agent.until('Rename Session');
      await agent.press('C-u');
      await agent.type(renamed.title);
      await agent.until(renamed.title);
      await agent.press('Enter');
      await agent.untilGone('Rename Session');
    },
  },
  copilot: {
    prepare: prepareCopilot,
    args: ['--experimental'],
    call: ['bash', {command, description: 'Wait'}],
    facts: {title: 'ship-it', model: 'mock-model', contextPercent: 50},
    rename,
  },
};

for (const [name, {prepare, options, models, args, call, headers, facts, rename, opening = ''}] of Object.entries(
  agents,
)) {
  test.serial(`${name}: its conversation, last words, activity and facts are reported`, async t => {
    const {desk, launch, model} = await startLiveScene(t, prepare, `--${name}`, options);
    if (models) desk.write('project/opencode.json', {provider: {mock: {models}}});
    reportTokens(model, 64_000);
    const agent = await launch({args});
    const row = async () => (await request(desk, 'rows'))[0];
    const activity = async () => (await row()).activity?.text;
    const readFacts = async () => {
      const {costUsd, ...rest} = (await row()).facts;
      return {...rest, costUsd: costUsd && Number(costUsd.toFixed(3))};
    };
    const ask = async (name, params) => request(desk, name, {key: (await row()).key, ...params});
    const conversation = async (search = '') =>
      (await ask('conversation', {before: '', search})).messages.map(({kind, text, cause}) =>
        `${kind}: ${text} ${cause}`.trim(),
      );

    model.on(
      'ship-it',
      {text: 'I will wait for it.', tools: [call]},
      {text: `Perfect! ${closing}`, hold: true, headers},
    );
    await agent.submit('ship-it');
    await agent.untilDialog();
    await until(async () => (await row())?.state === 'blocked');
    await eventually(t, () => ask('said-before'), 'I will wait for it.');

    const askedAt = (await row()).since;
    await agent.approve();
    await eventually(t, activity, `Bash: ${command}`);
    t.true((await row()).activity.since > askedAt);
    desk.write('project/go', '');
    await eventually(t, activity, 'Thinking');
    await until(() => model.requests.some(({step}) => step.hold));
    model.release();
    await until(async () => (await row()).state === 'done');
    t.like(await row(), {
      summary: `${opening.replace('\n', ' ')}Shall I deploy it?`,
      activity: null,
      hasConversation: true,
    });
    t.like(await ask('detail'), {text: `${opening}Perfect! ${closing}`, isMarkdown: true});
    await eventually(t, readFacts, {...unreported, ...facts});
    await agent.untilIdle();

    const said = [
      'prompt: ship-it',
      'reply: I will wait for it.',
      `tool: Bash: ${command}`,
      `reply: Perfect! ${closing}`,
    ];
    if (rename) {
      const {item, lastEventId} = await row();
      await rename(agent);
      await eventually(t, readFacts, {...unreported, ...facts, ...renamed});
      // Claude Code says that it is busy while it runs the command, and may have written the title before that ends.
      const readEnd = async () => {
        const now = await row();
        return [now.state, now.item?.id, now.lastEventId];
      };
      await eventually(t, readEnd, ['done', item.id, lastEventId]);

      await desk.ainb('mail', 'send', (await row()).name, 'how far are you?', '--kind', 'ask');
      said.push('prompt: You have mail: run /mail read Woken by mail', 'reply: Mock reply.');
      await eventually(t, conversation, said);
      await agent.untilIdle();
    }

    await agent.quit();
    await until(async () => (await row()).state === 'gone');
    t.deepEqual(await conversation(), said);
    t.deepEqual(await conversation('WILL WAIT'), [said[1]]);
    t.like((await ask('conversation')).messages[2], {failure: 'exit 3', output: 'broken'});
  });
}
