// The daemon, which is built as one file. As a program it runs detached, and `ainb daemon start` reads its standard
// error until it serves, to report why it could not.
import fs from 'node:fs';
import {messageOf, Problem} from '../basics/errors';
import {alreadyRunning} from '../system/daemon-process';
import {log} from '../system/log';
import {runDaemon} from './run';

const toProblem = (error: unknown): Problem => (error instanceof Problem ? error : new Problem(messageOf(error)));

/** Returns why it could not start, or null once it serves. This file has its own copy of the class `Problem`. */
export function startInForeground(): Promise<Pick<Problem, 'message' | 'remedy'> | null> {
  return runDaemon('foreground').then(() => null, toProblem);
}

if (require.main === module)
  runDaemon('background').catch((error: unknown) => {
    const problem = toProblem(error);
    if (problem.exitCode !== alreadyRunning) log(`could not start: ${problem.message}`);
    fs.writeSync(2, `${problem.message}\n${problem.remedy}`);
    process.exit(problem.exitCode);
  });
