// All that git is asked about one checkout for its row. Nothing that the repository names is run.
import fs from 'node:fs';
import path from 'node:path';
import {findUntrackedScope} from '../../changes/project';
import {stampWork, takeWorkSnapshot, type WorkSnapshot} from '../../changes/work-snapshot';
import {listWorkingFiles} from '../../changes/working-files';
import type {Standing} from '../../core/landing';
import {findGitFolders, findUnfinished, readCheckout} from '../../git/checkout';
import {findConflicts} from '../../git/merge-tree';
import {type Name, showName} from '../../git/names';
import {recallRepository} from '../../git/recall';
import type {Repository} from '../../git/repository';
import {removeFolder, Shadow, withShadow} from '../../git/shadow';
import {shortenRef} from '../../git/worktree-mark';
import {unlessMissing} from '../../system/files';
import {createId} from '../../system/ids';
import {paths} from '../../system/paths';
import {findPosition, type Position} from './standing';

/** `objects` is the folder that holds the snapshot, and `head` and `stamp` are the checkout's when it was taken. */
export type KeptSnapshot = WorkSnapshot & {objects: string; head: string; stamp: string};

export type Survey = {
  repository: Repository;
  /** The operation that git has begun there and not ended; empty if none. */
  unfinished: string;
  position: Position | null;
  standing: Standing | null;
  snapshot: KeptSnapshot | null;
  /** Each file that the checkout's own work changes, and whether it deletes that file. */
  touched: Map<Name, boolean>;
};

export type SurveyOrder = {
  top: string;
  /** Where the agent works. */
  folder: string;
  /** What an earlier survey found, where that still holds. `position` is undefined if a ref has moved. */
  position: Position | null | undefined;
  snapshot: KeptSnapshot | null;
  mayFilesDiffer: boolean;
  /** A snapshot is wanted even if the base has not moved on. */
  needsSnapshot: boolean;
  canMerge: boolean;
};

/**
 * Changes whenever the checkout's commit, one of `refs` or the repository's settings may have. It is empty if that was
 * after `notAfter`.
 */
export function stampRefs(top: string, refs: string[], notAfter = Number.POSITIVE_INFINITY): string {
  const {own, common} = findGitFolders(top);
  const shared = ['config', 'packed-refs', 'reftable/tables.list', `refs/heads/${readCheckout(top).branch}`, ...refs];
  const files = [
    ...['HEAD', 'MERGE_HEAD', 'rebase-merge', 'rebase-apply', 'ainb-landed', 'reftable/tables.list'].map(
      name => `${own}/${name}`,
    ),
    ...shared.map(name => `${common}/${name}`),
  ];
  const all = files.map(file => unlessMissing(() => fs.statSync(file, {throwIfNoEntry: false})));
  if (all.some(stats => stats && stats.ctimeMs >= notAfter)) return '';
  return all.map(stats => `${stats?.ino} ${stats?.ctimeMs}`).join();
}

/** The refs on which a position depends. With no base yet, any new branch may become one. */
export function listWatchedRefs(position: Position | null | undefined): string[] {
  return position?.holders.map(({name}) => name) ?? ['refs/heads', 'refs/remotes', 'refs/remotes/origin'];
}

async function renewSnapshot(repository: Repository, {folder, snapshot}: SurveyOrder): Promise<KeptSnapshot> {
  const objects = path.join(paths.workSnapshots, createId());
  try {
    const shadow = await Shadow.create(repository, objects);
    const working = await listWorkingFiles(shadow, {untrackedIn: findUntrackedScope(repository, folder)});
    const stamp = stampWork(repository.head, working);
    if (stamp === snapshot?.stamp) return await removeFolder(objects).then(() => snapshot);
    const taken = await takeWorkSnapshot(shadow, working, folder);
    await fs.promises.rm(path.join(objects, 'index'), {force: true});
    return {...taken, objects, head: repository.head, stamp};
  } catch (error) {
    await removeFolder(objects);
    throw error;
  }
}

export async function listTouched(shadow: Shadow, from: string, to: string): Promise<Map<Name, boolean>> {
  const fields = from === to ? [] : await shadow.list(['diff-tree', '-r', '-z', '--name-status', from, to]);
  return new Map(fields.flatMap((field, index) => (index % 2 === 1 ? [[field, fields[index - 1] === 'D']] : [])));
}

/** The caller deletes the earlier snapshot's folder if the survey has another. */
export async function surveyCheckout(order: SurveyOrder): Promise<Survey> {
  const repository = await recallRepository(order.top);
  const unfinished = findUnfinished(order.top);
  const blank = {repository, unfinished, position: null, standing: null, snapshot: null, touched: new Map()};
  if (repository.head === '') return blank;
  return withShadow(repository, undefined, async bare => {
    const position = order.position === undefined ? await findPosition(bare) : order.position;
    const isWanted = order.needsSnapshot || !!position?.behind;
    const isCurrent = order.snapshot?.head === repository.head && !order.mayFilesDiffer;
    const snapshot = isWanted ? (isCurrent ? order.snapshot : await renewSnapshot(repository, order)) : null;
    const shadow = bare.borrowing(snapshot ? [snapshot.objects] : []);
    const commit = (!unfinished && snapshot?.commit) || repository.head;
    try {
      // The files of an unfinished merge or rebase are not the agent's work as it will be.
      const touched = unfinished ? new Map() : await listTouched(shadow, position?.fork ?? repository.head, commit);
      if (!position) return {...blank, snapshot, touched};
      const {base, ahead, behind, isMerged} = position;
      const mayConflict = behind > 0 && (touched.size > 0 || (ahead > 0 && !isMerged));
      const names = mayConflict
        ? order.canMerge && (await findConflicts(shadow, base.id, commit, position.landed))
        : [];
      const standing = {
        base: shortenRef(base.name),
        ahead,
        behind,
        isMerged,
        conflicts: names ? names.map(showName) : null,
      };
      return {...blank, position, standing, snapshot, touched};
    } catch (error) {
      if (snapshot && snapshot !== order.snapshot) await removeFolder(snapshot.objects);
      throw error;
    }
  });
}
