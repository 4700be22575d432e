// Whose processes share an agent's pane and its worktree. Finishing ends only the agent's own.
import path from 'node:path';
import {findAgent, findOwner} from '../agents';
import {isShell} from '../agents/programs';
import {excerpt} from '../basics/text';
import {isWithin, type Pane} from '../core/panes';
import {mayRunIn} from '../core/place';
import type {Session} from '../core/session';
import {readProgress} from '../shell/progress';
import {build} from '../system/build';
import {isLauncher} from '../system/launcher';
import {paths} from '../system/paths';
import type {ProcessInfo} from '../system/process-reader';
import {ancestry, lookupIn, type ProcessLookup, processes} from '../system/processes';

export type Occupants = {
  /** The agent's job in its pane, and all that this has started. */
  agent: ProcessInfo[];
  /** Every process of the pane. */
  inPane: ProcessInfo[];
  /** What else the pane holds, apart from its shell. With any of these, the pane stays open. */
  paneMates: ProcessInfo[];
  /** The others that work in the worktree, or that have one of its files as an argument. */
  inFolder: ProcessInfo[];
  /** Those of them that belong to the command which asks, such as the shell that it was typed in. */
  callers: ProcessInfo[];
  describe: (info: ProcessInfo) => string;
};

/** `pane` is the agent's own, and `top` the worktree that is to go. `callerPid` is 0 for the inbox. */
type Scene = {session: Session; pane: Pane | null; panes: Pane[]; top: string | null; callerPid: number};

const ownFolders = [paths.hooks, build.folder, ...['dist', 'hooks', 'tmux'].map(name => path.join(build.root, name))];

function isBelow(info: ProcessInfo, roots: {pid: number}[], read: ProcessLookup): boolean {
  return ancestry(info.pid, read).some(({pid}) => roots.some(root => root.pid === pid));
}

/** A shell that reads commands from its terminal, and runs no script. */
function isInteractive({argv}: ProcessInfo): boolean {
  const args = argv.slice(1);
  const isFlag = (word: string, index: number): boolean =>
    /^(-[a-bd-zC]+|--[a-z-]+)$/.test(word) || ['--rcfile', '-C'].includes(args[index - 1] ?? '');
  return isShell(argv) && args.every(isFlag);
}

/** For an agent whose process is not known. Before it has run, and once it was suspended, the terminal may be the user's. */
function guessGroup(session: Session, foreground: number | undefined): number | null | undefined {
  if (!session.start || session.identity.kind !== 'stand-in') return foreground;
  const {stage, exitCode, job} = readProgress(session.start.id);
  return job ?? (stage !== 'opening' && exitCode === null ? foreground : null);
}

function findAgentJob({session, pane}: Scene, inPane: ProcessInfo[]): ProcessInfo[] {
  if (session.turn.state === 'gone') return [];
  const known = inPane.filter(info => mayRunIn(session, info));
  const agents = known.length > 0 ? known : inPane.filter(({argv}) => findOwner(argv)?.id === session.identity.agent);
  const foreground = inPane.find(({pid}) => pid === pane?.pid)?.foregroundGroup;
  const groups = agents.length > 0 ? agents.map(({group}) => group) : [guessGroup(session, foreground)];
  return inPane.filter(({group}) => groups.includes(group));
}

/** A shell's copy of itself, as a prompt's theme may keep one. */
function isSubshell({parent, argv, isSuspended}: ProcessInfo, read: ProcessLookup): boolean {
  return isShell(argv) && !isSuspended && `${read(parent)?.argv}` === `${argv}`;
}

/** The daemon reads a worktree at any time. On some systems, git is a script. */
function isDaemonsGit({parent, argv}: ProcessInfo): boolean {
  return (parent === process.pid || isLauncher(parent)) && argv.slice(0, 2).some(word => path.basename(word) === 'git');
}

/** Our own scripts and git, tmux, and a server that many of the agent's sessions share may be anywhere, and need no folder. */
function isService(info: ProcessInfo, {session}: Scene, read: ProcessLookup): boolean {
  const program = findAgent(session.identity.agent)?.program;
  const isAgentsServer = ({argv}: ProcessInfo): boolean =>
    (!!findOwner(argv) || (!!program && path.basename(argv[0] ?? '') === program)) &&
    findOwner(argv)?.roleOf(argv) !== 'agent';
  const isOurs = ({argv}: ProcessInfo): boolean =>
    argv.slice(0, 2).some(word => ownFolders.some(folder => isWithin(word, folder)));
  const isServer = /^(tmux|ainb-(daemon|inbox))\b/.test(path.basename(info.argv[0] ?? ''));
  return isServer || isOurs(info) || ancestry(info.pid, read).some(each => isAgentsServer(each) || isDaemonsGit(each));
}

/** The command's ancestors, and the other commands of its pipeline. */
function isWithCaller(info: ProcessInfo, callerPid: number, read: ProcessLookup): boolean {
  const line = ancestry(callerPid, read);
  const [caller] = line;
  const isJob = !!caller && read(caller.group)?.parent === caller.parent;
  return line.some(({pid}) => pid === info.pid) || (isJob && info.group === caller.group);
}

async function findInFolder(candidates: ProcessInfo[], top: string): Promise<ProcessInfo[]> {
  const folders = await processes.foldersOf(candidates.map(({pid}) => pid));
  return candidates.filter(({pid, argv}) => [folders.get(pid) ?? '', ...argv].some(file => isWithin(file, top)));
}

export async function findOccupants(scene: Scene): Promise<Occupants> {
  const {pane, panes, top, callerPid} = scene;
  const all = await processes.scan();
  const read = lookupIn(all);
  const inPane = pane ? all.filter(info => isBelow(info, [pane], read)) : [];
  const job = findAgentJob(scene, inPane);
  // A shell at its prompt is in the foreground itself, and its jobs are the user's.
  const roots = job.filter(info => !isInteractive(info) || mayRunIn(scene.session, info));
  const agent = inPane.filter(info => isBelow(info, roots, read));
  const aboveAgent = new Set([pane?.pid, ...roots.flatMap(({pid}) => ancestry(pid, read).map(each => each.pid))]);
  const isPaneShell = (info: ProcessInfo): boolean =>
    (aboveAgent.has(info.pid) && isShell(info.argv)) || (isInteractive(info) && !info.isSuspended);
  const others = all.filter(info => !agent.includes(info) && !isSubshell(info, read) && !isService(info, scene, read));
  const paneMates = others.filter(info => inPane.includes(info) && !isPaneShell(info));
  const staying = others.filter(info => paneMates.length > 0 || !inPane.includes(info));
  const inFolder = top === null ? [] : await findInFolder(staying, top);
  const describe = (info: ProcessInfo): string => {
    const [program = '', ...args] = info.argv;
    const command = isInteractive(info) ? [] : args;
    const holder = panes.find(each => isBelow(info, [each], read));
    const facts = [`pid ${info.pid}`, info.isSuspended && 'suspended', holder && `pane ${holder.id}`].filter(Boolean);
    return `${excerpt([path.basename(program).replace(/^-/, ''), ...command].join(' '), 40)} (${facts.join(', ')})`;
  };
  return {
    agent,
    inPane,
    paneMates,
    inFolder,
    callers: inFolder.filter(info => isWithCaller(info, callerPid, read)),
    describe,
  };
}
