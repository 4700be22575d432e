/** `unsure` counts further files that may have changed: only a git filter, which we do not run, could tell. */
export type ChangeCount = {files: number; added: number; removed: number; unsure?: number};

/** What the latest turn changed; all that is not committed; or all that differs from the branch's base. */
export const diffScopes = ['turn', 'uncommitted', 'branch'] as const;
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
};

export type Diff = {
  scope: DiffScope;
  /** What the files are compared with, in plain words. */
  against: string;
  folder: string;
  files: FileDiff[];
  /** Why there is no diff, or what was left out of it; empty if it is whole. */
  problem: string;
};
