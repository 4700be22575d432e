import os from 'node:os';
import path from 'node:path';
import {build} from '../../system/build';
import {listOf, reader, shape, text} from '../fields';
import {hookCommand} from '../hook-command';
import type {Plan} from '../host';
import {mailSkill, mcpServer} from '../mail-files';
import {ownScript} from '../own-script';

export const hookName = 'ainb';

const guard = 'gemini/guard.sh';
const scripts = {
  SessionStart: 'notify.sh',
  SessionEnd: 'notify.sh',
  BeforeAgent: 'prompt.sh',
  AfterAgent: 'notify.sh',
  BeforeTool: guard,
  AfterTool: 'notify.sh',
  Notification: 'notify.sh',
};

const readGroup = reader({hooks: listOf(shape({name: text, command: text}))});

export function configFolder(): string {
  return path.resolve(process.env.GEMINI_CLI_HOME || os.homedir(), '.gemini');
}

export function settingsFile(): string {
  return path.join(configFolder(), 'settings.json');
}

function group(script: string): unknown {
  return {hooks: [{name: hookName, type: 'command', command: hookCommand('gemini', script), timeout: 5000}]};
}

function isOurs(candidate: unknown): boolean {
  return readGroup(candidate).hooks.some(({name, command}) => name === hookName && command.includes('AINB_AGENT='));
}

export function plan(): Plan {
  const groups = Object.fromEntries(Object.entries(scripts).map(([event, script]) => [event, group(script)]));
  // An extension brings the MCP server and the skill with no further edit to the user's settings.
  const extension = path.join(configFolder(), 'extensions/ainb');
  const manifest = {name: 'ainb', version: build.version, mcpServers: {ainb: mcpServer()}};
  return {
    steps: [
      ownScript(guard),
      {kind: 'hook-groups', path: settingsFile(), groups, isOurs, allowsComments: true},
      {
        kind: 'file',
        path: path.join(extension, 'gemini-extension.json'),
        content: `${JSON.stringify(manifest, null, 2)}\n`,
      },
      mailSkill(path.join(extension, 'skills/ainb-mail')),
    ],
    receiptFields: {},
  };
}
