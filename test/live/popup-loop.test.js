// Seeing, deciding and steering with nothing but the popup's keys, at three sizes of terminal.
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {makeRepository} from '../support/git.js';
import {openInbox, pressUntil, startLiveScene, startScene} from '../support/scenes.js';
import {linkHost} from '../support/ssh.js';
import {steer, untilModelGets} from '../support/steering.js';

const desks = [
  {name: 'claude', prepare: prepareClaude, size: [50, 30]},
  {name: 'codex', prepare: prepareCodex, size: [80, 24]},
  {name: 'opencode', prepare: prepareOpenCode, size: [160, 45]},
  {name: 'claude', prepare: prepareClaude, size: [80, 24], isLinked: true},
];

const sendDraft = async (screen, text, ...keys) => {
  await screen.pressAlone('r');
  await screen.until('Prompt for');
  await screen.pressAlone(text);
  await screen.until(text);
  await screen.pressAlone(...keys, 'Enter');
  await screen.until(/(Sent to|Queued for) project\/main/);
};

for (const {name, prepare, size, isLinked} of desks) {
  const place = `${size.join('x')}${isLinked ? ', over ssh' : ''}`;
  test.serial(`${name}: a turn is started, allowed, reviewed, corrected and stopped at ${place}`, async t => {
    const scene = await startLiveScene(t, prepare, `--${name}`);
    const {launch, model} = scene;
    const {desk, screen} = isLinked ? await startScene(t) : scene;
    if (isLinked) await linkHost(desk, scene.desk);
    makeRepository(scene.desk, 'project', {'notes.txt': 'one\ntwo\n'});
    screen.resize(...size);
    const agent = await launch();
    const inbox = steer(desk, {describe: () => screen.text()});
    await agent.turn();
    await agent.type('half a draft');
    await inbox.untilRow(({canPrompt}) => canPrompt);
    await openInbox(screen, 'Mock reply.');

    model.on(
      'build-it',
      {text: 'I will copy it.', tools: [agent.shellCall('cp notes.txt copy.txt')]},
      {hold: true, text: '## Copied\n\n| File | Lines |\n|---|---|\n| copy.txt | 2 |\n\nShall I **commit** it?'},
    );
    await sendDraft(screen, 'build-it');
    await screen.until('cp notes.txt copy.txt');
    await pressUntil(screen, 'Y', '> 1. ');
    await screen.pressAlone('Enter');
    await inbox.untilRow(({state}) => state === 'working');
    await screen.until('Thinking');
    await inbox.untilRow(() => model.requests.some(({step}) => step.hold));
    model.release();
    await screen.until(/copy\.txt +│? *2/);
    await screen.until('Shall I commit it?');

    await screen.pressAlone('D');
    await screen.until(/2 +\+ ?two/);
    await screen.pressAlone('G', 'c');
    await screen.until('copy.txt:2');
    await screen.pressAlone('w');
    screen.press(...'hy-two');
    await screen.pressAlone('Enter');
    await screen.until('Added to the next prompt');
    await screen.pressAlone('q');
    await screen.until('[draft]');
    model.on('why-two', {hold: true});
    await sendDraft(screen, 'fix-it');
    t.regex((await untilModelGets(model, 'why-two')).prompt, /copy\.txt:2: why-two\n> two\nfix-it/);

    await inbox.untilRow(({canInterrupt}) => canInterrupt);
    await sendDraft(screen, 'afterwards');
    await screen.until('[1 queued]');
    await pressUntil(screen, 'x', 'Stop this turn');
    await screen.pressAlone('Enter');
    await screen.until('[1 unsent]');
    await agent.untilIdle();
    t.regex(await agent.text(), /half a draft/);

    await screen.pressAlone('v');
    await screen.until('[Conversation]');
    await screen.until('why-two');
    t.false(model.requests.some(({text}) => /afterwards|half a draft/.test(text)));
  });
}
