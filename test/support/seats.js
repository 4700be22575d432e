// Limits how many tests with a desk run at once, across all of this checkout's test processes. ava would begin all of a
// file's tests together, and twenty desks on two cores are so slow that messages expire unread.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {isAlive} from './processes.js';
import {repo} from './repo.js';

const cores = os.availableParallelism();
/** This many tests may always run. */
const FEWEST_SEATS = 2 * Math.max(2, cores);
/** Many tests mostly wait. While the cores have time to spare, tests are added one by one up to this number. */
const MOST_SEATS = 2 * FEWEST_SEATS;
const SPARE_SHARE = 0.15;
const SAMPLE_MS = 500;
const POLL_MS = 100;
const SWEEP_MS = 3000;

/** Holds an empty file for each test, named TIME.PID.waiting or TIME.PID.seated. */
const folder = path.join(repo, 'node_modules/.cache/ainb-seats');

let sweptAt = 0;

/** Every few seconds, this also removes the tickets of processes that were killed. */
const listTickets = () => {
  if (performance.now() - sweptAt > SWEEP_MS) {
    sweptAt = performance.now();
    for (const name of fs.readdirSync(folder))
      if (!isAlive(Number(name.split('.')[1]))) fs.rmSync(path.join(folder, name), {force: true});
  }
  return fs.readdirSync(folder);
};

const sampleIdleTime = () => ({at: performance.now(), idleMs: os.cpus().reduce((sum, {times}) => sum + times.idle, 0)});

const untilTurn = async ticket => {
  for (let earlier; ; await delay(POLL_MS)) {
    const ahead = listTickets().filter(name => name.endsWith('.seated') || name < ticket);
    if (ahead.length < FEWEST_SEATS) return;
    if (ahead.length >= MOST_SEATS || ahead.some(name => name.endsWith('.waiting'))) {
      earlier = undefined;
    } else if (!earlier || performance.now() - earlier.at >= SAMPLE_MS) {
      const latest = sampleIdleTime();
      if (earlier && latest.idleMs - earlier.idleMs > (latest.at - earlier.at) * cores * SPARE_SHARE) return;
      earlier = latest;
    }
  }
};

const queueForSeat = async t => {
  const name = `${Date.now()}-${process.hrtime.bigint()}.${process.pid}`;
  const [waiting, seated] = ['waiting', 'seated'].map(state => path.join(folder, `${name}.${state}`));
  fs.mkdirSync(folder, {recursive: true});
  fs.writeFileSync(waiting, '');
  await untilTurn(path.basename(waiting));
  fs.renameSync(waiting, seated);
  t.teardown(() => fs.rmSync(seated, {force: true}));
};

const seats = new WeakMap();
let lastInLine = Promise.resolve();

/** Resolves when the test may run. A file queues one test at a time, so that files take turns. */
export const takeSeat = t => {
  if (!seats.has(t)) {
    const seat = lastInLine.then(() => queueForSeat(t));
    seats.set(t, seat);
    lastInLine = seat.catch(() => {});
  }
  return seats.get(t);
};
