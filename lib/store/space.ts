// Gives the space of deleted rows back to the file system.
import type {Database} from 'better-sqlite3';

export const megabyte = 1024 * 1024;

/** New rows will soon fill this much again. */
const spareBytes = 4 * megabyte;
const bytesAtOnce = 8 * megabyte;
/** Rewriting stops the daemon meanwhile, so it waits until a file has no more than this in use. */
const mostToRewrite = 64 * megabyte;
const incremental = 2;

export function bytesInUse(database: Database): number {
  const read = (name: string): number => Number(database.pragma(name, {simple: true}));
  return (read('page_count') - read('freelist_count')) * read('page_size');
}

/** It takes effect in a new file, and in an older one when that is rewritten. */
export function allowShrinking(database: Database): void {
  database.pragma(`auto_vacuum = ${incremental}`);
}

/** Returns a function that is called now and then, outside any transaction. */
export function spaceGiver(database: Database): () => void {
  const countFreePages = database.prepare<[], number>('PRAGMA freelist_count').pluck();
  const pageBytes = Number(database.pragma('page_size', {simple: true}));
  // On a full disk it would fail again and again.
  let hasTriedRewrite = false;

  return () => {
    const freeBytes = (countFreePages.get() ?? 0) * pageBytes;
    if (freeBytes <= spareBytes) return;
    if (database.pragma('auto_vacuum', {simple: true}) === incremental) {
      database.exec(`PRAGMA incremental_vacuum(${bytesAtOnce / pageBytes})`);
    } else {
      if (hasTriedRewrite || bytesInUse(database) > mostToRewrite) return;
      hasTriedRewrite = true;
      allowShrinking(database);
      database.exec('VACUUM');
    }
    database.pragma('wal_checkpoint(TRUNCATE)');
  };
}
