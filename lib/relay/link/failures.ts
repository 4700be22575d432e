// Why a link is down, in words that say what to do.
import {Problem} from '../../basics/errors';
import {excerpt, quoteForShell} from '../../basics/text';
import type {MachineSettings} from '../../config/machine-settings';
import {describeWay, type Login, notInstalled, prefixOf} from './commands';
import {masterAvoided, programNotFound, sshFailed} from './ssh';

/** `login`: the host or a jump host took none of ssh's keys. `broken`: ainb is there, and fails. */
type FailureKind = 'unreachable' | 'login' | 'unknown-key' | 'missing' | 'release' | 'broken' | 'refused';

export class LinkFailure extends Problem {
  readonly kind: FailureKind;
  /** Set if ssh itself failed, so that nothing ran on the host. */
  ssh: {hasAvoidedMaster: boolean} | null = null;

  constructor(kind: FailureKind, cause: string, remedy = 'It is tried again by itself.') {
    super(cause, remedy);
    this.kind = kind;
  }
}

/** Repeated refusals at login get an address banned from many servers, so these are tried again seldom. */
export function isRefusal({kind}: LinkFailure): boolean {
  return kind !== 'unreachable' && kind !== 'broken';
}

export type Target = MachineSettings & {name: string};

function setupCommandLine(target: Target): string {
  const {name, ssh} = target;
  if (ssh === '') return `ainb machine add ${name} --setup -- ${describeWay(target)}`;
  return `ainb machine add ${quoteForShell(ssh)}${ssh === name ? '' : ` --name ${name}`} --setup`;
}

export function otherRelease(target: Target, version: string): LinkFailure {
  return new LinkFailure(
    'release',
    `${target.name} runs another release of ainb${version && ` (${version})`}, which cannot link with this one.`,
    `Update ainb on both machines. If this one copied it there, \`${setupCommandLine(target)}\` does that.`,
  );
}

/** ssh prints these after the line that gives the cause, when a jump host or a proxy fails. */
const afterword =
  /^(kex_exchange_identification|ssh_exchange_identification|stdio forwarding failed|Connection (closed|reset) by UNKNOWN|Disconnected from|.*: terminating, \d+ bad)/;

function diagnoseSsh(target: Target, {sshAgent}: Login, exitCode: number | null, lines: string[]): LinkFailure | null {
  const {name, ssh} = target;
  const logIn = ssh === '' ? describeWay(target) : `ssh ${quoteForShell(ssh)}`;
  const quote = (pattern: RegExp): string => excerpt(lines.findLast(line => pattern.test(line)) ?? '', 200);

  const changedKey = quote(/Host key for .* has changed/i) || quote(/HOST IDENTIFICATION HAS CHANGED/);
  if (changedKey)
    return new LinkFailure('refused', `A host key for ${name} has changed (${changedKey}).`, `\`${logIn}\` says more.`);
  const unknownKey = quote(/Host key verification failed/);
  if (unknownKey)
    return new LinkFailure(
      'unknown-key',
      `A host key for ${name} is not known (${unknownKey}).`,
      `Check it once with \`${logIn}\`.`,
    );
  const tooManyKeys = quote(/Too many authentication failures/);
  if (tooManyKeys)
    return new LinkFailure(
      'login',
      `The login to ${name} was refused (${tooManyKeys}).`,
      'Give that host an IdentityFile and `IdentitiesOnly yes` in your ssh config.',
    );
  const denial = quote(/Permission denied \(/);
  if (denial)
    return new LinkFailure(
      'login',
      `The login to ${name} was refused${sshAgent ? '' : ', and no ssh-agent is running'} (${denial}).`,
      'Load your key with `ssh-add`, or send it with `ssh-copy-id`. For a second factor, keep a ControlMaster connection open.',
    );
  const badConfig = quote(
    /: line \d+: Bad |\bline \d+: .*(argument|option)|Bad owner or permissions|^Unable to negotiate/,
  );
  // A shell on the host words its errors in much the same way.
  if (badConfig && exitCode === sshFailed)
    return new LinkFailure(
      'refused',
      `ssh cannot connect to ${name} as it is set up (${badConfig}).`,
      `Change your ssh config until \`${logIn}\` works.`,
    );
  const noPassage = quote(/open failed: administratively prohibited/);
  if (!noPassage) return null;
  return new LinkFailure(
    'refused',
    `A jump host does not let ssh through to ${name} (${noPassage}).`,
    'Its sshd must allow that, with AllowTcpForwarding and PermitOpen.',
  );
}

function diagnoseOthers(target: Target, exitCode: number | null, lines: string[]): LinkFailure {
  const {name} = target;
  const said =
    lines.findLast(line => line.startsWith('ainb: ')) ??
    lines.findLast(line => !afterword.test(line)) ??
    lines.at(-1) ??
    `exit status ${exitCode}`;
  if (said.startsWith('ainb: ') || lines.some(line => line.includes('/bin/ainb')))
    return new LinkFailure(
      'broken',
      `ainb does not run on ${name} (${excerpt(said, 200)}).`,
      'Run `ainb doctor` there.',
    );
  return new LinkFailure('unreachable', `${name} cannot be reached (${excerpt(said, 200)}).`);
}

/** For a link whose program ended before ainb greeted us. */
export function diagnose(target: Target, login: Login, exitCode: number | null, stderr: string): LinkFailure {
  const {name} = target;
  if (exitCode === programNotFound)
    return new LinkFailure(
      'refused',
      `${prefixOf(target)[0]} cannot be run, so ${name} cannot be reached.`,
      'Install it, or give its whole path in config.toml.',
    );
  if (exitCode === notInstalled)
    return new LinkFailure('missing', `${name} does not have ainb.`, `\`${setupCommandLine(target)}\` installs it.`);
  // Every release exits 2 for a command that it does not know.
  if (exitCode === 2 && /\blink\b/.test(stderr)) return otherRelease(target, '');
  const lines = stderr
    .split(/[\r\n]+/)
    .map(line => line.trim().replace(/\.$/, ''))
    .filter(line => line !== '' && line !== masterAvoided);
  const refusal = diagnoseSsh(target, login, exitCode, lines);
  const failure = refusal ?? diagnoseOthers(target, exitCode, lines);
  if (refusal || exitCode === sshFailed) failure.ssh = {hasAvoidedMaster: stderr.includes(masterAvoided)};
  return failure;
}
