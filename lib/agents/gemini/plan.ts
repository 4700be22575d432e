import path from 'node:path';
import type {Plan} from '../agent';
import {listOf, reader, shape, text} from '../fields';
import {fullSpelling, hookCommand, type Spelling} from '../hook-command';
import {folderFrom, mailExtension} from '../owned-files';

export const hookName = 'ainb';

const scripts = {
  SessionStart: 'notify.sh',
  SessionEnd: 'notify.sh',
  BeforeAgent: 'prompt.sh',
  AfterAgent: 'notify.sh',
  BeforeTool: 'gemini/guard.sh',
  AfterTool: 'notify.sh',
  Notification: 'notify.sh',
};

const readGroup = reader({hooks: listOf(shape({name: text, command: text}))});

export function configFolder(): string {
  return path.join(folderFrom('GEMINI_CLI_HOME', ''), '.gemini');
}

export function settingsFile(): string {
  return path.join(configFolder(), 'settings.json');
}

function groupsIn(spell?: Spelling): Record<string, unknown> {
  const group = (script: string): unknown => ({
    hooks: [{name: hookName, type: 'command', command: hookCommand('gemini', script, '', spell), timeout: 5000}],
  });
  return Object.fromEntries(Object.entries(scripts).map(([event, script]) => [event, group(script)]));
}

function isOurs(candidate: unknown): boolean {
  return readGroup(candidate).hooks.some(({name, command}) => name === hookName && command.includes('AINB_AGENT='));
}

export function plan(): Plan {
  return {
    steps: [
      {
        kind: 'hook-groups',
        path: settingsFile(),
        groups: groupsIn(),
        earlierGroups: groupsIn(fullSpelling),
        isOurs,
        allowsComments: true,
      },
      ...mailExtension(configFolder(), 'gemini-extension.json'),
    ],
  };
}
