import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepareClaude} from '../support/agents/claude.js';
import {runDoctor} from '../support/doctor.js';
import {eventually, until} from '../support/poll.js';
import {allowRequest, openInbox, startLiveScene} from '../support/scenes.js';

test('claude blocks, the badge counts it, prefix+a lands on it, y allows it, and mail wakes it', async t => {
  const {desk, screen, launch, model} = await startLiveScene(t, prepareClaude, '--claude');
  const agent = await launch();
  await agent.requestPermission('touch allowed');
  await screen.until('📥 1');
  t.is(await desk.count(), 1);
  screen.prefix('a');
  await eventually(t, screen.pane, agent.pane);
  await openInbox(screen, 'y allow');
  await allowRequest(screen);
  await until(() => fs.existsSync(path.join(agent.cwd, 'allowed')));
  await agent.untilIdle();
  await desk.ainb('mail', 'send', 'p/project', 'are-you-there', '--kind', 'ask');
  await until(() => model.requests.some(({text}) => text.includes('are-you-there')));
  t.deepEqual(
    Object.values(await runDoctor(t, desk)).filter(result => result.startsWith('fail')),
    [],
  );
});
