// Each worktree that we make has a mark in git's own folder for it, so the mark goes wherever that folder does.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import {readBytes} from '../system/files';

const markSchema = v.object({
  branch: v.string(),
  /** The full name of the ref that the branch was cut from; empty if it was cut from a bare commit. */
  base: v.pipe(v.string(), v.regex(/^(refs\/[^\s*?[]+)?$/)),
  /** The commit that the branch was cut from. Release 0.2 did not note it. */
  baseCommit: v.optional(v.pipe(v.string(), v.regex(/^[\da-f]*$/)), ''),
  /** The outermost folder that we made for the worktree. */
  madeFolder: v.string(),
  /** The key of the session that asked for the worktree; empty for the user. */
  authorKey: v.string(),
});

type WorktreeMark = v.InferOutput<typeof markSchema>;

/** What a worktree's branch was cut from. */
export type Cut = Pick<WorktreeMark, 'base' | 'baseCommit'>;

const storedMark = v.pipe(v.string(), v.parseJson(), markSchema);

/** Null for a main checkout, and for a worktree that is not ours. */
export function readMark({own, common}: {own: string; common: string}): WorktreeMark | null {
  if (own === common) return null;
  const result = v.safeParse(storedMark, readBytes(path.join(own, 'ainb.json'))?.toString());
  return result.success ? result.output : null;
}

export function writeMark(ownGitFolder: string, mark: WorktreeMark): void {
  fs.writeFileSync(path.join(ownGitFolder, 'ainb.json'), JSON.stringify(v.parse(markSchema, mark)));
}

export function shortenRef(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes|tags)\//, '');
}

/** The base as the user would write it; empty if it is not known. */
export function nameBase({base, baseCommit}: Cut): string {
  return shortenRef(base) || baseCommit.slice(0, 7);
}
