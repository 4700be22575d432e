// Sends this release to a host, where bin/runtime/set-up-host.sh takes over.
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {Problem} from '../../basics/errors';
import {excerpt} from '../../basics/text';
import {setupCommand} from '../../relay/link/commands';
import type {Target} from '../../relay/link/failures';
import {masterAvoided} from '../../relay/link/ssh';
import {build} from '../../system/build';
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

function pack(): Buffer {
  const files = pluginFiles.filter(name => fs.existsSync(path.join(build.root, name)));
  // The tar of macOS and the BSDs stores extended attributes, and GNU tar warns of each. GNU's format has no place for them.
  const isBsd = /bsdtar/.test(spawnSync('tar', ['--version'], {encoding: 'utf8'}).stdout ?? '');
  const format = isBsd ? ['--format', 'gnutar'] : [];
  // Without COPYFILE_DISABLE, macOS adds a ._ file for each file.
  const env = {...process.env, COPYFILE_DISABLE: '1'};
  const archive = spawnSync('tar', ['-cf', '-', ...format, ...files], {cwd: build.root, env, maxBuffer: 1 << 28});
  if (archive.status !== 0)
    throw new Problem(`tar could not pack ${build.root}.`, `${archive.stderr ?? archive.error}`);
  return archive.stdout;
}

/** The host keeps what it has if that is an install of its own which cannot link with this one, or a later copy. */
function findRefusal({name}: Target, output: string): Problem | null {
  const [, kind, version = '', folder = ''] = /ainb-kept (own|copy) (\S*) (.+)/.exec(output) ?? [];
  const install = `ainb ${excerpt(version, 40)} in ${excerpt(folder, 200)}`;
  if (kind === 'copy')
    return new Problem(
      `${name} has ${install}, which is later than this release (${build.version}). Nothing was changed there.`,
      'Update ainb on this machine.',
    );
  if (kind !== 'own') return null;
  return new Problem(
    `${name} has its own ${install}, which cannot link with this release (${build.version}). Nothing was changed there, since the older of two installs would lose the use of their database.`,
    `Update the older one, with TPM's prefix+U, \`git pull\` or npm, or remove the one on ${name}. Then run this again.`,
  );
}

export function setUp(target: Target, usesMaster: boolean): void {
  const input = pack();
  print(`Setting up ainb ${build.version} on ${target.name}.`);
  const [program = '', ...args] = setupCommand(target, usesMaster);
  // What the host prints is outside text, so it does not go straight to the terminal.
  const {status, stdout, stderr} = spawnSync(program, args, {input, encoding: 'utf8'});
  const refusal = status === 0 ? null : findRefusal(target, stdout);
  if (refusal) throw refusal;
  const lines = `${stdout}${stderr}`.split(/\r?\n/).filter(line => line !== '' && line !== masterAvoided);
  for (const line of lines) print(`  ${line}`);
  if (status !== 0)
    throw new Problem(
      `The set-up on ${target.name} failed, so it was not added.`,
      'Fix the cause above, and run this again.',
    );
}
