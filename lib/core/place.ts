/** tmux reuses pane ids after a restart, so the server's pid is part of a pane's identity. */
export type PaneRef = {socket: string; serverPid: number; id: string};

/** `started` tells a process from a later one with the same pid. It is empty if the process had exited when first seen. */
export type ProcessId = {pid: number; started: string};

/** A pid namespace other than the daemon's, and the pid that the agent has inside it. */
export type Sandbox = {space: string; pid: number};

/** Where a session runs, or where a note or a mail came from. */
export type Place = {
  cwd: string;
  project: string;
  repository: string | null;
  branch: string | null;
  worktree: string | null;
  /** The main checkout of the worktree's repository. */
  mainFolder?: string;
  /** The worktree's base, if we made the worktree. */
  base: string | null;
  /** What a request's paths are judged against: the top of the checkout, or else `cwd`; and the home folder. */
  roots?: {project: string; home: string};
  /** The agent's process, or several candidates if that is uncertain. Empty for a plain script. */
  processes: ProcessId[];
  /** The launchers that started those processes. A launcher outlives its program for a moment, and looks like it. */
  launchers: ProcessId[];
  /** In a sandbox, `processes` has the pid as the daemon sees it, or is empty if the daemon cannot see in. */
  sandbox?: Sandbox | undefined;
  /** The process that ran an unknown agent's hook. Used only to identify the sender of mail. */
  hookParent: ProcessId | null;
  /** The hooks run in a server that has many sessions, so the pane that they report is not this session's. */
  isShared: boolean;
  /** The pane that a hook reported, or that the user picked. */
  reportedPane: PaneRef | null;
  /** True once tmux has listed that pane. If it later disappears, the agent has exited. */
  wasPaneListed: boolean;
};

export type Placed = {place: Place};

export function createPlace(cwd: string, project: string): Place {
  return {
    cwd,
    project,
    repository: null,
    branch: null,
    worktree: null,
    base: null,
    processes: [],
    launchers: [],
    hookParent: null,
    isShared: false,
    reportedPane: null,
    wasPaneListed: false,
  };
}

export function withPlace<Owner extends Placed>(owner: Owner, changes: Partial<Place>): Owner {
  return {...owner, place: {...owner.place, ...changes}};
}

/** Ties a session to its process, or to several candidates. */
export function withProcesses<Owner extends Placed>(
  owner: Owner,
  processes: (ProcessId & {launchers: ProcessId[]})[],
): Owner {
  return withPlace(owner, {
    processes: processes.map(({pid, started}) => ({pid, started})),
    launchers: processes.flatMap(({launchers}) => launchers),
  });
}

export function isSamePane(a: PaneRef | null | undefined, b: PaneRef | null | undefined): boolean {
  return !!a && !!b && a.id === b.id && a.serverPid === b.serverPid && a.socket === b.socket;
}

export function isSameProcess(a: ProcessId, b: ProcessId): boolean {
  return a.pid === b.pid && a.started === b.started;
}

/** True if the process is the agent's, or is one of the candidates. */
export function mayRunIn({place}: Placed, process: ProcessId): boolean {
  return place.processes.some(own => isSameProcess(own, process));
}

export function runsIn(owner: Placed, process: ProcessId): boolean {
  return owner.place.processes.length === 1 && mayRunIn(owner, process);
}

/** The pid by which the agent knows itself, and so names its files. */
export function ownPidOf({place}: Placed): number | undefined {
  return place.sandbox?.pid ?? place.processes[0]?.pid;
}
