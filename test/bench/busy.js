// What it costs to follow agents that work: each calls a tool every 5 s, and ends a turn every 40 s.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {scriptModule} from '../support/claude-module.js';
import {scriptAgent} from '../support/events.js';
import {makeRepository, openCheckout} from '../support/git.js';
import {startScene} from '../support/scenes.js';
import {request} from '../support/socket.js';
import {cpuWithChildrenMs, inScope, memoryOf} from './tools.js';

const callMs = 5000;
const callsPerTurn = 8;
const turnMs = callMs * callsPerTurn;
/** The first round of turns is not measured. */
const rounds = 4;
const fileCount = 200;

const nameOf = file => `src/${file % 20}/file${file}.js`;
const contentsOf = (file, edit = '') => `${`export const value = ${file};\n`.repeat(50)}// ${edit}\n`;
const project = Object.fromEntries(Array.from({length: fileCount}, (_, file) => [nameOf(file), contentsOf(file)]));
const untilTime = time => delay(Math.max(0, time - performance.now()));
const megabytesOf = folder => Number.parseInt(execFileSync('du', ['-sk', folder], {encoding: 'utf8'}), 10) / 1024;

const inOwnRepositories = desk => index => makeRepository(desk, `p${index}`, project);

const inWorktrees = desk => {
  const shop = makeRepository(desk, 'shop', project);
  return index => {
    const top = path.join(desk.home, `p${index}`);
    shop.git('worktree', 'add', '-qb', `task${index}`, top);
    return openCheckout(desk, top);
  };
};

/** It has a pane, a process, Claude Code's session file and a spinner. Each turn edits one more file. */
const addStandIn = async ({desk, tmux}, index, checkout) => {
  const pane = await tmux.newPane({session: 'work', cwd: checkout.top, command: 'exec sleep 3600'});
  const [pid, tty] = (await tmux.format('#{pane_pid} #{pane_tty}', pane)).split(' ');
  const session = {id: `s${index}`, cwd: checkout.top, pane, env: {CLAUDE_PID: pid}};
  const [agent, inside] = [scriptAgent(desk, session), await scriptModule(desk, session)];
  const fire = (name, fields) => agent.fire(name, {transcript_path: '', ...fields});
  const setStatus = status => desk.write(`.claude/sessions/${pid}.json`, {status, statusUpdatedAt: Date.now()});
  setStatus('idle');
  await fire('SessionStart.startup');
  const takeTurn = async (turn, startAt) => {
    await untilTime(startAt);
    setStatus('busy');
    await fire('UserPromptSubmit', {prompt: `Task ${turn}.`});
    for (let call = 0; call < callsPerTurn; call++) {
      const fields = {tool_use_id: `toolu_${turn}_${call}`, tool_input: {command: `make step${call}`}};
      await untilTime(startAt + (call + 0.4) * callMs);
      await fire('PreToolUse.Bash', fields);
      fs.appendFileSync(tty, `\rWorking ${Date.now()}`);
      const file = (index * rounds + turn) % fileCount;
      if (call === 3) checkout.write({[nameOf(file)]: contentsOf(file, `${index}`)});
      await untilTime(startAt + (call + 0.5) * callMs);
      await inside.fire('PostToolUse.Bash', {transcript_path: '', ...fields});
      await inside.fire('PostToolBatch', {transcript_path: ''});
    }
    await untilTime(startAt + turnMs - 1500);
    await fire('Stop');
    await delay(20);
    setStatus('idle');
  };
  return {key: JSON.stringify(['claude', agent.id]), takeTurn};
};

const runDay = async (t, count, layOut) => {
  const scene = await startScene(t);
  const {desk} = scene;
  await desk.ainb('install', '--claude');
  const makeCheckout = layOut(desk);
  const agents = [];
  for (let index = 0; index < count; index++) agents.push(await addStandIn(scene, index, makeCheckout(index)));
  const daemon = desk.daemonPid();
  const startAt = performance.now();
  const work = agents.map(async ({takeTurn}, index) => {
    for (let turn = 0; turn < rounds; turn++) await takeTurn(turn, startAt + (turn + index / count) * turnMs);
  });
  const used = [];
  for (let round = 1; round <= rounds; round++) {
    await untilTime(startAt + round * turnMs);
    used.push(cpuWithChildrenMs(daemon));
  }
  await Promise.all(work);
  const turns = [];
  for (const {key} of agents) turns.push(...(await request(desk, 'turns', {key})));
  return {
    cpu: used.slice(1).map((total, round) => ((total - used[round]) / turnMs) * 100),
    peak: [memoryOf(daemon).peak],
    stored: [megabytesOf(desk.ainbHome)],
    kept: [(turns.filter(({changes}) => changes?.files === 1).length / (count * rounds)) * 100],
  };
};

export async function measure() {
  const few = await inScope(t => runDay(t, 20, inOwnRepositories));
  const many = await inScope(t => runDay(t, 200, inOwnRepositories));
  const shared = await inScope(t => runDay(t, 20, inWorktrees));
  const grown = (name, field, unit) => ({name: `${name}, 200 agents`, ours: many[field], floor: few[field], unit});
  return [
    {name: 'CPU, 20 agents', ours: few.cpu, unit: '%'},
    {name: 'CPU, 20 agents in worktrees of one repository', ours: shared.cpu, unit: '%'},
    grown('CPU', 'cpu', '%'),
    grown("The daemon's peak memory", 'peak', 'MB'),
    grown('The state folder', 'stored', 'MB'),
    {name: 'Turns that were kept with their one file, 200 agents', ours: many.kept, unit: '%'},
  ];
}
