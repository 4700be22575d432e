import type {ProcessId} from '../core/place';

export type ProcessInfo = ProcessId & {
  parent: number;
  /** Its process group, which is a shell's job, and the group that has its terminal just now. */
  group: number;
  foregroundGroup: number;
  argv: string[];
  isSuspended: boolean;
  /** It has run no program of its own yet, so it still has its parent's arguments. Only /proc tells this. */
  isOnlyForked?: boolean;
};

/** Both ways to read leave out processes that have exited, zombies included. Without `pids`, they read them all. */
export type ProcessReader = {
  /** It may block for as long as another program takes to run, so the daemon keeps it for rare cases. */
  read: (pids?: number[]) => ProcessInfo[];
  scan: (pids?: number[]) => Promise<ProcessInfo[]>;
  /** The working folder of each process that tells it. */
  foldersOf: (pids: number[]) => Promise<Map<number, string>>;
};
