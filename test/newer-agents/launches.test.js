import test from 'ava';
import {prepareKimi} from '../support/agents/kimi.js';
import {preparePi} from '../support/agents/pi.js';
import {DUMMY_KEY} from '../support/agents/prepare.js';
import {prepareQwen} from '../support/agents/qwen.js';
import {startInRepository, succeed} from '../support/lifecycle.js';
import {untilPublished} from '../support/scenes.js';

const kimiModel = url => `
[providers.own]
type = "openai"
base_url = "${url}/v1"
api_key = "${DUMMY_KEY}"
[models.chosen]
provider = "own"
model = "chosen"
max_context_size = 100000
`;

const agents = {
  pi: {prepare: preparePi, choice: ['--model', 'm/chosen'], footer: /\(auto\) +chosen/},
  qwen: {prepare: prepareQwen, choice: ['--model', 'chosen', '--mode', 'plan'], footer: /plan mode/},
  kimi: {prepare: prepareKimi, choice: ['--model', 'chosen', '--mode', 'plan'], footer: /plan +chosen/},
};

for (const [name, {prepare, choice, footer}] of Object.entries(agents))
  test.serial(`${name}: it starts with the chosen model and mode, and has them again when it is restored`, async t => {
    const {desk, tmux, model, shop, findIn} = await startInRepository(t, prepare, name);
    if (name === 'kimi') desk.write('.kimi-code/config.toml', kimiModel(model.url), {flag: 'a'});
    const check = async ({pane}) => {
      const agent = await findIn(pane);
      await agent.untilStarted();
      t.is((await agent.turn()).body.model, 'chosen');
      await agent.until(footer);
      await succeed(desk, 'wait', 'one', '--until', 'done');
    };
    await check(await desk.json('new', '--agent', name, '--name', 'one', '--cwd', shop.top, ...choice));
    await tmux.kill();
    await succeed(desk, 'wait', 'one', '--until', 'gone');
    await tmux.start();
    await untilPublished(tmux);
    await check((await desk.json('restore', 'one'))[0]);
  });
