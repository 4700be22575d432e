import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import {codeOf, Problem} from '../basics/errors';
import {makePrivateFolder, readBytes, unlessMissing} from '../system/files';
import {findOutermostMissing} from '../system/folders';
import {shorten} from '../system/paths';

/** `after` is null to delete the file. */
export type FileChange = {path: string; before: Buffer | null; after: Buffer | null; isProgram: boolean};

/** Returns no change if the file is already as wanted. */
export function changeTo(file: string, after: Buffer | null, isProgram = false): FileChange[] {
  const before = readBytes(file) ?? null;
  return (before && after ? before.equals(after) : before === after) ? [] : [{path: file, before, after, isProgram}];
}

// realpath refuses a link whose target is yet to be made, and such a link must stay a link too.
function followLinks(file: string): string {
  if (!unlessMissing(() => fs.lstatSync(file))?.isSymbolicLink()) return file;
  return followLinks(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** Why a file must not be written; empty if it may. */
export function findWriteObstacle(file: string): string {
  const target = followLinks(file);
  const name = target === file ? shorten(file) : `${shorten(file)}, a link to ${shorten(target)},`;
  try {
    fs.accessSync(path.dirname(findOutermostMissing(target)), fs.constants.W_OK);
    unlessMissing(() => fs.accessSync(target, fs.constants.W_OK));
  } catch (error) {
    return `${name} cannot be written (${codeOf(error)}). It was not changed.`;
  }
  // Root may write any file, but a mode that lets nobody write says what its owner wants.
  const mode = fs.statSync(target, {throwIfNoEntry: false})?.mode ?? 0o200;
  return mode & 0o222 ? '' : `${name} is read-only. It was not changed.`;
}

/** Returns the changes, if all of them can be made. */
export function checkWritable(
  changes: FileChange[],
  remedy = 'Make it and its folder writable, and run the command again.',
): FileChange[] {
  const obstacle = changes.map(change => findWriteObstacle(change.path)).find(Boolean);
  if (obstacle) throw new Problem(obstacle, remedy);
  return changes;
}

/** Checks every file before it writes the first. An existing file keeps its mode and owner. */
export function applyChanges(changes: FileChange[]): void {
  for (const {path: file, before, after, isProgram} of checkWritable(changes)) {
    const target = followLinks(file);
    if (after === null) {
      fs.rmSync(target, {force: true});
    } else {
      makePrivateFolder(path.dirname(target));
      writeFileAtomic.sync(target, after, before ? {} : {mode: isProgram ? 0o700 : 0o600});
    }
  }
}

export function describeChange({path: file, before, after}: FileChange): string {
  const verb = before === null ? 'create' : 'update';
  return `${after === null ? 'remove' : verb} ${shorten(file)}`;
}
