import fs from 'node:fs';
import {Problem} from '../basics/errors';
import {plural} from '../basics/text';
import {findDaemon} from '../protocol/find-daemon';
import {readBytes} from '../system/files';
import {attempt} from '../system/log';
import {paths} from '../system/paths';
import {socketFromEnvironment} from '../tmux/environment';
import {type CommandGroup, defineCommand, jsonFlag} from './support/command';
import {connect} from './support/connect';
import {print, printJson} from './support/output';

export async function runInForeground(): Promise<void> {
  const problem = await (await import('../daemon/main')).startInForeground();
  if (problem) throw new Problem(problem.message, problem.remedy);
}

export async function startInBackground(): Promise<void> {
  const connection = await connect(true);
  const {client, status} = connection;
  let {refusal} = connection;
  try {
    // The plugin says which tmux runs its server; a hook's PATH may hold another, or none.
    const [socket, program] = [socketFromEnvironment(), process.env.AINB_TMUX];
    if (socket && program) refusal = await client.request('register', {socket, program});
  } finally {
    client.close();
  }
  for (const problem of status.problems) process.stderr.write(`ainb: ${problem}\n`);
  print(`The daemon is running (pid ${status.pid}).`);
  if (refusal) throw new Problem(refusal.cause, refusal.remedy);
}

async function askForPid(): Promise<number | null> {
  const found = await findDaemon();
  if (typeof found === 'string') return null;
  found.client.close();
  return found.status.pid;
}

/** Returns false if none was running. */
export async function stopDaemon(): Promise<boolean> {
  const {endHelpers, endProcess, findDaemonPid, checkDaemonPid, listHelpers} = await import('../system/daemon-process');
  const pid = (await findDaemonPid()) ?? (await askForPid());
  if (pid === null && !fs.existsSync(paths.pid)) return false;
  // A link would start it again at once.
  await attempt('noting a stop', () => fs.writeFileSync(paths.stopped, '', {mode: 0o600}));
  if (pid === null) {
    // It has crashed, and would be started again while its pid file is there.
    fs.rmSync(paths.pid, {force: true});
    return false;
  }
  const helpers = await listHelpers(checkDaemonPid(pid));
  await endProcess(pid, ['SIGTERM', 'SIGKILL']);
  // One that had to be killed has left its pid file, and would be started again.
  if (readBytes(paths.pid)?.toString() === `${pid}\n`) fs.rmSync(paths.pid, {force: true});
  await endHelpers(helpers);
  return true;
}

const start = defineCommand({
  usage: 'start',
  summary: 'Start the daemon, or replace an old or frozen one; returns once it serves',
  examples: [['ainb daemon start', 'Hooks and the plugin also do this by themselves']],
  run: startInBackground,
});

const run = defineCommand({
  usage: 'run',
  summary: 'Run the daemon in the foreground',
  examples: [['ainb daemon run', 'For a service manager']],
  run: runInForeground,
});

const stop = defineCommand({
  usage: 'stop',
  summary: 'Stop the daemon',
  examples: [['ainb daemon stop', 'The next event starts it again']],
  async run() {
    print((await stopDaemon()) ? 'The daemon has stopped.' : 'The daemon was not running.');
  },
});

const status = defineCommand({
  usage: 'status',
  summary: 'Say whether the daemon serves; exits 1 if it does not',
  flags: jsonFlag,
  examples: [['ainb daemon status', 'Its pid, its version and the count']],
  async run(_, {json}) {
    const found = await findDaemon();
    if (typeof found === 'string') {
      if (json) printJson({running: false});
      throw new Problem(
        found === 'frozen' ? 'The daemon does not answer.' : 'The daemon is not running.',
        'Start it with `ainb daemon start`.',
      );
    }
    found.client.close();
    const {pid, build, counts, problems} = found.status;
    if (json) return printJson({running: true, pid, version: build.version, ...counts, problems});
    print(`The daemon is running (pid ${pid}, version ${build.version}), with ${plural(counts.unread, 'open item')}.`);
    for (const problem of problems) process.stderr.write(`ainb: ${problem}\n`);
  },
});

export const daemon: CommandGroup = {
  usage: 'daemon <command>',
  summary: 'Start, stop or check the daemon',
  commands: [start, run, stop, status],
};
