// What each of the three does in its own pane, and whether the count follows.
import test from 'ava';
import {prepareKimi} from '../support/agents/kimi.js';
import {preparePi} from '../support/agents/pi.js';
import {prepareQwen} from '../support/agents/qwen.js';
import {succeed} from '../support/lifecycle.js';
import {eventually, until} from '../support/poll.js';
import {relayChecks} from '../support/relay.js';
import {readFiles} from '../support/release.js';
import {startLiveScene, startScene, untilCounts} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {steer} from '../support/steering.js';

const agents = {
  pi: {prepare: preparePi, clear: '/new'},
  qwen: {prepare: prepareQwen, clear: '/clear', afterDenial: {}},
  kimi: {prepare: prepareKimi, clear: '/new', afterDenial: {unread: 1}},
};

for (const [name, {prepare, clear, afterDenial}] of Object.entries(agents)) {
  test.serial(`${name}: a turn, requests, an error, Esc, mail, a new session, an exit and resume`, async t => {
    const {desk, tmux, screen, launch, findIn} = await startLiveScene(t, prepare, `--${name}`);
    desk.write('project/fail.sh', 'echo broken; exit 3\n');
    const agent = await launch();
    const inbox = steer(desk, {describe: () => agent.text()});
    await agent.turn('first');
    await untilCounts(tmux, {unread: 1});
    const row = await inbox.row();
    t.like(await desk.json('sessions'), [
      {agent: name, state: 'done', summary: 'Mock reply.', pane: agent.pane},
      undefined,
    ]);
    t.false(row.facts.isTitleChosen);
    t.is((await relayChecks(desk))[`${name}: screen`], undefined);

    if (afterDenial) {
      // Qwen shows its dialog only to someone who looks.
      await agent.perform({tools: [agent.shellCall('touch asked; while [ ! -e go ]; do sleep 0.1; done; sh fail.sh')]});
      await untilCounts(tmux, {unread: 1, blocked: 1});
      t.regex((await inbox.row()).summary, /^Allow \w+: touch asked/);
      await succeed(desk, 'jump', row.name, '--client', screen.client);
      t.is(await screen.pane(), agent.pane);
      await agent.approve();
      await untilCounts(tmux, {working: 1});
      desk.write('project/go', '');
      await agent.untilIdle();
      await agent.requestPermission('touch denied');
      await untilCounts(tmux, {unread: 1, blocked: 1});
      await agent.deny();
      await inbox.untilRow(({state}) => state === (afterDenial.unread ? 'done' : 'idle'));
      await succeed(desk, 'back', '--client', screen.client);
    } else {
      await agent.perform({tools: [agent.shellCall('touch asked; sh fail.sh')]});
      await agent.untilIdle();
    }

    await agent.failTurn();
    t.regex((await inbox.untilRow(({state}) => state === 'failed')).summary, /mock failure/);
    await agent.slowTurn();
    await untilCounts(tmux, {working: 1});
    await agent.interrupt();
    await untilCounts(tmux, {});

    await succeed(desk, 'mail', 'send', row.name, 'a-note-for-you', '--kind', 'fyi');
    t.regex((await agent.turn()).text, /From me .*\n(>|&gt;) a-note-for-you/);
    const {messages} = await request(desk, 'conversation', {key: row.key});
    t.like(messages, [
      {kind: 'prompt', text: 'first'},
      {kind: 'reply', text: 'Mock reply.'},
    ]);
    const [asked, denied] = messages.filter(({kind}) => kind === 'tool');
    t.regex(asked.text, /^Bash: touch asked/);
    t.like(asked, {failure: 'exit 3', output: 'broken'});
    if (afterDenial) t.like(denied, {text: 'Bash: touch denied', failure: 'denied'});

    await agent.submit(clear);
    await inbox.untilRow(({key, isConnected}) => key !== row.key && isConnected);
    await agent.turn('second');
    const {name: second} = await inbox.untilRow(({state}) => state === 'done');
    t.like((await request(desk, 'conversation', {key: row.key})).messages, messages);
    await agent.quit();
    await eventually(t, async () => (await desk.json('sessions')).map(each => [each.name, each.state]), [
      [second, 'gone'],
    ]);
    await succeed(desk, 'jump', second, '--resume', '--client', screen.client);
    const resumed = await findIn(await screen.pane());
    await resumed.until('Mock reply.');
    await resumed.untilIdle();
    await eventually(t, async () => (await desk.json('sessions')).map(each => [each.name, each.pane]), [
      [second, resumed.pane],
    ]);
    t.regex((await resumed.turn()).text, /second/);
  });
}

for (const [name, prepare, options] of [
  ['pi', preparePi],
  ['qwen', prepareQwen, {settings: {security: {auth: {selectedType: 'openai'}, folderTrust: {enabled: true}}}}],
  ['kimi', prepareKimi],
]) {
  test.serial(`${name}: its question about trust counts, and uninstall leaves its files as they were`, async t => {
    const {desk, tmux} = await startScene(t);
    const {launch} = await prepare(t, desk, options);
    desk.write('.kimi-code/config.toml', '# Mine.\n[[hooks]]\nevent = "Stop"\ncommand = "true"\n');
    desk.write('project/.pi/settings.json', {});
    const own = () => Object.entries(readFiles(desk)).filter(([file]) => /^\.(pi|qwen|kimi-code)\//.test(file));
    const before = own();
    await succeed(desk, 'install', `--${name}`);
    t.notDeepEqual(own(), before);
    await succeed(desk, 'uninstall', `--${name}`);
    t.deepEqual(own(), before);

    await succeed(desk, 'install', `--${name}`);
    await succeed(desk, 'daemon', 'start', {pane: '%0'});
    const agent = await launch({session: 'work', asNewcomer: true});
    await until(async () => (await tmux.option('@ainb_counts')) === '1 1 0', {describe: () => agent.text()});
    t.regex((await desk.json('list'))[0].summary, /trust/i);
  });
}
