import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {messageOf, Problem} from '../basics/errors';
import type {RequestName} from '../protocol/messages';
import {listenForCalls} from '../protocol/pipes';
import {spoolNote} from '../protocol/spool-writer';
import {environmentPassword, passwordVariable} from '../relay/redis/password';
import {setDatabaseAside} from '../store/database';
import {isCorruption} from '../store/faults';
import {openTables, type Tables} from '../store/tables';
import {build} from '../system/build';
import {alreadyRunning, daemonTitle} from '../system/daemon-process';
import {makePrivateFolder, unlessMissing} from '../system/files';
import {useLaunchers} from '../system/launcher';
import {forgetLeanVariables} from '../system/lean-node';
import {type Lock, takeLock} from '../system/lock';
import {attempt, log} from '../system/log';
import {paths, shorten} from '../system/paths';
import {ownPidSpace} from '../system/pid-spaces';
import {socketFromEnvironment} from '../tmux/environment';
import {afterConfigChange} from './after-commit';
import {answerCall} from './calls';
import {Keeper} from './keeper';
import type {Parts} from './parts';
import {listen} from './server';
import {startUpkeep} from './upkeep';
import {wireDaemon} from './wire';

function keepCorruptDatabase(error: unknown): void {
  const kept = shorten(setDatabaseAside(paths.database, Date.now()));
  const message = `The database was corrupt (${messageOf(error)}). It is kept as ${kept}, and a new one has begun.`;
  log(message);
  spoolNote('Note', {message});
}

function assemble(onFault: (error: unknown) => void): Parts {
  let tables: Tables | undefined;
  try {
    tables = openTables(paths.database);
    const parts = wireDaemon(tables, onFault);
    parts.recorder.adoptForeignRows();
    return parts;
  } catch (error) {
    tables?.close();
    if (!isCorruption(error)) throw error;
    keepCorruptDatabase(error);
    return wireDaemon(openTables(paths.database), onFault);
  }
}

function enterHome(): Lock {
  process.umask(0o077);
  makePrivateFolder(paths.home);
  fs.chmodSync(paths.home, 0o700);
  // agents-in-a-box may have left these.
  for (const file of [paths.database, paths.log]) unlessMissing(() => fs.chmodSync(file, 0o600));
  process.chdir(paths.home);
  process.title = daemonTitle;
  const lock = takeLock(paths.lock, 100);
  if (!lock)
    throw new Problem('A daemon is already running.', 'Stop it first with `ainb daemon stop`.', alreadyRunning);
  fs.rmSync(paths.stopped, {force: true});
  return lock;
}

/** Resolves once the daemon serves, which it does until a signal. A foreground daemon is not restarted after a crash. */
export async function runDaemon(mode: 'foreground' | 'background'): Promise<void> {
  const lock = enterHome();
  forgetLeanVariables();
  useLaunchers();
  const keeper = new Keeper(mode === 'background');
  let isStopping = false;

  async function stop(reason: string, lastStep: () => void = () => {}): Promise<void> {
    if (isStopping) return;
    isStopping = true;
    log(`stopping: ${reason}`);
    await attempt('stopping', async () => {
      parts.intake.close();
      parts.tracker.close();
      parts.alerts.close();
      parts.checks.close();
      parts.pullRequests.close();
      parts.relay.links.close();
      await parts.warmInbox.close();
      // If the folder was deleted, these names may be another daemon's by now.
      const isOurs =
        fs.existsSync(paths.pid) && Number.parseInt(fs.readFileSync(paths.pid, 'utf8'), 10) === process.pid;
      // A daemon that is only being replaced leaves the sidebar to the next one.
      if (isOurs && fs.existsSync(paths.stopped)) await parts.sidebars.hideAll();
      if (isOurs) await parts.badge.stop();
      if (isOurs) for (const file of [paths.socket, paths.pid]) fs.rmSync(file, {force: true});
      parts.sessionStore.tables.close();
    });
    keeper.dismiss();
    await attempt('stopping', lastStep);
    lock.release();
    process.exit(0);
  }

  function restart(reason: string, first: () => void = () => {}): void {
    void stop(reason, () => {
      first();
      // If the parent folder is gone too, the whole account or sandbox is being removed.
      if (!fs.existsSync(path.dirname(paths.home))) return;
      const [server] = parts.servers.all();
      const env = {
        ...process.env,
        [passwordVariable]: environmentPassword,
        ...(server && {TMUX: `${server.socket},0,0`}),
      };
      spawn(path.join(build.root, 'bin/ainb'), ['daemon', 'start'], {detached: true, stdio: 'ignore', cwd: '/', env});
    });
  }

  function replaceIfCorrupt(error: unknown): void {
    if (isCorruption(error)) restart('the database is corrupt', () => keepCorruptDatabase(error));
  }

  function failRequest(error: unknown): never {
    if (!isCorruption(error)) throw error;
    // The reply goes out first.
    setImmediate(replaceIfCorrupt, error);
    throw new Problem('The database is corrupt. It is being set aside, and a new one begun.', 'Run the command again.');
  }

  const parts = assemble(replaceIfCorrupt);
  // A waiting hook that sees the pid file assumes that this daemon has taken over its pipe.
  parts.waitingHooks.takeOver();
  fs.writeFileSync(paths.pidSpace, `${ownPidSpace}\n`);
  fs.writeFileSync(paths.pid, `${process.pid}\n`);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void stop(signal));
  for (const fault of ['uncaughtException', 'unhandledRejection']) {
    process.on(fault, error => log(`${fault}: ${error instanceof Error ? error.stack : error}`));
  }
  listenForCalls(call => void attempt(`call ${call.verb}`, () => answerCall(parts, call)));
  await listen({
    onRequest: (name, params, peer) => parts.dispatch(name as RequestName, params as never, peer).catch(failRequest),
    onEnvelope: () => void parts.intake.drain(),
  });
  log(`started: version ${build.version}, pid ${process.pid}`);
  const socket = socketFromEnvironment();
  if (socket) parts.servers.add(socket);
  parts.servers.follow(servers => keeper.tell(servers));
  parts.intake.watch();
  parts.tracker.start();
  afterConfigChange(parts);
  startUpkeep(parts, {
    onFilesLost: () => restart('its files were deleted or replaced'),
    onConfigChange: () => afterConfigChange(parts),
  });
  void parts.catchUp().then(() => Promise.all([parts.mail.delivery.deliver(), parts.sidebars.resume()]));
}
