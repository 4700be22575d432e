// Runs programs in windows and panes, and closes those.

import {quoteForShell} from '../basics/text';
import type {PaneRef} from '../core/place';
import {escapeFormat, runTmux, type Server} from './run';

type Program = {cwd: string; argv: string[]};

const waitForEnter = `exec /bin/sh -c 'printf "\\nPress Enter to close."; read -r _'`;

/** It runs as a job. No shell is there in which to type `fg` after Ctrl-Z, so that follows at once. csh takes -l only alone. */
const runAsJob = [
  'carry_on() { code=$?; kill -0 %1 2>/dev/null || return "$code"; fg >/dev/null; carry_on; }',
  'case $SHELL in *csh) flags=-i ;; *) flags="-l -i" ;; esac',
  `AINB_PATH=$PATH "\${SHELL:-sh}" $flags -c "exec /bin/sh -c 'eval \\"\\$AINB_COMMAND\\"'"`,
  'carry_on',
].join('; ');

/** A command that runs a program through the user's interactive shell, which has their PATH and keys. If it fails, the pane stays to show why. */
export function throughUserShell(argv: string[]): string[] {
  const command = `AINB_COMMAND=PATH=$PATH:$AINB_PATH; unset AINB_COMMAND AINB_PATH; exec ${argv.map(quoteForShell).join(' ')}`;
  // bash 3.2 notices that a job has stopped only if it is interactive.
  return ['-e', command, '/bin/sh', '-ic', `${runAsJob} || ${waitForEnter}`];
}

/** What tmux gives a window that the user opens with a key. One that we open would get the daemon's PATH. */
export async function readWindowDefaults(
  server: Server,
  target: string,
): Promise<{defaultCommand: string; searchPath: string}> {
  const output = await runTmux(server, ['display-message', '-p', '-t', target, '#{PATH}\n#{default-command}']);
  const [searchPath = '', ...lines] = output.split('\n');
  return {defaultCommand: lines.join(' '), searchPath};
}

/** The variables that the server gives a new window, before its shell has read any start-up file. */
export async function readWindowEnvironment(server: Server): Promise<Record<string, string>> {
  const output = await runTmux(server, ['show-environment', '-g'], ['display-message', '-p', 'SHELL=#{default-shell}']);
  // A value may have line breaks. A name after a dash is one that was removed.
  const entries = output.replace(/\n$/, '').split(/\n(?=[A-Za-z_][\w%]*=|-[A-Za-z_]\w*\n)/);
  const variables = entries.flatMap(entry => (/^([^=-][^=]*)=(.*)$/s.exec(entry) ? [entry.split(/=(.*)/s, 2)] : []));
  return {...Object.fromEntries(variables), TMUX: `${server.socket},0,0`};
}

export async function openWindow(
  server: Server,
  tmuxSession: string,
  {name, cwd, argv}: Program & {name: string},
): Promise<PaneRef & {pid: number}> {
  const place = ['-t', `${tmuxSession}:`, '-n', name.replace(/[^\p{L}\p{N}@_-]/gu, '-'), '-c', escapeFormat(cwd)];
  const output = await runTmux(server, ['new-window', '-dP', '-F', '#{pid} #{pane_id} #{pane_pid}', ...place, ...argv]);
  const [serverPid, id = '', pid] = output.trim().split(' ');
  return {socket: server.socket, serverPid: Number(serverPid), id, pid: Number(pid)};
}

/** Puts a program in the place of a pane's idle shell, with nothing typed. */
export async function replaceShell(server: Server, {id}: PaneRef, {cwd, argv}: Program): Promise<void> {
  await runTmux(server, ['respawn-pane', '-k', '-t', id, '-c', escapeFormat(cwd), ...argv]);
}

/** It is no failure if the pane has just closed by itself. */
export async function closePane(server: Server, {id}: PaneRef): Promise<void> {
  await runTmux(server, ['kill-pane', '-t', id]).catch(error => {
    if (!/can't find pane|no server running|server exited/.test(String(error))) throw error;
  });
}
