// An entry of the archive is a folder with a record in it. The record's file name is the entry's stage, so that going
// from one stage to the next is a rename, which is atomic and needs no space on the disk.
import {randomBytes} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import writeFileAtomic from 'write-file-atomic';
import type {Session} from '../core/session';
import {listSubfolders, readBytes} from '../system/files';
import {paths} from '../system/paths';

/** `moving`: into the archive or out of it. Where the files are says which way it is to be completed. */
const stages = ['moving', 'archived', 'deleting'] as const;
export type Stage = (typeof stages)[number];

const text = v.string();

const branchSchema = v.object({
  name: text,
  tip: text,
  /** Finishing takes it out of the repository. Any other is noted only so that a restore can tell that it is as it was. */
  isTaken: v.boolean(),
  isCheckedOut: v.boolean(),
  /** The oldest first. */
  reflog: v.array(v.object({id: text, name: text, email: text, date: text, message: text})),
  config: v.array(v.tuple([text, text])),
});

const worktreeSchema = v.object({
  top: text,
  /** The repository's main checkout, and its git folder. */
  repository: text,
  commonFolder: text,
  /** The name of git's folder for the worktree. */
  gitName: text,
  /** The outermost folder that was made for the worktree. */
  madeFolder: text,
  /** The branch that was made for the worktree. */
  branch: text,
  branches: v.array(branchSchema),
  /** The `.git` files of the worktree and of its submodules, from its top. */
  links: v.array(v.object({file: text, text})),
  /** git's folders for other worktrees that lie inside this one. */
  innerWorktrees: v.array(text),
  /** The folders that are not kept, from its top. */
  dropped: v.array(text),
});

const entrySchema = v.object({
  format: v.literal(1),
  id: text,
  /** The agent's short name, and what its row was called. */
  name: text,
  title: text,
  finishedAt: v.number(),
  /** The rows that went with it, the finished agent's first. */
  sessions: v.array(v.custom<Session>(value => v.is(v.object({kind: v.literal('session'), key: text}), value))),
  /** Null if finishing took away only a row. */
  worktree: v.nullable(worktreeSchema),
});

export type SavedBranch = v.InferOutput<typeof branchSchema>;
export type SavedWorktree = v.InferOutput<typeof worktreeSchema>;
export type ArchiveEntry = v.InferOutput<typeof entrySchema>;

/** It names a folder and a ref too. */
export function createEntryId(name: string): string {
  const stem = name.replace(/[^a-z\d]+/g, '-').replace(/^-|-$/g, '');
  return `${stem || 'agent'}-${randomBytes(3).toString('hex')}`;
}

export function folderOf(id: string): string {
  return path.join(paths.archive, id);
}

function recordOf(id: string, stage: Stage): string {
  return path.join(folderOf(id), `${stage}.json`);
}

export function stageOf(id: string): Stage | undefined {
  return stages.find(stage => fs.existsSync(recordOf(id, stage)));
}

export function writeEntry(entry: ArchiveEntry): void {
  writeFileAtomic.sync(recordOf(entry.id, 'moving'), JSON.stringify(entry), {mode: 0o600});
}

export function setStage(id: string, stage: Stage): void {
  fs.renameSync(recordOf(id, stageOf(id) ?? stage), recordOf(id, stage));
}

export function listEntryIds(): string[] {
  return listSubfolders(paths.archive).map(folder => path.basename(folder));
}

/** Null if its record is missing or cannot be read. */
export function readEntry(id: string): ArchiveEntry | null {
  const stage = stageOf(id);
  const result = v.safeParse(
    v.pipe(text, v.parseJson(), entrySchema),
    stage && readBytes(recordOf(id, stage))?.toString(),
  );
  return result.success && result.output.id === id ? result.output : null;
}

/** It holds something, and its record cannot be read. Such a folder is never deleted. */
export function isUnreadable(id: string): boolean {
  return !readEntry(id) && (!!stageOf(id) || fs.existsSync(path.join(folderOf(id), 'files')));
}
