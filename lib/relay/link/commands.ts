// The command lines that reach a host. ssh, or the user's own prefix, is given one shell command as its last argument.
import path from 'node:path';
import {Problem} from '../../basics/errors';
import {quoteForShell} from '../../basics/text';
import type {MachineSettings} from '../../config/machine-settings';
import {visitorVariable} from '../../protocol/link';
import {guardSsh, type SshRules} from './ssh';

export const notInstalled = 97;

/** `sshAgent` is the socket of the user's ssh-agent. */
export type Login = Pick<SshRules, 'usesMaster'> & {sshAgent: string | undefined};

const stateFolder = `\${AINB_HOME:-$HOME/.agents-in-a-box}`;
const findLauncher = `a=${stateFolder}/bin/ainb; [ -x "$a" ] || a=$(command -v ainb) || exit ${notInstalled}`;

/** The login shell may be fish or csh. They read single quotes as sh does, if no quote, backslash or `!` is inside. */
function inSh(script: string, ...words: string[]): string {
  return [`exec sh -c '${script}' sh`, ...words.map(quoteForShell)].join(' ');
}

function runAinb(...words: string[]): string {
  return inSh(`${findLauncher}; exec "$a" "$@"`, ...words);
}

function runAinbAs(identity: string, ...words: string[]): string {
  return inSh(`${findLauncher}; export ${visitorVariable}="$1"; shift; exec "$a" "$@"`, identity, ...words);
}

export function prefixOf({ssh, command}: MachineSettings): string[] {
  return ssh === '' ? command : ['ssh', '--', ssh];
}

/** Only a jump or a job has a use for the agent, ports or X11. A home folder on AFS or NFS needs the Kerberos ticket in any login. */
function withoutTerminal(machine: MachineSettings, rules: Omit<SshRules, 'forward'>, shellCommand: string): string[] {
  const forward = machine.forward.filter(each => each === 'kerberos');
  return guardSsh([...prefixOf(machine), shellCommand], {...rules, forward});
}

export function linkCommand(machine: MachineSettings, usesMaster: boolean): string[] {
  return withoutTerminal(machine, {use: 'unattended', usesMaster}, runAinb('link'));
}

/** It takes a tar archive of the plugin on its input. The copy in use is replaced only once all of that has arrived. */
export function setupCommand(machine: MachineSettings, usesMaster: boolean): string[] {
  const steps = [
    `p=${stateFolder}/plugin`,
    '(umask 077; mkdir -p "$p")',
    'rm -rf "$p/new"',
    'mkdir "$p/new"',
    'tar -xmof - -C "$p/new"',
    'exec sh "$p/new/bin/runtime/set-up-host.sh"',
  ];
  return withoutTerminal(machine, {use: 'unattended', usesMaster}, inSh(steps.join(' && ')));
}

/** Lets ssh itself show a new host's key and ask about it. */
export function firstContactCommand(machine: MachineSettings): string[] {
  return withoutTerminal(machine, {use: 'first-contact', usesMaster: true}, 'exit 0');
}

function terminalPrefixOf(machine: MachineSettings): string[] | null {
  if (machine.connect.length > 0) return machine.connect;
  const prefix = prefixOf(machine);
  if (path.basename(prefix[0] ?? '') === 'ssh') return prefix.toSpliced(1, 0, '-t');
  // docker, podman and kubectl all give a terminal for -it.
  const flag = prefix.includes('exec') ? prefix.indexOf('-i') : -1;
  return flag === -1 ? null : prefix.with(flag, '-it');
}

/** Attaches a terminal to a session's pane. Null if no way to get a terminal there is known. */
export function attachCommand(
  machine: MachineSettings,
  usesMaster: boolean,
  session: string,
  identity: string,
): string[] | null {
  const prefix = terminalPrefixOf(machine);
  const jump = runAinbAs(identity, 'jump', '--attach', session);
  return prefix && guardSsh([...prefix, jump], {use: 'jump', usesMaster, forward: machine.forward});
}

/** Runs `ainb` with these words, which must hold no shell syntax. Null if it needs a terminal, and no way to get one is known. */
export function ainbCommand(
  machine: MachineSettings,
  usesMaster: boolean,
  words: string[],
  hasTerminal: boolean,
): string[] | null {
  const prefix = hasTerminal ? terminalPrefixOf(machine) : prefixOf(machine);
  return prefix && guardSsh([...prefix, runAinb(...words)], {use: 'jump', usesMaster, forward: machine.forward});
}

export function explainNoTerminal(machine: string): Problem {
  return new Problem(
    `ainb does not know how to get a terminal on ${machine}.`,
    `Give connect = […] under [machines.${machine}] in config.toml.`,
  );
}

export function describeWay({ssh, command}: MachineSettings): string {
  return ssh === '' ? command.map(quoteForShell).join(' ') : `ssh ${ssh}`;
}
