// How soon the status line follows a turn that no prompt hook announces, and the end of a turn.
import {setTimeout as delay} from 'node:timers/promises';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareGemini} from '../support/agents/gemini.js';
import {prepareKimi} from '../support/agents/kimi.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {preparePi} from '../support/agents/pi.js';
import {prepareQwen} from '../support/agents/qwen.js';
import {until} from '../support/poll.js';
import {startLiveScene} from '../support/scenes.js';
import {inScope} from './tools.js';

const rounds = 3;
/** By then the daemon's frequent checks are over. */
const quietMs = 4000;

/** Each has its name, how to prepare it, and the word in the model's prompt for a goal. */
const agents = [
  ['claude', prepareClaude],
  ['codex', prepareCodex, 'goal'],
  ['codex with no shared daemon', (t, desk) => prepareCodex(t, desk, {sharedDaemon: false}), 'goal'],
  ['gemini', prepareGemini],
  ['opencode', prepareOpenCode],
  ['copilot', prepareCopilot],
  ['pi', preparePi],
  ['qwen', prepareQwen, 'Goal'],
  ['kimi', prepareKimi],
];

const measureAgent = async (t, [name, prepare, goalWord]) => {
  const {tmux, launch, model} = await startLiveScene(t, prepare, `--${name.split(' ')[0]}`);
  const agent = await launch();
  const untilWorking = count => until(async () => (await tmux.option('@ainb_counts')).endsWith(` ${count}`));
  const times = {'the last reply to done': [], 'a goal to working': [], 'Esc in a goal to idle': []};
  const time = async (label, count, acting) => {
    const start = performance.now();
    await untilWorking(count);
    times[label].push(performance.now() - start);
    await acting;
  };
  for (let round = 0; round < rounds; round++) {
    await agent.perform({hold: true});
    await delay(quietMs);
    await time('the last reply to done', 0, model.release());
    await agent.untilIdle();
  }
  if (goalWord) model.on(goalWord, {hold: true});
  for (let round = 0; goalWord && round < rounds; round++) {
    await delay(quietMs);
    await agent.submit('/goal reach it');
    await time('a goal to working', 1);
    await delay(quietMs);
    await time('Esc in a goal to idle', 0, agent.interrupt());
    await agent.submit('/goal clear');
  }
  return Object.entries(times).flatMap(([label, ours]) => (ours.length > 0 ? {name: `${name}: ${label}`, ours} : []));
};

export async function measure() {
  const results = [];
  for (const agent of agents) results.push(...(await inScope(t => measureAgent(t, agent))));
  return results;
}
