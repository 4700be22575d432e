// The files that we install in an agent's config folder.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {build} from '../system/build';
import {paths, portableWord, shorten} from '../system/paths';
import type {OwnedFile} from './agent';

export const mcpScript = path.join(paths.hooks, 'mcp.sh');

/** The folder that an environment variable names, or else `fallback` in the home folder. */
export function folderFrom(variable: string, fallback: string): string {
  return path.resolve(process.env[variable] || path.join(os.homedir(), fallback));
}

export function jsonFile(file: string, value: unknown): OwnedFile {
  return {kind: 'file', path: file, content: `${JSON.stringify(value, null, 2)}\n`};
}

/** The agent's inside/main.ts, as the build bundled it, below a line that says where our folder is. */
export function pluginSource(agent: string, destination: string): OwnedFile {
  const home: typeof ainbHome = {path: shorten(paths.home), shellWord: portableWord(paths.home)};
  const code = fs.readFileSync(path.join(build.folder, 'agents', agent, 'inside/main.js'), 'utf8');
  const content = `// Written by ainb, which replaces it at each update.\nconst ainbHome = ${JSON.stringify(home)};\n${code}`;
  return {kind: 'file', path: destination, content};
}

export function mcpServer(): {command: string; args: string[]} {
  return {command: '/bin/sh', args: ['-c', `exec /bin/sh ${portableWord(mcpScript)}`]};
}

export function mailSkill(folder: string, name = 'ainb-mail'): OwnedFile {
  const content = fs
    .readFileSync(path.join(build.folder, 'hooks/mail-skill.md'), 'utf8')
    .replace('name: mail', `name: ${name}`)
    .replaceAll('%AINB%', () => portableWord(paths.launcher));
  return {kind: 'file', path: path.join(folder, 'skills', name, 'SKILL.md'), content};
}

/** In Gemini CLI and its fork, an extension adds the MCP server and the skill with no edit to the user's settings. */
export function mailExtension(configFolder: string, manifestName: string): OwnedFile[] {
  const folder = path.join(configFolder, 'extensions/ainb');
  const manifest = {name: 'ainb', version: build.version, mcpServers: {ainb: mcpServer()}};
  return [jsonFile(path.join(folder, manifestName), manifest), mailSkill(folder)];
}
