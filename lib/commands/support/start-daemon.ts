import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {agents} from '../../agents';
import {Problem} from '../../basics/errors';
import {type FoundDaemon, findDaemon, isCurrent} from '../../protocol/find-daemon';
import {listCopies, unfinishedCopyOf} from '../../store/copies';
import {
  alreadyRunning,
  checkDaemonPid,
  endProcess,
  findDaemonPid,
  refuseStartInSandbox,
} from '../../system/daemon-process';
import {daemonOptions, leanVariables} from '../../system/lean-node';
import {attempt} from '../../system/log';
import {paths, shorten} from '../../system/paths';

type Running = Exclude<FoundDaemon, string>;
type Attempt = {outcome: {code: number | null; stderr: string; at: number} | null; release: () => void};

// The daemon may be started by an agent's hook, whose environment holds API keys, so it gets these and no others.
const inherited = [
  ...['HOME', 'PATH', 'USER', 'LANG', 'TZ', 'TMPDIR', 'TMUX', 'AINB_NODE', 'NODE_EXTRA_CA_CERTS'],
  ...['DISPLAY', 'WAYLAND_DISPLAY', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR', 'XDG_CONFIG_HOME', 'XDG_CACHE_HOME'],
  ...['AINB_RELAY_PASSWORD', 'AINB_AUTOSTART', 'SSH_AUTH_SOCK', 'KRB5CCNAME', 'DOCKER_HOST', 'KUBECONFIG'],
  ...agents.flatMap(agent => agent.variables),
];

const patienceMs = 60_000;
/** Copying and migrating a database of a gigabyte can take a minute. */
const upgradePatienceMs = 600_000;
const usualStartMs = 3000;

/** True if the database is being copied, or if no daemon has served since it was. */
function isUpgrading(): boolean {
  const servedAt = fs.statSync(paths.pidSpace, {throwIfNoEntry: false})?.mtimeMs ?? 0;
  return (
    fs.existsSync(unfinishedCopyOf(paths.database)) || listCopies(paths.database).some(({madeAt}) => madeAt > servedAt)
  );
}

function announceUpgrade(): void {
  // Scripts take the first line on stderr for a failure's cause, and an inbox has the terminal to itself.
  if (process.stderr.isTTY && !process.stdin.isRaw)
    process.stderr.write('ainb: copying and upgrading the database, once. Events are kept in the spool meanwhile.\n');
}

function launch(): Attempt {
  const env = {...Object.fromEntries(inherited.map(name => [name, process.env[name]])), AINB_HOME: paths.home};
  const main = path.join(__dirname, '../../daemon/main.js');
  const child = spawn(process.execPath, [...daemonOptions, main], {
    detached: true,
    cwd: '/',
    env: {...env, ...leanVariables},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  const launched: Attempt = {outcome: null, release: () => void child.stderr.destroy()};
  child.stderr.setEncoding('utf8').on('data', text => {
    stderr += text;
  });
  child.on('close', code => {
    launched.outcome = {code, stderr, at: Date.now()};
  });
  child.unref();
  return launched;
}

async function removeObstacle(found: FoundDaemon): Promise<void> {
  if (found === 'absent') return;
  if (found !== 'frozen') found.client.close();
  const pid = found === 'frozen' ? await findDaemonPid() : checkDaemonPid(found.status.pid);
  if (pid) await endProcess(pid, found === 'frozen' ? ['SIGKILL'] : ['SIGTERM', 'SIGKILL']);
}

/** Returns once an up-to-date daemon serves, whichever of several starters launched it. */
export async function startDaemon(obstacle: FoundDaemon, isAskedFor: boolean): Promise<Running> {
  if (!isAskedFor && obstacle === 'absent') refuseStartInSandbox();
  await removeObstacle(obstacle);
  await attempt('refreshing hooks', async () => (await import('../../install/installer')).refreshOwnedFiles());
  let launched = launch();
  const startedAt = Date.now();
  let isSlowUpgrade = false;
  try {
    while (Date.now() - startedAt < (isSlowUpgrade ? upgradePatienceMs : patienceMs)) {
      if (!isSlowUpgrade && Date.now() - startedAt > usualStartMs && isUpgrading()) {
        isSlowUpgrade = true;
        announceUpgrade();
      }
      await delay(isSlowUpgrade ? 200 : 15);
      const {outcome} = launched;
      const found = await findDaemon();
      if (typeof found === 'object' && isCurrent(found.status)) return found;
      await removeObstacle(found);
      if (!outcome) continue;
      if (outcome.code !== alreadyRunning && outcome.code !== null && outcome.code !== 0) {
        const [cause, ...remedy] = outcome.stderr.trim().split('\n');
        throw new Problem(
          `The daemon could not start: ${cause}`,
          remedy.join('\n') || 'Events are kept in the spool meanwhile. Run `ainb doctor`.',
        );
      }
      // Another starter's daemon holds the lock, and should serve soon. If it dies instead, this one tries again.
      if (Date.now() - outcome.at > (isSlowUpgrade ? 5000 : 500)) launched = launch();
    }
  } finally {
    launched.release();
  }
  throw new Problem(
    `The daemon did not start within ${isSlowUpgrade ? 'ten minutes' : 'a minute'}.`,
    `See ${shorten(paths.log)}.`,
  );
}
