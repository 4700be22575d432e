import fs from 'node:fs';
import path from 'node:path';
import {until} from './poll.js';
import {signal} from './processes.js';
import {repo} from './repo.js';
import {request} from './socket.js';

/**
 * Starts the desk's daemon, and returns its clock, which the test can move ahead. Hooks and agents keep the real time.
 * The daemon runs in the foreground, since `ainb daemon start` does not pass NODE_OPTIONS on.
 */
export const startDaemonWithClock = async desk => {
  const file = path.join(desk.root, 'clock');
  const preload = JSON.stringify(path.join(repo, 'test/support/clock-preload.cjs'));
  void desk.ainb('daemon', 'run', {env: {NODE_OPTIONS: `--require ${preload}`, AINB_TEST_CLOCK: file}});
  const {pid} = await until(() => request(desk, 'status').catch(() => false), {describe: () => 'the daemon to start'});
  let aheadMs = 0;
  const setAhead = ms => {
    aheadMs = ms;
    fs.renameSync(desk.write(`${file}.new`, `${aheadMs}`), file);
    signal(pid, 'SIGUSR2');
  };
  return {
    now: () => Date.now() + aheadMs,
    /** Does nothing if `time` has passed. */
    advanceTo: time => setAhead(Math.max(aheadMs, time - Date.now())),
    /** While the clock is ahead, every hook seems old, so the daemon does not wait for a log that lags behind it. */
    reset: () => setAhead(0),
  };
};
