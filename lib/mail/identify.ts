import path from 'node:path';
import {findAgent, isBuiltIn, knownAgents} from '../agents';
import {isShell} from '../agents/programs';
import {Problem} from '../basics/errors';
import type {Pane} from '../core/panes';
import {isSamePane, isSameProcess} from '../core/place';
import {type Session, scriptAgent} from '../core/session';
import type {ProcessInfo} from '../system/process-reader';

type MailCaller = {
  /** The command's process and its ancestors, nearest first. */
  ancestors: ProcessInfo[];
  /** Session ids from its environment, which tell apart the sessions that share a process. */
  hints: string[];
  /** Which of our programs asks; empty for the inbox, and for any other client of the socket. */
  via: 'command' | 'mcp' | '';
};

/** `program`: some other program runs the command, and it is no session yet. */
export type Author = {kind: 'user'} | {kind: 'session'; session: Session} | {kind: 'program'; process: ProcessInfo};

/** Tools that, like a shell, do nothing but run the command that they are given. */
const passesThrough = /^-?(busybox|login|su|sudo|doas|env|nohup|nice|time|timeout|xargs|watch|script)$/;

function isOwnProgram({argv}: ProcessInfo): boolean {
  return argv.some(word => word.endsWith('/commands/main.js'));
}

function passesOn(info: ProcessInfo): boolean {
  return isShell(info.argv) || passesThrough.test(path.basename(info.argv[0] ?? '')) || isOwnProgram(info);
}

function latest(sessions: Session[]): Session | undefined {
  return sessions.toSorted((a, b) => b.turn.lastEventAt - a.turn.lastEventAt)[0];
}

/** The nearest agent among the ancestors decides, since variables are inherited and go stale. */
function findByProcess(live: Session[], ancestors: ProcessInfo[], hinted: Session[]): Session | undefined {
  for (const ancestor of ancestors) {
    const agent = knownAgents().find(candidate => candidate.roleOf(ancestor.argv));
    const own = live.filter(({place: {processes, hookParent, isShared}}) =>
      [!isShared && processes[0], hookParent].some(each => each && isSameProcess(each, ancestor)),
    );
    if (!agent && own.length === 0) continue;
    const session =
      hinted.find(each => own.includes(each)) ?? latest(own) ?? hinted.find(each => each.identity.agent === agent?.id);
    if (session) return session;
    throw new Problem(
      `This runs inside a ${agent?.label} session that ainb does not know.`,
      `${isBuiltIn(agent?.id ?? '') ? `Run \`ainb install --${agent?.id}\`. ` : ''}${agent?.connectAdvice}`,
    );
  }
  return undefined;
}

/** Who sends or reads mail. It is the user only if nothing shows that a program does. */
export function identify(live: Session[], panes: Pane[], {ancestors, hints, via}: MailCaller): Author {
  const hinted = live.filter(
    session => session.identity.sessionId !== '' && hints.includes(session.identity.sessionId),
  );
  // In a sandbox with pids of its own, the pid that our command gives is some other process's here, or nobody's.
  const isPidTrue = via === '' || (!!ancestors[0] && isOwnProgram(ancestors[0]));
  const known = (isPidTrue ? findByProcess(live, ancestors, hinted) : undefined) ?? hinted[0];
  if (known) return {kind: 'session', session: known};
  if (!isPidTrue)
    throw new Problem('This runs in a sandbox, so ainb cannot tell whose mail it is.', 'Name a session with --sid.');
  const depth = ancestors.findIndex(({pid}) => panes.some(pane => pane.pid === pid));
  const pane = panes.find(({pid}) => pid === ancestors[depth]?.pid);
  // Only an agent speaks MCP. In a pane, the user's own command has nothing but shells between it and the terminal.
  const process = ancestors.slice(1, via === 'mcp' ? undefined : depth + 1).find(info => !passesOn(info));
  if (!process && via === 'mcp')
    throw new Problem('ainb cannot tell which agent this is.', 'Have it fire hooks, or use `ainb mail` with --sid.');
  if (!process) return {kind: 'user'};
  const isUnknownAgent = ({identity: {agent}}: Session): boolean => !findAgent(agent) && agent !== scriptAgent;
  const session = latest(live.filter(each => isUnknownAgent(each) && isSamePane(each.place.reportedPane, pane)));
  return session ? {kind: 'session', session} : {kind: 'program', process};
}
