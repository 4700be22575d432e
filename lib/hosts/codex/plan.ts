import os from 'node:os';
import path from 'node:path';
import {flag, reader} from '../fields';
import {hookCommand} from '../hook-command';
import type {Plan} from '../host';
import {mailSkill, mcpServer} from '../mail-files';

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
  return path.resolve(process.env.CODEX_HOME || path.join(os.homedir(), '.codex'));
}

// Codex keys its trust by a group's position and text, so a change here makes every user trust the hook again.
// It warns of a timeout over 3 s on SessionEnd and Interrupt.
function group(script: string): unknown {
  return {_ainb_managed: true, hooks: [{type: 'command', command: hookCommand('codex', script), timeout: 3}]};
}

export function plan(): Plan {
  const file = path.join(configFolder(), 'hooks.json');
  const groups = Object.fromEntries(
    events.map(event => [event, group(event === 'UserPromptSubmit' ? 'prompt.sh' : 'notify.sh')]),
  );
  const isOurs = (candidate: unknown): boolean => readGroup(candidate)._ainb_managed;
  return {
    steps: [
      {kind: 'hook-groups', path: file, groups, isOurs, allowsComments: false},
      {
        kind: 'toml-table',
        path: path.join(configFolder(), 'config.toml'),
        section: 'mcp_servers',
        name: 'ainb',
        table: mcpServer(),
        isOurs: table => JSON.stringify(table).includes('/hooks/mcp.sh'),
      },
      mailSkill(path.join(configFolder(), 'skills/ainb-mail')),
    ],
    receiptFields: {codex_hooks_json: file},
  };
}
