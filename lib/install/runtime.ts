import fs from 'node:fs';
import path from 'node:path';
import type {OwnedFile} from '../agents/agent';
import {quoteForShell} from '../basics/text';
import {build} from '../system/build';
import {paths} from '../system/paths';

/** The scripts that agents run, and the launcher: kept in the home folder, so that they survive a plugin update. */
export function runtimeFiles(): OwnedFile[] {
  const source = path.join(build.folder, 'hooks');
  const scripts = fs
    .readdirSync(source, {recursive: true, encoding: 'utf8'})
    .filter(name => name.endsWith('.sh'))
    .map(name => ({path: path.join(paths.hooks, name), content: fs.readFileSync(path.join(source, name), 'utf8')}))
    // Agents run these during an update, so the files that are only sourced are written first.
    .sort((a, b) => Number(a.content.startsWith('#!')) - Number(b.content.startsWith('#!')));
  const reviver = {
    path: path.join(path.dirname(paths.launcher), 'revive.sh'),
    content: fs.readFileSync(path.join(build.folder, 'bin/runtime/revive.sh'), 'utf8'),
  };
  const program = quoteForShell(path.join(build.root, 'bin/ainb'));
  const launcher = [
    '#!/bin/sh',
    '# Written by ainb. It finds the plugin, which finds Node.',
    `export AINB_HOME=${quoteForShell(paths.home)}`,
    '# Even with the plugin deleted, this keeps the spool and the attempts to start within bounds.',
    `if [ "\${1-}" = revive ] && [ ! -x ${program} ]; then`,
    `  root=${quoteForShell(build.root)}`,
    '  . "$AINB_HOME/hooks/call.sh"',
    '  . "$home/bin/revive.sh"',
    'fi',
    `exec ${program} "$@"`,
    '',
  ].join('\n');
  return [...scripts, reviver, {path: paths.launcher, content: launcher}].map(file => ({
    kind: 'file',
    isProgram: true,
    ...file,
  }));
}
