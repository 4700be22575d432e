// The detached daemon. `ainb daemon start` reads its standard error until it serves, to report why it could not.
import fs from 'node:fs';
import {messageOf, Problem} from '../basics/errors';
import {alreadyRunning} from '../system/daemon-process';
import {log} from '../system/log';
import {runDaemon} from './run';

runDaemon('background').catch((error: unknown) => {
  const problem = error instanceof Problem ? error : new Problem(messageOf(error));
  if (problem.exitCode !== alreadyRunning) log(`could not start: ${problem.message}`);
  fs.writeSync(2, `${problem.message}\n${problem.remedy}`);
  process.exit(problem.exitCode);
});
