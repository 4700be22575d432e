import fs from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';
import {drawers, footer, hide, sidebarsIn} from '../sidebar/support.js';
import {until} from '../support/poll.js';
import {listDescendants} from '../support/processes.js';
import {startScene} from '../support/scenes.js';
import {cpuMs, memoryOf, timeToScreen} from './tools.js';

const rounds = 3;
const settleMs = 15_000;
/** Two of the sidebar's redraws of its ages, and three of the daemon's slowest passes. */
const sampleMs = 60_000;
const windows = 5;

/** With the children that it has waited for, such as the daemon's calls of tmux. Linux counts those in ticks of 10 ms. */
const cpuWithChildren = pid => {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return cpuMs(pid) + (Number(fields[13]) + Number(fields[14])) * 10;
};

export async function measure(t) {
  const scene = await startScene(t);
  const {desk, tmux, screen, addAgent} = scene;
  for (let index = 0; index < 20; index++) await (await addAgent(`p${index}`, {session: 'main'})).start();

  /** Of the daemon, tmux, and all that runs under them. */
  const sample = async () => {
    await delay(settleMs);
    const pids = [desk.daemonPid(), tmux.pid].flatMap(pid => [pid, ...listDescendants(pid).map(each => each.pid)]);
    const used = () => pids.reduce((total, pid) => total + cpuWithChildren(pid), 0);
    const before = used();
    await delay(sampleMs);
    return ((used() - before) / sampleMs) * 100;
  };

  const [hidden, shown, memory, opening] = [[], [], [], []];
  for (let round = 0; round < rounds; round++) {
    hidden.push(await sample());
    opening.push(await timeToScreen(screen, footer, () => screen.prefix('b')));
    for (let count = 1; count < windows; count++) {
      await tmux.run('next-window', '-t', 'main');
      await until(async () => (await sidebarsIn(tmux)).length > count);
    }
    shown.push(await sample());
    memory.push(memoryOf(drawers(desk)[0]).resident);
    await hide(scene);
  }
  return [
    {name: 'Idle CPU with tmux, 20 idle agents, no sidebar', ours: hidden, unit: '%'},
    {name: `The same, with the sidebar in ${windows} windows`, ours: shown, unit: '%'},
    {name: 'What the sidebar adds', ours: shown.map((value, round) => value - hidden[round]), unit: '%'},
    {name: 'Memory of the process that draws it', ours: memory, unit: 'MB'},
    {name: 'From prefix+b to its first frame', ours: opening},
  ];
}
