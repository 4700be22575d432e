import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {until} from '../support/poll.js';
import {joinRelay, openBox, request, startMachine, startRedis} from '../support/relay.js';
import {startLiveScene} from '../support/scenes.js';

test.serial(
  'claude: an ask from another machine wakes it, its reply goes back, and it shows when Redis is away',
  async t => {
    const redis = await startRedis(t);
    const laptop = await startMachine(t, redis, 'laptop');
    const shop = await openBox(laptop, 'shop');
    const {desk, model, launch} = await startLiveScene(t, prepareClaude, '--claude', {
      settings: {permissions: {allow: ['Bash']}},
    });
    await joinRelay(desk, redis, 'server');
    const agent = await launch();
    await agent.turn();
    const {name} = await until(async () =>
      (await request(laptop, 'mail-who')).find(
        ({machine, wakes, state}) => machine === 'server' && wakes && state !== 'working',
      ),
    );
    const command = `${desk.ainbHome}/bin/ainb mail send shop-a100@laptop merged --kind reply`;
    model.on('You have mail', {tools: [['Bash', {command}]]});
    await shop.send(name, 'is-it-merged', {kind: 'ask'});
    const {text} = await until(() => model.requests.find(each => each.text.includes('is-it-merged')), {
      timeout: 40_000,
      describe: () => agent.text(),
    });
    t.regex(text, /From shop-a100@laptop[\s\S]*mail send shop-a100@laptop --kind reply/);
    t.like(await shop.untilShown(1), [{from: name, body: 'merged'}]);
    await redis.kill();
    await agent.until('mail: offline');
    await redis.start();
    await agent.untilGone('mail: offline');
  },
);
