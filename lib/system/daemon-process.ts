import {Problem} from '../basics/errors';
import {readBytes, realFolder} from './files';
import {paths} from './paths';
import {isHostSpace, ownPidSpace} from './pid-spaces';
import type {ProcessInfo} from './process-reader';
import {ancestry, lookupIn, processes, readProcess, signalProcess} from './processes';
import {waitFor} from './wait';

export const daemonTitle = 'ainb-daemon';
/** As inbox/runtime/warm.ts sets it. */
const warmTitle = 'ainb-inbox';
/** The exit status of a daemon that found another running. */
export const alreadyRunning = 3;

function isDaemon(pid: number): boolean {
  return readProcess(pid)?.argv[0]?.trim() === daemonTitle;
}

/** The pid in the pid file, if that process really is this folder's daemon: pids are reused. */
export async function findDaemonPid(): Promise<number | null> {
  const pid = Number.parseInt(readBytes(paths.pid)?.toString() ?? '', 10);
  if (!isDaemon(pid)) return null;
  return [undefined, realFolder(paths.home)].includes((await processes.foldersOf([pid])).get(pid)) ? pid : null;
}

/** The pid namespace that the daemon runs in, or last ran in. */
function readDaemonSpace(): string {
  return readBytes(paths.pidSpace)?.toString().trim() ?? ownPidSpace;
}

/** A daemon that was started in a sandbox would take every agent outside for gone, and would die with the sandbox. */
export function refuseStartInSandbox(): void {
  if (isHostSpace(ownPidSpace) || !isHostSpace(readDaemonSpace())) return;
  throw new Problem(
    'The daemon is not running, and this is a sandbox or a container, so it was not started.',
    'Run `ainb daemon start` outside; or in here, if tmux and all your agents are in here too.',
  );
}

/** Checks the pid that a running daemon gave. Across the wall of a sandbox, that number is some other process's. */
export function checkDaemonPid(pid: number): number {
  if (readDaemonSpace() === ownPidSpace || isDaemon(pid)) return pid;
  throw new Problem(
    'The daemon runs on the other side of a sandbox or a container, so it cannot be stopped or replaced from here.',
    'Run this command where the daemon runs.',
  );
}

/** What the daemon has started, such as git, ssh or an alert's command. The warm inbox lasts as long as an open popup. */
export async function listHelpers(daemonPid: number): Promise<ProcessInfo[]> {
  const all = await processes.scan();
  const lookup = lookupIn(all);
  const isHelper = ({parent}: ProcessInfo): boolean => ancestry(parent, lookup).some(({pid}) => pid === daemonPid);
  return all.filter(info => info.pid !== process.pid && info.argv[0]?.trim() !== warmTitle && isHelper(info));
}

/** Each gets a moment to finish by itself. */
export async function endHelpers(helpers: ProcessInfo[]): Promise<void> {
  const running = (): ProcessInfo[] => helpers.filter(({pid, started}) => readProcess(pid)?.started === started);
  await waitFor(() => running().length === 0, 2000, 10);
  await Promise.all(running().map(({pid}) => endProcess(pid, ['SIGTERM', 'SIGKILL'])));
}

/** Sends each signal in turn, until the process has exited. */
export async function endProcess(pid: number, signals: NodeJS.Signals[]): Promise<void> {
  for (const signal of signals) {
    signalProcess(pid, signal);
    if (await waitFor(() => !readProcess(pid), 6000, 10)) return;
  }
}
