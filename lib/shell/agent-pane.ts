// Runs an agent in a pane as if the user had typed its name in a new window there.
import type {PaneRef} from '../core/place';
import {expandHome} from '../system/paths';
import type {Server} from '../tmux/run';
import {openWindow, readWindowDefaults, replaceShell} from '../tmux/windows';
import {type AgentCommand, shellFile, writeScripts} from './scripts';

/** An empty `program` is tmux's default shell. */
type WindowShell = {program: string; isLogin: boolean};

/** A default command that is not bash, zsh or fish cannot be told to run an agent, so the default shell stands in. */
export function chooseShell(defaultCommand: string): WindowShell {
  const words = defaultCommand.replace(/["']/g, '').trim().split(/\s+/);
  const program = words.findLast(word => /^(\S*\/)?(bash|zsh|fish)$|^\$\{?SHELL\}?$/.test(word));
  if (!program) return {program: '', isLogin: true};
  const isLogin = words.some(word => /^(-[a-z]*l[a-z]*|--login)$/.test(word));
  return {program: program.includes('SHELL') ? '' : expandHome(program.replace(/^\$\{?HOME\}?/, '~')), isLogin};
}

/** Writes the scripts, and returns the command for the pane. `target` names a tmux session or a pane. */
async function prepareAgentPane(server: Server, target: string, command: AgentCommand): Promise<string[]> {
  const {defaultCommand, searchPath} = await readWindowDefaults(server, target);
  const {program, isLogin} = chooseShell(defaultCommand);
  return ['/bin/sh', shellFile('open.sh'), writeScripts(command), isLogin ? '-l' : '', program, searchPath];
}

export async function openAgentWindow(
  server: Server,
  tmuxSession: string,
  name: string,
  command: AgentCommand,
): Promise<PaneRef & {pid: number}> {
  const argv = await prepareAgentPane(server, `${tmuxSession}:`, command);
  return openWindow(server, tmuxSession, {name, cwd: command.cwd, argv});
}

/** For a pane that holds nothing but an idle shell. */
export async function reopenWithAgent(server: Server, pane: PaneRef, command: AgentCommand): Promise<void> {
  await replaceShell(server, pane, {cwd: command.cwd, argv: await prepareAgentPane(server, pane.id, command)});
}
