// Finds out whether a host can be linked, and with the user's consent makes it so.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../../core/errors';
import {firstContactCommand, setupCommand} from '../../relay/link/commands';
import {LinkConnection} from '../../relay/link/connection';
import {LinkFailure, type Target} from '../../relay/link/failures';
import {build} from '../../system/build';
import {confirm} from '../support/confirm';
import {print} from '../support/output';

const pluginFiles = [
  'package.json',
  'package-lock.json',
  '.npmrc',
  'LICENSE',
  'ainb.tmux',
  'bin',
  'docs',
  'hooks',
  'lib',
  'tmux',
];

async function probe(target: Target): Promise<LinkFailure | null> {
  const connection = new LinkConnection(target, process.env.SSH_AUTH_SOCK);
  try {
    await connection.greeted;
    return null;
  } catch (error) {
    if (error instanceof LinkFailure) return error;
    throw error;
  } finally {
    connection.close();
  }
}

function setUp(target: Target): void {
  const files = pluginFiles.filter(name => fs.existsSync(path.join(build.root, name)));
  // Without COPYFILE_DISABLE, macOS adds a ._ file for each.
  const env = {...process.env, COPYFILE_DISABLE: '1'};
  const archive = spawnSync('tar', ['-cf', '-', ...files], {cwd: build.root, env, maxBuffer: 1 << 28});
  if (archive.status !== 0)
    throw new Problem(`tar could not pack ${build.root}.`, `${archive.stderr ?? archive.error}`);
  print(`Setting up ainb ${build.version} on ${target.name}.`);
  const [program = '', ...args] = setupCommand(target);
  // What the host prints is outside text, so it does not go straight to the terminal.
  const {status, stdout, stderr} = spawnSync(program, args, {input: archive.stdout, encoding: 'utf8'});
  for (const line of `${stdout}${stderr}`.split(/\r?\n/).filter(Boolean)) print(`  ${line}`);
  if (status !== 0)
    throw new Problem(
      `The set-up on ${target.name} failed, so it was not added.`,
      'Fix the cause above, and run this again.',
    );
}

/** Throws unless the host greets us in the end. With `isSetupWanted`, this release is copied there whatever it has. */
export async function reach(target: Target, isSetupWanted: boolean): Promise<void> {
  const canAsk = process.stdin.isTTY && process.stdout.isTTY;
  let failure = await probe(target);
  if (failure?.kind === 'unknown-key' && canAsk && target.ssh !== '') {
    const [program = '', ...args] = firstContactCommand(target);
    spawnSync(program, args, {stdio: ['inherit', 'ignore', 'inherit']});
    failure = await probe(target);
  }
  const canLogIn = !failure || failure.kind === 'missing' || failure.kind === 'release' || failure.kind === 'broken';
  const question = `${failure?.message} Copy it to ~/.agents-in-a-box/plugin there, and connect the agents that it finds?`;
  if (
    canLogIn &&
    (isSetupWanted || (failure?.kind === 'missing' && canAsk && (await confirm(question, process.stdout))))
  ) {
    setUp(target);
    failure = await probe(target);
  }
  if (failure)
    throw new Problem(
      failure.message,
      `${failure.kind === 'unreachable' ? 'Check that you can log in there.' : failure.remedy} Nothing was added.`,
    );
}
