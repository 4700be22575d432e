import {fork} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';
import {matches} from '../support/poll.js';
import {isAlive, listDescendants} from '../support/processes.js';
import {payload} from '../support/recordings.js';

export const floorCommand = ['sh', ['-c', 'cat >/dev/null']];
export const nodeStart = desk => timeRun(desk, process.execPath, ['-e', '0']);

/** A recorded payload, padded to about `bytes`. */
export const sized = (name, bytes, fields) => {
  const event = payload('claude', name, fields);
  return JSON.stringify({...event, padding: 'x'.repeat(Math.max(0, bytes - JSON.stringify(event).length))});
};

const timer = fork(new URL('timer.js', import.meta.url), {execArgv: ['--max-semi-space-size=1']});
export const stopTimer = () => timer.kill();

export const runTimed = async (desk, file, args, {input = '', env, database} = {}) => {
  timer.send({file, args, env: {...desk.env, ...env}, inputFile: desk.write('input', input), database});
  const [result] = await once(timer, 'message');
  if (result.status !== 0) throw new Error(`${file} failed`);
  return result;
};

export const timeRun = async (...command) => (await runTimed(...command)).took;

/** From a command's start until the terminal shows `pattern`. */
export const timeRunToScreen = async (screen, pattern, ...command) => {
  const askedAt = performance.timeOrigin + performance.now();
  let running;
  const took = await timeToScreen(screen, pattern, () => {
    running = runTimed(...command);
  });
  return took - ((await running).startedAt - askedAt);
};

/** From `act` until the terminal shows `pattern`, which may be a test. It is checked as bytes arrive, since polling would be too coarse. */
export const timeToScreen = (screen, pattern, act) =>
  new Promise((resolve, reject) => {
    const start = performance.now();
    const deadline = setTimeout(() => reject(new Error(`${pattern} never showed:\n${screen.text()}`)), 20_000);
    const parsed = screen.terminal.onWriteParsed(() => {
      if (!(typeof pattern === 'function' ? pattern() : matches(screen.text(), pattern))) return;
      clearTimeout(deadline);
      parsed.dispose();
      resolve(performance.now() - start);
    });
    act();
  });

/** Takes turns between the samplers. The pause lets one sample's after-effects end before the next begins. */
export const interleave = async (rounds, samplers, pauseMs = 5) => {
  const samples = Object.fromEntries(Object.keys(samplers).map(name => [name, []]));
  for (let round = -3; round < rounds; round++) {
    for (const [name, sample] of Object.entries(samplers)) {
      await delay(pauseMs);
      const value = await sample(round + 3);
      if (round >= 0) samples[name].push(value);
    }
  }
  return samples;
};

export const memoryOf = pid => {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const read = field => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) / 1024;
  return {
    resident: read('VmRSS'),
    own: read('RssAnon'),
    mapped: read('RssFile'),
    peak: read('VmHWM'),
    program: fs.readlinkSync(`/proc/${pid}/exe`),
  };
};

/** Its own pages, and its share of each page that it has in common with other processes. */
export const pssOf = pid =>
  Number(/^Pss:\s+(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;

export const cpuMs = pid =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .map(task => Number.parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'), 10) / 1e6)
    .reduce((total, value) => total + value, 0);

const tickMs = 10;

/** The time of the children that it has waited for. */
const endedChildrenMs = pid => {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[13]) + Number(fields[14])) * tickMs;
};

/** With all that it has started, whether that still runs or not. A count during which a process ends is made again. */
export const cpuWithChildrenMs = pid => {
  try {
    const pids = [pid, ...listDescendants(pid).map(each => each.pid)];
    return pids.reduce((total, each) => total + endedChildrenMs(each) + cpuMs(each), 0);
  } catch (error) {
    if (!['ENOENT', 'ESRCH'].includes(error.code) || !isAlive(pid)) throw error;
    return cpuWithChildrenMs(pid);
  }
};

/** Gives `work` what a test's `t` offers, and tears down what it started. */
export const inScope = async work => {
  const teardowns = [];
  try {
    return await work({teardown: step => teardowns.push(step)});
  } finally {
    for (const step of teardowns.reverse()) await step();
  }
};
