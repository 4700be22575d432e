import fs from 'node:fs';
import {dayMs} from '../store/retention';
import {attempt} from '../system/log';
import {paths} from '../system/paths';
import {isExpired} from '../tracker/rows';
import type {Daemon} from './context';

const everyMs = 5000;
const roundsPerHour = 3_600_000 / everyMs;

function identify(): string {
  return [paths.lock, paths.database, paths.socket, paths.pid, paths.calls]
    .map(file => fs.statSync(file, {throwIfNoEntry: false})?.ino)
    .join();
}

function configTime(): number | undefined {
  return fs.statSync(paths.config, {throwIfNoEntry: false})?.mtimeMs;
}

function forgetOldSessions({ledger, settings, listeners, post}: Daemon): void {
  const keptMs = (settings.config.notifyd.retention_days || 30) * dayMs;
  const old = ledger
    .all()
    .filter(
      session =>
        isExpired(session, Date.now(), keptMs) &&
        !listeners.hasAny(session) &&
        post.postman.unread(session.key).length === 0,
    );
  for (const {key} of old) ledger.remove(key);
  if (settings.config.notifyd.retention_days > 0) ledger.store.mail.forgetBefore(Date.now() - keptMs);
}

/** What no event announces: a dead watch, deleted files, a config behind a symlink, a failed update, old sessions. */
export function startUpkeep(daemon: Daemon, onFilesLost: () => void): void {
  const files = identify();
  let configAt = configTime();
  let round = 0;
  setInterval(() => {
    void attempt('upkeep', async () => {
      if (identify() !== files) return onFilesLost();
      // Hooks go by this file, and would otherwise try to start a daemon for every event.
      if (fs.readFileSync(paths.pid, 'utf8') !== `${process.pid}\n`) fs.writeFileSync(paths.pid, `${process.pid}\n`);
      if (configTime() !== configAt) daemon.reloadConfig();
      configAt = configTime();
      void daemon.publisher.push();
      daemon.listeners.dropOrphans();
      daemon.warmInbox.check();
      daemon.intake.watch();
      await daemon.intake.drain();
      if (round++ % roundsPerHour === 0) forgetOldSessions(daemon);
    });
  }, everyMs);
}
