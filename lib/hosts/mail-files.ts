import fs from 'node:fs';
import path from 'node:path';
import {quoteForShell} from '../core/text';
import {build} from '../system/build';
import {paths} from '../system/paths';
import type {OwnedFile} from './host';

export function mcpServer(): {command: string; args: string[]} {
  return {command: '/bin/sh', args: [path.join(paths.hooks, 'mcp.sh')]};
}

/** An agent names a skill after its folder. */
export function mailSkill(folder: string): OwnedFile {
  const content = fs
    .readFileSync(path.join(build.root, 'hooks/mail-skill.md'), 'utf8')
    .replace('name: mail', `name: ${path.basename(folder)}`)
    .replaceAll('%AINB%', () => quoteForShell(paths.launcher));
  return {kind: 'file', path: path.join(folder, 'SKILL.md'), content};
}
