// Runs once the daemon has died without stopping (see keeper.ts). Nobody keeps its count true any more, so that goes.
import {spawn} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {build} from '../system/build';
import {settleWithin} from '../system/coalesce';
import {findDaemonPid} from '../system/daemon-process';
import {attempt, log} from '../system/log';
import {paths} from '../system/paths';
import {clearServer} from '../tmux/badge';
import type {CrashPlan} from './keeper';

/** Whoever killed it may be about to replace it, or to remove its pid file. */
const pauseMs = 1000;
/** A daemon that dies again within this time is left to the next event or command. */
const restartEveryMs = 60_000;

function diedRecently(): boolean {
  const diedAt = fs.statSync(paths.lastCrash, {throwIfNoEntry: false})?.mtimeMs ?? 0;
  fs.writeFileSync(paths.lastCrash, '');
  return Math.abs(Date.now() - diedAt) < restartEveryMs;
}

async function run({pid, servers, mayRestart}: CrashPlan): Promise<void> {
  if (await findDaemonPid()) return;
  log(`the daemon (pid ${pid}) died`);
  let answered = 0;
  const cleared = Promise.allSettled(servers.map(server => clearServer(server).then(() => answered++)));
  await Promise.all([settleWithin(2 * pauseMs, cleared), delay(pauseMs)]);
  // A tmux that is only slow still wants its count.
  if (answered === 0) await cleared;
  // As at a logout, tmux may have gone with it.
  const isWanted = mayRestart && answered > 0 && !diedRecently();
  const env = {...process.env, ...(!isWanted && {AINB_AUTOSTART: '0'})};
  // This starts a daemon, or has one that started meanwhile set its count again.
  spawn('/bin/sh', [path.join(build.root, 'tmux/key.sh'), 'look'], {env, detached: true, stdio: 'ignore'}).unref();
}

void attempt('after a crash', () => run(JSON.parse(process.argv[2] ?? '')));
