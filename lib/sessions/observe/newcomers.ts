// Polls for new agents, because an agent that stops at a start-up dialog fires no hook.
import {isAgentOrViewer} from '../../agents/processes';
import {isShell} from '../../agents/programs';
import {listPids, readArguments} from '../../system/proc-reader';
import {hasProc, readProcess} from '../../system/processes';
import type {TmuxSnapshot} from '../../tmux/snapshot';

/** Whether an agent may have started since the last call. */
export type NewcomerCheck = () => boolean | Promise<boolean>;

/** A wrapper may take a while to start the agent, or to turn into it. */
const looksAtNew = 5;

/** `looksLeft` is null for an agent, which is reported only once. */
type Known = {parent: number; looksLeft: number | null};

/**
 * Reads only processes that may yet exec an agent: new ones, interactive shells, and any whose child has just exited,
 * as in `npm ci && claude`.
 */
export function watchProcesses(list: () => number[]): NewcomerCheck {
  const all = new Map<number, Known>();
  return () => {
    const pids = new Set(list());
    for (const [pid, {parent}] of all) {
      if (pids.has(pid)) continue;
      all.delete(pid);
      const wrapper = all.get(parent);
      if (wrapper && wrapper.looksLeft !== null) wrapper.looksLeft = looksAtNew;
    }
    let hasFound = false;
    for (const pid of pids) {
      const known = all.get(pid) ?? {parent: readProcess(pid)?.parent ?? 0, looksLeft: looksAtNew};
      all.set(pid, known);
      if (!known.looksLeft) continue;
      const argv = readArguments(pid);
      const isNewAgent = isAgentOrViewer(argv);
      hasFound ||= isNewAgent;
      const isInteractive = isShell(argv) && argv.slice(1).every(word => word.startsWith('-'));
      known.looksLeft = isNewAgent ? null : isInteractive ? looksAtNew : known.looksLeft - 1;
    }
    return hasFound;
  };
}

/** Running `ps` costs far more than asking tmux what each pane has in its foreground. */
function watchPanes(tmux: TmuxSnapshot): NewcomerCheck {
  let [earlier, looksLeft] = ['', 0];
  return async () => {
    await tmux.refresh();
    const programs = tmux.panes.map(({pid, command}) => `${pid} ${command}`).join();
    looksLeft = programs === earlier ? looksLeft - 1 : looksAtNew;
    earlier = programs;
    return looksLeft > 0;
  };
}

export function watchForNewcomers(tmux: TmuxSnapshot): NewcomerCheck {
  return hasProc ? watchProcesses(listPids) : watchPanes(tmux);
}
