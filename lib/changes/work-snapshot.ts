// A checkout's files as they are now, as a commit in a shadow. git can merge that like any other.
import {createHash} from 'node:crypto';
import {commitTree} from '../git/merge-tree';
import type {Shadow} from '../git/shadow';
import {chooseCopies, stageCopies, stampAll} from './copies';
import {inspectFiles, listChanged, type WorkingFiles} from './working-files';

/** `fingerprint` names the files' contents, and so stays the same when they are committed. */
export type WorkSnapshot = {commit: string; fingerprint: string};

export function digestOf(...facts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 32);
}

/** Changes with the commit and with any uncommitted file, and reads none of them. */
export function stampWork(head: string, working: WorkingFiles): string {
  const files = [working.files, ...working.inSubmodules.values()].flat();
  const times = files.map(({stats}) => stats && [stats.size, stats.mtimeMs, stats.ctimeMs]);
  return digestOf(head, listChanged(working), times, [...working.status.unsure.keys()]);
}

/** `folder` is where the agent works. A file that no snapshot may copy is in the commit as it was last staged. */
export async function takeWorkSnapshot(shadow: Shadow, working: WorkingFiles, folder: string): Promise<WorkSnapshot> {
  const {head, top} = shadow.repository;
  const {files, status, crowded, inSubmodules} = working;
  const present = files.filter(({stats}) => stats);
  const copies = new Set(await chooseCopies(shadow, present, status.index, folder));
  await stageCopies(shadow, files, [...copies]);
  const isClean = listChanged(working).length === 0;
  const tree = await shadow.ask(isClean ? ['rev-parse', `${head}^{tree}`] : ['write-tree', '--missing-ok']);
  const unread = [
    ...present.filter(file => !copies.has(file)),
    ...(await inspectFiles(top, [...status.unsure.keys()], true)),
    ...[...inSubmodules.values()].flat(),
  ];
  return {
    commit: isClean ? head : await commitTree(shadow, tree, head),
    fingerprint: digestOf(tree, stampAll(unread), crowded),
  };
}
