import {execFile} from 'node:child_process';
import os from 'node:os';
import {promisify} from 'node:util';
import type {Agent} from '../agents/agent';
import {codeOf} from '../basics/errors';
import {type Check, ok, warn} from '../system/check';

const answersWithinMs = 20_000;

export function judgeVersion({id, label, testedVersion}: Agent, output: string): Check {
  const name = `${id}: version`;
  const version = /\d+\.\d+\.\d+/.exec(output)?.[0];
  const fix = `If ${label} shows in a wrong state, update ainb-tmux.`;
  if (!version) return warn(name, `not recognised; ${testedVersion} is the one tested`, fix);
  const order = version.localeCompare(testedVersion, 'en', {numeric: true});
  if (order > 0) return warn(name, `${version} is newer than ${testedVersion}, the one tested`, fix);
  return ok(name, order === 0 ? `${version}, the one tested` : `${version}; ${testedVersion} is the one tested`);
}

/** An agent that is not on the PATH has no line. `program` is the one that starts it. */
export async function checkVersion(agent: Agent, program: string): Promise<Check[]> {
  const running = promisify(execFile)(program, ['--version'], {cwd: os.homedir(), timeout: answersWithinMs});
  running.child.stdin?.end();
  try {
    return [judgeVersion(agent, (await running).stdout)];
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? [] : [judgeVersion(agent, '')];
  }
}
