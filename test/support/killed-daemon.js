import fs from 'node:fs';
import path from 'node:path';
import {until} from './poll.js';
import {signal} from './processes.js';
import {repo} from './repo.js';
import {request} from './socket.js';

/**
 * Starts the daemon of a desk that starts none by itself. `killAt` runs `act` with a daemon that is killed before its
 * `step`th change to a file in `folders`, or else once `act` has ended. A new daemon serves when it returns, and it
 * returns whether the step was reached.
 */
export const startDaemonToKill = async desk => {
  const orderFile = path.join(desk.root, 'kill');
  const preload = JSON.stringify(path.join(repo, 'test/support/killed-daemon-preload.cjs'));
  const findPid = async () => (await request(desk, 'status').catch(() => ({}))).pid;
  let exited;
  const start = () => {
    exited = desk.ainb('daemon', 'run', {env: {NODE_OPTIONS: `--require ${preload}`, AINB_TEST_KILL: orderFile}});
    return until(findPid, {describe: () => 'the daemon to start'});
  };
  await start();
  return {
    async killAt(step, folders, act) {
      fs.renameSync(desk.write(`${orderFile}.new`, {step, folders}), orderFile);
      await act();
      const survivor = await findPid();
      if (survivor) signal(survivor, 'SIGKILL');
      await exited;
      fs.rmSync(orderFile);
      await start();
      return !survivor;
    },
  };
};
