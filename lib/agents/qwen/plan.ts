import path from 'node:path';
import {expandHome} from '../../system/paths';
import type {Plan} from '../agent';
import {hookWithFolder} from '../hook-command';
import {mailExtension} from '../owned-files';

export const folderVariable = 'QWEN_HOME';

const scripts = {
  SessionStart: 'notify.sh',
  SessionEnd: 'notify.sh',
  UserPromptSubmit: 'prompt.sh',
  PermissionRequest: 'ask.sh',
  PreToolUse: 'guard.sh',
  PostToolUse: 'notify.sh',
  PostToolUseFailure: 'notify.sh',
  Notification: 'notify.sh',
  Stop: 'notify.sh',
  StopFailure: 'notify.sh',
};

/** Qwen expands a `~` that the shell has left. */
export function configFolder(): string {
  return path.resolve(expandHome(process.env[folderVariable] || '~/.qwen'));
}

export function settingsFile(): string {
  return path.join(configFolder(), 'settings.json');
}

/** From 1000 up, Qwen reads a timeout as milliseconds. */
function group(script: string): unknown {
  const timeout = script === 'ask.sh' ? 86_400_000 : 5000;
  return {hooks: [{name: 'ainb', type: 'command', command: hookWithFolder('qwen', script, folderVariable), timeout}]};
}

export function plan(): Plan {
  return {
    steps: [
      {
        kind: 'hook-groups',
        path: settingsFile(),
        groups: Object.fromEntries(Object.entries(scripts).map(([event, script]) => [event, group(script)])),
        isOurs: candidate => JSON.stringify(candidate).includes('AINB_AGENT=qwen'),
        allowsComments: true,
      },
      ...mailExtension(configFolder(), 'qwen-extension.json'),
    ],
  };
}
