/** `unsure` counts further files that may have changed: only a git filter, which we do not run, could tell. */
export type ChangeCount = {files: number; added: number; removed: number; unsure?: number};

/** What a turn changed; all that is not committed; all that differs from the branch's base; or what of that is not viewed. */
export const diffScopes = ['turn', 'uncommitted', 'branch', 'unreviewed'] as const;
export type DiffScope = (typeof diffScopes)[number];

/** Each line starts with `+`, `-` or a space. */
export type Hunk = {oldStart: number; newStart: number; heading: string; lines: string[]};

export type FileDiff = {
  /** From the top of the checkout. `oldPath` is empty unless the file was renamed. */
  path: string;
  oldPath: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  added: number;
  removed: number;
  hunks: Hunk[];
  /** What the hunks do not show, such as that the file is binary; empty if they show all. */
  note: string;
  /** In the scope `unreviewed`: names the contents that are shown, so that only those are marked as viewed. */
  version?: string;
};

export type Diff = {
  scope: DiffScope;
  /** What the files are compared with, in plain words. */
  against: string;
  folder: string;
  files: FileDiff[];
  /** Why there is no diff, or what was left out of it; empty if it is whole. */
  problem: string;
  /** In the scope `turn`: which one it is, of those that are kept, and the beginnings of its prompt and its reply. */
  turn?: {number: number; first: number; last: number; prompt: string; reply: string};
};

export function countFiles(files: FileDiff[]): ChangeCount {
  const sum = (field: 'added' | 'removed'): number => files.reduce((all, file) => all + file[field], 0);
  return {files: files.length, added: sum('added'), removed: sum('removed')};
}
