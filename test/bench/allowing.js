import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {prepareClaude} from '../support/agents/claude.js';
import {askFor} from '../support/events.js';
import {until} from '../support/poll.js';
import {closeInbox, openInbox, startLiveScene, startScene, untilCounts} from '../support/scenes.js';
import {inScope} from './tools.js';

const keyGapMs = 300;

/** From the first key until the last waiting hook has its answer. It fails if any is not allowed. */
const timeTen = async t => {
  const {desk, tmux, screen} = await startScene(t, {cols: 80, rows: 24});
  const asked = Array.from({length: 10}, (_, index) => askFor(desk, `make part-${index}`, `id${index}`));
  await untilCounts(tmux, {unread: 10, blocked: 10});
  await openInbox(screen, 'y allow');
  await delay(keyGapMs);
  const start = performance.now();
  await screen.type('y'.repeat(10), keyGapMs);
  screen.press('Enter');
  const answers = await Promise.race([Promise.all(asked), delay(10_000, [], {ref: false})]);
  if (answers.filter(answer => answer === 'allow').length < 10) throw new Error(`Not all allowed:\n${screen.text()}`);
  return performance.now() - start;
};

/** It presses the key that the help bar names, 0.3 s after each frame that asks for one. */
const countKeysInRow = async t => {
  const {screen, launch} = await startLiveScene(t, prepareClaude, '--claude');
  const agent = await launch();
  const counts = [];
  for (let round = 0; round < 3; round++) {
    const files = [1, 2, 3, 4, 5].map(step => `step-${round}-${step}`);
    await agent.perform(...files.map(file => ({tools: [['Bash', {command: `touch ${file}`}]]})), {text: 'Done.'});
    await openInbox(screen);
    let keys = 0;
    for (const file of files) {
      const isAsking = () => new RegExp(`▌ touch ${file}[\\s\\S]*(y allow|enter confirm)`).test(screen.text());
      await until(isAsking);
      while (isAsking() && !screen.text().includes(`Allowed Bash: touch ${file}`)) {
        if (screen.text().includes('y allow')) await delay(keyGapMs);
        screen.press(screen.text().includes('enter confirm') ? 'Enter' : 'y');
        keys++;
        await delay(keyGapMs);
      }
      await until(() => fs.existsSync(path.join(agent.cwd, file)));
    }
    counts.push(keys / files.length);
    await agent.untilIdle();
    await closeInbox(screen);
  }
  return counts;
};

export async function measure(t) {
  const ten = [];
  for (let round = 0; round < 10; round++) ten.push(await inScope(timeTen));
  return [
    {name: 'Ten waiting requests, at a key every 0.3 s, until all are allowed', ours: ten},
    {name: 'Five requests in a row from Claude Code, for each', ours: await countKeysInRow(t), unit: 'keys'},
  ];
}
