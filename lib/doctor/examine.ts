import type {DaemonClient} from '../protocol/client';
import {findDaemon} from '../protocol/find-daemon';
import {type Check, fail} from '../system/check';
import {checkAgents, checkVersions} from './agents';
import {checkCopies} from './copies';
import {
  checkBuild,
  checkConfig,
  checkDaemon,
  checkDatabase,
  checkNativeModule,
  checkNode,
  checkSetAside,
} from './machine';
import {probe} from './probe';
import {checkShellPaths} from './shell-paths';
import {checkTmux, expand} from './tmux';

/** Runs every check. The caller closes `client`, which is null if no daemon answered. */
export async function examine(): Promise<{checks: Check[]; client: DaemonClient | null}> {
  // Doctor reports a daemon that is down, and does not start it.
  const found = await findDaemon();
  const client = typeof found === 'string' ? null : found.client;
  await client?.request('count', {});
  const tmux = checkTmux();
  const database = checkDatabase();
  const checks = [
    ...tmux.checks,
    checkNode(process.versions.node),
    checkBuild(),
    checkNativeModule(),
    checkDaemon(found),
    database.check,
    ...checkCopies(database.inspection?.format),
    ...checkConfig(),
    ...(await checkAgents(database.inspection?.lastHeard)),
    checkSetAside(),
  ];
  if (typeof found === 'object' && checks.every(({name, status}) => name !== 'daemon' || status === 'ok')) {
    const hasPlugin = tmux.isRunning && expand('#{@ainb_root}') !== '';
    const socket = tmux.isRunning && expand('#{socket_path}');
    const refusal = socket && (await found.client.request('register', {socket}));
    // The other checks would only find that nothing reaches tmux.
    if (refusal) return {checks: [...checks, fail('state folder', refusal.cause, refusal.remedy)], client};
    checks.push(
      ...(await found.client.request('checks', {sshAgent: process.env.SSH_AUTH_SOCK})),
      ...(await checkShellPaths(hasPlugin, found.status.problems.length > 0)),
      // This goes last, since it deletes what all the probes stored.
      await probe(found.client, tmux.isRunning),
    );
  }
  // After the daemon's checks, which would take a program that is asked for its version for an agent.
  return {checks: [...checks, ...(await checkVersions())], client};
}
