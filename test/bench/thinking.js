// What it costs to follow agents that are in a turn, and fire no hook.
import fs from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';
import {prepareClaude} from '../support/agents/claude.js';
import {prepareCodex} from '../support/agents/codex.js';
import {prepareCopilot} from '../support/agents/copilot.js';
import {prepareOpenCode} from '../support/agents/opencode.js';
import {scriptAgent} from '../support/events.js';
import {startScene, untilCounts} from '../support/scenes.js';
import {cpuWithChildrenMs, inScope} from './tools.js';

const settleMs = 45_000;
/** Each holds two of the slowest checks. */
const windowMs = 40_000;
const windows = 3;

/** As a share of one core. The count must not have changed meanwhile. */
const sampleCpu = async ({desk, tmux}, counts) => {
  await untilCounts(tmux, counts);
  await delay(settleMs);
  const daemon = desk.daemonPid();
  const usedMs = () => cpuWithChildrenMs(daemon);
  const shares = [];
  for (let index = 0; index < windows; index++) {
    const before = usedMs();
    await delay(windowMs);
    shares.push(((usedMs() - before) / windowMs) * 100);
  }
  await untilCounts(tmux, counts);
  return shares;
};

/** Each has a pane, a process and Claude Code's session file. Those that think keep drawing a spinner. */
const withStandIns = async (t, thinking) => {
  const scene = await startScene(t);
  const {desk, tmux} = scene;
  const terminals = [];
  for (let index = 0; index <= thinking; index++) {
    const pane = await tmux.newPane({session: 'work', command: 'exec sleep 3600'});
    const [pid, tty] = (await tmux.format('#{pane_pid} #{pane_tty}', pane)).split(' ');
    const agent = scriptAgent(desk, {id: `s${index}`, project: `p${index}`, pane, env: {CLAUDE_PID: pid}});
    const isBlocked = index === thinking;
    desk.write(`.claude/sessions/${pid}.json`, {status: isBlocked ? 'waiting' : 'busy'});
    await agent.fire(isBlocked ? 'PermissionRequest.Bash' : 'UserPromptSubmit', {transcript_path: ''});
    if (!isBlocked) terminals.push(fs.openSync(tty, fs.constants.O_WRONLY | fs.constants.O_NOCTTY));
  }
  const spinner = setInterval(() => {
    for (const terminal of terminals) fs.writeSync(terminal, `\rThinking ${Date.now()}`);
  }, 500);
  t.teardown(() => {
    clearInterval(spinner);
    for (const terminal of terminals) fs.closeSync(terminal);
  });
  return sampleCpu(scene, {unread: 1, blocked: 1, working: thinking});
};

/** Gemini CLI is left out, since it retries a model that is silent for a minute. */
const withRealAgents = async t => {
  const scene = await startScene(t);
  const preparers = {
    claude: prepareClaude,
    codex: prepareCodex,
    opencode: prepareOpenCode,
    copilot: prepareCopilot,
  };
  const agents = [];
  for (const [name, prepare] of Object.entries(preparers)) {
    const {launch} = await prepare(t, scene.desk);
    await scene.desk.ainb('install', `--${name}`);
    agents.push(await launch({session: 'work'}));
    if (name === 'claude') await (await launch({session: 'work'})).requestPermission();
  }
  for (const agent of agents) await agent.slowTurn();
  return sampleCpu(scene, {unread: 1, blocked: 1, working: agents.length});
};

export async function measure() {
  const cases = {
    '19 stand-ins thinking and 1 blocked': t => withStandIns(t, 19),
    '199 stand-ins thinking and 1 blocked': t => withStandIns(t, 199),
    '4 real agents thinking, one of a kind, and 1 blocked': withRealAgents,
  };
  const results = [];
  for (const [name, sample] of Object.entries(cases))
    results.push({name: `CPU, ${name}`, ours: await inScope(sample), unit: '%'});
  return results;
}
