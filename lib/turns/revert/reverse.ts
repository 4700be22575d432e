// Applies changes in reverse to the files as they are now, three ways. It only works out the result.
import fs from 'node:fs';
import path from 'node:path';
import {foldersOf, type Name} from '../../git/names';
import type {Shadow} from '../../git/shadow';
import {isBehindLink} from '../changes';
import {stageVersions, withHistory} from '../difference';
import {mergeBytes} from '../merge';
import {statOf, type Version} from '../snapshot';
import {type Content, isExecutable, isSame, listInside, type Rewrite, readContent} from './contents';

export type ContentChange = {name: Name; before: Content; after: Content};
export type Obstacle = {name: Name; cause: string};
export type Reversal = {rewrites: Rewrite[]; obstacles: Obstacle[]};

export const overlap = 'it has been changed since, in the same place';

/** The files as git would check them out: with their line endings, and the permissions that the user's files get. */
export function readVersions(
  top: string,
  versions: [Name, Version][],
  shadowFolders: string[] = [],
): Promise<Content[]> {
  async function checkOut(shadow: Shadow): Promise<Content[]> {
    const folder = path.join(shadow.folder, 'files');
    await stageVersions(shadow, versions);
    const umask = ~fs.statSync(top).mode & 0o777;
    await shadow.read(['checkout-index', '--all', `--prefix=${folder}/`], {umask, timeoutSecs: 60});
    return versions.map(([name, version]) => {
      const content = version === '' ? null : readContent(folder, name);
      if (version !== '' && !content) throw new Error('unable to read a file');
      return content;
    });
  }
  return withHistory(top, checkOut, shadowFolders);
}

/** git may store a file with other line endings than it has on disk. */
function withEndingsOf(now: Content, after: Content, content: Content): Content {
  if (!now || !after || !content || [now, after, content].some(each => each.isLink || each.bytes.includes(0)))
    return content;
  const endingOf = ({bytes}: {bytes: Buffer}): string =>
    [...new Set(bytes.toString('latin1').match(/\r?\n/g))].join(' ');
  const [wanted, stored] = [endingOf(now), endingOf(after)];
  const isPlain = [wanted, stored].every(ending => ending === '\n' || ending === '\r\n');
  if (!isPlain || wanted === stored) return content;
  return {...content, bytes: Buffer.from(content.bytes.toString('latin1').replace(/\r?\n/g, wanted), 'latin1')};
}

/** A mode that the user has changed since stays, but for the right to execute, if the change was about that. */
function reverseMode(now: number, before: number, after: number): number {
  if (now === after) return before;
  if (isExecutable({mode: before}) === isExecutable({mode: after})) return now;
  return isExecutable({mode: before}) ? now | ((now & 0o444) >> 2) : now & ~0o111;
}

/** Undefined where a later edit overlaps the change. */
async function reverseFile(shadow: Shadow, now: Content, change: ContentChange): Promise<Content | undefined> {
  if (isSame(now, change.before)) return now;
  const [before = null, after = null] = [change.before, change.after].map(each =>
    withEndingsOf(now, change.after, each),
  );
  if (!now || !before || !after || now.isLink || before.isLink || after.isLink)
    return isSame(now, after) ? before : undefined;
  const bytes = await mergeBytes(shadow, after.bytes, now.bytes, before.bytes);
  return bytes ? {isLink: false, mode: reverseMode(now.mode, before.mode, after.mode), bytes} : undefined;
}

/** Whether something that stays is where the file, or a folder above it, must go. */
function isBlocked(top: string, name: Name, deleted: Set<Name>): boolean {
  for (const folder of foldersOf(name)
    .slice(1)
    .map(each => each.slice(0, -1))) {
    const stats = statOf(top, folder);
    if (!stats?.isDirectory()) return !!stats && !deleted.has(folder);
  }
  const stats = statOf(top, name);
  if (stats?.isDirectory()) return listInside(top, name).some(each => !deleted.has(each));
  return !!stats && !stats.isFile() && !stats.isSymbolicLink();
}

export async function reverseChanges(shadow: Shadow, changes: ContentChange[]): Promise<Reversal> {
  const {top} = shadow.repository;
  const rewrites: Rewrite[] = [];
  const obstacles: Obstacle[] = [];
  for (const change of changes) {
    const {name} = change;
    const was = readContent(top, name);
    const becomes = await reverseFile(shadow, was, change);
    // A file that is behind a link now may live on there.
    if (becomes === undefined || (change.after && isBehindLink(top, name) && change.before))
      obstacles.push({name, cause: overlap});
    else if (!isSame(was, becomes)) rewrites.push({name, was, becomes});
  }
  const deleted = new Set(rewrites.filter(({becomes}) => !becomes).map(({name}) => name));
  for (const {name, becomes} of rewrites)
    if (becomes && isBlocked(top, name, deleted)) obstacles.push({name, cause: 'something else is in its place'});
  return {rewrites, obstacles};
}
