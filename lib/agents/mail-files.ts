import fs from 'node:fs';
import path from 'node:path';
import {build} from '../system/build';
import {paths, portableWord} from '../system/paths';
import type {OwnedFile} from './agent';

export const mcpScript = path.join(paths.hooks, 'mcp.sh');

export function mcpServer(): {command: string; args: string[]} {
  return {command: '/bin/sh', args: ['-c', `exec /bin/sh ${portableWord(mcpScript)}`]};
}

/** An agent names a skill after its folder. */
export function mailSkill(folder: string): OwnedFile {
  const content = fs
    .readFileSync(path.join(build.folder, 'hooks/mail-skill.md'), 'utf8')
    .replace('name: mail', `name: ${path.basename(folder)}`)
    .replaceAll('%AINB%', () => portableWord(paths.launcher));
  return {kind: 'file', path: path.join(folder, 'SKILL.md'), content};
}
