import {spawn} from 'node:child_process';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {scriptAgent} from '../support/events.js';
import {until} from '../support/poll.js';
import {listDescendants} from '../support/processes.js';
import {closeInbox, openInbox, startScene} from '../support/scenes.js';
import {cpuMs, interleave, memoryOf, pssOf} from './tools.js';

const sum = values => values.reduce((total, value) => total + value, 0);

/** Each process's own pages, plus each program's mapped pages once, since its processes share those. */
const footprint = pids => {
  const all = pids.map(memoryOf);
  const programs = [...new Set(all.map(({program}) => program))];
  return (
    sum(all.map(({own}) => own)) +
    sum(programs.map(name => Math.max(...all.filter(({program}) => program === name).map(({mapped}) => mapped))))
  );
};

export async function measure(t) {
  const {desk, tmux, screen} = await startScene(t);
  const hooks = path.join(desk.ainbHome, 'hooks');
  // A stand-in for an agent runs what Claude Code runs for us: the listener and the MCP server.
  const standIn = `sh ${hooks}/listen.sh ${desk.ainbHome} & sh ${hooks}/mcp.sh; :`;
  const agentPids = [];
  for (let index = 0; index < 20; index++) {
    const pane = await tmux.newPane({session: 'work', command: standIn});
    const pid = Number(await tmux.format('#{pane_pid}', pane));
    desk.write(`.claude/sessions/${pid}.json`, {status: 'idle'});
    const agent = scriptAgent(desk, {id: `s${index}`, project: `p${index}`, pane, env: {CLAUDE_PID: `${pid}`}});
    for (const name of ['UserPromptSubmit', ...Array(10).fill(['PreToolUse.Bash', 'PostToolUse.Bash']).flat(), 'Stop'])
      await agent.fire(name, {transcript_path: ''});
    agentPids.push(pid);
  }
  await until(async () => (await desk.json('mail', 'who')).filter(({wakes}) => wakes).length === 20);
  await openInbox(screen, 'Mock reply');
  await screen.pressAlone('C', 'Enter');
  await screen.until('Dismissed');
  await closeInbox(screen);
  const idleNode = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1e6)'], {env: desk.env, stdio: 'ignore'});
  await delay(20_000);
  const daemon = desk.daemonPid();
  const ours = [daemon, ...[daemon, ...agentPids].flatMap(listDescendants).map(({pid}) => pid)];
  const warm = listDescendants(daemon).find(({command}) => command.startsWith('ainb-inbox')).pid;
  let used = sum(ours.map(cpuMs));
  const samples = await interleave(
    4,
    {
      cpu: async () => {
        const before = used;
        await delay(5000);
        used = sum(ours.map(cpuMs));
        return ((used - before) / 5000) * 100;
      },
      floor: () => memoryOf(idleNode.pid).resident,
      daemon: () => memoryOf(daemon).resident,
      both: () => footprint([daemon, warm]),
      shared: () => pssOf(daemon) + pssOf(warm),
      all: () => footprint(ours),
    },
    0,
  );
  const {floor} = samples;
  return [
    {name: 'Memory of the daemon', ours: samples.daemon, floor, unit: 'MB'},
    {name: 'PSS of the daemon and the warm inbox', ours: samples.shared, unit: 'MB'},
    {name: 'The two, shared pages once', ours: samples.both, floor, unit: 'MB'},
    {name: `All ${ours.length} processes, shared pages once`, ours: samples.all, floor, unit: 'MB'},
    {name: 'Idle CPU, 20 idle agents', ours: samples.cpu, unit: '%'},
  ];
}
