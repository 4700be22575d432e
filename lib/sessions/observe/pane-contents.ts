import path from 'node:path';
import {isShell} from '../../agents/programs';
import type {AgentProcess, Pane} from '../../core/panes';
import {isSamePane} from '../../core/place';
import type {ProcessInfo} from '../../system/process-reader';
import {ancestry, lookupIn} from '../../system/processes';
import type {PaneContent} from './find-pane';

const clients =
  /^(docker(-compose)?|podman(-remote|-compose)?|nerdctl|container|kubectl|oc|lxc|incus|machinectl|devcontainer|distrobox|toolbox|limactl)(\.js)?$/;
const waysIn = ['exec', 'run', 'attach', 'start', 'enter', 'shell'];

/** The client may be a script, whose interpreter comes first. */
function isClient({argv}: ProcessInfo): boolean {
  const names = argv.slice(0, 2).map(word => path.basename(word));
  if (names.some(name => /^(nsenter|distrobox-enter|lxc-attach)$/.test(name))) return true;
  return names.some(name => clients.test(name)) && argv.some(word => waysIn.includes(word));
}

/** By the pane's pid. A pane that shows an agent of its own is left out. */
export function readPaneContents(panes: Pane[], all: ProcessInfo[], agents: AgentProcess[]): Map<number, PaneContent> {
  const read = lookupIn(all);
  const free = panes.filter(pane => !agents.some(agent => isSamePane(agent.pane, pane)));
  const contents = new Map(free.map(({pid}): [number, PaneContent] => [pid, 'shell']));
  for (const info of all) {
    const root = ancestry(info.pid, read).find(({pid}) => contents.has(pid));
    if (!root || contents.get(root.pid) === 'client' || (root === info && isShell(info.argv) && !isClient(info)))
      continue;
    contents.set(root.pid, isClient(info) ? 'client' : 'program');
  }
  return contents;
}
