// Before a migration the database is copied, so that the user can go back to the release that they had.
// Older releases look for these files too, so their names must not change.
import fs from 'node:fs';
import path from 'node:path';
import type {Database} from 'better-sqlite3';
import {messageOf, Problem} from '../basics/errors';
import {formatBytes} from '../basics/text';
import {listFolder} from '../system/files';
import {shorten} from '../system/paths';
import {isCorruption, isDiskFull} from './faults';
import {bytesInUse} from './space';

export type DatabaseCopy = {file: string; format: number; madeAt: number; bytes: number};

export function copyFileOf(databaseFile: string, format: number): string {
  return `${databaseFile}.format-${format}`;
}

/** A copy has this name until it is whole. */
export function unfinishedCopyOf(databaseFile: string): string {
  return `${databaseFile}.copying`;
}

/** The newest first. */
export function listCopies(databaseFile: string): DatabaseCopy[] {
  const folder = path.dirname(databaseFile);
  return listFolder(folder)
    .flatMap(name => {
      const [file, format] = [path.join(folder, name), Number(/\d+$/.exec(name)?.[0])];
      const stats = file === copyFileOf(databaseFile, format) ? fs.statSync(file, {throwIfNoEntry: false}) : null;
      return stats?.isFile() ? {file, format, madeAt: stats.mtimeMs, bytes: stats.size} : [];
    })
    .sort((a, b) => b.madeAt - a.madeAt);
}

export function deleteCopiesBefore(databaseFile: string, time: number): void {
  for (const {file, madeAt} of listCopies(databaseFile)) if (madeAt < time) fs.rmSync(file, {force: true});
}

export function removeUnfinishedCopy(databaseFile: string): void {
  for (const suffix of ['-journal', '']) fs.rmSync(unfinishedCopyOf(databaseFile) + suffix, {force: true});
}

function sync(file: string): void {
  const fd = fs.openSync(file, 'r');
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Filling the disk in an attempt that must fail would lose the events that hooks write meanwhile. */
function hasRoomFor(database: Database): boolean {
  const {bavail, blocks, bsize} = fs.statfsSync(path.dirname(database.name));
  // Some network file systems report no size at all.
  return blocks === 0 || bavail * bsize > bytesInUse(database);
}

export function noRoomToUpgrade(database: Database): Problem {
  return new Problem(
    `The disk is too full to copy and upgrade ${shorten(database.name)}. It was not changed.`,
    `The copy takes ${formatBytes(bytesInUse(database))}, and the upgrade a little more. Free that much, and run \`ainb daemon start\`. Events are kept in the spool meanwhile.`,
  );
}

/** Returns the copy's path. It replaces an earlier copy of the same format. SQLite reads one snapshot, with the WAL. */
export function copyDatabase(database: Database, format: number): string {
  const [unfinished, copy] = [unfinishedCopyOf(database.name), copyFileOf(database.name, format)];
  if (!hasRoomFor(database)) throw noRoomToUpgrade(database);
  try {
    fs.writeFileSync(unfinished, '', {mode: 0o600, flag: 'wx'});
    database.prepare('VACUUM INTO ?').run(unfinished);
    sync(unfinished);
    fs.renameSync(unfinished, copy);
    return copy;
  } catch (error) {
    removeUnfinishedCopy(database.name);
    if (isDiskFull(error)) throw noRoomToUpgrade(database);
    if (isCorruption(error)) throw error;
    throw new Problem(
      `${shorten(database.name)} could not be copied (${messageOf(error)}), so it was not upgraded.`,
      'Fix that, and run `ainb daemon start`. Events are kept in the spool meanwhile.',
    );
  }
}
