import Database from 'better-sqlite3';
import {codeOf} from '../basics/errors';

export type Lock = {release: () => void};

/** Takes an exclusive lock that the kernel releases even after `kill -9`. Returns null if another process holds it. */
export function takeLock(file: string, waitMs: number): Lock | null {
  const database = new Database(file, {timeout: waitMs});
  try {
    database.pragma('journal_mode = MEMORY');
    database.exec('BEGIN EXCLUSIVE');
    return {release: () => database.close()};
  } catch (error) {
    database.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}
