// Every command that reaches another machine is built by `guardSsh`. The options that ssh gets are in bin/ssh/guard.sh.
import path from 'node:path';
import type {Forwarding} from '../../config/machine-settings';
import {build} from '../../system/build';

/** `unattended` never asks anything. `first-contact` may ask about a host's key, and `jump` about anything. */
type Use = 'unattended' | 'first-contact' | 'jump';

/** `usesMaster`: sessions may run over the user's own ControlMaster connections. */
export type SshRules = {use: Use; usesMaster: boolean; forward: Forwarding[]};

/** The exit status of a guarded command whose program does not exist. */
export const programNotFound = 96;
/** The exit status of ssh when it fails itself, and not the command that it ran. */
export const sshFailed = 255;
/** An unattended command prints this line for each of the user's masters that it could have used. */
export const masterAvoided = 'ainb-ssh: a master was avoided';

/** Wraps `argv` so that no ssh below it, on any hop, forwards more than `forward` or becomes a master. */
export function guardSsh(argv: string[], {use, usesMaster, forward}: SshRules): string[] {
  const script = path.join(build.root, 'bin/ssh/start.sh');
  return ['/bin/sh', script, use, usesMaster ? 'use' : 'avoid', forward.join(' '), ...argv];
}
