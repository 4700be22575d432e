import path from 'node:path';
import {build} from '../../system/build';
import type {Plan} from '../agent';
import {hookCommand, sourcedHookCommand} from '../hook-command';
import {folderFrom, jsonFile, mailSkill, mcpServer, pluginSource} from '../owned-files';

/** The module reports PostToolUse and PostToolBatch, which spares two processes for each tool call. */
const events = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUseFailure',
  'Elicitation',
  'ElicitationResult',
  'Notification',
  'Stop',
  'StopFailure',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
];

/** The tools that a guarded session may still use without asking. */
const harmless = 'Read|Glob|Grep|ToolSearch|Skill|TodoWrite|AskUserQuestion|ExitPlanMode';

export function configFolder(): string {
  return folderFrom('CLAUDE_CONFIG_DIR', '.claude');
}

// Hooks stay synchronous: asynchronous ones arrive out of order, or are lost when `-p` exits.
function group(script: string, timeout = 5, matcher = ''): unknown {
  const command = (script === 'ask.sh' ? hookCommand : sourcedHookCommand)('claude', script);
  return {matcher, hooks: [{type: 'command', command, timeout}]};
}

function groupsFor(event: string): unknown[] {
  // The pane's dialog stays usable while this one waits for the inbox.
  if (event === 'PermissionRequest') return [group('ask.sh', 86_400)];
  if (event === 'UserPromptSubmit') return [group('prompt.sh')];
  // The matchers are exclusive, so that each tool call costs one process.
  if (event === 'PreToolUse')
    return [group('notify.sh', 5, `^(${harmless})$`), group('guard.sh', 5, `^(?!(${harmless})$)`)];
  return [group('notify.sh')];
}

/** A plugin under skills/ loads with no edit to the user's settings; one under plugins/ never does. */
export function pluginFolder(): string {
  return path.join(configFolder(), 'skills', 'ainb-hooks');
}

export function plan(): Plan {
  const folder = pluginFolder();
  const manifest = {
    name: 'ainb-hooks',
    version: build.version,
    description: 'Connects this agent to the ainb-tmux inbox',
    author: {name: 'ainb-tmux'},
  };
  const hooks = Object.fromEntries(events.map(event => [event, groupsFor(event)]));
  return {
    steps: [
      jsonFile(path.join(folder, '.claude-plugin/plugin.json'), manifest),
      pluginSource('claude', path.join(folder, 'hooks/register.ts')),
      jsonFile(path.join(folder, 'hooks/hooks.json'), {modules: ['./register.ts'], hooks}),
      jsonFile(path.join(folder, '.mcp.json'), {mcpServers: {ainb: mcpServer()}}),
      mailSkill(folder, 'mail'),
    ],
    recordFields: {claude_plugin_dir: folder},
  };
}
