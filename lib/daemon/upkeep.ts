import fs from 'node:fs';
import {type Entry, isSession} from '../core/entries';
import {isExpired} from '../sessions/list/rows';
import {deleteCopiesBefore} from '../store/copies';
import {dayMs} from '../store/retention';
import {attempt} from '../system/log';
import {paths} from '../system/paths';
import type {Uses} from './parts';

const everyMs = 5000;
const roundsPerHour = 3_600_000 / everyMs;

function identifyFiles(): string {
  return [paths.lock, paths.database, paths.socket, paths.pid, paths.calls]
    .map(file => fs.statSync(file, {throwIfNoEntry: false})?.ino)
    .join();
}

function configTime(): number | undefined {
  return fs.statSync(paths.config, {throwIfNoEntry: false})?.mtimeMs;
}

type Used = Uses<
  'settings' | 'sessionStore' | 'intake' | 'listeners' | 'mail' | 'archive' | 'turns' | 'badge' | 'warmInbox'
>;

function forgetOldEntries({sessionStore, settings, listeners, mail}: Used): void {
  const keptMs = (settings.config.notifyd.retention_days || 30) * dayMs;
  const isInUse = (entry: Entry): boolean =>
    isSession(entry) && (listeners.hasAny(entry) || mail.delivery.unread(entry.key).length > 0);
  const old = sessionStore.entries().filter(entry => isExpired(entry, Date.now(), keptMs) && !isInUse(entry));
  for (const {key} of old) sessionStore.remove(key);
  if (settings.config.notifyd.retention_days > 0) sessionStore.tables.mail.forgetBefore(Date.now() - keptMs);
}

function deleteOldCopies({settings}: Used): void {
  const days = settings.config.notifyd.retention_days;
  if (days > 0 && !settings.mayBeSaving) deleteCopiesBefore(paths.database, Date.now() - days * dayMs);
}

/** Checks now and then for what no event reports: a dead watch, deleted files, a config behind a symlink, old entries. */
export function startUpkeep(parts: Used, handlers: {onFilesLost: () => void; onConfigChange: () => void}): void {
  const files = identifyFiles();
  let configAt = configTime();
  let round = 0;
  const tidyFiles = (): void => {
    void attempt('tidying the archive', () => parts.archive.tidy());
    void attempt('deleting old turns', () => parts.turns.expire());
    void attempt('deleting old copies of the database', () => deleteOldCopies(parts));
  };
  tidyFiles();
  setInterval(() => {
    void attempt('upkeep', async () => {
      if (identifyFiles() !== files) return handlers.onFilesLost();
      // Hooks go by this file, and would otherwise try to start a daemon for every event.
      if (fs.readFileSync(paths.pid, 'utf8') !== `${process.pid}\n`) fs.writeFileSync(paths.pid, `${process.pid}\n`);
      if (configTime() !== configAt) handlers.onConfigChange();
      configAt = configTime();
      void parts.badge.push();
      parts.listeners.dropOrphans();
      parts.warmInbox.check();
      parts.intake.watch();
      await parts.intake.drain();
      if (round++ % roundsPerHour === 0) {
        forgetOldEntries(parts);
        tidyFiles();
      }
      parts.sessionStore.tables.giveSpaceBack();
    });
  }, everyMs);
}
