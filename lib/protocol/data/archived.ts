/** A finished worktree, as `ainb archive list` shows it. */
export type Archived = {
  id: string;
  /** The agent's short name, and what its row was called. */
  name: string;
  title: string;
  branch: string;
  /** Where the worktree was, and where its files are now. */
  folder: string;
  files: string;
  /** The folders that were not kept, since a tool makes them again. */
  dropped: string[];
  bytes: number;
  finishedAt: number;
  /** Null for never. */
  expiresAt: number | null;
};

/** `text` says what was done. `entryId` is what takes it back. */
export type Finished = {text: string; title: string; entryId: string};

/** `name` and `key` are those of the row that came back. */
export type Unarchived = {text: string; name: string; key: string};
