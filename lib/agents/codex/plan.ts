import path from 'node:path';
import type {Plan} from '../agent';
import {flag, reader} from '../fields';
import {fullSpelling, hookCommand, type Spelling} from '../hook-command';
import {folderFrom, mailSkill, mcpScript, mcpServer} from '../owned-files';

const events = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'Interrupt',
  'PreCompact',
  'PostCompact',
];

const readGroup = reader({_ainb_managed: flag});

export function configFolder(): string {
  return folderFrom('CODEX_HOME', '.codex');
}

// Codex keys its trust by a group's position and text, so a change here makes every user trust the hook again.
// It warns of a timeout over 3 s on SessionEnd and Interrupt.
function groupsIn(spell?: Spelling): Record<string, unknown> {
  const group = (script: string): unknown => ({
    _ainb_managed: true,
    hooks: [{type: 'command', command: hookCommand('codex', script, '', spell), timeout: 3}],
  });
  return Object.fromEntries(
    events.map(event => [event, group(event === 'UserPromptSubmit' ? 'prompt.sh' : 'notify.sh')]),
  );
}

export function plan(): Plan {
  const file = path.join(configFolder(), 'hooks.json');
  const isOurs = (candidate: unknown): boolean => readGroup(candidate)._ainb_managed;
  return {
    steps: [
      {
        kind: 'hook-groups',
        path: file,
        groups: groupsIn(),
        earlierGroups: groupsIn(fullSpelling),
        isOurs,
        allowsComments: false,
      },
      {
        kind: 'toml-table',
        path: path.join(configFolder(), 'config.toml'),
        section: 'mcp_servers',
        name: 'ainb',
        table: mcpServer(),
        earlierTable: {command: '/bin/sh', args: [mcpScript]},
        isOurs: table => JSON.stringify(table).includes('/hooks/mcp.sh'),
      },
      mailSkill(configFolder()),
    ],
    recordFields: {codex_hooks_json: file},
  };
}
